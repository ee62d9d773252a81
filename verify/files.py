"""Reading users' files, and writing ours so that no failure or slip of a name loses anything."""

import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from verify.errors import InputError
from verify.file_kinds import kind_of
from verify.limits import FILE_BYTES

PathLike = str | os.PathLike[str]

_LOCK = ".verify.lock"


def as_path(path: object) -> Path:
    name = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(name, str) or "\0" in name:
        raise InputError(f"a file is named by a string or a Path, not by {repr(path)[:40]}")
    return Path(name)


def is_replaceable(path: PathLike, kind: str | None) -> bool:
    """Whether nothing is there but an empty file, or one that this program wrote and that is of this kind."""
    if not os.path.exists(path):
        return True
    if not os.path.isfile(path) or os.path.getsize(path) > FILE_BYTES.most:
        return False
    contents = read_bytes(path)
    return not contents or (kind is not None and kind_of(contents) == kind)


def require_writable(path: PathLike, kind: str | None) -> None:
    """Refuse, before any work is done, a place where `write_atomic` would not put a file of this kind."""
    require_folder(as_path(path).parent)
    if os.path.isdir(path):
        raise InputError(f"cannot write {path}: it is a folder; name a file")
    if not is_replaceable(path, kind):
        raise InputError(
            f"will not overwrite {path}: it is not {f'an earlier {kind} file' if kind else 'a file'} "
            "written by verify; choose another name, or move it away"
        )


def require_folder(folder: Path) -> None:
    existing = next(place for place in (folder.absolute(), *folder.absolute().parents) if os.path.exists(place))
    if not existing.is_dir():
        raise InputError(f"cannot write in {folder}: {existing.name} is a file, not a folder")
    if not os.access(existing, os.W_OK):
        raise InputError(f"cannot write in {folder}: permission denied")


@contextmanager
def reserved(folder: PathLike | None, kinds: Mapping[str, str]) -> Iterator[None]:
    """Keep other commands out of a folder, if one is given, in which files of these names and kinds will be written."""
    if folder is None:
        yield
        return
    from filelock import FileLock, Timeout

    for name, kind in kinds.items():
        require_writable(as_path(folder) / name, kind)
    try:
        held = FileLock(Path(folder, _LOCK)).acquire(blocking=False)
    except Timeout:
        raise InputError(f"another command is writing in {folder}; wait for it, or choose another folder") from None
    except OSError as failure:
        raise InputError(f"cannot write in {folder}: {failure.strerror}") from failure
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # Windows removes it on release, and not before
                Path(folder, _LOCK).unlink()


def write_atomic(path: PathLike, contents: str | bytes) -> None:
    """Write the file in one step, creating its folder if need be. Only a file of the same kind is replaced."""
    data = contents.encode() if isinstance(contents, str) else contents
    require_writable(path, kind_of(data))
    overwrite(path, data)


def overwrite(path: PathLike, contents: bytes) -> None:
    """Replace whatever is there in one step: for names that no user chooses, such as those made from a hash."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(contents)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as failure:
        raise InputError(f"cannot write {path}: {failure.strerror}") from failure


def read_bytes(path: PathLike) -> bytes:
    try:
        FILE_BYTES.check(as_path(path).stat().st_size)
        with Path(path).open("rb") as stream:
            contents = stream.read(FILE_BYTES.most + 1)  # a pipe has no size until it is read
    except OSError as failure:
        raise InputError(f"cannot read {path}: {failure.strerror}") from failure
    FILE_BYTES.check(len(contents))
    return contents


def read_text(path: PathLike) -> str:
    """The file's text, without a byte-order mark. It is Windows-1252 only if it is not valid Unicode."""
    contents = read_bytes(path)
    for encoding in (json.detect_encoding(contents), "cp1252"):
        with suppress(UnicodeDecodeError):
            return contents.decode(encoding)
    raise InputError(f"{path} is not a text file; save it as UTF-8")


def read_json(path: PathLike) -> dict[str, Any]:
    """A JSON object. Decimals stay text, so that no digit is lost."""
    contents = read_bytes(path)
    try:
        document = json.loads(contents, parse_float=str)
    except (ValueError, RecursionError) as failure:
        raise InputError(f"{path} is damaged or is not JSON: {failure}") from failure
    if not isinstance(document, dict):
        raise InputError(f"{path} does not hold a JSON object")
    return document


def require_format(document: dict[str, Any], format: str, version: int, *, source: PathLike) -> None:
    """Refuse a document of another kind, or from a later release."""
    found, stored = document.get("format"), document.get("version")
    if found != format:
        raise InputError(f'{source} is not a {format} file: its "format" is {json.dumps(found)[:60]}')
    if type(stored) is not int or stored < 1:
        raise InputError(f'{source} is damaged: its "version" must be a positive whole number')
    if stored > version:
        raise InputError(f"{source} has format version {stored}, newer than {version}; upgrade fourier-resnet-verify")


def read_versioned(path: PathLike, format: str, version: int) -> dict[str, Any]:
    document = read_json(path)
    require_format(document, format, version, source=path)
    return document
