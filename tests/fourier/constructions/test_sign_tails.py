import pytest
from flint import arb

from verify.fourier.constructions.sign_errors import _past, _tail


@pytest.mark.parametrize("size", [1, 8, 19])
@pytest.mark.parametrize("terms", [1, 2, 10])
def test_the_bound_on_the_tail_of_h_exceeds_its_terms(size, terms):
    assert _tail(arb(size), terms) >= sum(arb(size) ** k / arb.fac_ui(2 * k + 3) for k in range(terms, 60))


@pytest.mark.parametrize("height", [0.25, 0.01, 2**-20])
def test_the_bound_past_the_end_holds_for_the_worst_function_allowed(height):
    staircase = sum(8 * 2**j * arb(height) ** 2**j for j in range(10))
    assert _past(8, arb(height)).contains(staircase)
