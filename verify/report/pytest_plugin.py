"""Makes each claim of a ``Paper`` in a test module a pytest item. Every pytest run loads this: import late."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from verify.claims.paper import Claim, Entry, Paper
    from verify.claims.results import ClaimResult
    from verify.claims.runner import Checked


class _Session:
    """One worker, and what it has checked, since several items may rest on one claim."""

    def __init__(self, config: pytest.Config) -> None:
        from hypothesis import settings

        from verify.claims.hunting import Effort
        from verify.claims.runner import Orders
        from verify.workers import Worker

        profile, forced = settings(), config.getoption("--hypothesis-seed", None)
        seed = forced if forced is not None else 0 if profile.derandomize else random.getrandbits(64)
        self.orders = Orders(Effort(examples=profile.max_examples, seed=int(seed) if str(seed).isdigit() else seed))
        self._worker = Worker()
        self._checked: dict[Entry, Checked] = {}
        config.add_cleanup(self._worker.close)

    def result(self, claim: Claim) -> ClaimResult:
        from verify.claims.catalogue import select
        from verify.claims.runner import check_entry, settle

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
        if result.exit_code:
            lines = [f"{self.claim.id}: {result.verdict}", *(f"{label}: {text}" for label, text in details(result))]
            pytest.fail("\n".join([*lines, f"Seed: --hypothesis-seed={session.orders.effort.seed}"]), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, self.claim.function.__code__.co_firstlineno - 1, self.claim.id


class PaperCollector(pytest.Collector):
    def __init__(self, *, paper: Paper, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.paper = paper

    def collect(self) -> Iterator[ClaimItem]:
        from verify.claims.paper import Claim

        for entry in self.paper.in_order():
            if isinstance(entry, Claim):
                yield ClaimItem.from_parent(self, name=entry.id, claim=entry)


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> PaperCollector | None:
    papers = sys.modules.get("verify.claims.paper")
    if papers is not None and isinstance(obj, papers.Paper):
        return PaperCollector.from_parent(collector, name=name, paper=obj)
    return None
