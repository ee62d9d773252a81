from fractions import Fraction

import numpy as np
import pytest

from verify import FourierNetwork, InputError
from verify.fourier.building.basis import Basis
from verify.fourier.building.staircase import Staircase

RANDOM = [np.sort(np.random.default_rng(count).uniform(-1, 1, count)) for count in (2, 3, 7, 20)]


@pytest.mark.parametrize("jumps", [[0], [0.99999], [-0.999, 0.999], [0.3, 0.31], [0.3, 0.3000001], *RANDOM])
def test_the_network_is_the_ideal_staircase_outside_the_width(jumps):
    stairs = Staircase.through(jumps)
    network = FourierNetwork(stairs.layers(stairs.depth_for(1e-9)))
    x = np.concatenate([np.linspace(-1, 1, 5002), stairs.places - 1e-9, stairs.places + 1e-9])
    assert network(x) == pytest.approx(stairs.levels(x), abs=1e-12)
    assert np.all(np.diff(stairs.heights) == 2)


def test_jumps_closer_than_doubles_can_tell_are_separated():
    first, gap = Fraction(1, 3), Fraction(1, 10**25)
    stairs = Staircase.through([first, first + gap], bits=200)
    network = FourierNetwork(stairs.layers(stairs.depth_for(1e-27)))
    assert [round(float(network.enclose(first + k * gap / 2)), 9) for k in (-1, 1, 3)] == [-1, 1, 3]


@pytest.mark.parametrize("jumps", [[0.5, 0.5], [0.5, 0.2], [1], np.linspace(-0.9, 0.9, 201)])
def test_bad_jumps_are_refused(jumps):
    with pytest.raises(InputError):
        Staircase.through(jumps)


@pytest.mark.parametrize(("jumps", "slope"), [([], 2), ([0.2], 0), ([-0.5, 0.2], 2), ([0.2], 64)])
def test_the_matrix_is_what_the_network_computes(jumps, slope):
    basis = Basis(Staircase.through(jumps), 12, slope=slope, dropped=frozenset({2, 9}))
    x, amplitudes = np.linspace(-1, 1, 50), np.random.default_rng(0).normal(size=20)
    network = basis.network(amplitudes, basis.staircase.depth_for(1e-4))
    assert network(x) == pytest.approx(basis.offset(x) + basis.matrix(x) @ amplitudes, abs=1e-11)
