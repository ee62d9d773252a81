"""Hypothesis as a search: draw values until one gives a finding, then shrink it."""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Effort:
    """How hard a run looks. The same seed draws the same samples."""

    thorough: bool = False
    examples: int = 30
    seed: int = 0

    def scaled(self, usual: int) -> int:
        """A claim's own number of draws, in proportion to ``examples``."""
        return max(1, usual * self.examples // Effort.examples)


class _Found(Exception):
    pass


def hunt(strategy: Any, examine: Callable[[T], R | None], *, examples: int, seed: int, shrink: bool) -> R | None:
    """The finding for the simplest value drawn that has one. None means "not found", never "there is none"."""
    from unittest.mock import patch

    import hypothesis
    from hypothesis import HealthCheck, Phase, Verbosity
    from hypothesis.internal.constants_ast import Constants

    hypothesis.configuration.set_hypothesis_home_dir(Path(tempfile.gettempdir(), "verify-hypothesis"))
    findings: list[R] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def search(value: T) -> None:
        if (finding := examine(value)) is not None:
            findings.append(finding)
            raise _Found

    # Hypothesis mixes in literals from the modules loaded so far, and has no setting to stop that. The draws would
    # then depend on which claims this worker had run before.
    no_literals = patch("hypothesis.internal.conjecture.providers._get_local_constants", Constants, create=True)
    with suppress(_Found), no_literals:
        search()
    return findings[-1] if findings else None
