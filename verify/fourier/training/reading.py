"""Two columns of numbers, from a file as a spreadsheet or a script saved it."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from statistics import mode

import numpy as np

from verify.errors import InputError
from verify.files import PathLike, read_bytes, read_text
from verify.fourier.training.cells import MARKS, is_value, numbers
from verify.fourier.training.samples import Floats, checked

Column = str | int | None
Row = tuple[int, list[str]]  # its number in the file, from 1, and its cells

DELIMITERS = "\t;, "  # in order of preference, since a comma may be a decimal mark
SNIFFED_ROWS, MOST_TITLE_ROWS, LONGEST_LINE = 20, 1_000, 20_000


def read_samples(
    path: PathLike, *, x: Column = None, y: Column = None, decimal: str | None = None
) -> tuple[Floats, Floats]:
    """The columns x and y of a text table or a .npy array. Each is a name in the header or a number from 1.

    They need not be given if there are just two columns, or two are headed x and y. `decimal` is "." or ",", for
    the rare file that does not show which it uses.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = pathlib.Path(folder, "run.csv").write_text("Run 7\\n\\nt;volts\\n0;1,5\\n1;2,5\\n2;3\\n3;4,25\\n")
    ...     read_samples(pathlib.Path(folder, "run.csv"))
    (array([0., 1., 2., 3.]), array([1.5 , 2.5 , 3.  , 4.25]))
    """
    if decimal not in (None, ".", ","):
        raise InputError(f'the decimal mark is "." or ",", not {decimal!r}')
    contents = read_bytes(path) if Path(path).suffix.lower() == ".npy" else read_text(path)
    try:
        return checked(*(_array(contents, x, y) if isinstance(contents, bytes) else _table(contents, x, y, decimal)))
    except InputError as failure:
        raise InputError(f"{path}: {failure}") from failure


def _array(contents: bytes, x: Column, y: Column) -> tuple[Floats, Floats]:
    try:
        array = np.lib.format.read_array(io.BytesIO(contents), allow_pickle=False)
    except Exception as failure:  # NumPy's parser of the header lets many kinds through
        raise InputError(f"not an array of numbers saved by numpy.save ({failure})") from failure
    if names := array.dtype.names:
        first, second = _pick([names], range(len(names)), x, y)
        return array[names[first]], array[names[second]]
    if array.ndim != 2:
        raise InputError(f"the array has shape {array.shape}; save a table, as with numpy.column_stack([x, y])")
    columns = array.T if array.shape[0] >= array.shape[1] else array
    first, second = _pick([], range(len(columns)), x, y)
    return columns[first], columns[second]


def _table(text: str, x: Column, y: Column, decimal: str | None) -> tuple[Floats, Floats]:
    lines = [line.strip(" ") for line in re.sub("  +", " ", text).splitlines()]
    delimiter = _delimiter(lines)
    rows = _rows(lines, delimiter)
    del lines  # so that they are freed as soon as they are read
    headings, opening = _split_opening(rows)
    header = next((names for names in reversed(headings) if len(names) > 1), [])
    opening += islice(rows, SNIFFED_ROWS)
    width = max(mode(len(cells) for _, cells in opening), 0 if delimiter == " " else len(header))
    filled = sorted({index for _, cells in opening for index, cell in enumerate(cells[:width]) if is_value(cell)})
    picked = _pick(headings, filled, x, y)
    pick, numbered, chosen = itemgetter(*picked), [], []
    for line, cells in chain(opening, rows):
        if max(picked) < len(cells) <= width and cells[0][:1] != "#":
            numbered.append(line)
            chosen += pick(cells)
        elif not _is_comment(cells):
            raise InputError(_unusable(line, cells, width))
    values = numbers(chosen, numbered, marks=decimal or MARKS, doubt_points=delimiter == ";")
    if x is y is None and "x" not in map(str.casefold, header) and _looks_swapped(values[::2], values[1::2]):
        first, second = (index + 1 for index in picked)
        raise InputError(
            f"column {second} is in order and column {first} is not, so either may be x; say which with --x"
        )
    return values[::2], values[1::2]


def _looks_swapped(x: Floats, y: Floats) -> bool:
    def in_order(values: Floats) -> bool:
        return bool(np.all(np.diff(values) >= 0) or np.all(np.diff(values) <= 0))

    return len(np.unique(y)) > max(8, len(y) / 2) and in_order(y) and not in_order(x)


def _unusable(line: int, cells: list[str], width: int) -> str:
    shown = " | ".join(cells)[:60]
    if len(cells) > width:
        return f"row {line} has more than {width} cells ({shown}); if commas mark decimals, put ; between the cells"
    return f"row {line} lacks a number ({shown}); complete that row or remove it"


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not is_value(cells[0])


def _delimiter(lines: list[str]) -> str:
    """Judged by the commonest shape among the last rows with digits: titles come first, and a row may be faulty."""
    if max(map(len, lines), default=0) > LONGEST_LINE:
        raise InputError(f"a row is longer than {LONGEST_LINE:,} characters; give one sample a row")
    last = list(islice(filter(re.compile("(?!#).*[0-9]").match, reversed(lines)), 2 * SNIFFED_ROWS))
    shapes = [re.sub(f'(?:"[^"]*"|[^{DELIMITERS}])+', "0", line) for line in last[: (len(last) + 1) // 2]]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(DELIMITERS)
    try:
        return str(sniffer.sniff(mode(shapes or [""]), DELIMITERS).delimiter)
    except csv.Error as failure:
        raise InputError(
            "found no two columns of numbers; put a comma, a semicolon, a tab or a space between x and y"
        ) from failure


def _rows(lines: list[str], delimiter: str) -> Iterator[Row]:
    """Without blank rows, or the empty cells at a row's end."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as failure:
        raise InputError(f"row {reader.line_num} cannot be read ({failure}); look for an unclosed quote") from failure


