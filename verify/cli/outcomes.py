"""How `prove` and `replay` print an outcome."""

from collections import Counter
from json import dumps
from typing import Any, NoReturn

import typer

from verify.arithmetic import Enclosure
from verify.certificates.outcome import Outcome, Root
from verify.cli.output import print_fields, print_json
from verify.formula import Expr, Node, fold, number, postorder, rational_value, variable


def show_outcome(outcome: Outcome, *, json: bool) -> NoReturn:
    """Print it, and exit with its verdict's code."""
    subject = _subject(outcome)
    if json:
        print_json({**_as_json(outcome), **subject})
    else:
        domains = ", ".join(f"{name} in {span}" for name, span in subject.get("domains", {}).items())
        fields = {
            "verdict": outcome.verdict.value,
            "statement": subject.get("statement"),
            "for": domains,
            "where": "\n".join(subject.get("measurements", ())),
            "method": outcome.method,
            "reason": outcome.reason,
            "margin": outcome.margin and outcome.margin.text(),
            "proof" if outcome.verdict.holds else "there": "\n".join(outcome.lines),
            "axioms": ", ".join(outcome.axioms),
        }
        print_fields((label, text) for label, text in fields.items() if text)
    raise typer.Exit(outcome.verdict.exit_code)


def _subject(outcome: Outcome) -> dict[str, Any]:
    """What the kernel says that the certificate is about."""
    if outcome.statement is None:
        return {}
    ends = [end for span in outcome.domains.values() for end in (span.lower, span.upper) if end is not None]
    labels = _labels([outcome.statement, *ends, *(outcome.witness or {}).values()])

    def text(node: Any) -> str:
        return str(fold(node, lambda it, args: variable(labels[it]) if it in labels else it.with_args(*args)))

    subject = {
        "statement": text(outcome.statement),
        "domains": {name: span.text(text) for name, span in outcome.domains.items()},
        "axioms": list(outcome.axioms),
    }
    return subject | ({"measurements": [_measurement_text(*pair) for pair in labels.items()]} if labels else {})


def _labels(roots: list[Node]) -> dict[Expr, str]:
    """Measured constants in quotes, since a file could call one "pi", "x" or "0", or call two the same."""
    labels, uses = {}, Counter[str]()
    for constant in dict.fromkeys(node for root in roots for node in postorder(root) if node.op == "enclosed"):
        quoted = dumps(str(constant), ensure_ascii=False)
        uses[quoted] += 1
        labels[constant] = quoted if uses[quoted] == 1 else f"{quoted}_{uses[quoted]}"
    return labels


def _measurement_text(constant: Expr, label: str) -> str:
    from verify.measure.recipes import describe

    origin = f"measured by {describe(recipe)}" if (recipe := constant.payload.recipe) else "as supplied"
    return f"{label} is in {Enclosure(*constant.payload.bounds)}, {origin}"


def _as_json(outcome: Outcome) -> dict[str, Any]:
    document: dict[str, Any] = {"verdict": outcome.verdict.value, "reason": outcome.reason, "method": outcome.method}
    if outcome.witness is not None:
        document["witness"] = {name: _exact_text(value) for name, value in outcome.witness.items()}
    if (root := outcome.root) is not None:
        document["witness"][root.variable] = _root_text(root)
        document["root"] = {key: str(value) for key, value in vars(root).items()}
    if outcome.sides is not None:
        left, right = outcome.sides
        gap, scale = abs(left.midpoint - right.midpoint), abs(left.midpoint)
        apart = gap > left.width + right.width
        digits = 15 + (int(scale / gap).bit_length() // 3 if apart else 0)  # enough to tell the two apart
        document["sides"] = {"left": left.to_json(digits), "right": right.to_json(digits)}
    return {**document, "lines": list(outcome.lines)}


def _exact_text(value: Expr) -> str:
    """In the notation that other programs read too: a plain fraction, or a formula with ** for powers."""
    ratio = rational_value(value)
    return str(value if ratio is None else number(ratio)).replace("^", "**")


def _root_text(root: Root) -> str:
    """In SymPy's notation: a polynomial's root by its rank among the real ones, or else the set that holds just it."""
    from verify.formula.symbolic import to_sympy

    function, lower, upper = (to_sympy(part) for part in (root.function, root.lower, root.upper))
    polynomial = function.as_poly(*function.free_symbols)
    if polynomial is not None and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ):
        return str(next(zero for zero in polynomial.real_roots() if lower < zero < upper))
    return f"ConditionSet({root.variable}, Eq({function}, 0), Interval({lower}, {upper}))"
