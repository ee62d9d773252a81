"""Each claim of a ``Paper`` in a test module as a pytest item."""

import inspect
import random
from collections.abc import Iterator
from typing import Any

import pytest
from hypothesis import settings

from verify.claims.catalogue import select
from verify.claims.hunting import Effort
from verify.claims.paper import Claim, Entry, Paper
from verify.claims.results import ClaimResult
from verify.claims.runner import EntryOutcome, Orders, check_entry, settle
from verify.workers import Worker


class _Session:
    """One worker, and what it has checked, since several items may rest on one claim."""

    def __init__(self, config: pytest.Config) -> None:
        profile, forced = settings(), config.getoption("--hypothesis-seed", None)
        seed = forced if forced is not None else 0 if profile.derandomize else random.getrandbits(64)
        self.orders = Orders(Effort(examples=profile.max_examples, seed=int(seed) if str(seed).isdigit() else seed))
        self._worker = Worker()
        self._checked: dict[Entry, EntryOutcome] = {}
        config.add_cleanup(self._worker.close)

    def result(self, claim: Claim) -> ClaimResult:
        for entry in select([claim]):
            if entry not in self._checked:
                self._checked[entry] = check_entry(self._worker, entry, self.orders)
        return settle(claim, self._checked, {})


_SESSION = pytest.StashKey[_Session]()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim = claim

    def runtest(self) -> None:
        from verify.report.terminal import details

        if _SESSION not in self.config.stash:
            self.config.stash[_SESSION] = _Session(self.config)
        session = self.config.stash[_SESSION]
        result = session.result(self.claim)
        self.user_properties += [("verdict", str(result.verdict)), ("samples", result.evidence.samples)]
        if result.lacks_only_proof:
            self.user_properties.append(("verify_not_proved", result.reason))
        elif result.exit_code:
            lines = [f"{self.claim.id}: {result.verdict}", *(f"{label}: {text}" for label, text in details(result))]
            pytest.fail("\n".join([*lines, f"Seed: --hypothesis-seed={session.orders.effort.seed}"]), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        code = getattr(inspect.unwrap(self.claim.function), "__code__", None)
        return self.path, code.co_firstlineno - 1 if code else 0, self.claim.id


class PaperCollector(pytest.Collector):
    def __init__(self, *, paper: Paper, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.paper = paper

    def collect(self) -> Iterator[ClaimItem]:
        for entry in self.paper.in_order():
            if isinstance(entry, Claim):
                yield ClaimItem.from_parent(self, name=entry.id, claim=entry)


def collectors(parent: Any, name: str, found: Any) -> list[PaperCollector]:
    """For a paper, its collector. For a module's ledger, those of the papers that no name refers to."""
    if isinstance(found, Paper):
        return [PaperCollector.from_parent(parent, name=name, paper=found)]
    named = {id(value) for value in vars(parent.obj).values()}
    unnamed = (paper for paper in found.papers if id(paper) not in named)
    return [PaperCollector.from_parent(parent, name=f"paper-{n}", paper=paper) for n, paper in enumerate(unnamed, 1)]
