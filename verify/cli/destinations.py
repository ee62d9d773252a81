"""Option callbacks that refuse an output path before the work is done, not after."""

from collections.abc import Callable
from pathlib import Path

from verify.errors import InputError
from verify.files import require_folder, require_writable


def writable_folder(folder: Path) -> Path:
    require_folder(folder)
    return folder


def writable_as(kind: str) -> Callable[[Path | None], Path | None]:
    def checked(path: Path | None) -> Path | None:
        if path is not None:
            require_writable(path, kind)
        return path

    return checked


def writable_picture(path: Path | None) -> Path | None:
    if path is None:
        return None
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError(f"cannot draw {path.name}: use a name that ends in .svg or .png")
    return writable_as(f"{path.suffix[1:].upper()} plot")(path)
