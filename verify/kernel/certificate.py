"""Reading a certificate: its table of terms, its domains, and the hash by which a theorem is cited."""

import hashlib
import json
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.kernel.rejection import require
from verify.kernel.terms.domains import Box, Interval
from verify.kernel.terms.rationals import from_fmpq, to_fmpq
from verify.kernel.terms.rewriting import bare
from verify.kernel.terms.sorts import BINDERS, SIGNATURES, Sort
from verify.kernel.terms.tree import Expr, Measurement, Node, Statement, connect, postorder

FORMAT, VERSION = "verify-proof", 2

Hash = str

_NAME = re.compile(r"[^\W\d](?:[\w']|(?<=_)-(?=\d))*")
_TAKEN = ("pi", "π", "E", "oo", "True", "False", "if", "else", "and", "or", "not", "implies")


def is_name(name: object) -> bool:
    """Whether a variable may be called so. Any other name could print as a constant or a formula, or be reserved."""
    return isinstance(name, str) and bool(_NAME.fullmatch(name)) and unicodedata.normalize("NFKC", name) not in _TAKEN


def read_name(name: Any) -> str:
    require(is_name(name), f"{name!r} cannot be the name of a variable")
    return str(name)


def read_whole(value: Any, least: int, most: int) -> int:
    require(type(value) is int and least <= value <= most, f"{value!r} is not a whole number from {least} to {most}")
    return int(value)


def read_fraction(text: Any) -> Fraction:
    require(isinstance(text, str), f"{text!r} is not a fraction in quotes")
    return from_fmpq(fmpq(text))


class Terms:
    """The terms of one certificate. A row is an operation, then any data as text, then earlier rows by number."""

    def __init__(self, certificate: Mapping[str, Any]) -> None:
        self.measurements = measurements_of(certificate)
        self._nodes: list[Node] = []
        for op, *rest in certificate["terms"]:
            data = rest.pop(0) if rest and isinstance(rest[0], str) else None
            args = tuple(self._nodes[read_whole(place, 0, len(self._nodes) - 1)] for place in rest)
            kind = Expr if SIGNATURES[op].result is Sort.REAL else Statement
            self._nodes.append(kind(op, args, self._payload(op, data)))

    def _payload(self, op: str, data: Any) -> Any:
        match op:
            case "number":
                return read_fraction(data)
            case "variable":
                return read_name(data)
            case "bound":
                return read_whole(int(data), 0, 2**16)
            case "enclosed":
                return self.measurements[read_whole(int(data), 0, len(self.measurements) - 1)]
        if op in BINDERS and data is not None:
            return read_name(data)
        require((op == "named") == (data is not None), f"{op} has the wrong data")
        return data

    def _node(self, place: Any, kind: type[Node]) -> Any:
        node = self._nodes[read_whole(place, 0, len(self._nodes) - 1)]
        require(isinstance(node, kind), f"term {place} is not {kind.sort.value}")
        require(not node.loose, f"term {place} has a bound variable outside its binder")
        return node

    def formula(self, place: Any) -> Expr:
        return self._node(place, Expr)

    def statement(self, place: Any) -> Statement:
        return self._node(place, Statement)

    def values(self, places: Any) -> dict[str, Expr]:
        return {read_name(name): self.formula(place) for name, place in places.items()}

    def interval(self, row: Any) -> Interval:
        """As in ``["real", "[)", 3, null]``."""
        kind, (opener, closer), *places = row
        lower, upper = (None if place is None else bare(self.formula(place)) for place in places)
        flags = "[(".index(opener), "])".index(closer), ("real", "integer").index(kind)
        return Interval(lower, upper, *map(bool, flags))

    def domains(self, rows: Any) -> dict[str, Interval]:
        return {read_name(name): self.interval(row) for name, row in rows.items()}


def measurements_of(certificate: Mapping[str, Any]) -> list[Measurement]:
    return [_measurement(row, place) for place, row in enumerate(certificate["measurements"])]


def _measurement(row: Mapping[str, Any], place: int) -> Measurement:
    lower, upper = map(read_fraction, row["enclosure"])
    require(lower <= upper, "the ends of a measurement are out of order")
    return Measurement(str(row["quantity"]), lower, upper, str(row["method"] or ""), str(place))


def hash_of(statement: Statement, domains: Box) -> Hash:
    """Equal for two statements that say the same of the same domains, up to display data and measurements' names."""
    spans = [(name, domains[name]) for name in sorted(statement.variables)]
    whole = connect("not", connect("and", *(span.bounds_on(0) for _, span in spans)))
    shapes = [(name, span.integer, span.lower is None, span.upper is None) for name, span in spans]
    places: dict[Node, int] = {}
    rows: list[Any] = [shapes]
    for node in postorder(bare(Statement("and", (statement, whole)))):
        places[node] = len(places)
        data = [node.payload] if node.op == "number" else node.payload.bounds if node.op == "enclosed" else None
        payload = node.payload if data is None else [str(to_fmpq(value)) for value in data]
        rows.append((node.op, payload, [places[arg] for arg in node.args]))
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()
