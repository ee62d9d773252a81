"""Numbers as spreadsheets spell them. One decimal mark holds for a whole file, and a guess is never silent."""

import re
from collections.abc import Sequence

import numpy as np

from verify.errors import InputError
from verify.fourier.training.samples import Floats

MARKS = ".,"
_SPELLINGS = str.maketrans(
    {"−": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "’": " ", "'": " ", "D": "e", "d": "e"}
)
_OTHER = {".": ",", ",": "."}


def _pattern(mark: str) -> str:
    whole = rf"(?:[0-9]++|[1-9][0-9]{{0,2}}(?:[ {_OTHER[mark]}][0-9]{{3}})++)"
    return rf" *[-+]?(?:{whole}(?:[{mark}][0-9]*+)?|[{mark}][0-9]++)(?:[eE][-+]?[0-9]++)? *"


_FIRST_MISFIT = {mark: re.compile(rf"^(?!{_pattern(mark)}$)", re.MULTILINE) for mark in MARKS}
_PLACEHOLDER = re.compile(r"[-+]?(?i:nan|inf|infinity)|NA|N/A|NULL|#[A-Z/0]{3,}[!?]?")


def is_number(cell: str) -> bool:
    """With either decimal mark.

    >>> is_number("−1.234,5"), is_number("1e-3"), is_number("volts"), is_number("")
    (True, True, False, False)
    """
    return any(not misfit.match(cell.translate(_SPELLINGS)) for misfit in _FIRST_MISFIT.values())


def is_value(cell: str) -> bool:
    """A number, or what a program writes in place of one. Such a cell is data, not a heading."""
    return is_number(cell) or bool(_PLACEHOLDER.fullmatch(cell.strip()))


def numbers(cells: Sequence[str], rows: Sequence[int], *, marks: str, doubt_points: bool) -> Floats:
    """The cells' values, two to a row, with whichever of the `marks` fits them all.

    A file of numbers like 1,234 fits both. So does one of numbers like 1.234, which is doubted only if asked.
    """

    def shown(position: int) -> str:
        index = text.count("\n", 0, position)
        return f"row {rows[index // 2]} has {cells[index].strip()[:40]!r}"

    text = "\n".join(cells).translate(_SPELLINGS)
    misfits = {mark: found.start() for mark in marks if (found := _FIRST_MISFIT[mark].search(text))}
    fitting = [mark for mark in marks if mark not in misfits]
    if not fitting:
        position = max(misfits.values())
        if is_number(cells[text.count("\n", 0, position)]):
            raise InputError(f"{shown(position)}, with another decimal mark than expected; use one mark throughout")
        raise InputError(f"{shown(position)}, which is not a number; correct that row or remove it")
    if len(fitting) == 2 and (doubtful := re.search("[,.]" if doubt_points else ",", text)):
        raise InputError(
            f"{shown(doubtful.start())}, where {doubtful[0]!r} may mark decimals or thousands; "
            'name the decimal mark with --decimal "," or --decimal "."'
        )
    plain = text.replace(" ", "").replace(_OTHER[fitting[0]], "").replace(",", ".")
    values = np.fromstring(plain, sep="\n")
    if (too_large := np.flatnonzero(np.isinf(values))).size:
        raise InputError(f"row {rows[too_large[0] // 2]} has a number too large for a double; rescale that column")
    return values
