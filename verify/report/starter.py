"""A first claims file."""

from importlib.resources import files
from pathlib import Path

from verify.errors import InputError
from verify.files import PathLike, as_path, write_atomic


def new(path: PathLike) -> Path:
    """Write a claims file that runs as it is. An existing file is never replaced."""
    target = as_path(path)
    if target.suffix != ".py":
        raise InputError(f"a claims file is Python, so its name ends in .py; try {target}.py")
    if target.exists():
        raise InputError(f"{target} exists already; choose another name")
    write_atomic(target, files("verify.report").joinpath("templates/starter.py.txt").read_bytes())
    return target
