"""The two collections of problems, for the tests and the benchmark."""

import json
from pathlib import Path
from typing import NamedTuple

from verify.formula import as_domains, parse_statement

HERE = Path(__file__).parent


class Problem(NamedTuple):
    name: str
    text: str
    on: object
    holds: bool

    @property
    def domains(self):
        return as_domains(self.on)

    @property
    def statement(self):
        return parse_statement(self.text, self.domains)


def reference():
    rows = map(json.loads, (HERE / "inequalities.jsonl").read_text(encoding="utf-8").splitlines())
    return [Problem(f"{row['id']} {row['origin']}", row["statement"], row["domain"], row["holds"]) for row in rows]


def classical():
    """Each true statement, followed by its false variant."""
    problems = []
    for line in (HERE / "classical.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            name, on, true, false = (part.strip() for part in line.split("|"))
            false, _, other = false.partition("@")
            problems += [
                Problem(name, true, on or (), True),
                Problem(f"{name}, false", false, other or on or (), False),
            ]
    return problems
