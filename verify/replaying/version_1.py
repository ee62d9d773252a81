"""Certificates of version 1, in which formulas were text, in the form that the kernel reads."""

import re
from collections.abc import Mapping
from typing import Any

from verify.certificates.writing import Certificate, Step, certificate_of
from verify.errors import InputError
from verify.formula import Expr, as_domains, parse, parse_interval, parse_statement
from verify.kernel.certificate import read_whole
from verify.kernel.rejection import Rejected, require
from verify.kernel.rules import refutation_rules
from verify.kernel.rules.arguments.argument_rule import argument
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.linear import linear_rules
from verify.kernel.rules.steps import RULES

# Any other word was a variable.
_WORDS = """
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp log sqrt cbrt erf abs sign floor ceil min max
    pi E True False if else and or not implies
""".split()  # noqa: SIM905


def migrated(old: Mapping[str, Any]) -> Certificate:
    try:
        domains = as_domains(dict(old["domains"].items()))
        words = re.findall(r"\w+", old["statement"])
        statement = parse_statement(old["statement"], [name for name in domains if name in words])
        require(statement.variables <= domains.keys(), "a variable has no domain")
        if "deduction" in old and old["verdict"] == "proved":
            counter, proofs = old["deduction"]["induction"], old["deduction"]["proofs"]
            induction = {} if counter is None else {"over": counter, "start": None, "base": (), "also_at": ()}
            reason = Inference(statement, "by_induction" if induction else "because", {**induction, "reasons": ()})
            options = {"reason": reason, "variables": list(domains), "answers": []}
            return certificate_of(statement, domains, Step(argument, options, [linear_step(proof) for proof in proofs]))
        last = _on_boxes(old["steps"])
        if old["verdict"] == "refuted":
            return certificate_of(statement, domains, _refutation(old, last), refutes=True)
        require(old["verdict"] == "proved", "its verdict is neither proved nor refuted")
        return certificate_of(statement, domains, last)
    except (InputError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as failure:
        raise Rejected(f"it cannot be read: {failure}") from failure


def _formula(text: str) -> Expr:
    return parse(text, set(re.findall(r"[^\W\d]\w*", text)).difference(_WORDS))


def _refutation(old: Mapping[str, Any], fails: Step) -> Step:
    options = {"values": option_from_text("point", old["witness"]), "undefined": old.get("undefined")}
    if (root := old.get("root")) is None:
        return Step(refutation_rules.witness, options, [fails])
    ends = [_formula(root["lower"]), _formula(root["upper"])]
    zero = {"name": root["variable"], "value": _formula(root["function"]), "parts": ends}
    return Step(refutation_rules.witness_root, options | zero, [fails])


def _on_boxes(rows: list[Mapping[str, Any]]) -> Step:
    steps: list[Step] = []
    for row in rows:
        options = {key: option_from_text(key, value) for key, value in row.items() if key not in ("rule", "from")}
        premises = [steps[read_whole(place, 0, len(steps) - 1)] for place in row.get("from", [])]
        steps.append(Step(RULES[row["rule"]][1], options, premises))
    return steps[-1]


def option_from_text(key: str, value: Any) -> Any:
    match key:
        case "value" | "inverse" | "left" | "right" | "slope":
            return _formula(value)
        case "parts":
            return [_formula(text) for text in value]
        case "point":
            return {name: _formula(text) for name, text in value.items()}
        case "factors":
            return [(_formula(text), power) for text, power in value]
        case "interval":
            return parse_interval(value)
    return value


def linear_step(proof: Mapping[str, Any]) -> Step:
    cases = [linear_step(case) for case in proof.get("cases", ())]
    match proof["by"]:
        case "signs":
            return Step(linear_rules.signs)
        case "sum":
            return Step(linear_rules.weighted_sum, {"weights": proof["terms"]})
        case "cases":
            return Step(linear_rules.disjunction, {"clause": proof["clause"]}, cases)
        case "rounding":
            return Step(linear_rules.rounding, {"atom": proof["atom"], "cut": proof["at"]}, cases)
        case "narrowing":
            return Step(linear_rules.narrowing, {"dismissals": proof["steps"]}, [linear_step(proof["then"])])
        case "analysis":
            last = _on_boxes(proof["certificate"]["steps"])
            return Step(linear_rules.analysis, {"relation": proof["relation"]}, [last])
    raise Rejected(f"{proof['by']!r} is not a rule")
