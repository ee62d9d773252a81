"""From steps to a certificate, in the form that `verify.kernel.theorem.check` reads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from verify.formula import Interval, Node, Statement, postorder, to_fmpq
from verify.kernel.certificate import FORMAT, VERSION, hash_of
from verify.kernel.rules.arguments.argument_rule import INFERENCES
from verify.kernel.rules.arguments.context import Inference
from verify.kernel.rules.steps import RULES, Rule
from verify.kernel.terms.domains import Box
from verify.kernel.terms.tree import Measurement

Certificate = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Step:
    """A rule with its options, and a step for each goal that it leaves."""

    rule: Rule
    options: Mapping[str, Any] = field(default_factory=dict)
    premises: Sequence[Step] = ()


def reasons_of(inference: Inference) -> Iterator[Inference]:
    """Its direct reasons, in order."""
    for value in inference.options.values():
        yield from (it for it in (value if isinstance(value, list | tuple) else [value]) if isinstance(it, Inference))


def inferences_in(inference: Inference) -> Iterator[Any]:
    """It and all beneath it, reasons first."""
    return postorder(inference, lambda it: tuple(reasons_of(it)))  # type: ignore[arg-type]


def digest(certificate: Mapping[str, Any]) -> str:
    """It shows that a file is as it was written. The proof does not rest on it."""
    contents = {key: value for key, value in certificate.items() if key != "sha256"}
    return hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()


def sealed(certificate: Mapping[str, Any], **further: Any) -> Certificate:
    contents = {**certificate, **further}
    return {**contents, "sha256": digest(contents)}


def certificate_text(certificate: Mapping[str, Any]) -> str:
    """JSON with one key, term or step on each line."""

    def value_text(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], list | dict):
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f" {json.dumps(key)}: {value_text(it)}" for key, it in certificate.items()) + "\n}\n"


def certificate_of(statement: Statement, domains: Box, last: Step, *, refutes: bool = False) -> Certificate:
    writer = Writer()
    head = {"statement": writer.written(statement), "domains": writer.written(domains)}
    writer.add(last)
    return sealed(
        {"format": FORMAT, "version": VERSION, "verdict": "refuted" if refutes else "proved", **head},
        axioms=sorted(writer.axioms),
        premises=sorted(writer.premises),
        measurements=writer.measurements,
        terms=writer.terms,
        steps=writer.steps,
    )


class Writer:
    """Fills the tables. Each term and step comes after those that it uses, and equal ones only once."""

    def __init__(self) -> None:
        self.terms: list[list[Any]] = []
        self.steps: list[dict[str, Any]] = []
        self.measurements: list[dict[str, Any]] = []
        self.axioms: set[str] = set()
        self.premises: set[str] = set()
        self._places: dict[Any, int] = {}

    def add(self, last: Step) -> None:
        for step in postorder(last, lambda step: tuple(step.premises)):  # type: ignore[arg-type]
            row = {"rule": step.rule.__name__, **self.written(step.options)}
            self.axioms.update(RULES[row["rule"]][2])
            self._enter(step, row | ({"from": [self._places[it] for it in step.premises]} if step.premises else {}))

    def written(self, value: Any) -> Any:
        """An option as JSON."""
        if isinstance(value, Node | Inference):
            if value not in self._places:
                self._add_term(value) if isinstance(value, Node) else self._add_inference(value)
            return self._places[value]
        if isinstance(value, Interval):
            brackets = "[("[value.lower_open] + "])"[value.upper_open]
            return ["integer" if value.integer else "real", brackets, *self.written([value.lower, value.upper])]
        if isinstance(value, Fraction):
            return str(to_fmpq(value))
        if isinstance(value, Mapping):
            return {key: self.written(item) for key, item in value.items()}
        return [self.written(item) for item in value] if isinstance(value, list | tuple) else value

    def _enter(self, step: Step | Inference, row: dict[str, Any]) -> None:
        self._places[step] = self._places.setdefault(repr(row), len(self.steps))
        if self._places[step] == len(self.steps):
            self.steps.append(row)

    def _add_inference(self, inference: Inference) -> None:
        self.axioms.update(INFERENCES[inference.rule][1])
        if inference.rule == "cite":
            self.premises.add(hash_of(inference.statement, inference.options["domains"]))
        row = {"rule": inference.rule, "statement": inference.statement, **inference.options}
        self._enter(inference, self.written(row))

    def _add_term(self, root: Node) -> None:
        for node in postorder(root, lambda node: () if node in self._places else node.args):
            if node not in self._places:
                data = self._measured(node.payload) if node.op == "enclosed" else node.payload
                text = [] if data is None else [str(self.written(data))]
                self._places[node] = len(self.terms)
                self.terms.append([node.op, *text, *(self._places[arg] for arg in node.args)])

    def _measured(self, constant: Measurement) -> int:
        bounds = self.written(constant.bounds)
        self.measurements.append({"quantity": constant.latex, "method": constant.recipe or None, "enclosure": bounds})
        return len(self.measurements) - 1
