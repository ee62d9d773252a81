import random
from contextlib import suppress
from fractions import Fraction

import pytest

from verify import InputError, Verdict, as_target, parse, parse_domain, parse_interval, parse_statement, to_latex
from verify.arithmetic import Doubles
from verify.arithmetic.asking import evaluate
from verify.formula import UNARY_FUNCTIONS, E, apply, as_domains, number, pi, relation, summation, variable, where
from verify.prover import decide


def rows(table):
    return [tuple(cell.strip() for cell in line.split(" :: ")) for line in table.strip().splitlines()]


STATEMENTS = r"""
\frac{x}{1+x} \leq \ln(1+x) \leq x :: x/(1+x) <= log(1+x) <= x
$e^{-x^2/2} \geqslant 1 - \tfrac{x^2}{2}$ :: e^(-x^2/2) >= 1 - x^2/2
\[ \left| \sin x - x \right| \le \frac{|x|^3}{6}. \] :: abs(sin(x) - x) <= abs(x)^3/6
\begin{equation}\label{eq:am_gm} \sqrt{ab} \le \dfrac{a+b}{2}, \end{equation} :: sqrt(a*b) <= (a+b)/2
\sin^2 x + \cos^2 x = 1 \tag{3.1} :: sin(x)^2 + cos(x)^2 = 1
\sin 2x = 2\sin x\cos x :: sin(2*x) = 2*sin(x)*cos(x)
\sum_{k=1}^{n} \frac{1}{k^2} \le 2 - \frac1n :: sum(1/k^2, k, 1, n) <= 2 - 1/n
\sum\limits_{k=0}^\infty \frac{x^k}{k!} = \mathrm{e}^x :: sum(x^k/k!, k, 0, oo) = e^x
\int_x^\infty e^{-t^2/2}\,dt \le \frac{1}{x} e^{-x^2/2} :: integral(e^(-t^2/2), t, x, oo) <= 1/x*e^(-x^2/2)
\int_0^1 \frac{dx}{1+x^2} = \frac\pi4 :: integral(1/(1+x^2), x, 0, 1) = pi/4
\int_{-\infty}^{+\infty} \frac{\mathrm{d}x}{\cosh x} = \pi :: integral(1/cosh(x), x, -oo, oo) = pi
\lim_{n\to\infty} \left(1+\frac{x}{n}\right)^n = e^x :: limit((1+x/n)^n, n, oo) = e^x
\Gamma(x+1) = x\Gamma(x) :: gamma(x+1) = x*gamma(x)
\Gamma\left(\tfrac12\right)^2 = \pi :: gamma(1/2)^2 = pi
\sqrt{2\pi n}\,\Bigl(\frac{n}{e}\Bigr)^{n} < n! :: sqrt(2*pi*n)*(n/e)^n < n!
\lfloor x \rfloor \le x < \lfloor x\rfloor + 1 :: floor(x) <= x < floor(x) + 1
\left\lceil \log_2 n \right\rceil \geq \log_{2}(n) :: ceil(log(n, 2)) >= log(n, 2)
\lvert a+b\rvert \le \lvert a\rvert + \lvert b\rvert :: abs(a+b) <= abs(a) + abs(b)
\bigl| |x| - |y| \bigr| \le |x-y| :: abs(abs(x) - abs(y)) <= abs(x-y)
{c}_{1} x + {c}_{2} \ge 0 :: c_1*x + c_2 >= 0
x_{n}^{2} + y^2_m \geq 2x_n y_m :: x_n^2 + y_m^2 >= 2*x_n*y_m
ab \le \frac{\varepsilon a^2}{2} + \frac{b^2}{2\varepsilon} :: a*b <= epsilon*a^2/2 + b^2/(2*epsilon)
\operatorname{erf}(x) \le \frac{2x}{\sqrt\pi} :: erf(x) <= 2*x/sqrt(pi)
x > 0 \implies \log x \leqslant x - 1 :: x > 0 implies log(x) <= x - 1
x \neq 0 \Rightarrow \frac{x}{x} = 1 :: x != 0 implies x/x = 1
\sqrt[3]{abc} \le \frac{a+b+c}{3} :: cbrt(a*b*c) <= (a+b+c)/3
\sqrt[n]{n} \le 1 + \sqrt{2/n} :: n^(1/n) <= 1 + sqrt(2/n)
\max\{a, b\} = \frac{a+b+|a-b|}{2} :: max(a, b) = (a+b+abs(a-b))/2
\min\left(1, x\right) \cdot 2 \ge \tanh x :: min(1, x)*2 >= tanh(x)
-p\log p - (1-p)\log(1-p) \le \log 2 :: -p*log(p) - (1-p)*log(1-p) <= log(2)
\cosh\lambda \le \exp\!\left(\frac{\lambda^2}{2}\right) :: cosh(lambda) <= exp(lambda^2/2)
(1+x)^{r} \ge 1+rx :: (1+x)^r >= 1 + r*x
\arctan x + \arctan\frac{1}{x} = \frac{\pi}{2} :: atan(x) + atan(1/x) = pi/2
\log\log n \le \log n :: log(log(n)) <= log(n)
1 - \cos\theta \ge \frac{2\theta^2}{\pi^2} :: 1 - cos(theta) >= 2*theta^2/pi^2
\begin{align*} (a+b)^2 &\le 2a^2+2b^2 \\ &\le 3 \end{align*} :: (a+b)^2 <= 2*a^2 + 2*b^2 <= 3
|x| = \begin{cases} x & \text{if } x \ge 0, \\ -x & \text{otherwise.} \end{cases} :: abs(x) = (x if x >= 0 else -x)
\( 2^{n} \geq n^{2} \) :: 2^n >= n^2
$$\tan x > x + \frac{x^3}{3}$$ :: tan(x) > x + x^3/3
\sum_{j=1}^n \sum_{k=1}^j jk \le n^4 :: sum(sum(j*k, k, 1, j), j, 1, n) <= n^4
\int_0^1\!\int_0^1 xy \,dx\,dy = \frac14 :: integral(integral(x*y, x, 0, 1), y, 0, 1) = 1/4
\int_0^{\pi} \sin x \, {\rm d}x = 2 :: integral(sin(x), x, 0, pi) = 2
\int_0^{2\pi} \cos^2 nt \;\mathrm dt = \pi :: integral(cos(n*t)^2, t, 0, 2*pi) = pi
\left|\sum_{k=1}^n \frac{\sin kx}{k}\right| \le 2\sqrt{\pi} :: abs(sum(sin(k*x)/k, k, 1, n)) <= 2*sqrt(pi)
\sum_{k=0}^{n} (-1)^k 2^{-k} > 0 :: sum((-1)^k*2^(-k), k, 0, n) > 0
3 \times 10^{-4} < 0.5\,x :: 3*10^(-4) < 0.5*x
{a \over b} + {b \over a} \ge 2 :: a/b + b/a >= 2
{\displaystyle \ln(1+x)\geq {\frac {2x}{2+x}}} :: log(1+x) >= 2*x/(2+x)
\sin{\left(x \right)} \leq \log{\left(x \right)}^{2} :: sin(x) <= log(x)^2
x \ge 0 \text{ and } y \ge 0 \Longrightarrow xy \ge 0 :: x >= 0 and y >= 0 implies x*y >= 0
x < 0 \lor \sqrt{x} \ge 0 :: x < 0 or sqrt(x) >= 0
\operatorname{sgn}(x)\,x = \vert x \vert :: sign(x)*x = abs(x)
\left[1 + \frac{1}{n}\right]^{n+1} > e :: (1 + 1/n)^(n+1) > e
\ell(\ell+1) \ge \varphi^2 :: l*(l+1) >= phi^2
\frac{1}{2}\left(x+\frac{a}{x}\right) \ge \sqrt a :: 1/2*(x + a/x) >= sqrt(a)
\sigma_{\max}^2 \ge \sigma_{\min}^2 :: sigma_max^2 >= sigma_min^2
\psi^{(1)}(x) > \frac1x :: polygamma(1, x) > 1/x
\frac{(2n)!}{(n!)^2} \le 4^n :: (2*n)!/(n!)^2 <= 4^n
x^{x} \ge e^{-1/e} :: x^x >= e^(-1/e)
\lim_{x \rightarrow +\infty} x e^{-x} = 0 :: limit(x*e^(-x), x, oo) = 0
"""


