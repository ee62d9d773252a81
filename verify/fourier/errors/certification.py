"""The true error of any network against a target, from a rigorous piecewise polynomial model of the network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from flint import acb, arb, ctx

from verify.arithmetic import Enclosure, precision
from verify.arithmetic.recording import as_result_of, recorded
from verify.formula import ZERO, closed
from verify.fourier.constructions.wave_rows import neuron_waves
from verify.fourier.errors.narrow_runs import RepeatedNeuron, amplification, through_run
from verify.fourier.network.layers import Neuron
from verify.fourier.network.network import FourierNetwork, as_network
from verify.measure import (
    ExponentLike,
    Model,
    Wave,
    apply_waves,
    as_exponent,
    fourier_sum,
    magnitude,
    model_of,
    norm,
    refine,
)
from verify.measure.model import check_panel_count, longest_series
from verify.measure.norms import over_length
from verify.measure.quantities import half_width
from verify.targets import Point, Target, TargetLike, as_target
from verify.targets.taylor import log2

_MOST_HEAD_START = 32
_MANY_WIDE_LAYERS = 8  # their cost rises so steeply with the accuracy that it pays to start low
_SPARE_BITS = 16
_LONG_SERIES = 128  # harmonics, from which a transform is faster than a sum


@recorded
def network_error(network: FourierNetwork, target: TargetLike, *, p: ExponentLike = 2, digits: int = 15) -> Enclosure:
    """The L^p norm of network - target, for any p > 0 or ``"inf"``. A formula is taken on the network's domain.

    >>> from verify.fourier import sign_network
    >>> network_error(sign_network(20), "sign(x)", p=1).text(10)
    '0.000001568807512'
    """
    domain = closed(*as_network(network).domain)
    function = target if isinstance(target, Target) else as_target(target, domain)
    stages = list(_stages(network))
    head_start = min(sum(stage.gain_bits for stage in stages) // 4, _MOST_HEAD_START)  # sharp is likely to be accurate
    if sum(bool(stage.on_previous) for stage in stages) >= _MANY_WIDE_LAYERS:
        head_start -= _SPARE_BITS
    return Certifier(network, function).error(p, digits=digits, head_start=head_start)


@dataclass(frozen=True)
class Certifier:
    """A network on a target's interval. Its models are functions of s in [-1, 1], as the target's are."""

    network: FourierNetwork
    target: Target
    _models: dict[int, Model] = field(default_factory=dict, init=False, repr=False, compare=False)

    def error(self, p: ExponentLike, *, digits: int, head_start: int = 0) -> Enclosure:
        """``head_start`` is the number of bits expected to cancel between the network and the target."""
        exponent = as_exponent(p)

        def compute(bits: int) -> arb:
            with precision(ctx.prec + head_start):
                size = norm(self.difference(bits + head_start), exponent, bits)
                return over_length(size, half_width(self.target), exponent)

        call = {"network": self.network, "target": self.target, "p": p, "digits": digits}
        return as_result_of("network_error", call, refine(compute, digits=digits))

    @property
    def finest_bits(self) -> int:
        """Of the models made so far."""
        return max(self._models)

    def difference(self, bits: int) -> Model:
        """The network less the target."""
        segments = (self.model(bits) - model_of(self.target, self._tolerance(bits))).segments
        return Model(tuple(segment.trimmed(segment.remainder) for segment in segments))

    def model(self, bits: int) -> Model:
        """Aims at 2^-bits of the target's size. Its remainders say what was reached."""
        if bits not in self._models:
            self._models[bits] = self._model(self._tolerance(bits))
        return self._models[bits]

    def _tolerance(self, bits: int) -> arb:
        return magnitude(self.target) * arb(2) ** -bits

    def _model(self, tolerance: arb) -> Model:
        """Each stage works to the accuracy that the stages after it will magnify to the tolerance."""
        gains = [stage.gain_bits for stage in _stages(self.network)]
        centre, half = Point(self.target.centre), half_width(self.target)
        cancelling = max(log2(arb(self.network.max_amplitude) / magnitude(self.target)), 0)
        bits = ctx.prec + cancelling + max(log2(centre.ball(ctx.prec) / half), 0)
        with precision(bits + sum(gains)):
            stages = list(_stages(self.network))
            x = Model.line(centre.ball(ctx.prec + self.target.pieces[0].bits), half_width(self.target))
        output, ahead = Model.line(0, 0), sum(gains)
        for stage, gain in zip(stages, gains, strict=True):
            with precision(bits + ahead):
                ahead -= gain
                output = stage.applied(output, x, tolerance / (len(stages) * arb(2) ** ahead))
        return output


@dataclass(frozen=True)
class _Stage:
    """A run of one-neuron steps or one wider branch on the previous output, and then a branch on x."""

    run: Sequence[RepeatedNeuron]
    on_previous: Sequence[Wave]
    on_x: Sequence[Wave]

    @property
    def gain_bits(self) -> int:
        """The bits that its run loses. A wide branch seldom loses what it could; if it does, the accuracy is raised."""
        return log2(amplification(self.run)) if self.run else 0

    def applied(self, output: Model, x: Model, tolerance: arb) -> Model:
        if self.run:
            output = through_run(self.run, output, tolerance)
        if self.on_previous:
            output = apply_waves(self.on_previous, output, tolerance, residual=True)
        return output + _of_line(self.on_x, x, tolerance) if self.on_x else output


def _stages(network: FourierNetwork) -> Iterator[_Stage]:
    narrow: list[Neuron] = []

    def taken() -> list[RepeatedNeuron]:
        steps = [RepeatedNeuron(neuron_waves([neuron])[0], len(list(equal))) for neuron, equal in groupby(narrow)]
        narrow.clear()
        return steps

    for layer in network.layers:
        on_x, on_previous = (
            [n for n in side if (n.sine, n.cosine) != (ZERO, ZERO)] for side in (layer.x, layer.previous)
        )
        wide = on_previous if len(on_previous) > 1 else []
        narrow += [] if wide else on_previous
        if wide or on_x:
            yield _Stage(taken(), neuron_waves(wide), neuron_waves(on_x))
    yield _Stage(taken(), (), ())


def _of_line(waves: Sequence[Wave], x: Model, tolerance: arb) -> Model:
    """A branch on x. Waves that are harmonics of the interval, to within rounding, are summed by a transform."""
    centre, half = x.segments[0].poly[0], x.segments[0].poly[1]
    check_panel_count(1 << min(max(0, *(log2(w * half / longest_series()) for w, _, _ in waves)), 64))
    if len(waves) < _LONG_SERIES:
        return apply_waves(waves, x, tolerance)
    coefficients, others, detuning = [acb(0)] * (2 * len(waves)), [], arb(0)
    for w, a, b in waves:
        turns = w * half / arb.pi()
        k = round(float(turns)) if 0 <= turns < len(coefficients) - 1 else 0
        slip = abs(turns - k) * arb.pi() * (abs(a) + abs(b))
        if slip * len(waves) <= tolerance:
            coefficient = acb(b, -a) * acb(0, w * centre).exp()
            coefficients[k] += coefficient / 2 if k else coefficient.real
            detuning += slip
        else:
            others.append((w, a, b))
    while len(coefficients) > 1 and coefficients[-1].is_zero():
        coefficients.pop()
    harmonics = fourier_sum(coefficients, tolerance)
    widened = Model(
        tuple(segment.holding(segment.poly, segment.remainder + detuning) for segment in harmonics.segments)
    )
    return widened + apply_waves(others, x, tolerance) if others else widened
