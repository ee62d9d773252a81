"""Exact evaluation: formulas as rational functions over Q in atoms such as pi, sqrt(2) and sin(x).

Every rewriting keeps one invariant: wherever the formula is defined, each atom of its form is defined, the form's
denominator is not zero, and the two values agree. So a zero form means a zero value. The converse is not promised.
"""

from verify.kernel.algebra.checked import Exact, holds, sign
from verify.kernel.algebra.forms import Form
from verify.kernel.algebra.questions import is_zero, rational_value, simplify

__all__ = ["Exact", "Form", "holds", "is_zero", "rational_value", "sign", "simplify"]
