"""Prints the verdicts' counts by kind, and exits with 1 if a verdict is wrong or a trial failed."""

import argparse
import sys
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.prover.falsehoods.trials import timed_trial
from verify import Verdict
from verify.workers import Worker, available_cores

_LONGEST_SECONDS = 30  # searches look at the clock only between steps


def run_all(jobs):
    """Each trial with its CPU seconds. One that raises an exception, crashes or hangs is reported and left out."""
    results = []
    with Worker() as worker:
        for job in jobs:
            try:
                results.append(worker.call(timed_trial, *job, seconds=_LONGEST_SECONDS))
            except Exception:
                print(f"trial{job} failed: {traceback.format_exc()}", file=sys.stderr)
    return results


def print_counts(title, results):
    counts = Counter((kind, it.verdict) for it, _ in results for kind in (it.kind, "all"))
    seconds = Counter()
    for it, spent in results:
        seconds.update({it.kind: spent, "all": spent})
    print(f"\n{title:<16}", *(f"{verdict.value:>9}" for verdict in Verdict), "   CPU s")
    for kind in sorted(seconds, key=lambda kind: (kind == "all", kind)):
        print(f"{kind:<16}", *(f"{counts[kind, verdict]:9}" for verdict in Verdict), f"{seconds[kind]:8.1f}")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.prover.falsehoods")
    parser.add_argument("count", type=int)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--jobs", type=int, default=available_cores())
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.count)
    jobs = [(seed, False) for seed in seeds] + [(seed, True) for seed in seeds[::5]]
    with ThreadPoolExecutor(options.jobs) as threads:
        shares = threads.map(run_all, [jobs[start :: options.jobs] for start in range(options.jobs)])
        results = [result for share in shares for result in share]
    print_counts("false", [it for it in results if not it[0].holds])
    print_counts("true", [it for it in results if it[0].holds])
    wrong, failed = [it for it, _ in results if it.is_wrong], len(jobs) - len(results)
    print(f"\n{len(wrong)} wrong verdicts, {failed} trials failed", *wrong, sep="\n")
    sys.exit(int(bool(wrong or failed)))


if __name__ == "__main__":
    main()
