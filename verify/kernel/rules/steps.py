"""Replaying a list of steps: each names a rule, its options, and the earlier steps that prove what remains."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from verify.kernel import axioms
from verify.kernel.certificate import Hash, Terms, hash_of, read_fraction, read_name, read_whole
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules import refutation_rules, statement_rules
from verify.kernel.rules.arguments.argument_rule import INFERENCES, argument
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.boxes import algebra_rules, calculus_rules, case_rules, numeric_rules
from verify.kernel.rules.goals import Assertion, Denial, Goal
from verify.kernel.rules.linear import linear_rules
from verify.kernel.rules.linear.branch import Branch
from verify.kernel.terms.rewriting import bare
from verify.kernel.terms.tree import Expr

Obligation = Assertion | Denial | Goal | Branch
Rule = Callable[..., Sequence[Any]]
MOST_BITS, MOST_ORDER = 2**16, 128

# For each kind of goal: rules, under the axioms that they rest on.
_RULES: dict[type, dict[tuple[str, ...], list[Rule]]] = {
    Assertion: {
        (): [
            *(statement_rules.evaluate, statement_rules.instances, statement_rules.conjuncts),
            *(statement_rules.measured, statement_rules.identities, statement_rules.clauses, argument),
        ]
    },
    Denial: {
        (): [
            *(refutation_rules.witness, refutation_rules.at, refutation_rules.pinned),
            *(refutation_rules.false_in_balls, refutation_rules.false_exactly, refutation_rules.measured_integrals),
        ],
        (axioms.INTERMEDIATE_VALUE, axioms.MEAN_VALUE): [refutation_rules.witness_root],
        (axioms.INTEGRAL_LAWS, axioms.LIMIT_LAWS, axioms.MEAN_VALUE): [refutation_rules.false_in_intervals],
    },
    Goal: {
        (): [
            *(algebra_rules.identity, algebra_rules.rewrite, algebra_rules.factor, algebra_rules.terms),
            *(algebra_rules.compare, algebra_rules.quadratic, algebra_rules.combine, algebra_rules.eliminate),
            *(case_rules.keep, case_rules.split, case_rules.peel, case_rules.each, case_rules.residues),
            *(case_rules.cases, case_rules.steps, case_rules.fraction, case_rules.change, case_rules.through),
            *(case_rules.order, case_rules.sides, calculus_rules.period),
        ],
        (axioms.TAYLOR,): [numeric_rules.cover, numeric_rules.end, numeric_rules.minimum],
        (axioms.MEAN_VALUE,): [
            *(calculus_rules.monotone, calculus_rules.tangent, calculus_rules.concave, calculus_rules.increasing),
        ],
        (axioms.INDUCTION,): [calculus_rules.induction],
    },
    Branch: {
        (): [
            *(linear_rules.signs, linear_rules.weighted_sum, linear_rules.disjunction),
            *(linear_rules.rounding, linear_rules.narrowing, linear_rules.analysis),
        ]
    },
}
RULES = {
    rule.__name__: (kind, rule, needed)
    for kind, groups in _RULES.items()
    for needed, rules in groups.items()
    for rule in rules
}


class Checked(NamedTuple):
    """A step that followed, at this depth below the statement."""

    depth: int
    goal: Any
    rule: str
    options: Mapping[str, Any]


class Steps:
    """The steps of one certificate.

    Attributes:
        axioms: Those of the steps read so far.
        sources: The hash of each premise that they cite, with the name that they give it.
    """

    def __init__(self, rows: Sequence[Mapping[str, Any]], terms: Terms) -> None:
        self._rows, self._terms = rows, terms
        self.axioms: set[str] = set()
        self.sources: dict[Hash, str] = {}

    def check(self, whole: Obligation) -> list[Checked]:
        """The last step must prove the goal. Returns the steps in reading order."""
        trace, seen = [], set()
        waiting = [(len(self._rows) - 1, whole, 0)]
        while waiting:
            index, goal, depth = waiting.pop()
            if (index, goal) in seen:
                continue
            seen.add((index, goal))
            row = self._rows[index]
            kind, rule, needed = RULES[row["rule"]]
            require(type(goal) is kind, f"the rule of step {index} does not apply to its goal")
            options = {key: self.option(key, row[key], goal, index) for key in row if key not in ("rule", "from")}
            remaining = rule(goal, **options)
            sources = [read_whole(source, 0, index - 1) for source in row.get("from", [])]
            require(len(sources) == len(remaining), f"step {index} leaves {len(remaining)} goals")
            self.axioms.update(needed)
            trace.append(Checked(depth, goal, row["rule"], options))
            waiting += reversed([(source, part, depth + 1) for source, part in zip(sources, remaining, strict=True)])
        return trace

    def option(self, key: str, value: Any, goal: Any, index: int) -> Any:
        def formula(place: Any) -> Expr:
            expr = bare(self._terms.formula(place))
            require(expr.variables <= goal.box.keys(), f"{expr} has an unknown variable")
            return expr

        def name(text: Any) -> str:
            require(text in goal.box, f"{text} is not a variable here")
            return str(text)

        match key:
            case "value" | "inverse" | "left" | "right" | "slope":
                return formula(value)
            case "parts":
                return [formula(place) for place in value]
            case "point":
                return {variable: formula(value[variable]) for variable in goal.box}
            case "values":
                return {name(variable): formula(place) for variable, place in value.items()}
            case "factors":
                return [(formula(place), read_whole(power, -(2**20), 2**20)) for place, power in value]
            case "integrals":
                return [(formula(integral), formula(constant)) for integral, constant in value]
            case "name":
                return name(value)
            case "names" | "variables":
                return [name(text) for text in value]
            case "literal" | "other" | "count" | "power" | "atom" | "relation":
                return read_whole(value, 0, 2**16)
            case "undefined":
                return None if value is None else read_whole(value, 0, 2**20)
            case "literals":
                return [read_whole(place, 0, 2**16) for place in value]
            case "strict" | "apart" | "one_sided":
                return _flag(value)
            case "answers":
                return [_flag(answer) for answer in value]
            case "inward":
                return {1: 1, -1: -1}[value]
            case "bits":
                return read_whole(value, 32, MOST_BITS)
            case "length":
                return read_whole(value, 1, MOST_ORDER)
            case "width":
                return read_fraction(value)
            case "interval":
                return self._terms.interval(value)
            case "cells":
                return [_cell(entry) for entry in value]
            case "weights" | "clause" | "dismissals" | "cut":
                return value
            case "reason":
                return self._inference(value, index)
        raise Rejected(f"no rule has the option {key}")

    def _inference(self, place: Any, user: int) -> Inference:
        index = read_whole(place, 0, user - 1)
        row = self._rows[index]
        options = {key: self._part(key, row[key], index) for key in row if key not in ("rule", "statement")}
        inference = Inference(self._terms.statement(row["statement"]), row["rule"], options)
        self.axioms.update(INFERENCES[inference.rule][1])
        if inference.rule == "cite":
            self.sources[hash_of(inference.statement, options["domains"])] = options["source"]
        return inference

    def _part(self, key: str, value: Any, index: int) -> Any:
        match key:
            case "reason":
                return self._inference(value, index)
            case "reasons" | "base" | "cases":
                return [self._inference(place, index) for place in value]
            case "formula" | "limit" | "bound" | "start":
                return None if value is None else self._terms.formula(value)
            case "points":
                return [self._terms.formula(place) for place in value]
            case "values":
                return self._terms.values(value)
            case "also_at":
                return [self._terms.values(places) for places in value]
            case "domains":
                return self._terms.domains(value)
            case "over":
                return read_name(value)
            case "strict" | "falling":
                return _flag(value)
            case "source":
                return str(value)
        raise Rejected(f"no rule has the option {key}")


def _flag(value: Any) -> bool:
    require(type(value) is bool, f"{value!r} is neither true nor false")
    return bool(value)


def _cell(entry: Any) -> numeric_rules.Cut | numeric_rules.Bound:
    if len(entry) == 2:
        return str(entry[0]), read_fraction(entry[1])
    literal, order, bits = entry
    return read_whole(literal, 0, 2**16), read_whole(order, 0, MOST_ORDER), read_whole(bits, 32, MOST_BITS)
