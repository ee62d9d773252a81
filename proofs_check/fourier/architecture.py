"""Section 2: the two forms of the network, the Monte Carlo estimator, and which targets have an inverse transform."""

from fractions import Fraction
from functools import partial

from proofs_check.fourier import paper
from proofs_check.fourier._complex import Complex, dot, wave
from proofs_check.fourier._iteration import network
from verify import (
    And,
    Argument,
    Eq,
    Expr,
    ExprLike,
    Min,
    Rational,
    Statement,
    as_expr,
    atan,
    because,
    between,
    by_antiderivative,
    by_induction,
    cos,
    define,
    diff,
    enclosed,
    for_each,
    forall,
    integers,
    integral,
    measure,
    must_refute,
    named,
    parse,
    pi,
    positive,
    reals,
    sin,
    substitute,
    symbols,
    total,
)
from verify.fourier import FourierNetwork, Layer, Neuron, first_layer, phi

omega, t = symbols("omega t")


@paper.claim("architecture/complex-form", cites="Euler's formula", covers=["(3)", "(4)"])
@must_refute(orientation=1)
@forall(u=reals(), v=reals(), omega=reals(), t=reals())
def complex_form(u: Expr, v: Expr, omega: Expr, t: Expr, *, orientation: int = -1) -> Statement:
    """A complex neuron with amplitude $c = u + iv$ is the real neuron with $a = -v$ and $b = u$.

    Its input $t$ is $x$ in (3) and the previous layer's output in (4). Both forms of the network add up their neurons
    in the same way, so they agree at every width and depth.
    """
    sine, cosine = Neuron(1, sine=1).formula(omega * t), Neuron(1, cosine=1).formula(omega * t)
    neuron = named(r"\Re(c e^{i \omega t})", (Complex(u, v) * wave(omega * t)).real)
    return Eq(neuron, orientation * v * sine + u * cosine)


# A neuron is (omega, u, v). The upper branch comes first.
WEIGHTS = {
    "of width 1": ([(2, 3, -4)], [(5, 6, -7)]),
    "of width 3": ([(1, 2, 3), (-4, 5, -6), (0, 13, 14)], [(7, -8, 9), (10, 11, 12), (15, 0, 1)]),
}
Branch = list[tuple[int, int, int]]


@paper.claim("architecture/recursion", background=[complex_form], covers=["(1)", "(2)", "Figure 1"])
@must_refute(skip=0)
@for_each(weights=WEIGHTS)
@forall(x=reals(), y=reals())
def recursion(weights: tuple[Branch, Branch], x: Expr, y: Expr, *, skip: int = 1) -> Statement:
    """For two listed sets of weights, the suite's layers and a network of depth 2 compute the complex recursion that
    opens Section 2.

    Here $g$ and $h$ are the real parts of the complex sums, and $y$ is any previous output.
    """

    def branch(rows: Branch, t: Expr) -> Expr:
        return dot([Complex(as_expr(u), as_expr(v)) for _, u, v in rows], [wave(w * t) for w, *_ in rows]).real

    g, h = define("g")(partial(branch, weights[0])), define("h")(partial(branch, weights[1]))
    on_x, on_previous = ([Neuron(w, sine=-v, cosine=u) for w, u, v in rows] for rows in weights)
    first, later = Layer(x=on_x), Layer(x=on_x, previous=on_previous)
    f_1, layer = define("f_1")(first.formula), define(r"\mathrm{layer}")(later.formula)
    return And(
        Eq(f_1(x), g(x)),
        Eq(layer(x, y), skip * y + g(x) + h(y)),
        Eq(named("f_2", FourierNetwork([first, later]).formula(x), x), layer(x, f_1(x))),
    )


@paper.claim("architecture/sign-network", covers=["(8)", "(9)"])
@must_refute(amplitude=1)
@forall(x=reals(), y=reals())
def width_one(x: Expr, y: Expr, *, amplitude: Expr = 1 / pi) -> Statement:
    """With the parameters listed after (9), one neuron in each branch, (1)-(4) give (8) and (9).

    These are also the layers of the suite's own sign network.
    """
    first = Layer(x=[Neuron(pi / 2, sine=1, cosine=0)])
    later = Layer(x=[Neuron(0, sine=0, cosine=0)], previous=[Neuron(pi, sine=amplitude, cosine=0)])
    printed_first, printed_later = sin(pi / 2 * x), y + sin(pi * y) / pi
    return And(
        Eq(named("g_1", first.formula(x), x), printed_first),
        Eq(printed_first, named("f_1", first_layer(x), x)),
        Eq(named(r"y + g_\ell(x) + h_\ell(y)", later.formula(x, y)), printed_later),
        Eq(printed_later, named(r"\phi", phi(y), y)),
    )


