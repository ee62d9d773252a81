"""Two columns of numbers, from a file as a spreadsheet or a script saved it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from statistics import mode

import numpy as np

from verify.errors import InputError
from verify.files import PathLike, as_path, read_bytes, read_text
from verify.fourier.training.cells import MARKS, is_value, numbers
from verify.fourier.training.columns import (
    ASK,
    Column,
    Layout,
    counts_columns,
    first_row_may_be_names,
    looks_like_one_column,
    looks_swapped,
)
from verify.fourier.training.samples import Floats, checked

Row = tuple[int, list[str]]  # its number in the file, from 1, and its cells

DELIMITERS = "\t;, "  # in order of preference, since a comma may be a decimal mark
SNIFFED_ROWS, MOST_TITLE_ROWS, LONGEST_LINE = 20, 1_000, 20_000


@dataclass(frozen=True, eq=False)
class Columns:
    """The samples, with the number from 1 and the name, which may be empty, of the two columns that held them."""

    x: Floats
    y: Floats
    numbers: tuple[int, int]
    names: tuple[str, str]


Read = tuple[Floats, Floats, Layout, tuple[int, int]]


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
    columns = read_columns(path, x=x, y=y, decimal=decimal)
    return columns.x, columns.y


def read_columns(path: PathLike, *, x: Column = None, y: Column = None, decimal: str | None = None) -> Columns:
    """As `read_samples`, and it says which columns were read."""
    if decimal not in (None, ".", ","):
        raise InputError(f'the decimal mark is "." or ",", not {decimal!r}')
    contents = read_bytes(path) if as_path(path).suffix.lower() == ".npy" else read_text(path)
    try:
        read = _array(contents, x, y) if isinstance(contents, bytes) else _table(contents, x, y, decimal)
        xs, ys, layout, (first, second) = read
        return Columns(*checked(xs, ys), (first + 1, second + 1), (layout.name(first), layout.name(second)))
    except InputError as failure:
        raise InputError(f"{path}: {failure}") from failure


def _array(contents: bytes, x: Column, y: Column) -> Read:
    try:
        array = np.lib.format.read_array(io.BytesIO(contents), allow_pickle=False)
    except Exception as failure:  # NumPy's parser of the header lets many kinds through
        raise InputError(f"not an array of numbers saved by numpy.save ({failure})") from failure
    if names := array.dtype.names:
        columns = [array[name] for name in names]
    elif array.ndim == 2:
        columns = list(array.T if array.shape[0] >= array.shape[1] else array)
    else:
        raise InputError(f"the array has shape {array.shape}; save a table, as with numpy.column_stack([x, y])")
    layout = Layout([names] if names else [], len(columns), range(len(columns)))
    picked, guessed = layout.pick(x, y)
    xs, ys = checked(*(columns[index] for index in picked))
    if guessed and x is y is None:
        _require_plain_order(xs, ys, layout, picked)
    return xs, ys, layout, picked


def _table(text: str, x: Column, y: Column, decimal: str | None) -> Read:
    lines = [line.strip(" ") for line in re.sub("  +", " ", text).splitlines()]
    delimiter = _delimiter(lines)
    rows = _rows(lines, delimiter)
    del lines  # so that they are freed as soon as they are read
    headings, opening = _split_opening(rows)
    opening += islice(rows, SNIFFED_ROWS)
    layout = _layout(headings, opening, delimiter)
    picked, guessed = layout.pick(x, y)
    pick, width, numbered, chosen = itemgetter(*picked), layout.width, [], []
    passed_over: dict[int, list[str]] = {index: [] for index in range(width) if guessed and index not in picked}
    for line, cells in chain(opening, rows):
        if max(picked) < len(cells) <= width and cells[0][:1] != "#":
            numbered.append(line)
            chosen += pick(cells)
            for index, seen in passed_over.items():
                seen += filter(str.strip, cells[index : index + 1])
        elif not _is_comment(cells):
            raise InputError(_unusable(line, cells, width))
    for index, seen in passed_over.items():
        layout.require_ignorable(index, seen, picked, len(numbered))
    values = numbers(chosen, numbered, marks=decimal or MARKS, doubt_points=delimiter == ";")
    xs, ys = values[::2], values[1::2]
    if guessed and x is y is None:
        may_be_cut = width == 2 and not re.search("[0-9], +[0-9]", text)
        headed = len(headings[-1]) if headings else 0
        if may_be_cut and looks_like_one_column(chosen[::2], chosen[1::2], delimiter, headed=headed):
            raise InputError(
                f"row {numbered[0]} has {delimiter.join(chosen[:2])!r}, and like every row that may be one number; "
                "x and y need a column each. If these are two columns, say so with --x 1 --y 2"
            )
        _require_plain_order(xs, ys, layout, picked)
    line, cells = opening[0]
    is_headed = any(len(names) == width for names in headings)
    if not is_headed and first_row_may_be_names(cells, xs, ys, chosen):
        raise InputError(
            f"row {line} ({' | '.join(cells)[:60]}) may be a header or a sample; remove it, or put a row of names "
            "above it to keep it. --x and --y take those names"
        )
    return xs, ys, layout, picked


def _layout(headings: list[list[str]], opening: list[Row], delimiter: str) -> Layout:
    """A header with numbers for names is moved from the opening rows to the headings."""
    if not any(len(names) >= len(opening[0][1]) for names in headings) and _starts_with_header(opening):
        cells = [cell.strip() for cell in opening.pop(0)[1]]
        is_default = counts_columns(cells) and "0" in cells  # no names: they would clash with the numbers from 1
        headings.append(["" if is_default and is_value(cell) else cell for cell in cells])
    header = next((names for names in reversed(headings) if len(names) > 1), [])
    width = max(mode(len(cells) for _, cells in opening), 0 if delimiter == " " else len(header))
    filled = sorted({index for _, cells in opening for index, cell in enumerate(cells[:width]) if is_value(cell)})
    return Layout(headings, width, filled)


def _starts_with_header(opening: list[Row]) -> bool:
    """Whether the first row is like `,0,1` or `time,400,500`: a name or a gap above a column of numbers."""
    first, *rest = (cells for _, cells in opening)
    if len(first) < 3 or not rest or is_value(first[0]):
        return False
    if all(is_value(cells[0]) for cells in rest):
        return bool(first[0].strip()) or counts_columns(first)
    return counts_columns(first) and not any(counts_columns(cells) for cells in rest) and "0" in first


def _require_plain_order(x: Floats, y: Floats, layout: Layout, picked: tuple[int, int]) -> None:
    if layout.place(None, "x") is layout.place(None, "y") is None and looks_swapped(x, y):
        first, second = map(layout.described, picked)
        raise InputError(
            f"column {second} is in order and column {first} is not, so either may be x; say which with --x and --y"
        )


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
            "found no two columns of numbers; put a comma, a semicolon, a tab or a space between x and y, "
            "so that --x and --y have a column each"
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
    raise InputError(
        f"found no row with two plain numbers among the first {MOST_TITLE_ROWS:,}; write dates, percentages and "
        f"quantities with units as numbers, and {ASK}"
    )
