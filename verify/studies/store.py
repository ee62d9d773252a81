"""Finished cells on disk, one small file each, so that a study can resume after an interrupt or a kill."""

import hashlib
import json
import warnings
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from verify.errors import InputError
from verify.files import overwrite, read_versioned
from verify.kernel.caching import cached_property
from verify.studies.cells import Cell, MeasuredCell
from verify.targets import Target

_FORMAT, _VERSION = "fourier-resnet-study-cell", 1


class UnusableCell(UserWarning):
    """A saved cell cannot be trusted, and is measured again."""


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class CellStore:
    """The cells of one target, to one number of digits, by one release. Any others in ``folder`` are left alone."""

    folder: Path
    target: Target
    digits: int

    @cached_property
    def _study(self) -> dict[str, Any]:
        return {
            "target": str(self.target.formula),
            "on": str(self.target.domain),
            "digits": self.digits,
            "release": version("fourier-resnet-verify"),
        }

    @cached_property
    def _subfolder(self) -> Path:
        return self.folder / "cells" / _digest(self._study)

    def _path(self, cell: Cell) -> Path:
        return self._subfolder / f"{_digest(cell.to_json())}.json"

    def _checksum(self, cell: Cell, fields: object) -> str:
        """Ties the digits to this study and this cell, so that a file edited or moved here is not believed."""
        return _digest(self._study, cell.to_json(), fields)

    def create(self) -> None:
        """Name the study beside its cells, and find out early if the folder cannot be written."""
        header = {"format": "fourier-resnet-study-cells", "version": _VERSION, **self._study}
        overwrite(self._subfolder / "study.json", f"{json.dumps(header)}\n".encode())

    def save(self, row: MeasuredCell) -> None:
        """A cell whose digits were out of reach is left to be tried again."""
        if row.error is not None:
            fields = row.to_json(self.digits)
            document = {"format": _FORMAT, "version": _VERSION, "row": fields}
            document["checksum"] = self._checksum(row.cell, fields)
            overwrite(self._path(row.cell), json.dumps(document).encode())

    def load(self, cell: Cell) -> MeasuredCell | None:
        path = self._path(cell)
        if not path.exists():
            return None
        try:
            document = read_versioned(path, _FORMAT, _VERSION)
            if document.get("checksum") != self._checksum(cell, document.get("row")):
                raise InputError(f"{path} is damaged, or belongs to another study")
        except InputError as fault:
            warnings.warn(f"{fault}; measuring {cell.described()} again", UnusableCell, stacklevel=1)
            return None
        return MeasuredCell.from_json(cell, document["row"])
