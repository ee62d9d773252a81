"""Absolute values, roots, exponentials and logarithms of forms. Each function assumes that its result is defined."""

from fractions import Fraction

from flint import fmpq, fmpz

from verify.kernel.algebra.forms import HALF, NOUGHT, PI, UNITY, Form
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.algebra.polynomials import Atom, Polynomial, TooLarge
from verify.kernel.numbers.arithmetic import Undefined
from verify.kernel.numbers.spans import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NULL, POSITIVE
from verify.kernel.terms.rationals import from_fmpq

_SMOOTH_BITS = 20  # prime factors are looked for up to this size
_FULLY_FACTORED_BITS = 100
_SMOOTHED_BITS = 2000


def absolute(known: Knowledge, value: Form) -> Form:
    signs = known.signs(value)
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        return NOUGHT if signs == NULL else value if signs <= NONNEGATIVE else -value
    content, factors = value.factors
    sizes = (Form(piece) ** n if n % 2 == 0 else _absolute_factor(known, piece) ** n for piece, n in factors)
    return Form.number(abs(content)) * Form.product(sizes)


def _absolute_factor(known: Knowledge, piece: Polynomial) -> Form:
    form = Form(piece)
    signs = known.signs(form)
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        return form if signs <= NONNEGATIVE else -form
    if (lone := form.lone_atom) and lone[0].kind == "parity":
        return UNITY
    return Form.atom("abs", form, cycle=(2, piece * piece))


def power(known: Knowledge, base: Form, exponent: Form) -> Form:
    """Defined for a positive base, for zero to a power that is not negative, and for whole exponents."""
    ratio = exponent.rational
    if ratio is not None:
        try:
            return base ** int(ratio) if ratio.denominator == 1 else _root(known, base, ratio)
        except TooLarge:
            return Form.atom("pow", base, exponent)
    signs = known.signs(base)
    if signs == NULL and 0 not in known.signs(exponent):
        return NOUGHT
    if signs == NONNEGATIVE:
        return _power_from_zero(known, base, exponent)
    if signs not in (POSITIVE, NEGATIVE):
        return Form.atom("pow", base, exponent)
    shift = sum((ratio for ratio, part in exponent.parts if part == UNITY), Fraction(0))
    size = absolute(known, base)
    result = power(known, size, Form.number(shift))
    result *= exponential(known, (exponent - Form.number(shift)) * logarithm(known, size))
    return result if signs == POSITIVE else result * _alternation(known, exponent)


def _power_from_zero(known: Knowledge, base: Form, exponent: Form) -> Form:
    """For a base that may be zero, only a positive factor may leave the exponent: 0^(n - 1) is not 0^n/0."""
    atom, n = base.lone_atom or (None, 1)
    if atom is not None and atom.kind == "pow" and known.signs(atom.arguments[0]) <= NONNEGATIVE:
        return power(known, atom.arguments[0], exponent * atom.arguments[1].scaled(n))
    scale = abs(from_fmpq(exponent.top.primitive[0]))
    return Form(Polynomial.of(Atom("pow", base, exponent.scaled(1 / scale)), scale))


def _alternation(known: Knowledge, count: Form) -> Form:
    """(-1)^count, for a count that is whole even where that cannot be seen."""
    if not known.is_whole(count):
        return Form.atom("cos", PI * (-count if count.leads_negative else count))
    return Form.product(parity(part) for ratio, part in count.parts if ratio % 2)


def parity(count: Form) -> Form:
    """(-1)^count, for a whole monomial."""
    return -UNITY if count == UNITY else Form.atom("parity", count, cycle=(2, UNITY.top))


def _root(known: Knowledge, base: Form, ratio: Fraction) -> Form:
    """The base is not negative, so it is the product of its factors' sizes, and of those of unknown sign together."""
    signs = known.signs(base)
    if signs == NEGATIVE or (signs == NULL and ratio < 0):
        raise Undefined("a fractional power of a negative number, or a negative power of zero")
    if signs == NULL:
        return NOUGHT
    content, factors = base.factors
    result = Form.product(_radical(Form.number(prime), ratio * n) for prime, n in _primes(abs(content)))
    doubtful = [(piece, n) for piece, n in factors if n % 2 and {-1, 1} <= known.signs(Form(piece))]
    orientation, others_vanish = 1 if content > 0 else -1, False
    for piece, n in factors:
        if (piece, n) not in doubtful:
            result *= _size_power(known, piece, ratio * n)
            orientation *= -1 if n % 2 and -1 in known.signs(Form(piece)) else 1
            others_vanish |= n > 0 and 0 in known.signs(Form(piece))
    if others_vanish:  # where another factor is zero, the doubtful ones may have any sign
        return result * Form.product(_size_power(known, piece, ratio * n) for piece, n in doubtful)
    result *= Form.product(_size_power(known, piece, ratio * (n - 1)) for piece, n in doubtful)
    together = Form.product(Form(piece) for piece, _ in doubtful).scaled(orientation)
    return result * _radical(together, ratio) if doubtful else result


