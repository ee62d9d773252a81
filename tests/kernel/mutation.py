"""Makes one small change to the kernel at a time, in memory, and prints those that no test notices.

    python -m tests.kernel.mutation [COUNT] [--seed N] [--seconds S] [--again FILE] [PATH...]

It needs `fork`. A mutant meets only the tests that reach its line, the quickest first, for so many CPU seconds, so
give survivors more time with --again. One that timed out may loop, or may have met a slow test.
"""

import argparse
import ast
import gc
import hashlib
import importlib
import inspect
import mmap
import os
import random
import signal
import sys
import time
from collections import Counter, defaultdict
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from itertools import accumulate
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest

KERNEL = Path("verify/kernel")
TESTS = ["tests/kernel", "tests/prover", "tests/arithmetic", "tests/formula", "tests/replaying", str(KERNEL)]
PYTEST = ["-qq", "--no-header", "--no-summary", "--assert=plain", "-p", "no:xdist"]
SURVIVED, KILLED = 0, 1
_last_failure = mmap.mmap(-1, 4096)  # shared with the forks


def _both_ways(*pairs):
    return dict(pairs) | {second: first for first, second in pairs}


OPERATORS = _both_ways(
    (ast.Lt, ast.LtE), (ast.Gt, ast.GtE), (ast.And, ast.Or), (ast.BitAnd, ast.BitOr), (ast.Add, ast.Sub)
)
WORDS = {"suppose": "assume", "show": "assume"} | _both_ways(
    *[("any", "all"), ("min", "max"), ("And", "Or"), ("lt", "le"), ("gt", "ge"), ("up", "down"), ("floor", "ceil")],
    *[("lower", "upper"), ("lower_open", "upper_open"), ("NONNEGATIVE", "NONPOSITIVE"), ("ZERO", "ONE")],
)
CHECKS = ("require", "_require", "define", "confirm", "show", "establish", "because", "_check", "check", "demand")
NOT_LOGIC = ("annotation", "returns", "decorator_list", "exc", "cause", "pattern")


class Mutant(NamedTuple):
    path: Path
    old: ast.AST
    new: ast.AST

    def __str__(self):
        old, new = (" ".join(ast.unparse(node).split()) for node in (self.old, self.new))
        start = max(len(os.path.commonprefix([old, new])) - 30, 0)  # noqa: RUF071
        return f"{self.path}:{self.old.lineno}:{self.old.col_offset} {old[start:][:90]} -> {new[start:][:90]}"


def _with(node, **fields):
    return ast.copy_location(type(node)(**dict(ast.iter_fields(node)) | fields), node)


def _called(node):
    return getattr(node.func, "id", getattr(node.func, "attr", "")) if isinstance(node, ast.Call) else ""


def _without_each(parts):
    return (parts[:place] + parts[place + 1 :] for place in range(len(parts)))


def _with_fewer_goals(node):
    if isinstance(node, ast.List):
        yield from (_with(node, elts=rest) for rest in _without_each(node.elts))
    elif isinstance(node, ast.BinOp) and (isinstance(node.left, ast.List) or _called(node.right) == "defined"):
        yield from (node.left, node.right)


def changes(node):
    """What may stand in the node's place."""
    match node:
        case ast.Raise() | ast.Expr(value=ast.Yield() | ast.YieldFrom()):
            yield ast.Pass()
        case ast.Expr(value=call) if _called(call).startswith((*CHECKS, "append", "update")):
            yield ast.Pass()
        case ast.AugAssign():
            yield ast.Pass()
        case ast.Return(value=value):
            yield from (_with(node, value=fewer) for fewer in _with_fewer_goals(value))
        case ast.Call() if _called(node) in ("can_show", "is_zero"):
            yield ast.Constant(True)
        case ast.Call(args=[_, _, *_]) if _called(node) in ("And", "Or"):
            yield from (_with(node, args=rest) for rest in _without_each(node.args))
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                if type(op) in OPERATORS:
                    yield _with(node, ops=[*ops[:place], OPERATORS[type(op)](), *ops[place + 1 :]])
        case ast.BoolOp(op=op) | ast.BinOp(op=op) if type(op) in OPERATORS:
            yield _with(node, op=OPERATORS[type(op)]())
        case ast.UnaryOp(op=ast.USub() | ast.Invert()):
            yield _with(node.operand)
        case ast.Constant(value=bool() as value):
            yield ast.Constant(not value)
        case ast.Constant(value=int() as value):
            yield from (ast.Constant(other) for other in (value + 1, value - 1) if other >= 0)
        case ast.Constant(value=str() as word) if word in WORDS:
            yield ast.Constant(WORDS[word])
        case ast.Name(id=word, ctx=ast.Load()) if word in WORDS:
            yield _with(node, id=WORDS[word])
        case ast.Attribute(attr=word, ctx=ast.Load()) if word in WORDS:
            yield _with(node, attr=WORDS[word])
        case ast.keyword(arg="strict", value=value) if not isinstance(value, ast.Constant):
            yield _with(node, value=ast.Constant(False))


