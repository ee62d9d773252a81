import io
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import InputError
from verify.fourier import read_samples

X, Y = [-0.5, 0.25, 1.0, 2.5, 4.0], [1.5, -2.25, 1e-3, 1234.5, 0.0]
FUZZ = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)), deadline=None, derandomize=True)


def table(row, *, above="", mark=".", end="\n"):
    return above + "".join(
        row.format(*(repr(v).replace(".", mark) for v in pair)) + end for pair in zip(X, Y, strict=True)
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")

    def from_contents(contents, *, name="data.csv", **options):
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return [column.tolist() for column in read_samples(folder / name, **options)]

    return from_contents


def saved(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


@pytest.mark.parametrize(
    "contents",
    [
        table("{},{}"),
        table("{}, {}", above="t, volts\n", end="\r\n"),
        table("{};{}", mark=","),
        table("{};{};", above="Messung 3, Probe 2;;\n\nZeit;Höhe;\ns;m;\n", mark=",").encode("cp1252"),
        table("{}\t{}", above="x\ty\n", mark=",").encode("utf-16"),
        table("{},{}").encode("utf-8-sig"),
        table('"{}","{}"', above='"x","y"\n', mark=","),
        table("   {}     {}  ", above="# x y\n"),
        table("{} {}", above="Samples of my function\n"),
        table("{},{}", above="# made by a script, version 2\n", end="\n\n,\n# next\n"),
        table("{},{}", above="Samples,5\nt,v\n"),
        table("{},{}", above="Run 7\n", end="\r"),
        table("{1},{0}", above="Y,X\n"),
        table("7,{},{}", above=",x,y\n"),
        table("{},{},fine", above="t,v,remark\n"),
        table("{},{}").replace("-", "−"),
        table("{};{}", mark=",").replace("1234", "1.234"),
        table("{};{}").replace("1234", "1'234"),
        "sep=;\n" + table("{};{}"),
    ],
)
def test_files_as_people_save_them(read, contents):
    assert read(contents) == [X, Y]


@pytest.mark.parametrize("columns", [{"x": "Time", "y": "v"}, {"x": 3, "y": "1"}, {"x": "s", "y": 1}])
def test_columns_by_name_or_number(read, columns):
    assert read(table("{1},9,{0}", above="v,n,time\nV,,s\n"), **columns) == [X, Y]


@pytest.mark.parametrize("array", [np.column_stack([X, Y]), np.array([X, Y]), np.rec.fromarrays([Y, X], names="y,x")])
def test_npy(read, array):
    assert read(saved(array), name="data.npy") == [X, Y]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (table("{},{}", above="x,y\n\n").replace("-2.25", "NaN"), "row 4 has 'NaN'"),
        (table("{},{}").replace("1.5", "oops"), "row 1 has 'oops'"),
        (table("{},{}", above="x,y\n").replace("-0.5", "#N/A"), "row 2"),
        (table("{},{}", above="x,y\n").replace("1.5", ""), "row 2 lacks"),
        (table("{},{}").replace("1234.5", "1e999"), "row 4"),
        (table("{},{}") * 3 + "a,b\n" + table("{},{}"), "row 16 has 'a'"),
        (table("{},{}") * 9 + "1,5,2\n" + table("{},{}"), "row 46 has more than 2 cells"),
        (table("{};{}").replace("2.5", "2,5"), "another decimal mark"),
        (table("{},{}", mark=","), "pick two with --x and --y"),
        ("1;1,234\n2;2,345\n3;3,456\n4;4,567\n", "row 1 .* --decimal"),
        ("1;1.234\n2;2.345\n3;3.456\n4;4.567\n", "row 1 .* --decimal"),
        ("".join(f"{np.sin(k)},{k}\n" for k in range(20)), "say which with --x"),
        ("1\n2\n3\n4\n5\n", "two columns"),
        ("", "two columns"),
    ],
)
def test_messages(read, contents, message):
    with pytest.raises(InputError, match=message):
        read(contents)


def test_the_decimal_mark_can_be_named(read):
    contents = "1;1,234\n2;2,345\n3;3,456\n4;4,567\n"
    assert (read(contents, decimal=",")[1][0], read(contents, decimal=".")[1][0]) == (1.234, 1234)


@pytest.mark.parametrize("array", [np.arange(5.0), np.array([[{}, 1]] * 5), np.array([X, [np.nan] * 5])])
def test_bad_npy(read, array):
    with pytest.raises(InputError):
        read(saved(array), name="data.npy")


PIECES = [
    "1",
    "-2.5",
    "3,25",
    "1e5",
    "x",
    "y",
    "nan",
    "#",
    '"',
    "'",
    ",",
    ";",
    "\t",
    " ",
    "\n",
    "\r",
    "\0",
    "1,2\n",
    "3;4\n",
]


@FUZZ
@given(text=st.lists(st.sampled_from(PIECES), max_size=40).map("".join), x=st.sampled_from([None, "x", 2]))
def test_any_text_gives_finite_samples_or_a_message(read, text, x):
    try:
        assert np.isfinite(read(text, x=x)).all()
    except InputError as failure:
        assert "data.csv" in str(failure)


@FUZZ
@given(place=st.integers(0, 200), damage=st.binary(max_size=4), length=st.integers(0, 4))
def test_a_damaged_npy_gives_finite_samples_or_a_message(read, place, damage, length):
    contents = saved(np.column_stack([X, Y]))
    try:
        assert np.isfinite(read(contents[:place] + damage + contents[place + length :], name="data.npy")).all()
    except InputError as failure:
        assert "data.npy" in str(failure)


@FUZZ
@given(
    ys=st.lists(st.floats(-1e50, 1e50).filter(lambda y: not 0 < abs(y) < 1e-50), min_size=4, max_size=30),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", " ."]),
    header=st.booleans(),
)
def test_what_is_written_is_read(read, ys, dialect, header):
    xs = [k / 2 for k in range(len(ys))]
    rows = [dialect[0].join(map(repr, pair)).replace(".", dialect[1]) for pair in zip(xs, ys, strict=True)]
    assert read("\n".join([f"t{dialect[0]}v"] * header + rows)) == [xs, ys]
