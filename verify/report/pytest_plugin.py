"""The hooks that every pytest run loads, in any project.

The wheel installs this file as a top-level module of its own, since a project may have another ``verify``. It imports
ours only after meeting one of its objects.
"""

from typing import Any

import pytest


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[Any] | None:
    if getattr(type(obj), "collected_by_verify", None) is not True:
        return None
    from verify.report.pytest_items import collectors

    return collectors(collector, name, obj)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    # Read from the reports, which reach this process from xdist's workers too.
    unproved = sorted(
        f"{report.nodeid}: {reason}"
        for report in terminalreporter.stats.get("passed", ())
        for key, reason in getattr(report, "user_properties", ())
        if key == "verify_not_proved"
    )
    if unproved:
        terminalreporter.section("claims that passed as property tests, but were not proved", yellow=True)
        for line in unproved:
            terminalreporter.line(line)
