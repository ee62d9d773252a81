"""An argument as indented lines."""

from collections.abc import Iterator

from verify.certificates.writing import reasons_of
from verify.formula import substitute
from verify.kernel.rules.arguments.context import Inference

_METHODS = {
    "because": "deduction",
    "by_cases": "cases",
    "by_induction": "induction on {over}",
    "rising": "the sign of the derivative",
    "antiderivative": "an antiderivative",
    "additivity": "additivity",
    "pointwise": "comparing terms or integrands",
    "substitution": "a change of variable",
    "monotone_limit": "monotone convergence",
    "squeeze": "squeezing",
}


def method_of(inference: Inference) -> str:
    return _METHODS[inference.rule].format_map(inference.options)


def lines_of(inference: Inference, indent: str = "") -> Iterator[str]:
    options, reasons, inner = inference.options, list(reasons_of(inference)), indent + "  "
    match inference.rule:
        case "cite":
            yield f"{indent}{substitute(inference.statement, options['values'])}, from {options['source']}"
        case "when":
            yield f"{indent}when {inference.statement}{':' * bool(reasons)}"
        case "lemma":
            inner = indent
        case _:
            yield f"{indent}{inference.statement}, by {method_of(inference)}{':' * bool(reasons)}"
    groups = {"": reasons}
    if inference.rule == "by_induction":
        name = options["over"]
        first = f"the first {name}" if options["start"] is None else f"{name} = {options['start']}"
        groups = {first: options["base"], f"from {name} to {name} + 1": options["reasons"]}
    for heading, group in groups.items():
        yield from [inner + heading] * bool(heading)
        for reason in group:
            yield from lines_of(reason, inner)
