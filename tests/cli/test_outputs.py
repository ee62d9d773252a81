"""An output replaces an earlier one of its kind, and nothing else."""

import io
import shutil
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import verify
from verify.file_kinds import kind_of
from verify.fourier import sign_network

ROOT = Path(__file__).parents[2]
JUMP = ROOT / "examples/relu-jump.toml"
STUDY = ("study", "sign(x)", "-L", "2,3", "--jobs", 1, "--out", ".")
COMPARE = ("compare", "sign(x)", "--tol", "0.1", "--out", ".")
RUN = ("run", "relu/example-1", "--out", ".")


def drawn(ending):
    stream = io.BytesIO()
    Figure(figsize=(1, 1)).savefig(stream, format=ending, dpi=160)
    return stream.getvalue()


OTHERS = {
    ".json": b'{"format": "verify-results-of-mine", "version": 1}',
    ".csv": b"m,W,L\n1,2,3\n",
    ".html": b"<!doctype html><title>Verification report</title>",
    ".md": b"# Verification report\n\n**Mine.**\n",
    ".txt": b"notes",
    ".onnx": b"\x08\x07\x12\x07pytorch",
    ".svg": drawn("svg"),
    ".png": drawn("png"),
}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (("train", ROOT / "examples/samples.csv", "--out", "notes.txt"), "notes.txt"),
        (("build", "sign(x)", "-L", 3, "--out", "a.json"), "a.json"),
        (("glue", JUMP, "--out", "notes.txt"), "notes.txt"),
        (("glue", JUMP, "--out", "new.json", "--picture", "a.png"), "a.png"),
        (("strips", "--plane", "x = 0", "--delta", 0.1, "--picture", "a.svg"), "a.svg"),
        (("prove", "1 < 2", "--certificate", "notes.txt"), "notes.txt"),
        (("export", "net.json", "--out", "samples.csv"), "samples.csv"),
        (("export", "net.json"), "net.onnx"),
        *((STUDY, name) for name in ("results.csv", "results.json", "error-by-L.svg", "error-by-L.png")),
        *((COMPARE, f"comparison.{ending}") for ending in ("csv", "json", "svg", "png")),
        *((RUN, name) for name in ("index.html", "report.md", "results.json")),
        (RUN, "figures/relu--example-1--picture-1.svg"),
    ],
)
def test_anothers_file_is_left_whole_and_nothing_is_written(words, name, verify_here, tmp_path):
    verify.save_network(sign_network(2), "net.json")
    theirs = tmp_path / name
    theirs.parent.mkdir(exist_ok=True)
    theirs.write_bytes(OTHERS[theirs.suffix])
    before = set(tmp_path.rglob("*"))
    code, printed = verify_here(*words)
    assert code == 2 and f"will not overwrite {Path(name)}" in printed
    assert (theirs.read_bytes(), set(tmp_path.rglob("*"))) == (OTHERS[theirs.suffix], before)


@pytest.mark.parametrize(
    "words",
    [
        ("build", "sign(x)", "-L", 3, "--out", "a.json"),
        ("glue", JUMP, "--out", "a.json"),
        ("prove", "1 < 2", "--certificate", "a.json"),
        ("export", "net.json", "--out", "a.json"),
    ],
)
def test_an_empty_file_and_then_the_earlier_output_are_replaced(words, verify_here):
    verify.save_network(sign_network(2), "net.json")
    Path("a.json").touch()
    assert [verify_here(*words)[0] for _ in range(2)] == [0, 0] and Path("a.json").read_bytes()


def test_python_keeps_one_kind_of_network_from_replacing_another(tmp_path):
    glued, path = verify.glue(JUMP), tmp_path / "net.json"
    verify.save_network(sign_network(2), path)
    for write in (glued.save, lambda path: verify.export(glued.network, path)):
        with pytest.raises(verify.InputError, match="will not overwrite"):
            write(path)
    assert verify.load_network(path).depth == 2


def test_the_committed_report_is_replaced_and_so_is_its_successor(verify_here, tmp_path):
    shutil.copytree(ROOT / "reports/figures", tmp_path / "figures")
    shutil.copy(ROOT / "reports/report.md", tmp_path)
    assert {kind_of(path.read_bytes()) for path in tmp_path.glob("figures/*")} == {"SVG plot"}
    assert verify_here("run", "fourier/lemma-1", "--jobs", 1, "--out", ".")[0] == 0
    kinds = [kind_of(Path(name).read_bytes()) for name in ("index.html", "report.md", "results.json")]
    assert kinds == ["HTML report", "Markdown report", "verify-results"]


def test_a_second_study_is_refused_and_anothers_plot_is_not_cleared_away(verify_here):
    Path("error-by-W.png").write_bytes(OTHERS[".png"])
    meanwhile = []
    verify.study("sign(x)", L=5, out=".", jobs=1, progress=lambda *_: meanwhile.append(verify_here(*STUDY)))
    assert {(code, "another command is writing" in printed) for code, printed in meanwhile} == {(2, True)}
    assert Path("error-by-W.png").read_bytes() == OTHERS[".png"]
    assert verify_here(*STUDY)[0] == 0