@pytest.mark.parametrize(("latex", "plain"), rows(STATEMENTS))
def test_statements_read_as_they_print(latex, plain):
    tree = parse_statement(plain)
    assert parse_statement(latex, tree.variables) is tree
    assert parse_statement(latex) is tree


REFUSALS = r"""
\foo{x} :: \\foo is not supported
\prod_{k=1}^n k :: \\prod is not
\binom{n}{2} :: \\binom is not
\|x\| :: is not supported
\hat{x} + x :: \\hat is not
a \pm b :: \\pm is not
\operatorname{Li}(x) :: "Li" is not
\zeta(2) :: unknown function zeta
\gamma(x) :: unknown function γ
f^2(x) + \pi :: unknown function f
1/2\pi :: could be .* or
\pi/2 x :: could be .* or
\sin x/2 :: could be .* or
\sin x\, y :: could be .* or
\sin x e^x :: could be .* or
\sin\frac{\pi}{2}x :: could be .* or
\sin 2\sqrt{x} :: could be .* or
\sin(n+1)x :: could be .* or
\sin{x}^2 :: could be .* or
\sin^{-1} x :: inverse
\ln(1+x)^2 :: could be .* or
2\frac{1}{2} :: could be .* or
$x^23$ :: could be .* or
$x_12$ :: could be .* or
$x^2.5$ :: could be .* or
$1e-3$ :: could be .* or
$|2|x|-1|$ :: could be .* or
${a+b}c$ :: could be .* or
$c-{a+b}$ :: could be .* or
${2x}^2$ :: could be .* or
\{x\} :: frac
\left[\frac{n}{2}\right] :: floor
$n!=1$ :: could be .* or
$n!!$ :: double factorial
$x^(n+1)$ :: braces
1\,000 :: two numbers
\epsilon + \varepsilon :: same letter
x \quad y :: second formula
$x$ $-y$ :: second formula
x \\ -y :: second formula
\pi % 2 :: comment
\frac{dy}{dx} :: derivatives
\int x\,dx :: both ends
\int_0^1 x :: differential
\int_0^1 dx\, x :: after the integrand
\sum_{k=1}^n a_k :: sequences
\sum_{k=1}^n k + k^2 :: outside
\sum_{k} k :: a sum is written
\lim_{x \to 0} x :: only limits at oo
\lim_{x\to\infty} \sin(\pi x) :: whole numbers
\lim_{x\to\infty} (-1)^{2x} :: whole numbers
\int_0^1 x\,dg(x) :: could be .* or
\sin \pi \cdot x :: could be .* or
\sum_{k=1}^n x_{ijk} :: sequences
\mathrm{i} x :: "i" is not
x_{n+1} :: subscript
\frac{1}{x :: ends too soon
\pi\ :: incomplete
$E$ :: constant
$xsin(x)$ :: could be .* or
"""


