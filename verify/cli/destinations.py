"""Option callbacks that refuse an output path before the work is done, not after."""

import os
from pathlib import Path

from verify.errors import InputError


def writable_folder(folder: Path) -> Path:
    existing = next(place for place in (folder.absolute(), *folder.absolute().parents) if os.path.exists(place))
    if not existing.is_dir():
        raise InputError(f"cannot write in {folder}: {existing.name} is a file, not a folder")
    if not os.access(existing, os.W_OK):
        raise InputError(f"cannot write in {folder}: permission denied")
    return folder


def writable_file(path: Path | None) -> Path | None:
    if path is not None:
        if os.path.isdir(path):
            raise InputError(f"cannot write {path}: it is a folder; name a file")
        writable_folder(path.parent)
    return path
