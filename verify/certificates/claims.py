"""The certificate of a claim: where it is kept in a report, and what it adds to that of a statement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from verify.certificates.display import Display, display
from verify.certificates.layout import ID
from verify.certificates.writing import Writer, digest
from verify.kernel.rejection import Rejected, require
from verify.kernel.theorem import Theorem
from verify.verdict import Verdict


@dataclass(frozen=True)
class Heading:
    """The key ``claim``.

    Attributes:
        uses: The ids of the claims that cap its verdict, and supply its premises.
        instances: If it is about listed values, their labels. With several, the statement has a conjunct for each.
        shown: The instance that the report prints.
    """

    id: str
    uses: Sequence[str]
    instances: Sequence[str] = ()
    shown: int = 0

    @classmethod
    def read(cls, certificate: Mapping[str, Any]) -> "Heading":
        match certificate.get("claim"):
            case {"id": str(id), "uses": list(uses), "instances": list(instances), "shown": int(shown)}:
                require(all(isinstance(it, str) and ID.fullmatch(it) for it in (id, *uses)), "it has a damaged id")
                require(0 <= shown < max(len(instances), 1), "it shows an instance that it does not have")
                return cls(id, uses, [str(label) for label in instances], shown)
        raise Rejected("it does not say which claim it is for")

    def to_json(self) -> dict[str, Any]:
        return {"id": self.id, "uses": list(self.uses), "instances": list(self.instances), "shown": self.shown}

    def verdict(self, theorem: Theorem) -> Verdict:
        """Before the claims that it uses are taken into account."""
        if theorem.refutes:
            return Verdict.REFUTED
        return Verdict.CERTIFIED if self.instances or theorem.measurements else Verdict.PROVED

    def subject(self, theorem: Theorem) -> str:
        """A digest of all that is asserted, whether a report prints it or not. Bounds that replay checks stay out."""
        writer = Writer()
        head = writer.written({"statement": theorem.statement, "domains": theorem.domains, "instances": self.instances})
        constants = [[row["quantity"], row["method"] or row["enclosure"]] for row in writer.measurements]
        return digest({**head, "terms": writer.terms, "measurements": constants})

    def display(self, theorem: Theorem) -> Display:
        statement, domains = theorem.statement, theorem.domains
        if len(self.instances) > 1:
            require(not theorem.refutes, "a refutation is of one instance")
            require(statement.op == "and" and len(statement.args) == len(self.instances), "an instance is missing")
            others = frozenset[str]().union(*(part.variables for part in statement.args))
            statement = statement.args[self.shown]
            domains = {
                name: span for name, span in domains.items() if name in statement.variables or name not in others
            }
        return display(statement, domains, self.instances[self.shown] if self.instances else "")