@paper.claim("architecture/period")
@must_refute(period=2)
@forall(l=integers(1), x=reals())
def period_four(l: Expr, x: Expr, *, period: int = 4) -> Argument:
    """The sign network has period 4 at every depth, and takes different values at the two ends of $[-1, 1]$."""
    return by_induction(l, And(Eq(network(l, x + period), network(l, x)), Eq(network(l, 1), 1), Eq(network(l, -1), -1)))


def _cosine_antiderivative(polynomial: Expr, by: Expr, rate: Expr, phase: Expr | int = 0) -> Expr:
    """Of polynomial * cos(rate * by + phase), by parts, for degrees up to 4."""
    angle = rate * by + phase
    return total(diff(polynomial, by, j) * sin(angle + j * pi / 2) / rate ** (j + 1) for j in range(5))


# Transforms that vanish outside [-1, 1], with the functions that they represent.
TRANSFORM_PAIRS = {
    "1 - omega^2": ("1 - omega^2", "4*(sin(x) - x*cos(x))/x^3"),
    "(1 - omega^2)^2": ("(1 - omega^2)^2", "16*((3 - x^2)*sin(x) - 3*x*cos(x))/x^5"),
    "omega (1 + omega)(1 - omega^2)": (
        "omega*(1 + omega)*(1 - omega^2)",
        "4*((5*x^2 - 12)*sin(x) - x*(x^2 - 12)*cos(x))/x^5",
    ),
}
DENSITIES = {"1/2": "1/2", "(2 + omega)/4": "(2 + omega)/4", "3 (1 + omega^2)/8": "3*(1 + omega^2)/8"}


@paper.claim("architecture/estimator-unbiased", cites="linearity of expectation", covers=["(5)", "(6)"])
@must_refute(terms_share=2)
@for_each(transform=TRANSFORM_PAIRS, density=DENSITIES)
@forall(x=positive(), W=integers(1))
def estimator_unbiased(transform: tuple[str, str], density: str, x: Expr, W: Expr, *, terms_share: int = 1) -> Argument:
    """For the listed transforms and densities on $[-1, 1]$, the mean of the estimator (6) is the real part of the
    integral (5), for any number $W$ of terms.

    Checked exactly for $x > 0$. Both sides are even in $x$.
    """
    spectrum, p = named(r"\hat f", parse(transform[0]), omega), named("p_1", parse(density), omega)
    term = terms_share * spectrum * wave(omega * x).real / (W * p)
    mean = integral(W * term * p, omega, -1, 1)
    antiderivative = terms_share * _cosine_antiderivative(spectrum, omega, x)
    return because(Eq(mean, named("f", parse(transform[1]), x)), by_antiderivative(mean, antiderivative))


@paper.claim("architecture/best-density")
@must_refute(slack=2)
@forall(a=reals(0), M=positive(), p=positive())
def best_density(a: Expr, M: Expr, p: Expr, *, slack: int = 1) -> Statement:
    r"""The pointwise step towards the best density: $a^2/p \ge 2aM - M^2 p$, with equality only at $p = a/M$.

    Here $a = |\hat f(\omega)|$, $p = p_1(\omega)$ and $M = \int |\hat f|$. Integrating, which is not checked, shows
    that the variance bound $\int |\hat f|^2 / p_1$ is least when $p_1$ is proportional to $|\hat f|$.
    """
    tangent = 2 * a * M - M**2 * p
    return And(a**2 / p >= tangent, Eq(a**2 / p - tangent, slack * (a - M * p) ** 2 / p))


