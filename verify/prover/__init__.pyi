from .api import prove as prove
from .api import replay as replay
from .combined import decide_or_deduce as decide_or_deduce
from .decision import confirm as confirm
from .decision import decide as decide
from .outcome import Outcome as Outcome
