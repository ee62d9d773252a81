"""The only code that can make a theorem. It imports no search, and no library but python-flint."""

from verify.kernel.operations import arithmetic, elementary, piecewise, special
from verify.kernel.terms.records import register

register(*arithmetic.RECORDS, *elementary.RECORDS, *piecewise.RECORDS, *special.RECORDS)
