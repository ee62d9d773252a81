from .api import prove as prove
from .proving import decide as decide
from .proving import decide_or_deduce as decide_or_deduce
