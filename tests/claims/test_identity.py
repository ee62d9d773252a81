"""The claim that is checked is the one that was stated."""

import pickle
import runpy

import pytest

import verify
from verify import InputError, Paper, Verdict
from verify.claims import checks
from verify.claims.catalogue import Address, load_file, select
from verify.claims.hunting import Effort

PRELUDE = """
from verify import Paper, because, closed, forall
true, false = forall(x=closed(0, 1))(lambda x: x <= 1), forall(x=closed(0, 1))(lambda x: x < 0)
"""


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "mine.py").write_text(PRELUDE + text)
        return tmp_path / "mine.py"

    return write


def ids(*selectors):
    return [entry.id for entry in select(selectors)]


@pytest.mark.parametrize("titles", ["AB", "AA"])
def test_a_worker_tells_claims_with_one_id_apart(titles, written):
    file = written(f"A, B = map(Paper, {titles!r}); A.claim('l/b')(true); B.claim('l/b')(false)")
    assert verify.run(load_file(file).B)["l/b"].verdict is Verdict.REFUTED
    with pytest.raises(InputError, match="two claims have the id"):
        select([file])


def test_a_claim_added_after_loading_travels_whole_and_its_premises_by_reference(written):
    module = load_file(written("paper = Paper('A'); first = paper.claim('l/a')(true)"))
    late = module.paper.claim("l/b", uses=[module.first])(module.false)
    assert Address.of(late).find() is late
    assert pickle.loads(pickle.dumps(late.uses)) == (module.first,)


def test_a_file_that_changed_is_not_taken_for_the_one_loaded(written):
    address = Address.of(select([written("Paper('A').claim('l/a')(false)")])[0])
    load_file(written("Paper('A').claim('l/a')(true)"))
    with pytest.raises(InputError, match="has changed"):
        address.find()


def test_a_citation_is_matched_by_identity(written):
    module = load_file(written("b, draft = Paper('A').claim('l/b')(true), Paper('A').claim('l/b')(false)"))

    def citing(cited):
        stated = verify.forall(x="[0, 1]")(lambda x: verify.because(x < 2, cited.at(x=x)))
        return checks.check(Paper("B").claim("t/b", uses=[module.b])(stated), Effort())

    assert citing(module.b).invoked == ("l/b",)
    with pytest.raises(InputError, match="a different claim with the same id"):
        citing(module.draft)


@pytest.mark.parametrize(
    "text",
    [
        "paper = Paper('one'); paper.claim('l/a')(false)\npaper = Paper('two'); paper.claim('m/a')(true)",
        "Paper('one').claim('l/a')(false); Paper('two').claim('m/a')(true)",
        "papers = [Paper('one'), Paper('two')]; papers[0].claim('l/a')(false); papers[1].claim('m/a')(true)",
        "def state(id):\n    Paper('one').claim(id)(false)\nstate('l/a'); state('m/a')",
    ],
)
def test_every_paper_of_a_file_is_run(text, written):
    entries = select([written(text)])
    assert [entry.id for entry in entries] == ["l/a", "m/a"]
    assert [Address.of(entry).find() for entry in entries] == entries


def test_a_repeated_id_is_refused_in_a_script_and_in_a_file(written):
    file = written("paper = Paper('A'); paper.claim('l/a')(false); paper.claim('l/a')(true)")
    with pytest.raises(InputError, match="used twice"):
        runpy.run_path(str(file), run_name="__main__")
    with pytest.raises(InputError, match="used twice"):
        load_file(file)


def test_a_notebook_may_run_a_cell_again():
    notebook = {"__name__": "__main__"}
    exec(PRELUDE + "paper = Paper('A'); a = paper.claim('l/a')(false); paper.claim('l/b', uses=[a])(true)", notebook)
    exec("a = paper.claim('l/a')(true)", notebook)
    assert select([notebook["a"]]) == [notebook["a"]]
    with pytest.raises(InputError, match="l/a has been stated again"):
        select([notebook["paper"]])


def test_ids_narrow_a_file(written):
    file = written("p = Paper('A')\nfor id in ('lemma-1/a', 'lemma-1/b', 'lemma-10/a', 'x/a'): p.claim(id)(true)")
    assert ids(file, "lemma-1") == ids("lemma-1", str(file)) == ["lemma-1/a", "lemma-1/b"]
    assert ids(file, "lemma-1/b", "x") == ["lemma-1/b", "x/a"]
    assert ids(load_file(file).p, "x") == ["x/a"]
    assert ids(file, "fourier/lemma-1") == ids(file) + ids("fourier/lemma-1")
    with pytest.raises(InputError, match="did you mean lemma-1/a"):
        ids(file, "lema-1/a")


def test_a_file_that_runs_itself_as_it_loads_is_told_so(written):
    module = load_file(written("from verify import run; p = Paper('A'); p.claim('l/a')(true); results = run(p)"))
    assert "__main__" in module.results["l/a"].reason