@paper.claim("architecture/estimator-variance", background=[best_density])
@must_refute(factor=Rational(5, 4))
@for_each(transform=TRANSFORM_PAIRS)
def estimator_variance(transform: tuple[str, str], *, factor: ExprLike = 1) -> Statement:
    r"""For the listed transforms, each of three densities has a larger variance bound than $p_1^* \propto |\hat f|$.

    The densities are those of the unbiased estimator, and the integrals are certified. That of $p_1^*$ is
    $(\int |\hat f|)^2$.
    """
    modulus = abs(parse(transform[0]))

    def measured(latex: str, integrand: Expr) -> Expr:
        return enclosed(latex, measure.integral(substitute(integrand, {"omega": parse("x")}), digits=6))

    mass = measured(r"\|\hat f\|_1", modulus)
    bounds = [
        measured(rf"\int |\hat f|^2 / p_{{1,{index}}}", modulus**2 / parse(density))
        for index, density in enumerate(DENSITIES.values(), 1)
    ]
    return And(*(factor * mass**2 < bound for bound in bounds))


@define(r"\hat f")
def hat_transform(omega: Expr) -> Expr:
    return (1 - cos(omega)) / (pi * omega**2)


@paper.claim("architecture/hat-transform", covers="(30)")
@must_refute(envelope=Rational(7, 10))
@forall(omega=positive())
def hat_has_a_transform(omega: Expr, *, envelope: Expr | int = 1) -> Argument:
    r"""The transform of the hat (30) is even, never negative, and under the integrable $1/(1 + \omega^2)$."""
    transform = integral((1 - t) * cos(omega * t) / pi, t, 0, 1)
    return because(
        And(Eq(transform, hat_transform(omega)), between(0, hat_transform(omega), envelope / (1 + omega**2))),
        by_antiderivative(transform, _cosine_antiderivative((1 - t) / pi, t, omega)),
    )


@paper.claim("architecture/jump-forbids-inversion", cites="dominated convergence", covers="(5)")
@must_refute(cap=Rational(39, 10))
@forall(theta=reals())
def jump_forbids_inversion(theta: Expr, *, cap: ExprLike = 4) -> Statement:
    r"""A chord of the unit circle is no longer than its arc, or than 2: one step towards the continuity of (5).

    With $\theta = \omega (x - y)$, the left side is $|e^{i \omega x} - e^{i \omega y}|^2$. That an integrable $\hat f$
    then makes (5) continuous, and so rules out a jump in value, takes dominated convergence and is not checked.
    """
    return (1 - cos(theta)) ** 2 + sin(theta) ** 2 <= Min(theta**2, cap)


@paper.wording(
    "architecture/no-inversion",
    uses=[hat_has_a_transform],
    background=[jump_forbids_inversion],
    cites="Fourier inversion",
)
@must_refute(most=Rational("0.98"))
def no_inversion(*, most: ExprLike = Fraction("1.05")) -> Statement:
    r"""In Section 2, "such functions lack" a pointwise inverse transform means those with a jump in value. The
    transform of the continuous hat (30), which is in the same class, has a finite mass.

    The sentence follows the mention of a discontinuity, and no theorem depends on it. The mass is bounded by a
    certified integral over $1/100 \le |\omega| \le 50$ and by $1/(1 + \omega^2)$ elsewhere.
    """
    near, far = Fraction(1, 100), 50
    middle = measure.integral(2 * hat_transform(parse("x")), on=f"[{near}, {far}]", digits=6)
    rest = 2 * (atan(near) + pi / 2 - atan(far))
    return enclosed(rf"\int_{{{near} \le |\omega| \le {far}}} |\hat f|", middle) + rest <= most


@paper.gap("architecture/infinite-mass", background=[jump_forbids_inversion], cites="Carleson-Hunt")
@must_refute(loss=Rational(7, 4))
@forall(omega=reals(3))
def infinite_mass(omega: Expr, *, loss: ExprLike = 2) -> Argument:
    r"""For one target with a jump, $|\hat f(\omega)| \ge 1/(4\pi\omega)$ from $\omega = 3$ on, so no density is
    proportional to $|\hat f|$.

    The target is $(1 - t)^2$ on $(0, 1)$ and 0 elsewhere, and the integral is $-2\pi \Im \hat f(\omega)$. Section 2
    grants that $\hat f$ may not be integrable, and appeals to inversion almost everywhere. Sampling from $p_1^*$ then
    also needs a cut-off in frequency. The theorems do not use sampling.
    """
    sine_part = integral((1 - t) ** 2 * sin(omega * t), t, 0, 1)
    closed_form = 1 / omega - 2 * (1 - cos(omega)) / omega**3
    return because(
        And(Eq(sine_part, closed_form), closed_form >= 1 / (loss * omega)),
        by_antiderivative(sine_part, _cosine_antiderivative((1 - t) ** 2, t, omega, -pi / 2)),
    )