@pytest.mark.parametrize(("latex", "cause"), rows(REFUSALS))
def test_what_print_leaves_open_is_refused(latex, cause):
    with pytest.raises(InputError, match=cause):
        parse(latex)


@pytest.mark.parametrize("latex", ["\frac{1}{2} \\pi", "\\pi \tan x", "\\pi \times x", "\\pi \ne x"])
def test_a_python_escape_is_not_read_as_letters(latex):
    with pytest.raises(InputError, match="escape"):
        parse(latex)


@pytest.mark.parametrize(
    "latex",
    [r"\sqrt{" * 2000, r"\frac" * 3000, r"\sin" * 3000, r"\sqrt[5]{" * 40 + "x" + "}" * 40, r"\pi+" * 9000],
    ids=lambda latex: latex[:9],
)
def test_huge_input_is_refused(latex):
    with pytest.raises(InputError, match="the limit is"):
        parse(latex)


def test_declared_variables_decide_what_a_name_is():
    x1, eps, gamma, d, x = map(variable, ("x1", "eps", "gamma", "d", "x"))
    assert parse(r"x_{1} \varepsilon", ["x1", "eps"]) is x1 * eps
    assert parse(r"\gamma(1 - x)", ["gamma", "x"]) is gamma * (1 - x)
    assert parse(r"e + \mathrm{e}", ["e"]) is variable("e") + E
    assert parse(r"\int_0^1 d x \, dx", ["d"]).args[0].variables == d.variables
    for latex, names in (
        (r"\mu", ["m", "u"]),
        ("x_{1}", ["x1", "x_1"]),
        ("$ab$", ["a", "b", "ab"]),
        ("$asin(1)$", ["a"]),
    ):
        with pytest.raises(InputError, match=r"no domain|could be"):
            parse(latex, names)


def test_cases_take_formulas_inside_text_and_extra_leading():
    latex = r"\begin{cases} 1, & \text{if $x<0$ and $y<0$} \\[2pt] 2, & \text{for $x>0$}. \end{cases}"
    assert parse(latex) is parse("Piecewise((1, x < 0 and y < 0), (2, x > 0))")


def test_an_odd_root_of_a_negative_number_is_real():
    assert evaluate(r"\sqrt[5]{-32}", Doubles()) == pytest.approx(-2)


