"""Where a formula, as written, is real and finite."""

from collections.abc import Iterator

from verify.errors import InputError
from verify.kernel.terms.building import And, Implies, Not, Or, oo
from verify.kernel.terms.records import record_of
from verify.kernel.terms.rewriting import plain
from verify.kernel.terms.sorts import BINDERS, CONNECTIVES, RELATIONS
from verify.kernel.terms.tree import Node, Statement, postorder


def side_conditions(root: Node) -> list[Statement]:
    """Statements that together say "this is defined". Each is itself defined where the earlier ones hold.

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
        case "number" | "variable" | "bound" | "enclosed" | "named" | "not":
            return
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
        case op if op not in RELATIONS:
            yield from record_of(op).domain.conditions(*args)


def _guarded(guard: Statement, conditions: list[Statement]) -> Iterator[Statement]:
    return (Implies(guard, condition) for condition in conditions)