def _split_opening(rows: Iterator[Row]) -> tuple[list[list[str]], list[Row]]:
    """The titles and headers, and the rows of data up to the first that holds two numbers and starts a table.

    A row that has a number and the table's shape is data, unless a header follows it, so a slip in it is reported.
    """
    headings: list[list[str]] = []
    opening: list[Row] = []
    for line, cells in islice(rows, MOST_TITLE_ROWS):
        values = 0 if _is_comment(cells) else sum(map(is_value, cells))
        if values >= 2:
            slips = [row for row in opening if len(row[1]) == len(cells) or is_value(row[1][0])]
            return headings, [*slips, (line, cells)]
        if values:
            opening.append((line, cells))
            continue
        names = cells[1:] if cells[0] == "#" and len(cells) > 2 else cells
        headings.append([name.lstrip("# ").strip() for name in names])
        if len(cells) > 1:
            opening.clear()
    raise InputError(f"found no row with two numbers among the first {MOST_TITLE_ROWS:,}; x and y need a column each")


def _pick(headings: Sequence[Sequence[str]], filled: Sequence[int], x: Column, y: Column) -> tuple[int, int]:
    """The places of the two columns, from 0. A name may be in any heading, as where a row of units follows."""
    places: dict[str, set[int]] = {}
    for names in headings:
        for index, name in enumerate(names if len(names) > max(filled, default=0) else ()):
            places.setdefault(name.casefold(), set()).add(index)
    labels = {index: name for name, indices in reversed(places.items()) for index in indices}
    shown = ", ".join(f"{index + 1} {labels.get(index, '')}".strip() for index in filled[:12])

    def place(column: Column, default: str) -> int | None:
        wanted = default if column is None else str(column).strip().casefold()
        if len(found := [index for index in places.get(wanted, ()) if index in filled]) == 1:
            return found[0]
        if column is None:
            return None
        if wanted in (numbered := {str(index + 1): index for index in filled}):
            return numbered[wanted]
        raise InputError(f"{'more than one' if found else 'no'} column is called {column!r}; the columns are {shown}")

    first, second = place(x, "x"), place(y, "y")
    if first == second and (x is None) != (y is None):
        first, second = (None, second) if x is None else (first, None)
    others = [index for index in filled if index not in (first, second)]
    if first is None or second is None:
        if len(filled) != 2:
            raise InputError(f"there are {len(filled)} columns ({shown}); pick two with --x and --y")
        first, second = others[0] if first is None else first, others[-1] if second is None else second
    if first == second:
        raise InputError(f"--x and --y both mean column {first + 1}; pick two different columns")
    return first, second
