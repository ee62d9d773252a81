"""The statement that was checked, made ready for the report."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from verify.arithmetic.enclosure import Enclosure, decimal_latex
from verify.formula import ONE, ZERO, And, Expr, Interval, Statement, fold, postorder, to_text, variable
from verify.formula.latex import membership_latex, to_latex
from verify.formula.text import shown_args, written_size

_MOST_ROWS = 6
_MOST_NODES = 400  # written out, a formula with shared parts can be exponentially long


@dataclass(frozen=True)
class Line:
    latex: str
    text: str


@dataclass(frozen=True)
class Display:
    """``rows`` hold together for all values in ``ranges``; ``where`` explains the names in them."""

    rows: tuple[Line, ...]
    omitted: int
    ranges: tuple[Line, ...]
    where: tuple[Line, ...]
    instance: str


def display(statement: Statement, domains: Mapping[str, Interval], instance: str) -> Display:
    rows = _rows(fold(statement, _without_neutral_operands))
    shown = [row for row in rows if written_size(row) <= _MOST_NODES][:_MOST_ROWS]
    lines = tuple(Line(to_latex(row), to_text(row)) for row in shown)
    where = tuple(line for line in _glossary(And(*shown)) if line not in lines)
    return Display(lines, len(rows) - len(shown), ranges(domains), where, instance)


def ranges(domains: Mapping[str, Interval]) -> tuple[Line, ...]:
    """Variables that share an interval stand together, and a long family by its first and last."""
    lines = []
    for span, sharing in groupby(domains, key=domains.__getitem__):
        families = (list(members) for _, members in groupby(sharing, key=lambda name: name.rstrip("_0123456789")))
        names = [name for it in families for name in (it if len(it) < 4 else [it[0], "...", it[-1]])]
        lines.append(Line(membership_latex(names, span), f"{', '.join(names)} in {span}"))
    return tuple(lines)


def _without_neutral_operands(node: Any, args: list[Any]) -> Any:
    """Parameters for planted errors leave factors 1 and summands 0 behind. Dropping them changes no value or domain."""
    first, last = (args[0], args[-1]) if args else (None, None)
    if (node.op in ("mul", "div", "pow") and last is ONE) or (node.op in ("add", "sub") and last is ZERO):
        return first
    if (node.op == "mul" and first is ONE) or (node.op == "add" and first is ZERO):
        return last
    if node.op == "mul" and first is -ONE:
        return -args[1]
    if node.op in ("add", "sub") and (args[1].op == "neg" or (args[1].op == "number" and args[1].payload < 0)):
        size = args[1].args[0] if args[1].op == "neg" else -args[1]
        return args[0] - size if node.op == "add" else args[0] + size
    return node.with_args(*args)


def _rows(statement: Statement) -> list[Statement]:
    """One row for each conjunct, but for a chain such as a <= b <= c."""
    chains: list[list[Statement]] = []
    for part in statement.args if statement.op == "and" else [statement]:
        previous = chains[-1][-1] if chains else None
        if previous is not None and part.args[:1] == previous.args[1:] and isinstance(part.args[0], Expr):
            chains[-1].append(part)
        else:
            chains.append([part])
    return [And(*chain) for chain in chains]


def _glossary(statement: Statement) -> tuple[Line, ...]:
    """Each name once, at its simplest use, and each measured value."""
    lines: dict[str, tuple[int, Line]] = {}
    pending: list[Expr | Statement] = [statement]
    for root in pending:  # grows as definitions bring in further names
        for node in postorder(root, shown_args):
            if node.op == "enclosed":
                lines.setdefault(str(node.payload.latex), (0, _measured(node)))
            elif node.op == "named" and written_size(node.args[0]) <= _MOST_NODES // 4:
                use = _generic(node)
                rank = written_size(node) + (0 if use is node else 100)
                if node.payload not in lines:
                    pending.append(node.args[0])
                if rank < lines.get(node.payload, (rank + 1,))[0]:
                    line = Line(f"{to_latex(use)} = {to_latex(use.args[0])}", f"{use} = {use.args[0]}")
                    lines[node.payload] = rank, line
    return tuple(line for _, line in lines.values())


def _generic(use: Expr) -> Expr:
    """The use of a name with a plain letter in place of each compound argument."""
    letters = (letter for letter in "uvwst" if letter not in use.variables)
    compound = [arg for arg in use.args[1:] if arg.args and arg.variables]
    replacements = dict(zip(compound, map(variable, letters), strict=False))
    return fold(use, lambda node, args: replacements[node] if node in replacements else node.with_args(*args))


def _measured(constant: Expr) -> Line:
    bounds = Enclosure(*constant.payload.bounds)
    value = bounds.text(8)
    latex_sign, sign = (r"\in", "in") if value.startswith("[") else (r"\approx", "≈")
    remark = "" if constant.payload.recipe else " (supplied)"
    latex = f"{to_latex(constant)} {latex_sign} {decimal_latex(value)}" + (remark and rf"\text{{{remark}}}")
    return Line(latex, f"{constant} {sign} {value}{remark}")
