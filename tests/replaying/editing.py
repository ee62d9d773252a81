"""Edits that keep a certificate well formed, more or less, and a check of what the kernel then accepts.

`python -m tests.replaying.editing COUNT [FIRST_SEED]` tries many.
"""

import copy
import random
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache

from tests.prover import oracle
from tests.prover.falsehoods.drawing import Case
from tests.prover.falsehoods.trials import drawn
from tests.prover.test_version_1 import STORED
from verify import InputError, Verdict, because, by_antiderivative, by_cases, integers, integral, summation, symbols
from verify.certificates.writing import certificate_of, sealed
from verify.claims.certifying import refutation, together
from verify.formula import Max, Min, Ne, floor, number, parse_domain, parse_statement, positive, postorder
from verify.kernel.rules.arguments.argument_rule import INFERENCES
from verify.kernel.rules.goals import Assertion
from verify.kernel.rules.steps import RULES
from verify.kernel.terms.sorts import SIGNATURES
from verify.prover import decide, decide_or_deduce
from verify.prover.boxes.decision import by_expansion
from verify.prover.findings import Finding, checked
from verify.replaying.single import replayed
from verify.replaying.version_1 import migrated

_WRITTEN = [
    ("x^2 - 2 != 0", "x in [0, 2]"),
    ("x^3 + x != 1", "x in [0, 1]"),
    ("1/(cos(x) - x) != 0", "x in [0, 1]"),
    ("exp(x) >= 1 + x", "x in R"),
    ("x^2 + y^2 >= 2 x y", "x in R, y in R"),
    ("x + y = 2 implies x y <= 1", "x in R, y in R"),
    ("floor(x) + floor(x + 1/2) = floor(2 x)", "x in [0, 2]"),
    ("2^n >= n + 1", "n in 0..oo"),
    ("sin(x) + cos(x) < 3/2", "x in R"),
    ("x log(x) >= x - 1", "x in (0, oo)"),
    ("floor(x)^2 <= x^2", "x in [0, 3]"),
    ("sqrt(x) + sqrt(1 - x) >= 1", "x in [0, 1]"),
    ("max(x, y) >= (x + y)/2", "x in [-1, 1], y in [0, 3]"),
]
_JUNK = [None, True, -1, 10**9, "", "x", "#0", "1/0", "#9", "\x1b[2J", [], {}, [[]], {"x": 0}, "1.5"]
_MISPRINTS = [("<=", "<"), (">=", ">"), ("<", ">"), ("(", "["), ("0", "-1"), ("1", "2"), ("2", "3"), ("+", "-")]
_MOST_STEPS = 40


@cache
def originals():
    """Outcomes with certificates of every kind: on boxes, by arguments, with premises, refutations, instances."""
    outcomes = [decide_or_deduce(parse_statement(text), parse_domain(on), 5) for text, on in _WRITTEN]
    n, t = symbols("n t")
    outcomes += [together([outcomes[3], outcomes[7]]), refutation(integral(t, t, 0, 1) > 1, {}, {})]
    outcomes += [by_cases(abs(t) >= t, t < 0, t >= 0).decide({"t": "R"})]
    area = integral(2 * t, t, 0, 1)
    outcomes += [because(area > 1, by_antiderivative(area, t**2)).decide({})]
    outcomes += [decide(summation(t, t, 1, n) <= 6, {"n": integers(0, 3)}), *map(replayed, map(migrated, STORED))]
    square = parse_statement("(t + sqrt(2))^2/t = t + 2 sqrt(2) + 2/t")
    expansion = by_expansion(Assertion(square, (("t", positive()),)), 5)
    outcomes += [checked(square, {"t": positive()}, Finding(expansion))]
    for statement in (Ne(2 * n + 4 * floor(t), 1), Max(t, n) + Min(t, n) <= t + n, abs(t + n) <= abs(t) + abs(n)):
        outcomes += [because(statement).decide({"n": "Z", "t": "R"})]
    wanted = Counter()
    for seed in range(400):
        for holds in (True, False) if seed < 60 else (True,):
            kind, case, _ = drawn(seed, holds)
            wanted[kind, holds] += 1
            if isinstance(case, Case) and wanted[kind, holds] <= (5 if holds else 1) and kind != "spoiled":
                with suppress(InputError):
                    outcomes.append(
                        case.argument.decide(case.domains, seconds=0.2)
                        if case.argument
                        else decide_or_deduce(case.statement, case.domains, 0.1)
                    )
    return [it for it in outcomes if it.certificate and len(it.certificate["steps"]) <= _MOST_STEPS]


