"""Outcomes in words: a checked proof as a few lines, a witness with its two sides, or what stood in the way."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.arithmetic import Balls, Enclosure, Undefined, Unresolved, decimal_text, enclose, evaluate
from verify.errors import InputError, NotReached
from verify.formula import BINDERS, RELATIONS, Expr, Statement, closed, postorder, substitute
from verify.kernel.algebra import holds, is_zero, simplify
from verify.kernel.numbers.ranges import fraction_of
from verify.kernel.rules.boxes.numeric_rules import end_of
from verify.kernel.rules.goals import Claim, Goal
from verify.prover.checker.certificate import Certificate, witness_of
from verify.prover.checker.steps import Checked
from verify.prover.checker.witnesses import conditions_of
from verify.prover.outcome import Outcome
from verify.verdict import Verdict

if TYPE_CHECKING:
    from verify.prover.boxes.engine import Stuck

_MOST_LINES, _WIDEST = 9, 80
_SIDE_DIGITS = (20, 60, 200, 1000)
# For each rule: the method that it stands for, and a sentence filled from its options.
_WORDS = {
    "evaluate": ("ball arithmetic", "evaluated with {bits} bits"),
    "instances": ("", "each value of {name} in turn"),
    "each": ("", "each value of {name} in turn"),
    "cover": ("interval bounds", "{summary}"),
    "end": ("series at the ends", "{summary}"),
    "minimum": ("convexity", "convex, with zero gradient at {point}"),
    "monotone": ("monotonicity", "monotone in {name}, and least on a face"),
    "tangent": ("convexity", "convex in {name}, and least at {name} = {value}"),
    "concave": ("concavity", "concave in {name}, and least on a face"),
    "increasing": ("monotonicity", "one monotone function at {left} and at {right}"),
    "period": ("periodicity", "periodic in {name}, with period {value}"),
    "induction": ("induction", "by induction on {name}"),
    "identity": ("exact algebra", "the two sides are identical"),
    "rewrite": ("exact algebra", "rewritten"),
    "factor": ("factoring", "factor by factor"),
    "terms": ("exact algebra", "term by term"),
    "compare": ("exact algebra", "through powers or logarithms of the two sides"),
    "quadratic": ("exact algebra", "by the discriminant in {value}"),
    "combine": ("exact algebra", "adding {value} times a hypothesis"),
    "eliminate": ("exact algebra", "with {name} = {value}"),
    "split": ("", "cut at {name} = {parts}"),
    "residues": ("cases", "by the remainder of {name} on division by {count}"),
    "cases": ("cases", "by cases on {value}"),
    "steps": ("cases", "by the values of a floor"),
    "fraction": ("cases", "a floor is its argument less a number in [0, 1)"),
    "change": ("", "with {name} replaced by {value}, for {name} in {interval}"),
    "through": ("", "with {name} standing for {inverse}, in {interval}"),
    "order": ("cases", "by which of {names} is least"),
    "sides": ("cases", "on each side of {name} = {value}"),
}


def proved(statement: Statement, certificate: Certificate, trace: Sequence[Checked]) -> Outcome:
    rows = list(_outline(trace))
    telling = [row for row in rows if not _is_routine(row.step)] or rows[-1:]
    methods = [method for method in dict.fromkeys(_WORDS[row.step.rule][0] for row in telling) if method]
    levels = sorted(row.level for row in telling)
    too_deep = max(levels[_MOST_LINES], 1) if len(levels) > _MOST_LINES else math.inf
    lines = [_line(row) for row in islice((row for row in telling if row.level < too_deep), _MOST_LINES)]
    if len(lines) < len(telling):
        lines.append(f"(the certificate has {len(trace)} steps in all)")
    method = ", ".join(methods[:3]) or "interval bounds"
    return Outcome(Verdict.PROVED, method, lines=tuple(lines), margin=_margin(statement), certificate=certificate)


class _Row(NamedTuple):
    step: Checked
    level: int
    parent: Goal | Claim | None


def _outline(trace: Sequence[Checked]) -> Iterator[_Row]:
    """The steps with their indentation. What follows an expansion at an end stays level with it."""
    above: list[_Row] = []
    for step in trace:
        del above[step.depth :]
        if not above or above[-1].step.rule == "clauses":
            row = _Row(step, above[-1].level if above else 0, None)
        else:
            row = _Row(
                step, above[-1].level + (above[-1].step.rule not in ("end", "keep", "peel")), above[-1].step.goal
            )
        above.append(row)
        if step.rule in _WORDS:
            yield row


def _subject(goal: Goal | Claim, parent: Goal | Claim | None) -> str:
    """The goal, less what it shares with the one that it came from."""
    if isinstance(goal, Claim):
        return _short(goal.statement)
    is_same = isinstance(parent, Goal) and parent.literals == goal.literals
    spans = [f"{name} in {span}" for name, span in goal.domains if parent is None or parent.box.get(name) != span]
    parts = ["" if is_same else _short(" or ".join(map(str, goal.literals))), _short(", ".join(spans))]
    return " for ".join(part for part in parts if part)


def _is_routine(step: Checked) -> bool:
    is_plain_bound = step.rule == "cover" and len(step.options["cells"]) == 1 and not step.options["cells"][0][1]
    return is_plain_bound or (isinstance(step.goal, Goal) and not step.goal.domains and step.depth > 1)


def _short(value: object, width: int = _WIDEST) -> str:
    text = str(value)
    return text if len(text) <= width else f"{text[: width - 30]} ... {text[-25:]}"


def _line(row: _Row) -> str:
    step = row.step
    options: dict[str, Any] = {key: _short(value) for key, value in step.options.items() if key != "cells"}
    options |= {key: _short(", ".join(map(str, step.options[key]))) for key in ("parts", "names") if key in options}
    if step.rule == "minimum":
        options["point"] = point_text(step.options["point"])
    elif step.rule == "cover":
        bounds = [entry for entry in step.options["cells"] if len(entry) == 3]
        pieces = "one piece" if len(bounds) == 1 else f"{len(bounds)} pieces"
        options["summary"] = f"bounded on {pieces}, with up to {max(bits for *_, bits in bounds)} bits"
    elif step.rule == "end":
        (name, interval), inward, width = step.goal.domains[0], step.options["inward"], step.options["width"]
        point = end_of(interval, inward)[0]
        near = f"beyond {name} = {-inward / width}" if point is None else f"within {width} of {name} = {point}"
        options["summary"] = f"{_short(near)}, the first term of the series outweighs the rest"
    words = _WORDS[step.rule][1].format_map(options)
    if step.rule == "change" and options["value"] == options["name"]:
        words = f"for all real {options['name']} in {options['interval']}"
    return f"{'  ' * row.level}{_subject(step.goal, row.parent)}: {words}"


def _margin(statement: Statement) -> Enclosure | None:
    if statement.variables or statement.op not in ("lt", "le", "gt", "ge"):
        return None
    small, large = statement.args[:: 1 if statement.op in ("lt", "le") else -1]
    for bits in (128, 1024):
        with suppress(Undefined, Unresolved):
            gap = evaluate(large - small, Balls(bits))
            if not gap.contains(0) or bits > 128:
                return Enclosure.from_arb(gap)
    return None


def point_text(point: Mapping[str, Expr]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def refuted(statement: Statement, certificate: Certificate) -> Outcome:
    point, condition, root = witness_of(certificate)
    there = substitute(statement, point)
    places = [point_text(point)] * bool(point)
    if root is not None:
        places.append(f"the one {root.variable} in {closed(root.lower, root.upper)} with {root.function} = 0")
    where = f" at {' and '.join(places)}" if places else ""
    sides, lines = None, list[str]()
    if condition is not None:
        needed = conditions_of(there)[condition]
        typed = conditions_of(statement) if not any(n.op in BINDERS for n in postorder(statement)) else []
        needed = next((part for part in typed if substitute(part, point) is needed), needed)
        reason = f"undefined{where}: it needs {_short(needed)}; if that is not meant, leave the point out of the domain"
    else:
        reason = f"violated{where}"
        if root is None and (failing := _failing_relation(there)) is not None:
            sides, lines = _sides(failing)
    method = "a zero found by a change of sign" if root else "an exact witness"
    return Outcome(Verdict.REFUTED, method, reason, point, sides, tuple(lines), certificate=certificate, root=root)


def _failing_relation(statement: Statement) -> Statement | None:
    while statement.op not in RELATIONS:
        if not statement.args:
            return None
        parts = _false_parts(statement) if statement.op == "and" else iter(statement.args[-1:])
        if (part := next(parts, None)) is None:
            return None
        statement = part
    return statement


def _false_parts(statement: Statement) -> Iterator[Statement]:
    for part in statement.args:
        with suppress(Undefined, Unresolved):
            if not holds(part, {}):
                yield part


def _sides(relation: Statement) -> tuple[tuple[Enclosure, Enclosure] | None, list[str]]:
    """With enough digits to show the difference, if there is one."""
    left, right = relation.args
    try:
        equal = is_zero(left - right)
        left, right = (simplify(left), simplify(right)) if equal else (left, right)
        for digits in _SIDE_DIGITS:
            sides = enclose(left, digits=digits), enclose(right, digits=digits)
            if equal or sides[0].upper < sides[1].lower or sides[1].upper < sides[0].lower:
                break
        gap = "the two sides are equal" if equal else f"left - right = {enclose(left - right, digits=6).text(6)}"
    except (NotReached, Undefined, InputError):
        return None, []
    return sides, [f"left = {sides[0].text(15)}", f"right = {sides[1].text(15)}", gap]


def obstacle(stuck: Stuck | None) -> str:
    """Where the search stopped, and what to try."""
    advice = "try a longer time limit, a smaller or bounded domain, or a statement with a little slack"
    if stuck is None:
        return f"the work allowed ran out; {advice}"
    spots = [
        f"{name} = {decimal_text(fraction_of(side.lower), 12)}" if side.bounded else f"large |{name}|"
        for name, side in (stuck.near or {}).items()
    ]
    near = f" near {', '.join(spots)}" if spots else ""
    return f"could not show {_subject(stuck.goal, None)}: {_short(stuck.obstacle, 160)}{near}; {advice}"
