"""The sizes past which input is refused at once."""

from dataclasses import dataclass

from verify.errors import InputError


@dataclass(frozen=True)
class Limit:
    """The range allowed for one quantity.

    >>> DIGITS.check(30)
    30
    >>> DIGITS.check(10**9)
    Traceback (most recent call last):
    verify.errors.InputError: the number of digits is 1,000,000,000; the limit is 1,000
    """

    what: str
    most: int
    least: int = 0

    def check(self, value: int) -> int:
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            raise InputError(f"{self.what} must be a whole number, not {value!r}")
        shown = f"{value:,}" if abs(value) < 10**18 else "huge"
        if value > self.most:
            raise InputError(f"{self.what} is {shown}; the limit is {self.most:,}")
        if value < self.least:
            raise InputError(f"{self.what} is {shown}; it must be at least {self.least}")
        return int(value)


FORMULA_LENGTH = Limit("the formula's length in characters", 20_000)
FORMULA_NESTING = Limit("the formula's nesting of brackets, powers and functions", 100)
FORMULA_DEPTH = Limit("the formula's longest chain of operations", 400)
FORMULA_SIZE = Limit("the formula's number of operations, written out in full", 100_000)
EXPONENT = Limit("the size of an exponent", 1_000_000)
NUMBER_DIGITS = Limit("the number of digits in an exact constant", 20_000)
REPETITIONS = Limit("the number of terms or steps to evaluate", 100_000)
DIGITS = Limit("the number of digits", 1_000, least=1)
SMOOTHNESS = Limit("the smoothness m", 30)
WIDTH = Limit("the width W", 200_000, least=1)
DEPTH = Limit("the depth L", 5_000, least=1)
JOBS = Limit("the number of worker processes", 256, least=1)
FILE_BYTES = Limit("the file's size in bytes", 200_000_000)
