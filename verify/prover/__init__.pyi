from .api import prove as prove
from .api import replay as replay
from .decision import confirm as confirm
from .decision import decide as decide
from .outcome import Outcome as Outcome