DOMAINS = r"""
x \in \left(0, \frac{\pi}{2}\right] :: x in (0, pi/2]
$x, y \in [0, +\infty)$ :: x, y in [0, oo)
\alpha \in \mathbb{R},\quad n \in \mathbb Z :: alpha in R, n in Z
0 < \varepsilon \le \tfrac12 :: 0 < epsilon <= 1/2
\forall x \in \left]-1, 1\right[. :: x in (-1, 1)
x_{1} \in \mathbb{R}_{\ge 0}, \gamma \in \mathbb{R}_{>0} :: x_1 >= 0, gamma > 0
n \in \mathbb{N}_0, m \in \mathbb{Z}_{>0} :: n in 0..oo, m in 1..oo
n \in \{1, 2, \ldots, 10\} :: n in 1..10
n \in \{-1, 0, \dots\} :: n in -1..oo
n \in 1..10^{2} :: n in 1..10^2
x in [0, 2\pi] :: x in [0, 2*pi]
"""


@pytest.mark.parametrize(("latex", "plain"), rows(DOMAINS))
def test_domains_read_as_they_print(latex, plain):
    assert parse_domain(latex) == parse_domain(plain)


@pytest.mark.parametrize(
    "latex",
    [r"n \in \mathbb{N}", r"x \in \mathbb{R}^+", r"n \in \{1, 3, \dots\}", r"x \in \{0, 1\}", r"z \in \mathbb{C}"],
)
def test_unclear_sets_are_refused(latex):
    with pytest.raises(InputError):
        parse_domain(latex)


def test_targets_and_the_prover_take_latex():
    assert as_target(r"\lvert x \rvert", r"[-\pi, \pi]").formula is parse("abs(x)")
    for on in (r"x \in [0, \pi]", r"0 \le x \le \pi", "x ∈ [0, π]"):
        assert as_target("x", on) == as_target("x", "[0, pi]")
    for end, verdict in (("0.6", Verdict.PROVED), ("0.7", Verdict.REFUTED)):
        domains = as_domains(rf"x \in [0, {end}]")
        assert decide(parse_statement(r"\ln(1-x) \ge -x - x^2", domains), domains).verdict is verdict


def random_tree(draw, depth, names=("x", "y1", "alpha")):
    if not depth or draw.random() < 0.15:
        constants = [pi, E, number(Fraction(draw.randint(-12, 12), draw.choice([1, 1, 2, 3, 1000, 10**7])))]
        return draw.choice([*map(variable, names), *constants])

    def part():
        return random_tree(draw, depth - 1, names)

    kind = draw.random()
    if kind < 0.25:
        return apply(draw.choice([*UNARY_FUNCTIONS, "neg", "neg"]), part())
    if kind < 0.3:
        return where(relation(draw.choice(["lt", "ge", "ne"]), part(), part()), part(), part())
    if kind < 0.36:
        return summation(random_tree(draw, depth - 1, (*names, "k")), "k", 1, 3)
    return apply(draw.choice(["add", "sub", "mul", "mul", "div", "pow", "max"]), part(), part())


def test_printed_latex_reads_back_with_the_same_values_and_domain():
    draw, read = random.Random(1), 0
    values = {name: [draw.uniform(-2, 3) for _ in range(12)] for name in ("x", "y1", "alpha")}
    for _ in range(400):
        tree = random_tree(draw, 3)
        try:
            back = parse(to_latex(tree), values)
        except InputError:
            continue
        read += 1
        expected = pytest.approx(evaluate(tree, Doubles(), values), rel=1e-6, abs=1e-9, nan_ok=True)
        assert evaluate(back, Doubles(), values) == expected, to_latex(tree)
    assert read > 380


WORDS = r"""x d e 1 2.5 . , ( ) [ ] { } { } | ^ _ ! + - / = < & $ % \\ \ \, \quad \frac \sqrt \sin \log \sum_{k=1}^n
\int_0^1 dx \lim_{n\to\infty} \infty \left \right \in \mathbb R \{ \} \dots \text \mathrm \rm \label
\begin{cases} \end{cases} \begin
\over \not \Gamma \psi^{(1)} \gamma \le and in sin pi " é ²""".split()  # noqa: SIM905


def test_any_latex_parses_or_raises_input_error():
    draw, samples = random.Random(2), [latex for latex, _ in rows(STATEMENTS) + rows(DOMAINS)]
    for _ in range(700):
        sample = draw.choice([draw.choice(samples), "$"])
        cut, noise = (
            draw.randint(0, len(sample)),
            draw.choice(["", " "]).join(draw.choices(WORDS, k=draw.randint(0, 5))),
        )
        for read in (parse, parse_statement, parse_domain, parse_interval):
            with suppress(InputError):
                assert repr(read(sample[:cut] + noise + sample[cut + draw.randint(0, 4) :]))
