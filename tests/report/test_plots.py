import math
import pickle
import re
from xml.etree import ElementTree

import matplotlib as mpl
import pytest

from verify.claims.exhibits import Curve, Figure, Panel, Table
from verify.errors import InputError
from verify.report.plots import save, svg


def line_figure(label="line", height=1, **options):
    return Figure([Panel([Curve([1, 2, 3], [height, 2, 4], label, style="line+markers")], **options)], "A line.")


def texts(figure):
    return [node.text for node in ElementTree.fromstring(svg(figure)).iterfind(".//{*}text")]


def test_a_figure_survives_pickling_even_when_made_from_generators():
    figure = Figure(Panel(Curve(range(3), (k * x for x in range(3))) for k in range(2)) for _ in range(2))
    assert pickle.loads(pickle.dumps(figure)) == figure
    assert [len(panel.curves) for panel in figure.panels] == [2, 2]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Curve([1, 2], [1]),
        lambda: Curve([1], [1], style="wavy"),
        lambda: Curve([1], [1], colour="red"),
        lambda: Panel([], y_scale="logarithmic"),
        lambda: Figure([]),
        lambda: Table(["a", "b"], [[1]]),
    ],
)
def test_malformed_exhibits_are_refused(make):
    with pytest.raises(InputError):
        make()


def test_svg_is_the_same_whatever_the_users_matplotlib_settings():
    plain = svg(line_figure())
    with mpl.rc_context({"lines.linewidth": 9, "text.usetex": True, "font.size": 30}):
        assert svg(line_figure()) == plain
        assert mpl.rcParams["font.size"] == 30


def test_two_figures_on_a_page_share_no_id_and_no_style_sheet():
    first, second = svg(line_figure()), svg(line_figure(height=3))
    ids = [set(re.findall(r' id="([^"]+)"', text)) for text in (first, second)]
    assert ids[0] and not ids[0] & ids[1]
    assert set(re.findall(r'(?:url\(|href=")#(\w+)', first)) == ids[0]
    assert "<style" not in first


@pytest.mark.parametrize("label", ["<b>bold</b> & more", r"$\frac{ costs $5", 'id="a" 3.14159 url(#b)', "_private"])
def test_labels_stay_text(label):
    assert texts(line_figure(label, title=label, x_label=label)).count(label) == 3


def test_log_axes_are_labelled_with_powers_of_ten():
    assert "10⁻¹²" in texts(line_figure(height=1e-12, y_scale="log", y_limits=(1e-12, 1e-6)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("heights", [[0, 0], [math.nan, math.inf], [1e-300, 1], [-1, 3]])
def test_values_that_a_log_axis_cannot_show_leave_gaps(heights):
    assert "odd" in texts(Figure([Panel([Curve([1, 2], heights, "odd")], y_scale="log")]))


def test_a_zoomed_panel_fits_what_is_visible():
    panel = Panel([Curve([0, 1, 2, 3], [0, 10, 20, 5000])])
    assert "5000" in texts(Figure([panel]))
    assert {"20", "5000"} & set(texts(Figure([panel.zoomed((0, 2))]))) == {"20"}


def test_save_goes_by_the_ending(tmp_path):
    save(line_figure(), tmp_path / "a.PNG")
    save(line_figure(), tmp_path / "a.svg")
    assert (tmp_path / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "a.svg").read_text(encoding="utf-8") == svg(line_figure())
    with pytest.raises(InputError, match=r"\.svg or \.png"):
        save(line_figure(), tmp_path / "a.gif")