def places(node):
    """Each part that computes something, with a function that puts another in its place."""
    for field, value in ast.iter_fields(node):
        for index, child in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(child, ast.AST) and not isinstance(child, ast.JoinedStr) and field not in NOT_LOGIC:
                holder, key = (value, index) if isinstance(value, list) else (vars(node), field)
                yield child, lambda new, holder=holder, key=key: holder.__setitem__(key, new)
                yield from places(child)


class Source:
    def __init__(self, path):
        self.path, self._tree = path, ast.parse(path.read_text(encoding="utf-8"))
        self._setters = dict(places(self._tree))
        self.code = self._compiled()

    def mutants(self):
        return [Mutant(self.path, old, new) for old in self._setters for new in changes(old)]

    def _compiled(self):
        return compile(self._tree, str(self.path.resolve()), "exec", dont_inherit=True)

    def mutated(self, mutant):
        self._setters[mutant.old](ast.fix_missing_locations(ast.copy_location(mutant.new, mutant.old)))
        try:
            return self._compiled()
        finally:
            self._setters[mutant.old](mutant.old)


def _inner(code):
    return [constant for constant in code.co_consts if isinstance(constant, CodeType)]


def swaps(old, new):
    """The functions that differ, outer ones first. None if the change is in what runs on import."""
    if old == new:
        return {}
    if old.co_flags & inspect.CO_OPTIMIZED:  # a function, not a module or a class
        paired = zip(_inner(old), _inner(new), strict=False) if len(_inner(old)) == len(_inner(new)) else ()
        return {old: new} | {key: value for pair in paired for key, value in swaps(*pair).items()}
    found = [pair for pair in zip(_inner(old), _inner(new), strict=False) if pair[0] != pair[1]]
    if len(found) != 1 or len(_inner(old)) != len(_inner(new)):
        return None
    return None if found[0][0].co_name.endswith(("comp>", "<genexpr>")) else swaps(*found[0])


