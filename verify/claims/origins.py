"""Which top-level code stated an entry. A worker finds the same entry by running that module again."""

from __future__ import annotations

import inspect
import os
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, ClassVar
from weakref import WeakKeyDictionary
from zlib import crc32

if TYPE_CHECKING:
    from verify.claims.paper import Entry, Paper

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
class Ledger:
    """Every entry that a module stated while it ran, whatever became of the names."""

    collected_by_verify: ClassVar[bool] = True
    code: CodeType | None = None
    checksum: int = 0
    entries: defaultdict[tuple[str, str], list[Entry]] = field(default_factory=lambda: defaultdict(list))

    @property
    def papers(self) -> list[Paper]:
        return list(dict.fromkeys(entry.paper for namesakes in self.entries.values() for entry in namesakes))


# Code that is no module's is a script, or one input to a notebook or a prompt.
_origins: WeakKeyDictionary[Entry, Place | CodeType] = WeakKeyDictionary()


def ledger_of(module: ModuleType) -> Ledger:
    return vars(module).get(_LEDGER, Ledger())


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
        names[_LEDGER] = Ledger(frame.f_code, crc32(Path(file).read_bytes()))
    ledger = names[_LEDGER]
    namesakes = ledger.entries[entry.paper.title, entry.id]
    _origins[entry] = Place(name, os.path.abspath(file), ledger.checksum, entry.paper.title, entry.id, len(namesakes))
    namesakes.append(entry)


def is_restated(earlier: Entry, later: Entry) -> bool:
    """Whether the two come from separate inputs to a notebook or a prompt, as when a cell is run again."""
    first, second = _origins.get(earlier), _origins.get(later)
    return isinstance(first, CodeType) and isinstance(second, CodeType) and first is not second
