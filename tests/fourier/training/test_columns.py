"""A table is read as its clean form would be, or refused with the cause."""

import numpy as np
import pytest

from verify import InputError
from verify.fourier import read_columns

K = range(40)
X, Y = [k / 4 for k in K], [round(float(np.sin(k / 4)), 4) for k in K]


def rows(header, row):
    return "\n".join([header] * bool(header) + [row(k) for k in K]) + "\n"


@pytest.fixture
def read(tmp_path):
    def from_text(text, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_columns(tmp_path / "data.csv", **options)

    return from_text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows("id,dose,response", lambda k: f"{k + 1},{X[k]},{50 + k}%"), "3 response has '50%'"),
        (rows("id;dose;price", lambda k: f"{k};{X[k]};USD {k}"), "3 price has 'USD 0'"),
        (rows("n,t,v", lambda k: f"{k},{X[k]},{Y[k]} mV"), "3 v has '0.0 mV'"),
        (rows("id,dose,alive", lambda k: f"{k},{X[k]},{'yes' if k % 3 else 'no'}"), "count the rows"),
        (rows("time,voltage,current", lambda k: f"{X[k] if k > 24 else ''},{k / 2},{Y[k]}"), "1 time .* further down"),
        (rows("a,b,c", lambda k: f"{k},{X[k]},{Y[k] if k > 30 else ''}"), "3 c .* further down"),
        (rows("", lambda k: f"{k},{X[k] if k > 30 else ''},{Y[k]}"), "column 2 .* further down"),
        (rows("time,voltage,current", lambda k: f",{X[k]},{Y[k]}"), "1 time is empty"),
        (rows("date,temperature,humidity", lambda k: f"2024-01-{k % 28 + 1:02},{Y[k]},{k % 7}"), "1 date has '2024"),
        (rows("", lambda k: f"12:{k:02} {Y[k]} {k % 7}"), "column 1 has '12:00'"),
        (rows("day,low,high", lambda k: f"{['Mon', 'Tue'][k % 2]},{X[k]},{Y[k]}"), "1 day has text"),
        (rows("date,v", lambda k: f"2024-01-{k % 28 + 1:02},{Y[k]}"), "write dates"),
        (rows("value", lambda k: f"{20 + k // 4},{k * 37 % 100:02}"), "one number"),
        (rows("value", lambda k: f"{20 + k},{k % 9 + 1}"), "one number"),
        (rows("", lambda k: str(Y[k]).replace(".", ",")), "one number"),
        (rows("Temperatur, °C", lambda k: f"{20 + k // 4},{k * 37 % 100:02}"), "one number"),
        (rows("", lambda k: f"{1 + k // 9} {100 + 7 * k}"), "one number"),
        (rows(",0,1", lambda k: f"{k},{X[k]},{Y[k]}"), "3 columns"),
        (rows("0,1", lambda k: f"{X[k]},{Y[k]}"), "header or a sample"),
        (rows("0,1", lambda k: f"{X[k] + 5},{Y[k] + 9}"), "header or a sample"),
        (rows("0,1", lambda k: f"{k // 2},{Y[k]}"), "header or a sample"),
        (rows("450,650", lambda k: f"{X[k]},{Y[k]}"), "header or a sample"),
        (rows("2020,2021", lambda k: f"{Y[k]},{Y[k] ** 2}"), "header or a sample"),
    ],
    ids=lambda value: value[:24],
)
def test_doubt_is_named_with_the_options_that_settle_it(read, text, cause):
    with pytest.raises(InputError, match=f"{cause}.*--x.*--y"):
        read(text)


@pytest.mark.parametrize(
    ("header", "start", "options", "names"),
    [
        (",0,1", "{}", {"x": 2, "y": 3}, ("", "")),
        (",0,1", "2024-01-{}", {"x": 2, "y": 3}, ("", "")),
        ("id,2020,2021", "{}", {"x": 2, "y": 3}, ("2020", "2021")),
        ("step,400,632.8", "{}", {"x": "400", "y": "632.8"}, ("400", "632.8")),
        ("date,Time,Volts\n,s,V", "2024-01-{}", {"x": "time", "y": 3}, ("Time", "Volts")),
        ("Operator,Ann,Lab\nrun,t,v", "first", {}, ("t", "v")),
        ("date,x,y", "2024-01-{}", {}, ("x", "y")),
        ("", "", {}, ("", "")),
    ],
)
def test_the_clean_samples_are_read_and_their_columns_named(read, header, start, options, names):
    found = read(rows(header, lambda k: f"{start.format(k)},{X[k]},{Y[k]}"), **options)
    assert (found.x.tolist(), found.y.tolist(), found.numbers, found.names) == (X, Y, (2, 3), names)


@pytest.mark.parametrize(
    "row", [lambda k: f"{k},{k * k}", lambda k: f"{k},{k + 1}", lambda k: f"{X[k]:g},{np.cos(X[k]):g}"]
)
def test_whole_numbers_are_still_samples(read, row):
    assert len(read(rows("", row)).x) == len(K)


def test_a_column_headed_x_need_not_be_in_order(read):
    assert read(rows("x,v", lambda k: f"{Y[k]},{X[k]}")).x.tolist() == Y


def test_two_columns_that_may_be_one_can_be_confirmed(read):
    assert read(rows("", lambda k: f"{k // 2},{k % 7}"), x=1, y=2).y.tolist() == [k % 7 for k in K]


def test_a_number_that_is_also_another_columns_name_is_refused(read):
    with pytest.raises(InputError, match="number and another's name"):
        read(rows("t,1,2", lambda k: f"{k},{X[k]},{Y[k]}"), x=1, y=2)


def test_a_chosen_column_with_gaps_names_the_row(read):
    with pytest.raises(InputError, match="row 2 has ''"):
        read(rows("time,v,i", lambda k: f"{X[k] if k > 24 else ''},{k},{Y[k]}"), x="time", y="i")