def _places(value):
    """Each container and key beneath a JSON value."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _neighbour(draw, value, certificate):
    """A value of the same kind."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return draw.choice([value - 1, value + 1, draw.randint(0, max(value, 1))])
    if isinstance(value, list) and value:
        return draw.choice([value[1:], value[:-1], value[::-1], [*value, value[-1]]])
    if not isinstance(value, str):
        return draw.choice([None, 0, {}])
    with suppress(ValueError):
        return str(draw.choice([Fraction(value) + step for step in (1, -1, Fraction(1, 2))] + [-Fraction(value), 0]))
    alike = [op for op in SIGNATURES if SIGNATURES[op] == SIGNATURES.get(value)]
    rules = [name for name in RULES if value in RULES and RULES[name][0] is RULES[value][0]]
    names = [*certificate["domains"], "t", "k", "n", "x"]
    groups = [alike, rules, list(INFERENCES), ["[]", "[)", "(]", "()"], ["real", "integer"], names]
    return draw.choice(next((group for group in groups if value in group), [value[:-1]]))


def _nudged(draw, certificate):
    parts = ["terms", "terms", "terms", "domains", "steps", "steps", "measurements", "lemmas"]
    if places := list(_places(certificate.get(draw.choice(parts)))):
        holder, key = draw.choice(places)
        holder[key] = _neighbour(draw, holder[key], certificate)


def _retyped(draw, certificate):
    """Another operation or number in one row."""
    row = draw.choice(certificate["terms"])
    place = len(row) > 1 and isinstance(row[1], str)
    row[place] = _neighbour(draw, row[place], certificate)


def _damaged(draw, certificate):
    holder, key = draw.choice(list(_places(certificate)))
    if draw.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(draw.choice(_JUNK))


def _widened(draw, certificate):
    for row in draw.sample(list(certificate["domains"].values()), bool(certificate["domains"])):
        place = draw.randrange(4)
        row[place] = ["real", "[]", None, None][place]


def _redirected(draw, certificate):
    """The statement or an end is another row, which may be new and infinite, loose or undefined."""
    terms = certificate["terms"]
    terms.append(draw.choice([["infinity"], ["bound", "0"], ["pi"], ["log", 0], ["not", certificate["statement"]]]))
    holders = [(certificate, "statement"), *((row, end) for row in certificate["domains"].values() for end in (2, 3))]
    holder, key = draw.choice(holders)
    holder[key] = draw.choice([len(terms) - 1, draw.randrange(len(terms))])


def _spliced(draw, outcome):
    """The steps of another certificate, whole or in place of one step, or the opposite verdict."""
    donor = draw.choice([it for it in originals() if it.step is not None and it.verdict is outcome.verdict])
    if outcome.step is None:
        return sealed(outcome.certificate, verdict="refuted")
    target = draw.choice(list(postorder(outcome.step, lambda step: tuple(step.premises))))
    graft = draw.choice(list(postorder(donor.step, lambda step: tuple(step.premises))))

    def grafted(step):
        return graft if step is target else type(step)(step.rule, step.options, [*map(grafted, step.premises)])

    last = draw.choice([donor.step, grafted(outcome.step)])
    return certificate_of(outcome.theorem.statement, outcome.domains, last, refutes=outcome.verdict is Verdict.REFUTED)


