import json
import re
import subprocess
import sys

import pytest

import verify

MIXED = '''
import os
from verify import *

paper = Paper("<script>alert(1)</script> & co", authors="<b>A</b>")
print("noise")

@paper.claim("a/true")
@must_refute(c=0.9)
@forall(x=closed(0, 1))
def true(x, *, c=1):
    r"""<img src=x onerror=alert(1)> and $\\text{<script>}\\href{javascript:alert(1)}{x}$"""
    print("noise")
    return sin(x) <= c * x

@paper.claim("a/false")
@forall(x=closed(0, 1))
def false(x):
    return sin(x) <= x / 2

@paper.claim("b/crashing")
def crashing():
    return 1 / 0

@paper.claim("b/dying")
def dying():
    os._exit(7)

@paper.claim("b/endless", seconds=2)
def endless():
    while True:
        pass

@paper.claim("b/resting", uses=[false])
def resting():
    return pi > 3
'''


def test_a_bad_claim_does_not_stop_the_others(verify_command, tmp_path):
    (tmp_path / "mixed paper.py").write_text(MIXED)
    finished = verify_command("run", "mixed paper.py", "--json", "--out", "out")
    claims = {claim["id"]: claim for claim in finished.json["claims"]}
    assert finished.code == 1
    assert {id: claim["verdict"] for id, claim in claims.items()} == {
        "a/true": "proved",
        "a/false": "refuted",
        "b/crashing": "error",
        "b/dying": "error",
        "b/endless": "undecided",
        "b/resting": "undecided",
    }
    assert claims["a/false"]["witness"] == {"x": "1"}
    assert "ZeroDivisionError" in claims["b/crashing"]["reason"] and "line 23" in claims["b/crashing"]["reason"]
    assert json.loads((tmp_path / "out/results.json").read_text()) == finished.json
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert not re.search(r'<script|<img|<b>|href="javascript|(src|href)="http', page)
    assert not re.search(r"(?<!\\)<(img|b>)", (tmp_path / "out/report.md").read_text(encoding="utf-8"))


def test_the_starter_runs_and_is_never_overwritten(verify_command, tmp_path):
    assert verify_command("new", "mine.py").code == 0
    assert verify_command("new", "mine.py").code == 2
    finished = verify_command("run", "mine.py", "--json")
    assert finished.code == 0
    assert [claim["verdict"] for claim in finished.json["claims"]] == ["proved", "refuted", "certified"]
    assert (tmp_path / "reports/runs/mine/index.html").exists() and not (tmp_path / "reports/index.html").exists()
    assert len(verify_command("list", "mine.py", "--json").json["claims"]) == 3
    assert "x = pi" in verify_command("show", "lemma-1/on-a-half-period", "--file", "mine.py").out


@pytest.mark.parametrize(
    ("contents", "cause"),
    [("def (", "SyntaxError"), ("x = 1", "states no claims"), ("\nraise SystemExit", "line 2"), (None, "no file")],
)
def test_a_file_that_does_not_load_is_bad_input(contents, cause, tmp_path):
    if contents:
        (tmp_path / "paper.py").write_text(contents)
    with pytest.raises(verify.InputError, match=cause):
        verify.run(tmp_path / "paper.py")


def test_an_unknown_id_suggests_the_nearest():
    with pytest.raises(verify.InputError, match="did you mean fourier/lemma-1"):
        verify.run("fourier/lema-1")


def test_a_paper_made_in_memory_runs_and_displays_as_mathematics():
    paper = verify.Paper("From a notebook")
    paper.claim("square")(verify.forall(x=verify.reals())(lambda x: x**2 >= 0))
    results = verify.run(paper)
    assert results["square"].verdict is verify.Verdict.PROVED
    assert r"$$x^{2} \ge 0$$" in results._repr_markdown_()


def test_pytest_makes_each_claim_an_item_under_hypothesis_profiles(tmp_path):
    starter = verify.new(tmp_path / "test_paper.py")
    starter.write_text(starter.read_text().replace("slope=2 / pi", "slope=Rational(13, 20)"))
    (tmp_path / "conftest.py").write_text(
        "import hypothesis\nhypothesis.settings.register_profile('few', max_examples=5)"
    )
    options = ["--hypothesis-seed=17", "--hypothesis-profile=few", "--junitxml=out.xml", "-o", "junit_family=legacy"]
    finished = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 2 passed" in finished.stdout
    assert "x = pi/2" in finished.stdout and "--hypothesis-seed=17" in finished.stdout
    samples = re.findall(r'name="samples" value="(\d+)"', (tmp_path / "out.xml").read_text())
    assert 0 < max(map(int, samples)) <= 5 * 5


def run_python(folder, *arguments):
    return subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=120)


UNPROVED = """
from verify import *

Paper("Unnamed").claim("a/false")(lambda: pi < 3)
paper = Paper("Named")
tested = paper.claim("a/tested", proof=False)(empirical("floats")(lambda: pi > 3))
paper.claim("a/unproved", uses=[tested])(lambda: pi > 2)
"""


def test_pytest_passes_an_unproved_claim_and_says_so(tmp_path):
    (tmp_path / "test_paper.py").write_text(UNPROVED)
    output = run_python(tmp_path, "-m", "pytest", "-n1").stdout
    assert "1 failed, 2 passed" in output
    assert re.findall(r"::(\S+): it rests on", output.partition("were not proved")[2]) == ["paper::a/unproved"]


@pytest.mark.parametrize("own", ["verify.py", "verify/__init__.py"])
def test_pytest_works_in_a_project_with_its_own_verify(own, tmp_path):
    (tmp_path / own).parent.mkdir(exist_ok=True)
    (tmp_path / own).write_text("ANSWER = 42")
    (tmp_path / "test_it.py").write_text("import verify\ndef test_it(): assert verify.ANSWER == 42")
    assert "1 passed" in run_python(tmp_path, "-m", "pytest").stdout


POOLED = """
import multiprocessing, verify

def work(text):
    paper = verify.Paper("In a pool")
    paper.claim("a")(lambda: verify.parse_statement(text))
    return f"{verify.prove(text).verdict} {verify.run(paper)['a'].verdict}"

if __name__ == "__main__":
    print(verify.prove("1 < 2").verdict)
    pool = multiprocessing.Pool(1)
    print(*pool.map(work, ["pi < 3"]))
    pool.close()
    pool.join()
    print(verify.prove("2 < 3").verdict)
"""


def test_prove_and_run_work_in_a_pool(tmp_path):
    (tmp_path / "pooled.py").write_text(POOLED)
    finished = run_python(tmp_path, "pooled.py")
    assert (finished.stdout.split(), finished.stderr) == (["proved", "refuted", "refuted", "proved"], "")
