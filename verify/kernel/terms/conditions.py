"""Where a formula, as written, is real and finite."""

from collections.abc import Iterator

from verify.errors import InputError
from verify.kernel.terms.building import And, Eq, Implies, Ne, Not, Or, cos, floor, oo
from verify.kernel.terms.rationals import rational_value
from verify.kernel.terms.rewriting import plain
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES
from verify.kernel.terms.tree import Expr, Node, Statement, postorder


def side_conditions(root: Node) -> list[Statement]:
    """Statements that together say "this is defined". Each is itself defined where the earlier ones hold.

    A power ``a^b`` is defined for a > 0, for a = 0 with b >= 0 (0^0 is 1), and for a < 0 with b a whole number.
    A condition on the body of an iteration, sum, integral or limit has no such form, and is refused.

    >>> from verify.formula import parse
    >>> side_conditions(parse("sqrt(x)^2 + (x/x if x < 1 else 0)"))
    [x >= 0, x < 1 implies x != 0]
    """
    found: dict[Statement, None] = {}
    for node in postorder(plain(root), always_evaluated):
        found.update(dict.fromkeys(own_conditions(node)))
    return list(found)


def always_evaluated(node: Node) -> tuple[Node, ...]:
    if node.op in BINDERS:
        return node.args[1:]
    return node.args[:1] if node.op == "if" or node.op in CONNECTIVES else node.args


def own_conditions(node: Node) -> Iterator[Statement]:
    args = node.args
    match node.op:
        case "div" if not rational_value(args[1]):
            yield Ne(args[1], 0)
        case "sqrt":
            yield args[0] >= 0
        case "log":
            yield args[0] > 0
        case "tan":
            yield Ne(cos(args[0]), 0)
        case "asin" | "acos":
            yield from (args[0] >= -1, args[0] <= 1)
        case "acosh":
            yield args[0] >= 1
        case "atanh":
            yield from (args[0] > -1, args[0] < 1)
        case "pow":
            yield from _power_conditions(*args)
        case "if":
            yield from _guarded(args[0], side_conditions(args[1]))
            yield from _guarded(Not(args[0]), side_conditions(args[2]))
        case "and" | "or" | "implies":
            for index in range(1, len(args)):
                if conditions := side_conditions(args[index]):
                    yield from _guarded(Not(Or(*args[:index])) if node.op == "or" else And(*args[:index]), conditions)
        case "iterate" | "sum" | "integral" | "limit":
            raise InputError(f"where {node} is defined cannot be read from its form; it needs an argument")
        case "infinity":
            raise InputError(f"{oo} is not a real number")


def _guarded(guard: Statement, conditions: list[Statement]) -> Iterator[Statement]:
    return (Implies(guard, condition) for condition in conditions)


def _power_conditions(base: Expr, exponent: Expr) -> Iterator[Statement]:
    known_base, known = rational_value(base), rational_value(exponent)
    if base.op in ("e", "pi") or (known_base is not None and known_base > 0):
        return
    if known is None:
        whole = Eq(floor(exponent), exponent)
        yield Or(base > 0, And(base >= 0, exponent >= 0), And(whole, Or(exponent >= 0, Ne(base, 0))))
    elif known.denominator != 1:
        yield base >= 0 if known > 0 else base > 0
    elif known < 0:
        yield Ne(base, 0)