def _size_power(known: Knowledge, piece: Polynomial, ratio: Fraction) -> Form:
    """|piece|^ratio."""
    atom, n = Form(piece).lone_atom or (None, 1)
    if atom is not None and (atom.kind in ("exp", "root") or n != 1):
        return _signed_power(atom, n * ratio)
    return _radical(_absolute_factor(known, piece), ratio)


def _radical(base: Form, ratio: Fraction) -> Form:
    if ratio.denominator == 1 or base == UNITY:
        return base ** int(ratio)
    return _signed_power(Atom("root", base, cycle=(1, base.top)), ratio)


def _signed_power(atom: Atom, ratio: Fraction) -> Form:
    size = Form(Polynomial.of(atom, abs(ratio)))
    return size if ratio >= 0 else UNITY / size


def cube_root(known: Knowledge, value: Form) -> Form:
    signs = known.signs(value)
    if signs <= NONNEGATIVE or signs <= NONPOSITIVE:
        return _root(known, absolute(known, value), Fraction(1, 3)).scaled(-1 if -1 in signs else 1)
    content, factors = value.factors
    roots = [
        Form(piece) ** (n // 3) * Form.atom("cbrt", Form(piece), cycle=(3, piece)) ** (n % 3) for piece, n in factors
    ]
    return cube_root(known, Form.number(content)) * Form.product(roots)


def exponential(known: Knowledge, growth: Form) -> Form:
    result = UNITY
    for ratio, part in growth.parts:
        atom, n = part.lone_atom or (None, 1)
        if atom is not None and atom.kind == "log" and n == 1:
            result *= power(known, atom.arguments[0], Form.number(ratio))
        else:
            result *= _signed_power(Atom("exp", part), ratio)
    return result


def logarithm(known: Knowledge, value: Form) -> Form:
    """The value is positive, so no factor is zero, and the logarithms of their sizes add up."""
    if known.signs(value) <= NONPOSITIVE:
        raise Undefined("the logarithm of a number that is not positive")
    content, factors = value.factors
    of_primes = (Form.atom("log", Form.number(prime)).scaled(n) for prime, n in _primes(abs(content)))
    return Form.sum(of_primes) + Form.sum(_log_of_size(known, piece).scaled(n) for piece, n in factors)


def _log_of_size(known: Knowledge, piece: Polynomial) -> Form:
    atom, n = Form(piece).lone_atom or (None, 1)
    if atom is not None and atom.kind == "exp":
        return atom.arguments[0].scaled(n)
    if atom is not None and atom.kind == "root":
        return logarithm(known, atom.arguments[0]).scaled(n)
    size = _absolute_factor(known, piece)
    return NOUGHT if size == UNITY else Form.atom("log", size)


def hyperbolic(known: Knowledge, value: Form) -> tuple[Form, Form]:
    """Twice the hyperbolic cosine and sine."""
    rising = exponential(known, value)
    return rising + UNITY / rising, rising - UNITY / rising


def area(known: Knowledge, value: Form, shift: int) -> Form:
    """log(value + sqrt(value^2 + shift))."""
    return logarithm(known, value + power(known, value * value + Form.number(shift), HALF))


def _primes(value: fmpq) -> list[tuple[fmpq, int]]:
    """Factors with their powers. A large one may be composite, which can only hide a relation."""
    return [(fmpq(prime), side * int(n)) for side, whole in ((1, value.p), (-1, value.q)) for prime, n in _split(whole)]


def _split(whole: fmpz) -> list[tuple[fmpz, int]]:
    if whole.bit_length() <= _FULLY_FACTORED_BITS:
        return whole.factor()
    if whole.bit_length() <= _SMOOTHED_BITS:
        return whole.factor_smooth(_SMOOTH_BITS)
    found = []
    for prime in (2, 3, 5, 7):
        shared = whole.gcd(fmpz(prime) ** whole.bit_length())
        whole //= shared
        found += shared.factor()
    return found if whole == 1 else [*found, (whole.isqrt(), 2) if whole.is_square() else (whole, 1)]
