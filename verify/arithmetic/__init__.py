"""One tree in each arithmetic: the kernel's balls and series, mpmath and NumPy; and enclosures."""

# ruff: noqa: F401
from typing import TYPE_CHECKING

import lazy_loader

from verify.arithmetic.enclosure import Enclosure, bits_for, decimal_text, enclose
from verify.kernel.algebra.membership import contains, require_nonempty
from verify.kernel.numbers.arithmetic import Arithmetic, Undefined, Unresolved
from verify.kernel.numbers.balls import Balls, ball, hull, to_fraction
from verify.kernel.numbers.evaluation import evaluate, evaluator, truth
from verify.kernel.numbers.series import Series
from verify.kernel.numbers.working_precision import precision

if TYPE_CHECKING:
    from verify.arithmetic.doubles import Doubles
    from verify.arithmetic.multiprecision import Multiprecision

__getattr__, _, _ = lazy_loader.attach(
    __name__, submod_attrs={"doubles": ["Doubles"], "multiprecision": ["Multiprecision"]}
)
