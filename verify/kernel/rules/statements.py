"""Statements as "and" and "or" of relations. Such a relation *holds* where it is defined and true."""

from collections.abc import Callable, Iterator

from verify.kernel.numbers.arithmetic import NEGATIONS
from verify.kernel.terms.building import And, Or
from verify.kernel.terms.sorts import BINDERS, RELATIONS
from verify.kernel.terms.tree import Expr, Node, Statement, postorder


class Unproved(Exception):
    """A step of an argument was not shown. It may be true all the same."""


def asserted(statement: Statement, *, true: bool = True) -> Statement:
    """What holds wherever the statement is defined and has this truth value.

    >>> from verify.formula import parse_statement
    >>> asserted(parse_statement("x > 0 implies log(x) < x"), true=False)
    x > 0 and log(x) >= x
    """
    op, args = statement.op, statement.args
    if op in RELATIONS:
        return statement if true else Statement(NEGATIONS[op], args)
    if op == "not":
        return asserted(args[0], true=not true)
    parts = [asserted(arg, true=true != (op == "implies" and place == 0)) for place, arg in enumerate(args)]
    return And(*parts) if (op == "and") == true else Or(*parts)


def conjuncts(statement: Statement) -> tuple[Statement, ...]:
    return statement.args if statement.op == "and" else (statement,)


def alternatives(statement: Statement) -> tuple[Statement, ...]:
    return statement.args if statement.op == "or" else (statement,)


def sides_of(inequation: Statement) -> tuple[Statement, Statement]:
    """The two ways for a != to hold."""
    left, right = inequation.args
    return left < right, left > right


def ruled_out(statement: Statement, impossible: Callable[[Statement], bool]) -> bool:
    """Whether an asserted statement cannot hold, given a test for its relations."""
    if statement.op in RELATIONS:
        return impossible(statement)
    return (any if statement.op == "and" else all)(ruled_out(part, impossible) for part in statement.args)


def binders_in(node: Node) -> Iterator[Expr]:
    return (part for part in postorder(node) if part.op in BINDERS)


def has_binder(node: Node) -> bool:
    return next(binders_in(node), None) is not None