def _edited_version_1(draw):
    """Its formulas are text."""
    certificate = copy.deepcopy(draw.choice(STORED))
    if draw.random() < 0.5:
        _damaged(draw, certificate)
    else:
        holder, key = draw.choice([(certificate, "statement"), *_places(certificate["domains"])])
        old, new = draw.choice([pair for pair in _MISPRINTS if pair[0] in holder[key]] or _MISPRINTS)
        holder[key] = holder[key].replace(old, new, 1)
    return sealed(certificate)


def edited(seed):
    """A certificate with its digest and its list of axioms made right again."""
    draw = random.Random(seed)
    if draw.random() < 0.08:
        return _edited_version_1(draw)
    outcome = draw.choice(originals())
    certificate = copy.deepcopy(_spliced(draw, outcome) if draw.random() < 0.15 else outcome.certificate)
    for _ in range(draw.choice([1, 1, 1, 2])):
        with suppress(LookupError, TypeError, AttributeError):  # the first edit may have been destructive
            draw.choice([_nudged, _nudged, _nudged, _retyped, _retyped, _retyped, _widened, _redirected])(
                draw, certificate
            )
    if draw.random() < 0.1:
        _damaged(draw, certificate)
    with suppress(LookupError, TypeError):
        rules = (step["rule"] for step in certificate["steps"])
        certificate["axioms"] = sorted({it for rule in rules for it in (RULES.get(rule) or INFERENCES[rule])[-1]})
    with suppress(KeyError, TypeError, ValueError):
        certificate["lemmas"] = [sealed(lemma) for lemma in certificate["lemmas"]]
    return sealed(certificate)


def contradiction(outcome, seed):
    """A point at which mpmath disagrees with an accepted certificate, if one is found."""
    draw, statement = random.Random(seed), outcome.statement
    ends = [end for span in outcome.domains.values() for end in (span.lower, span.upper) if end is not None]
    roots = [statement, *ends, *(outcome.witness or {}).values()]
    constants = [node for root in roots for node in postorder(root) if node.op == "enclosed"]
    for _ in range(8 if outcome.verdict.holds else 2):
        point = {node: draw.choice([*node.payload.bounds, sum(node.payload.bounds) / 2]) for node in constants}
        if any(oracle.holds(end <= end, point) is False for end in ends):
            return point
        if outcome.verdict.holds:
            values = {name: _sample(draw, span) for name, span in outcome.domains.items()}
            if all(it is not None for it in values.values()) and oracle.holds(statement, point | values) is False:
                return point | values
        elif outcome.root is None and statement.variables <= outcome.witness.keys():
            inside = [outcome.domains[name].bounds_on(value) for name, value in outcome.witness.items()]
            if oracle.holds(statement, point | outcome.witness) or any(
                oracle.holds(it, point) is False for it in inside
            ):
                return point | outcome.witness
    return None


def _sample(draw, span):
    ends = [end for end in (span.lower, span.upper) if end is not None]
    near = [
        end + step for end in ends or [number(0)] for step in (0, 0, 1, -1, 3, -3, Fraction(1, 64), Fraction(-1, 64))
    ]
    points = [*near, *(number(Fraction(draw.randint(-12, 12), draw.choice([1, 2, 3]))) for _ in range(8))]
    return next((point for point in draw.sample(points, len(points)) if oracle.is_inside(span, point)), None)


def verdicts(seeds):
    """How many edits replay to each verdict. Raises if one of those is wrong."""
    counts = Counter()
    for seed in seeds:
        outcome = replayed(edited(seed))
        counts[outcome.verdict] += 1
        if outcome.verdict is not Verdict.ERROR:
            point = contradiction(outcome, seed)
            assert point is None, f"edit {seed}: {outcome.statement} on {outcome.domains} is {outcome.verdict}: {point}"
    return counts


if __name__ == "__main__":
    count, first = [*map(int, sys.argv[1:]), 0][:2]
    print({verdict.value: number for verdict, number in verdicts(range(first, first + count)).items()})
