"""Reading users' files, and writing ours so that a failure leaves the earlier contents whole."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from verify.errors import InputError
from verify.limits import FILE_BYTES

PathLike = str | os.PathLike[str]


def write_atomic(path: PathLike, contents: str | bytes) -> None:
    """Replace the file in one step, creating its folder if need be."""
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(contents.encode() if isinstance(contents, str) else contents)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as failure:
        raise InputError(f"cannot write {path}: {failure.strerror}") from failure


def read_bytes(path: PathLike) -> bytes:
    try:
        FILE_BYTES.check(Path(path).stat().st_size)
        with Path(path).open("rb") as stream:
            contents = stream.read(FILE_BYTES.most + 1)  # a pipe has no size until it is read
    except OSError as failure:
        raise InputError(f"cannot read {path}: {failure.strerror}") from failure
    FILE_BYTES.check(len(contents))
    return contents


def read_text(path: PathLike) -> str:
    """The file's text, in whichever common encoding it was saved, without a byte-order mark."""
    from charset_normalizer import from_bytes

    match = from_bytes(read_bytes(path), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if match is None:
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    return str(match)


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
