import errno
import os

import pytest

from verify import InputError
from verify.files import read_text, read_versioned, write_atomic

BEFORE = '{"format": "a"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["x;y\r\n1,5;2\r\n", "Größe µ,y\n1,2\n", "0,1\n", "€ 5;°C\n"])
def test_text_reads_the_same_in_each_common_encoding(text, encoding, tmp_path):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file") == text


@pytest.mark.parametrize("text", ['"+" = "√x"', "π", '"-" = "x²"', "x ≤ 1", "−1", "é", 'planes = ["x = 0"] # ½'])
def test_valid_utf_8_is_utf_8(text, tmp_path):
    (tmp_path / "file").write_bytes(text.encode())
    assert read_text(tmp_path / "file") == text


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_atomic(tmp_path / "file", BEFORE)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="space"):
        write_atomic(tmp_path / "file", BEFORE + "\n")
    assert [path.read_text() for path in tmp_path.iterdir()] == [BEFORE]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        ('{"format": "a", "version": 2}', "newer"),
        ('{"format": "b", "version": 1}', "not a a file"),
        ('{"format": "a", "version": true}', "damaged"),
        ('{"format": "a", "vers', "damaged"),
        ("[" * 100_000, "damaged"),
        ("[]", "object"),
    ],
    ids=range(6),
)
def test_a_damaged_or_newer_file_is_named_as_such(contents, cause, tmp_path):
    (tmp_path / "file").write_text(contents)
    with pytest.raises(InputError, match=cause):
        read_versioned(tmp_path / "file", "a", 1)