def in_child(action, *arguments):
    """The exit code of a fork that does this."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        action(*arguments)
        os._exit(SURVIVED)
    finally:
        os._exit(KILLED)


class Trial:
    """Runs the chosen tests in a child process, which ends at the first failure or when its time is spent."""

    def __init__(self, names, seconds):
        self._names, self._seconds = names, seconds

    def run(self, items):
        chosen, start = [items[name] for name in self._names if name in items], time.process_time()
        signal.setitimer(signal.ITIMER_PROF, 2 * self._seconds + 2)
        signal.alarm(int(5 * self._seconds) + 15)  # a deadlock takes no CPU time
        for item, following in zip(chosen, [*chosen[1:], None], strict=False):
            if time.process_time() - start > self._seconds:
                break
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
        os._exit(SURVIVED)

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            os._exit(KILLED)
        self.run({item.nodeid: item for item in session.items})

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item, call):
        if call.excinfo and not call.excinfo.errisinstance((pytest.skip.Exception, pytest.xfail.Exception)):
            _last_failure[:] = item.nodeid.encode()[:4096].ljust(4096)
            os._exit(KILLED)


class Campaign:
    """A pytest plugin that keeps the collected tests, and forks once for each mutant."""

    def __init__(self, sources, mutants, seconds):
        self._sources, self._mutants, self._seconds = sources, mutants, seconds
        self.counts, self._killers = Counter(), []

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("the tests cannot be collected")
        self._session, self._items = session, {item.nodeid: item for item in session.items}
        self._caches = [it for it in gc.get_objects() if type(it).__name__ == "_lru_cache_wrapper"]
        self._caches = [it for it in self._caches if it.__module__.startswith("verify")]
        self._read_reach()
        self._functions = defaultdict(list)
        for it in gc.get_objects():
            if isinstance(it, FunctionType) and str(KERNEL) in it.__code__.co_filename:
                self._functions[it.__code__].append(it)
        self._clear_caches()
        gc.freeze()
        for mutant in self._mutants:
            fate = {SURVIVED: "survived", KILLED: "killed"}.get(self._try(mutant), "timed out")
            self.counts[fate] += 1
            self._killers = list(dict.fromkeys([_last_failure[:].decode(errors="ignore").rstrip(), *self._killers]))[:6]
            if fate != "killed":
                print(f"{fate}: {mutant}", flush=True)
        return True

    def _clear_caches(self):
        for cache in self._caches:
            cache.cache_clear()

    def _read_reach(self):
        """Which tests reach which lines. Each file of tests is traced once, until it or the kernel changes."""
        cache, files = self._session.config.cache, defaultdict(list)
        kernel = b"".join(path.read_bytes() for path in sorted(KERNEL.rglob("*.py")))
        self._reach, self._cost = defaultdict(set), {}
        for item in self._session.items:
            files[item.path].append(item)
        for path, items in files.items():
            key = "mutation/" + hashlib.sha256(kernel + path.read_bytes() + repr(items).encode()).hexdigest()
            if cache.get(key, None) is None:
                in_child(self._trace, key, items)
            if (record := cache.get(key, None)) is None:
                pytest.exit(f"{path} cannot be traced; is coverage installed?")
            self._cost |= record["cost"]
            for file, line, names in record["lines"]:
                self._reach[file, line].update(items[int(name)].nodeid for name in names if name)
            for module in record["imports"]:
                with suppress(ImportError):
                    importlib.import_module(module)

    def _trace(self, key, items):
        import coverage
        from _pytest.runner import runtestprotocol

        tracer, cost = coverage.Coverage(data_file=None, include=f"{KERNEL}/*", config_file=False), {}
        tracer.set_option("run:disable_warnings", ["no-data-collected"])
        before = set(sys.modules)
        tracer.start()
        for place, (item, following) in enumerate(zip(items, [*items[1:], None], strict=True)):
            self._clear_caches()
            tracer.switch_context(str(place))
            start = time.process_time()
            if all(report.passed for report in runtestprotocol(item, log=False, nextitem=following)):
                cost[item.nodeid] = time.process_time() - start
        tracer.stop()
        data = tracer.get_data()
        lines = [
            (os.path.relpath(file), line, names)
            for file in data.measured_files()
            for line, names in data.contexts_by_lineno(file).items()
        ]
        record = {"cost": cost, "lines": lines, "imports": sorted(sys.modules.keys() - before)}
        self._session.config.cache.set(key, record)

    def _quickest(self, names):
        """A test that has just killed a neighbour counts as quicker than it is."""
        names = names & self._cost.keys()  # less those that fail anyway
        return sorted(names, key=lambda name: (self._cost[name] / (100 if name in self._killers else 1), name))

    def _try(self, mutant):
        source, path = self._sources[mutant.path], str(mutant.path)
        module = source.mutated(mutant)
        if (swapped := swaps(source.code, module)) is None:
            return in_child(self._import_afresh, module, self._quickest(self._cost.keys()))
        return in_child(self._swap_in, swapped, self._quickest(self._reach[path, mutant.old.lineno]))

    def _swap_in(self, swapped, names):
        for old, new in swapped.items():
            for function in self._functions[old]:
                function.__code__ = new
        trial = Trial(names, self._seconds)
        self._session.config.pluginmanager.register(trial)
        self._session.config.pluginmanager.unregister(name="terminalreporter")
        trial.run(self._items)

    def _import_afresh(self, module, names):
        for name in [name for name in sys.modules if name.partition(".")[0] in ("verify", "proofs_check", "tests")]:
            del sys.modules[name]
        read = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda self, name: module if self.path == module.co_filename else read(self, name)
        for stream in (sys.stdout, sys.stderr):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        spent = accumulate(self._cost[name] for name in names)
        files = {name.partition("::")[0] for name, total in zip(names, spent, strict=True) if total < self._seconds}
        pytest.main([*PYTEST, *sorted(files)], plugins=[Trial(names, self._seconds)])
        os._exit(KILLED)  # on import


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", metavar="[COUNT] PATH", help="how many to draw, and from which files")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, default=2, help="CPU time for the tests of one mutant")
    parser.add_argument("--again", type=Path, help="only the mutants that this earlier output names")
    options = parser.parse_intermixed_args()
    count = int(options.paths.pop(0)) if options.paths and options.paths[0].isdecimal() else None
    roots = [Path(os.path.relpath(path)) for path in options.paths] or [KERNEL]
    if outside := [root for root in roots if not (root.exists() and root.is_relative_to(KERNEL))]:
        parser.error(f"{outside[0]} is not in {KERNEL}")
    sources = {path: Source(path) for root in roots for path in (sorted(root.rglob("*.py")) or [root])}
    mutants = [mutant for source in sources.values() for mutant in source.mutants()]
    generated = len(mutants)
    if options.again:
        named = {line.partition(": ")[2] for line in options.again.read_text(encoding="utf-8").splitlines()}
        mutants = [mutant for mutant in mutants if str(mutant) in named]
    if count is not None and count < len(mutants):
        mutants = random.Random(options.seed).sample(mutants, count)
    campaign = Campaign(sources, mutants, options.seconds)
    if pytest.main([*PYTEST, *TESTS], plugins=[campaign]):
        return 2
    print(
        f"{generated} generated, {len(mutants)} run", *(f"{n} {fate}" for fate, n in campaign.counts.items()), sep=", "
    )
    return int(campaign.counts["survived"] > 0)


if __name__ == "__main__":
    sys.exit(main())
