"""Finding papers: installed ones through an entry point, and a user's own in a file."""

import difflib
import importlib
import os
import pkgutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from verify.claims.origins import Place, entry_at, load_file, place_of, stated_by
from verify.claims.paper import Claim, Entry, Paper
from verify.errors import InputError

E = TypeVar("E", bound=Entry)
Selector = str | os.PathLike[str] | Paper | Claim


def select(selectors: Iterable[Selector]) -> list[Entry]:
    """The entries named, or with none the whole catalogue, with every claim that they rest on, in the papers' order."""
    selectors = list(selectors)
    chosen = _chosen(selectors) if selectors else _installed("")
    needed = dict.fromkeys(chosen)
    for entry in chosen:  # grows as it goes
        if isinstance(entry, Claim):
            for premise in filter(None, (*entry.uses, entry.corrected)):
                if premise not in needed:
                    needed[premise] = None
                    chosen.append(premise)
    by_id: dict[str, Entry] = {}
    for entry in needed:
        if entry.paper.entries.get(entry.id) is not entry:
            raise InputError(f"{entry.id} has been stated again; run the cells that use it again too")
        if by_id.setdefault(entry.id, entry) is not entry:
            raise InputError(f"two claims have the id {entry.id}; give each Paper its own prefix=")
    papers = dict.fromkeys(entry.paper for entry in needed)
    return [entry for paper in papers for entry in paper.in_order() if entry in needed]


def _chosen(selectors: list[Selector]) -> list[Entry]:
    """An id narrows the files and papers given beside it. One that none of them has is the catalogue's."""
    starts = [it for it in selectors if isinstance(it, str) and not it.endswith(".py")]
    sources = dict.fromkeys(it for it in selectors if it not in starts and not isinstance(it, Claim))
    own = [entry for source in sources for entry in _stated_in(source)]
    narrowed: list[Entry] = []
    installed: list[Entry] = []
    for start in starts:
        if any(entry.id.startswith(start.strip("/")) for entry in own):
            narrowed += _starting_with(start, own)
        else:
            installed += _starting_with(start, [*own, *_installed(start.partition("/")[0])])
    return [*(narrowed or own), *installed, *(it for it in selectors if isinstance(it, Claim))]


def _stated_in(source: str | os.PathLike[str] | Paper) -> list[Entry]:
    if isinstance(source, Paper):
        return _entries([source], source.title)
    return _entries(_papers_in([load_file(Path(source))]), str(source))


def claims_named(start: str, file: Path | None = None) -> list[Claim]:
    """The claims whose ids start so, in a file or in the catalogue, without those that they rest on."""
    entries = _installed(start.partition("/")[0]) if file is None else _stated_in(file)
    return _starting_with(start, [entry for entry in entries if isinstance(entry, Claim)])


def _starting_with(selector: str, installed: list[E]) -> list[E]:
    prefix = selector.strip("/")
    # figure-1 is a start of figure-10, and lemma-1/odd of lemma-1/oddness: a whole name wins.
    whole = [entry for entry in installed if f"{entry.id}/".startswith(f"{prefix}/")]
    found = whole or [entry for entry in installed if entry.id.startswith(prefix)]
    if not found:
        names = {part for entry in installed for part in (entry.id, f"{entry.paper.prefix}/{entry.result}")}
        nearest = difflib.get_close_matches(prefix, sorted(names), n=1)
        hint = f"did you mean {nearest[0]}?" if nearest else "`verify list` shows them all"
        raise InputError(f"no claim's id starts with {selector}; {hint}")
    return found


def _entries(papers: list[Paper], source: str) -> list[Entry]:
    entries = [entry for paper in papers for entry in paper.entries.values()]
    if not any(isinstance(entry, Claim) for entry in entries):
        raise InputError(f"{source} states no claims; `verify new FILE.py` writes a starter")
    return entries


@cache
def _entry_points() -> list[EntryPoint]:
    return sorted(entry_points(group="verify.papers"), key=lambda point: point.name)


def _installed(name: str) -> list[Entry]:
    """The papers of the entry point with this name, or of all if there is none such."""
    points = _entry_points()
    wanted = [point for point in points if point.name == name] or points
    papers = _papers_in(module for point in wanted for module in _with_submodules(point.load()))
    return _entries(papers, "the installed catalogue")


def _with_submodules(package: ModuleType) -> Iterator[ModuleType]:
    yield package
    for found in pkgutil.iter_modules(getattr(package, "__path__", ())):
        yield importlib.import_module(f"{package.__name__}.{found.name}")


def _papers_in(modules: Iterable[ModuleType]) -> list[Paper]:
    values = (value for module in modules for value in (*stated_by(module).papers, *vars(module).values()))
    return list(dict.fromkeys(value for value in values if isinstance(value, Paper)))


@dataclass(frozen=True)
class Address:
    """Where a worker finds an entry. One from a notebook has no file, and travels whole."""

    place: Place | None
    whole: Entry | None

    @classmethod
    def of(cls, entry: Entry) -> "Address":
        place = place_of(entry)
        return cls(place, None if place else entry)

    @property
    def file(self) -> str | None:
        return self.place.file if self.place else None

    @property
    def is_installed(self) -> bool:
        module = self.place.module if self.place else ""
        return any(f"{module}.".startswith(f"{point.module}.") for point in _entry_points())

    def find(self) -> Any:
        return entry_at(self.place) if self.place else self.whole
