"""Run the topics named, or all of them, and print one Markdown table."""

import importlib
import os
import pkgutil
import sys

import benchmarks
from benchmarks.timing import Comparison


def row(comparison: Comparison) -> str:
    ours, theirs, target = comparison.ours, comparison.theirs, comparison.target
    if theirs is None:
        against, goal, met = ["", "", ""], f"under {target:g} s" if target else "", not target or ours < target
    else:
        against = [comparison.peer or "", f"{theirs:.3g}", f"{theirs / ours:,.1f}x"]
        goal, met = f"{target:.3g}x" if target else "", not target or theirs / ours >= target
    return "| " + " | ".join([comparison.job, f"{ours:.3g}", *against, goal + ("" if met else ", missed")]) + " |"


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    topics = sys.argv[1:] or [found.name for found in pkgutil.iter_modules(benchmarks.__path__) if found.name[0] != "_"]
    print("| job | seconds | peer | its seconds | ratio | goal |\n|---|---|---|---|---|---|")
    for topic in topics:
        for comparison in getattr(importlib.import_module(f"benchmarks.{topic}"), "comparisons", list)():
            print(row(comparison), flush=True)


if __name__ == "__main__":
    main()
