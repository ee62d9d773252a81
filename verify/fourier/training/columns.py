"""Which two columns of a table are x and y. Where that is in doubt, the user is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from verify.errors import InputError
from verify.fourier.training.cells import is_number, is_value
from verify.fourier.training.samples import Floats

Column = str | int | None

ASK = "pick two with --x and --y"

_UNIT = re.compile(r"|[-%1]|[\[(].*[\])]|°.*|[pnµμumckMG]?(?:s|m|g|V|A|Hz|N|Pa|W|J|K|L|Ω|min|h|rad|deg)(?:/\w+)?")
_ROW_NUMBERS = re.compile(r"|id|index|idx|no\.?|nr\.?|row|unnamed: 0")
_QUANTITY, _DIGIT = re.compile(r"\W*[0-9]"), re.compile("[0-9]")


@dataclass(frozen=True)
class Layout:
    """The headings above a table, its width, and the places, from 0, of the columns that start with numbers."""

    headings: Sequence[Sequence[str]]
    width: int
    filled: Sequence[int]

    @property
    def _wide_headings(self) -> list[Sequence[str]]:
        return [names for names in self.headings if len(names) > max(self.filled, default=0)]

    def name(self, index: int) -> str:
        """From the last heading that is neither a row of units nor a title with more words than there are columns."""
        rows = [names for names in self._wide_headings if len(names) <= self.width]
        names = [names for names in rows if not all(map(_UNIT.fullmatch, names))][-1:] or rows[:1]
        return names[0][index] if names and index < len(names[0]) else ""

    def described(self, index: int) -> str:
        return f"{index + 1} {self.name(index)[:30]}".strip()

    def _listed(self) -> str:
        return ", ".join(map(self.described, range(min(self.width, 12)))) + ", ..." * (self.width > 12)

    def place(self, column: Column, default: str) -> int | None:
        """A name may be in any heading, as where a row of units follows. The column defaults to `default`."""
        wanted = default if column is None else str(column).strip().casefold()
        headings = self._wide_headings
        found = {at for names in headings for at, name in enumerate(names[: self.width]) if name.casefold() == wanted}
        numbered = {str(index + 1): index for index in range(self.width)}
        if wanted in numbered:
            if found - {numbered[wanted]}:
                raise InputError(
                    f"{wanted} is one column's number and another's name ({self._listed()}); "
                    "give the columns names that are not numbers, and pick two with --x and --y"
                )
            return numbered[wanted]
        if len(found := found.intersection(self.filled) or found) == 1:
            return found.pop()
        if column is None:
            return None
        how_many = "more than one" if found else "no"
        raise InputError(f"{how_many} column is called {column!r}; the columns are {self._listed()}; {ASK}")

    def pick(self, x: Column, y: Column) -> tuple[tuple[int, int], bool]:
        """The places of x and y, and whether either is taken only because no other column has numbers."""
        first, second = self.place(x, "x"), self.place(y, "y")
        if first == second and (x is None) != (y is None):
            first, second = (None, second) if x is None else (first, None)
        if first is not None and second is not None:
            if first == second:
                raise InputError(f"--x and --y both mean column {first + 1}; pick two different columns")
            return (first, second), False
        others = [index for index in self.filled if index not in (first, second)]
        if len(others) != (first is None) + (second is None):
            raise InputError(f"there are {self.width} columns ({self._listed()}); {ASK}")
        return (others[0] if first is None else first, others[-1] if second is None else second), True

    def require_ignorable(self, index: int, cells: Sequence[str], picked: tuple[int, int], rows: int) -> None:
        """A column that was passed over, given its cells that are not empty, must not be one that the user meant."""
        with_digits = [cell for cell in cells if _DIGIT.search(cell)]
        if 2 * len(with_digits) > rows or any(map(_QUANTITY.match, with_digits)):
            example = with_digits[0].strip()[:30]
            cause = "has numbers only further down" if is_value(example) else f"has {example!r}, not plain numbers"
        elif not cells and not self.name(index):
            return
        elif index < max(picked) and len(set(cells)) != 1:
            cause = f"has text such as {cells[0].strip()[:30]!r}" if cells else "is empty"
        elif self.name(picked[1]) and _ROW_NUMBERS.fullmatch(self.name(picked[0]).casefold()):
            cause = f"has no numbers, and column {picked[0] + 1} seems only to count the rows"
        else:
            return
        raise InputError(f"column {self.described(index)} {cause}, so x and y are in doubt ({self._listed()}); {ASK}")


def _in_order(values: Floats, *, strictly: bool = False) -> bool:
    steps = np.diff(values)
    return bool((np.all(steps >= 0) or np.all(steps <= 0)) and (not strictly or np.all(steps)))


def looks_swapped(x: Floats, y: Floats) -> bool:
    return len(np.unique(y)) > max(8, len(y) / 2) and _in_order(y) and not _in_order(x)


def looks_like_one_column(xs: Sequence[str], ys: Sequence[str], delimiter: str, *, headed: int) -> bool:
    """Whether rows such as 20,50 or 1 234 may be single numbers. `headed` counts the names just above them."""
    if delimiter not in ", " or not all(is_number(f"{x}{delimiter}{y}") for x, y in zip(xs, ys, strict=True)):
        return False
    if headed == 1 or any(re.match("0[0-9]", y) for y in ys):
        return True
    if headed:
        return False
    x = np.array([float(re.sub("[^-0-9]", "", cell.replace("−", "-"))) for cell in xs])
    evenly = len(np.unique(np.diff(x))) == 1
    return not (_in_order(x, strictly=True) and (evenly or len(set(map(len, ys))) > 1))


def counts_columns(cells: Sequence[str]) -> bool:
    """Whether the numbers in a row go 0, 1, 2 or 2020, 2021, as the names of columns may."""
    found = [cell.strip() for cell in cells if is_value(cell)]
    if len(found) < 2 or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in found):
        return False
    return [int(cell) for cell in found] == [int(found[0]) + k for k in range(len(found))]


def first_row_may_be_names(row: Sequence[str], x: Floats, y: Floats, cells: Sequence[str]) -> bool:
    """Whether it has whole numbers that are out of line with the rest. `cells` spell x and y by turns."""

    def is_whole(cell: str) -> bool:
        return cell.strip().lstrip("-").isdigit()

    if len(x) < 4 or not all(map(is_whole, cells[:2])):
        return False
    if not _in_order(x[1:], strictly=True):
        return counts_columns(row) and not (any(map(is_whole, cells[2::2])) and any(map(is_whole, cells[3::2])))
    if counts_columns(row):
        return not _in_order(x, strictly=True) or bool(abs(y[1] - y[0]) > 3 * np.abs(np.diff(y[1:12])).max())
    return not _in_order(x)
