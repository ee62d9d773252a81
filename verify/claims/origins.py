"""Which top-level code stated an entry. A worker finds the same entry by running that module again."""

from __future__ import annotations

import importlib
import inspect
import os
import sys
import traceback
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, TypeAlias
from weakref import WeakKeyDictionary
from zlib import crc32

from verify.errors import InputError

Entry: TypeAlias = Any  # of `verify.claims.paper`, which imports this module

_LEDGER = "_verify_ledger"
_SCRIPTS = ("__main__", "__mp_main__")


@dataclass(frozen=True)
class Place:
    """The ``rank``-th entry with this title and id that a module states, while its file has this ``checksum``."""

    module: str
    file: str
    checksum: int
    title: str
    id: str
    rank: int


@dataclass
class StatedEntries:
    """Every entry that a module stated while it ran, whatever became of the names."""

    collected_by_verify: ClassVar[bool] = True
    code: CodeType | None = None
    checksum: int = 0
    entries: defaultdict[tuple[str, str], list[Entry]] = field(default_factory=lambda: defaultdict(list))

    @property
    def papers(self) -> list[Any]:
        return list(dict.fromkeys(entry.paper for namesakes in self.entries.values() for entry in namesakes))


# Code that is no module's is a script, or one input to a notebook or a prompt.
_origins: WeakKeyDictionary[Entry, Place | CodeType] = WeakKeyDictionary()


def stated_by(module: ModuleType) -> StatedEntries:
    return vars(module).get(_LEDGER, StatedEntries())


def place_of(entry: Entry) -> Place | None:
    origin = _origins.get(entry)
    return origin if isinstance(origin, Place) else None


def record(entry: Entry) -> None:
    frame = inspect.currentframe()
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame is None:
        return
    names = frame.f_globals
    name, file = names.get("__name__", ""), names.get("__file__") or ""
    if name in _SCRIPTS or getattr(sys.modules.get(name), "__dict__", None) is not names or not os.path.isfile(file):
        _origins[entry] = frame.f_code
        return
    if getattr(names.get(_LEDGER), "code", None) is not frame.f_code:  # a reload keeps the module's names
        names[_LEDGER] = StatedEntries(frame.f_code, crc32(Path(file).read_bytes()))
    ledger = names[_LEDGER]
    namesakes = ledger.entries[entry.paper.title, entry.id]
    _origins[entry] = Place(name, os.path.abspath(file), ledger.checksum, entry.paper.title, entry.id, len(namesakes))
    namesakes.append(entry)


def is_restated(earlier: Entry, later: Entry) -> bool:
    """Whether the two come from separate inputs to a notebook or a prompt, as when a cell is run again."""
    first, second = _origins.get(earlier), _origins.get(later)
    return isinstance(first, CodeType) and isinstance(second, CodeType) and first is not second


def entry_at(place: Place) -> Entry:
    ledger = stated_by(_module_at(place.module, place.file))
    namesakes = ledger.entries.get((place.title, place.id), [])
    if place.rank >= len(namesakes) or ledger.checksum != place.checksum:
        raise InputError(f"{Path(place.file).name} has changed since it stated {place.id}; load it again")
    return namesakes[place.rank]


@cache
def _module_at(name: str, file: str) -> ModuleType:
    """The name may be unknown in this process, or be another file's."""
    with suppress(ModuleNotFoundError):
        module = importlib.import_module(name)
        if Path(getattr(module, "__file__", None) or "").resolve() == Path(file).resolve():
            return module
    module = load_file(Path(file))
    sys.modules.setdefault(name, module)
    return module


def load_file(path: Path) -> ModuleType:
    """Run a claims file afresh, as a module that can import its neighbours."""
    if not path.is_file():
        raise InputError(f"there is no file {path}; `verify new {path}` writes a starter")
    location = path.resolve()
    module = ModuleType(f"verify_file_{crc32(os.fsencode(location)):08x}")
    module.__file__ = str(location)
    sys.modules[module.__name__] = module
    if str(location.parent) not in sys.path:
        sys.path.append(str(location.parent))
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(location.read_bytes(), location, "exec"), vars(module))
    except (Exception, SystemExit) as failure:
        raise InputError(f"cannot load {path}: {describe(failure, str(location))}") from failure
    return module


def describe(failure: BaseException, source_file: str) -> str:
    """An exception in one line, with the place in the paper's own file."""
    lines = [frame.lineno for frame in traceback.extract_tb(failure.__traceback__) if frame.filename == source_file]
    kind = "" if isinstance(failure, InputError) else f"{type(failure).__name__}: "
    cause = kind + str(failure).removeprefix(kind)
    return f"{cause} ({Path(source_file).name}, line {lines[-1]})" if lines else cause
