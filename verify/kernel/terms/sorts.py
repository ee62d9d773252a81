"""What kind of thing each operation takes and gives. No term with a part of the wrong sort can be built."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from verify.errors import InputError


class Sort(Enum):
    """Whole numbers are reals, so being whole belongs to a variable's domain or binder, and not to its sort."""

    REAL = "a formula"
    TRUTH = "a statement"


class Signature(NamedTuple):
    """With ``more``, any number of further arguments of that sort may follow."""

    arguments: tuple[Sort, ...]
    result: Sort
    more: Sort | None = None


REAL, TRUTH = Sort.REAL, Sort.TRUTH
CONSTANT, UNARY, BINARY = (Signature((REAL,) * count, REAL) for count in range(3))

RELATIONS = ("lt", "le", "gt", "ge", "eq", "ne")
CONNECTIVES = ("and", "or", "not", "implies")
BINDERS = ("iterate", "sum", "integral", "limit")  # args[0] is the body, and the others are outside the scope

# The grammar. Each function is added with its record.
SIGNATURES: dict[str, Signature] = {
    **dict.fromkeys(("number", "variable", "bound", "enclosed", "infinity", "pi", "e"), CONSTANT),
    **dict.fromkeys(("add", "sub", "mul", "div", "pow"), BINARY),
    **dict.fromkeys(("iterate", "sum", "integral"), Signature((REAL,) * 3, REAL)),
    **dict.fromkeys(RELATIONS, Signature((REAL, REAL), TRUTH)),
    **dict.fromkeys(("and", "or"), Signature((), TRUTH, more=TRUTH)),
    **dict.fromkeys(("neg", "limit"), UNARY),
    "named": Signature((REAL,), REAL, more=REAL),
    "if": Signature((TRUTH, REAL, REAL), REAL),
    "not": Signature((TRUTH,), TRUTH),
    "implies": Signature((TRUTH, TRUTH), TRUTH),
}


def require_sorts(op: str, arguments: Sequence[Sort], result: Sort) -> None:
    if op not in SIGNATURES:
        raise InputError(f"there is no operation {op}")
    wanted, gives, more = SIGNATURES[op]
    if result is not gives or list(arguments) != [*wanted, *[more] * (len(arguments) - len(wanted))]:
        raise InputError(f"{op} takes ({', '.join(sort.value for sort in wanted)}) and gives {gives.value}")
