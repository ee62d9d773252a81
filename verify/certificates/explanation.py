"""Outcomes in words: a checked proof as a few lines, or a witness with its two sides."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from verify.arithmetic import Balls, Enclosure, Undefined, Unresolved, enclose, evaluate
from verify.arithmetic.asking import truth
from verify.certificates.argument_lines import lines_of, method_of
from verify.certificates.outcome import Outcome, Root
from verify.certificates.writing import Certificate
from verify.errors import InputError, NotReached
from verify.formula import BINDERS, RELATIONS, Expr, Ne, Statement, closed, plain, postorder, substitute
from verify.kernel.algebra import Exact, is_zero, simplify
from verify.kernel.rules.boxes.numeric_rules import end_of
from verify.kernel.rules.enclosures import Enclosures
from verify.kernel.rules.goals import Assertion, Denial, Goal
from verify.kernel.rules.refutation_rules import conditions_of
from verify.kernel.rules.steps import Checked
from verify.kernel.theorem import Theorem
from verify.verdict import Verdict

_MOST_LINES, _WIDEST = 9, 80
_MOST_ARGUMENT_LINES = 2000
_BITS = 512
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


_REFUTED_BY = {
    "witness": "an exact witness",
    "witness_root": "a zero found by a change of sign",
    "pinned": "deduction",
    "false_in_balls": "ball arithmetic",
    "false_exactly": "exact arithmetic",
    "false_in_intervals": "interval arithmetic",
}


def outcome_of(theorem: Theorem, certificate: Certificate) -> Outcome:
    """The verdict, the statement and the domains are the theorem's own."""
    statement = plain(theorem.statement)
    return replace(
        (_refuted if theorem.refutes else _proved)(statement, theorem.trace),
        certificate=certificate,
        statement=statement,
        domains=dict(theorem.domains),
        axioms=tuple(sorted(theorem.axioms)),
        theorem=theorem,
    )


def _proved(statement: Statement, trace: Sequence[Checked]) -> Outcome:
    first = next(step for step in trace if step.rule != "measured")
    if first.rule == "conjuncts":
        return Outcome(Verdict.PROVED, "one instance at a time")
    if first.rule == "identities":
        return Outcome(Verdict.PROVED, "exact algebra", lines=("multiplied out, the two sides are identical",))
    if first.rule == "argument":
        reason = first.options["reason"]
        return Outcome(Verdict.PROVED, method_of(reason), lines=tuple(islice(lines_of(reason), _MOST_ARGUMENT_LINES)))
    trace = [step._replace(depth=step.depth - first.depth) for step in trace if step.depth >= first.depth]
    rows = list(_outline(trace))
    telling = [row for row in rows if not _is_routine(row.step)] or rows[-1:]
    methods = [method for method in dict.fromkeys(_WORDS[row.step.rule][0] for row in telling) if method]
    levels = sorted(row.level for row in telling)
    too_deep = max(levels[_MOST_LINES], 1) if len(levels) > _MOST_LINES else math.inf
    lines = [_line(row) for row in islice((row for row in telling if row.level < too_deep), _MOST_LINES)]
    if len(lines) < len(telling):
        lines.append(f"(the certificate has {len(trace)} steps in all)")
    method = ", ".join(methods[:3]) or "interval bounds"
    return Outcome(Verdict.PROVED, method, lines=tuple(lines), margin=_margin(statement))


class _Row(NamedTuple):
    step: Checked
    level: int
    parent: Goal | Assertion | None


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


def subject_of(goal: Goal | Assertion, parent: Goal | Assertion | None) -> str:
    """The goal, less what it shares with the one that it came from."""
    if isinstance(goal, Assertion):
        return shortened(goal.statement)
    is_same = isinstance(parent, Goal) and parent.literals == goal.literals
    spans = [f"{name} in {span}" for name, span in goal.domains if parent is None or parent.box.get(name) != span]
    parts = ["" if is_same else shortened(" or ".join(map(str, goal.literals))), shortened(", ".join(spans))]
    return " for ".join(part for part in parts if part)


def _is_routine(step: Checked) -> bool:
    is_plain_bound = step.rule == "cover" and len(step.options["cells"]) == 1 and not step.options["cells"][0][1]
    return is_plain_bound or (isinstance(step.goal, Goal) and not step.goal.domains and step.depth > 1)


def shortened(value: object, width: int = _WIDEST) -> str:
    text = str(value)
    return text if len(text) <= width else f"{text[: width - 30]} ... {text[-25:]}"


def _line(row: _Row) -> str:
    step = row.step
    options: dict[str, Any] = {key: shortened(value) for key, value in step.options.items() if key != "cells"}
    options |= {key: shortened(", ".join(map(str, step.options[key]))) for key in ("parts", "names") if key in options}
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
        options["summary"] = f"{shortened(near)}, the first term of the series outweighs the rest"
    words = _WORDS[step.rule][1].format_map(options)
    if step.rule == "change" and options["value"] == options["name"]:
        words = f"for all real {options['name']} in {options['interval']}"
    return f"{'  ' * row.level}{subject_of(step.goal, row.parent)}: {words}"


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


def _refuted(statement: Statement, trace: Sequence[Checked]) -> Outcome:
    options, rules = trace[0].options, [step.rule for step in trace]
    point, root = options.get("values", {}), None
    places = [point_text(point)] * bool(point)
    if rules[0] == "witness_root":
        root = Root(options["name"], options["value"], *options["parts"])
        places.append(f"the one {root.variable} in {closed(root.lower, root.upper)} with {root.function} = 0")
    where = f" at {' and '.join(places)}" if places else ""
    last = [step for step in trace if isinstance(step.goal, Denial)][-1]
    there = substitute(last.goal.statement, point)
    reason, sides, lines = f"violated{where}", None, list[str]()
    if fault := _why_undefined(statement, there, point, last):
        reason = f"undefined{where}: {fault}"
    elif last.rule == "false_in_intervals":
        spans = Enclosures(last.options["count"]).failure(there) or ()
        ends = [Enclosure(Fraction(span.lower), Fraction(span.upper)) for span in spans]
        sides = (ends[0], ends[1]) if len(ends) == 2 else None
    elif root is None and (failing := _failing_relation(there)) is not None:
        sides, lines = _sides(failing)
    return Outcome(Verdict.REFUTED, _REFUTED_BY.get(last.rule, ""), reason, point, sides, tuple(lines), root=root)


def _why_undefined(statement: Statement, there: Statement, point: Mapping[str, Expr], step: Checked) -> str:
    if (index := step.options.get("undefined")) is not None:
        needed = conditions_of(there)[index]
        typed = conditions_of(statement) if not any(n.op in BINDERS for n in postorder(statement)) else []
        needed = next((part for part in typed if substitute(part, point) is needed), needed)
        last = needed
        while last.op == "implies":
            last = last.args[1]
        fault = "it has no value there" if last is Ne(0, 0) else f"it needs {shortened(needed)}"
        return f"{fault}; if that is not meant, leave the point out of the domain"
    try:
        if step.rule in ("false_in_balls", "false_exactly"):
            truth(there, Balls(step.options["bits"]) if step.options else Exact())
    except Undefined as failure:
        return str(failure)
    return ""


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
            if not truth(part, Balls(_BITS)):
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
