"""Of a function whose record knows nothing, only what holds of every function is proved."""

from dataclasses import replace
from fractions import Fraction

import pytest
from flint import arb, fmpq

import verify
from verify import (
    Eq,
    InputError,
    Verdict,
    because,
    by_antiderivative,
    increasing,
    integral,
    limit,
    parse_domain,
    parse_statement,
    squeeze,
)
from verify.arithmetic import Balls, Doubles, Multiprecision, Series, Undefined, Unresolved, evaluate
from verify.errors import NotReached
from verify.formula import Expr, apply, to_latex, to_sympy, variable
from verify.formula.vocabulary import FUNCTIONS
from verify.kernel.algebra import simplify
from verify.kernel.terms import records
from verify.kernel.terms.building import ZERO, function
from verify.kernel.terms.derivatives import chain
from verify.kernel.terms.records import (
    ANY_SIZE,
    EVERYWHERE,
    NO_LAWS,
    NO_SHAPE,
    UNKNOWN,
    Domain,
    Expansion,
    Libraries,
    Name,
    Numerics,
    Operation,
)
from verify.kernel.terms.sorts import BINARY, SIGNATURES, UNARY
from verify.prover import decide, decide_or_deduce
from verify.relu.geometry.polytopes import Polytope
from verify.relu.regional.models import model_of
from verify.targets import as_target

BLANK = Operation(
    Name("blank", UNARY, "B", spellings=()),
    domain=EVERYWHERE,
    smoothness=UNKNOWN,
    shape=NO_SHAPE,
    derivative=UNKNOWN,
    laws=NO_LAWS,
    numerics=Numerics(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN),
    expansion=Expansion(UNKNOWN, UNKNOWN, UNKNOWN),
    form=UNKNOWN,
    libraries=Libraries(UNKNOWN, UNKNOWN, UNKNOWN, quick=ANY_SIZE),
)
PARTIAL = replace(BLANK, name=Name("partial", UNARY, "P", ()), domain=Domain(lambda u: [u > 0], "a fault"))
PAIR = replace(BLANK, name=Name("pair", BINARY, "Q", ()))
# The floor, with true values and a true slope between its steps, but with no word on its smoothness.
STEPPING = replace(
    BLANK,
    name=Name("stepping", UNARY, "S", ()),
    derivative=chain(lambda u: ZERO),
    numerics=Numerics(arb.floor, UNKNOWN, records.DERIVED, records.DERIVED),
)
blank, stepping = function("blank"), function("stepping")
x, n = variable("x"), variable("n")


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for record in (BLANK, PARTIAL, PAIR, STEPPING):
        op = record.name.op
        monkeypatch.setitem(records._records, op, record)
        monkeypatch.setitem(SIGNATURES, op, record.name.signature)
        monkeypatch.setitem(FUNCTIONS, op, function(op))


def verdicts(text, on):
    domains = parse_domain(on)
    statement = parse_statement(text, domains)
    return {route(statement, domains, seconds=0.1).verdict for route in (decide, decide_or_deduce)}


@pytest.mark.parametrize(
    ("text", "on"),
    [
        *((f"blank(x) = {other}(x)", "x in [0, 1]") for other in ("cosh", "erf", "sinh")),
        ("blank(-x) = blank(x)", "x in R"),
        ("blank(x) > 0", "x in (0, 1]"),
        ("blank(x) >= blank(0)", "x in [0, 1]"),
        ("blank(x) <= 10^100", "x in [1, oo)"),
        ("x < y implies blank(x) <= blank(y)", "x, y in R"),
        ("x = y implies pair(x, 1) = pair(y, 2)", "x, y in R"),
        ("pair(x, y) = pair(y, x)", "x, y in [0, 1]"),
    ],
)
def test_what_depends_on_the_function_is_undecided(text, on):
    assert verdicts(text, on) == {Verdict.UNDECIDED}


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("0*partial(x) = 0", "x in [0, 1]"),
        ("partial(x)^2 >= 0", "x in R"),
        ("stepping(x) = stepping(0)", "x in [0, 1]"),
        ("stepping(x) <= x/2", "x in [0, 3/2]"),
        ("stepping(x + y) < 1/2", "x, y in [0, 3/5]"),
    ],
)
def test_neither_a_domain_nor_continuity_is_taken_for_granted(text, on):
    assert Verdict.PROVED not in verdicts(text, on)


@pytest.mark.parametrize(
    ("text", "on"),
    [
        ("blank(x + x) = blank(2x)", "x in R"),
        ("partial(x)^2 >= 0", "x in (0, 1]"),
        ("x = y implies pair(1, x) = pair(1, y)", "x, y in R"),
    ],
)
def test_what_holds_of_any_function_is_proved(text, on):
    assert Verdict.PROVED in verdicts(text, on)


@pytest.mark.parametrize(
    "argument",
    [
        lambda: because(Eq(integral(blank(x), x, 0, 1), integral(blank(x), x, 0, 1))),
        lambda: by_antiderivative(integral(ZERO, x, 0, 1), stepping),
        lambda: by_antiderivative(integral(ZERO, x, 0, 1), blank),
        lambda: increasing(lambda t: -stepping(t), 0, 1),
        lambda: squeeze(Eq(limit(blank(1 / n), n), 0), lambda k: abs(blank(1 / k))),
        lambda: squeeze(Eq(limit(1 / (1 + blank(n) ** 2), n), 0), lambda k: 1 / (1 + blank(k) ** 2)),
    ],
)
def test_no_argument_rests_on_it(argument):
    assert argument().decide({}, seconds=0.2).verdict is not Verdict.PROVED


@pytest.mark.parametrize("arithmetic", [Balls(), Series(), Multiprecision(), Doubles()], ids=str)
def test_no_arithmetic_guesses_a_value(arithmetic):
    with pytest.raises(Unresolved, match="not known"):
        evaluate(blank(x), arithmetic, {"x": Fraction(1, 2)})


def test_users_get_a_refusal_that_names_it():
    for ask in (as_target, to_sympy, lambda formula: verify.diff(formula, x)):
        for formula in (blank(x), stepping(x)):
            with pytest.raises(InputError, match=formula.op):
                ask(formula)
    with pytest.raises(NotReached, match="blank"):
        verify.enclose(blank(1))
    with pytest.raises(Undefined, match="a fault"):
        evaluate(apply("partial", 0), Balls())
    assert to_latex(blank(x)) == "B(x)"


def test_a_taylor_model_takes_no_monotony_or_series_for_granted():
    region = Polytope.box(1, 1)
    assert model_of(blank(x), ["x"], region, order=3) is None
    assert model_of(apply("pair", x, x), ["x"], region, order=3) is None
    model = model_of(stepping(x), ["x"], region, order=3)
    assert all(abs(model((point,)) - point.floor()) <= model.error for point in (fmpq(-1, 2), fmpq(1, 2)))


def test_an_operation_without_a_record_is_an_error(monkeypatch):
    with pytest.raises(InputError, match="no operation"):
        apply("unlisted", x)
    monkeypatch.setitem(SIGNATURES, "unlisted", UNARY)
    formula = Expr("unlisted", (x,))
    asks = (verify.side_conditions, to_latex, to_sympy, as_target, simplify, lambda f: verify.diff(f, x))
    for ask in (*asks, lambda f: evaluate(f, Balls(), {"x": 1})):
        with pytest.raises(InputError, match="unlisted"):
            ask(formula)
