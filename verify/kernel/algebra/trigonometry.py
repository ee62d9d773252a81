"""Sines and cosines of forms, and their inverses."""

from fractions import Fraction

from verify.kernel.algebra.forms import HALF, NOUGHT, PI, UNITY, Form
from verify.kernel.algebra.knowledge import Knowledge
from verify.kernel.algebra.polynomials import Atom, Polynomial
from verify.kernel.algebra.powers import parity, power
from verify.kernel.numbers.spans import NONNEGATIVE, NULL, POSITIVE, image

Rotation = tuple[Form, Form]  # a cosine and a sine

_SQUARED_SINES = {Fraction(0): Fraction(0), Fraction(1, 6): Fraction(1, 4), Fraction(1, 4): Fraction(1, 2)}
_LARGEST_MULTIPLE = 64
_LARGEST_DENOMINATOR = 240  # of the special angles that the inverse functions look for
_CLOSE = Fraction(1, 10**12)


def rotation(known: Knowledge, angle: Form) -> Rotation:
    """Multiples of pi and of inverse functions leave the angle by the addition formulas."""
    result, rest = (UNITY, NOUGHT), NOUGHT
    for ratio, part in angle.parts:
        atom, n = part.lone_atom or (None, 1)
        if part == PI:
            result = _composed(result, _special(known, ratio))
        elif ratio.denominator == 1 and PI.atoms[0] in part.atoms and known.is_whole(part / PI):
            result = _composed(result, (parity(part / PI) ** int(ratio % 2), NOUGHT))
        elif atom and atom.kind in ("asin", "atan") and n == ratio.denominator == 1 and abs(ratio) <= _LARGEST_MULTIPLE:
            cosine, sine = _of_inverse(known, atom)
            for _ in range(abs(int(ratio))):
                result = _composed(result, (cosine, sine if ratio > 0 else -sine))
        else:
            rest += part.scaled(ratio)
    return result if rest.is_nought else _composed(result, _unknown(rest))


def _composed(one: Rotation, other: Rotation) -> Rotation:
    return one[0] * other[0] - one[1] * other[1], one[1] * other[0] + one[0] * other[1]


def _unknown(angle: Form) -> Rotation:
    if angle.leads_negative:
        return Form.atom("cos", -angle), -Form.atom("sin", -angle)
    return Form.atom("cos", angle), Form.atom("sin", angle)


def _special(known: Knowledge, turns: Fraction) -> Rotation:
    """The rotation by turns * pi."""
    quadrant, turns = divmod(turns % 2, Fraction(1, 2))
    if turns > Fraction(1, 4):
        sine, cosine = _special(known, Fraction(1, 2) - turns)
    elif turns == Fraction(1, 12):
        cosine, sine = _composed(_special(known, Fraction(1, 4)), _special(known, Fraction(-1, 6)))
    elif turns in _SQUARED_SINES:
        square = Form.number(_SQUARED_SINES[turns])
        cosine, sine = power(known, UNITY - square, HALF), power(known, square, HALF)
    else:
        cosine, sine = _unknown(PI.scaled(turns))
    for _ in range(quadrant):
        cosine, sine = -sine, cosine
    return cosine, sine


def _of_inverse(known: Knowledge, atom: Atom) -> Rotation:
    value = atom.arguments[0]
    if atom.kind == "asin":
        return power(known, UNITY - value * value, HALF), value
    cosine = power(known, UNITY + value * value, -HALF)
    return cosine, value * cosine


def inverse(known: Knowledge, op: str, value: Form) -> Form:
    """The arcsine or the arctangent."""
    if value.is_nought:
        return NOUGHT
    if value.leads_negative:
        return -inverse(known, op, -value)
    for angle in _candidates(known, op, value):
        room = known.signs(PI * HALF - angle) | known.signs(PI * HALF + angle)
        if room <= (NONNEGATIVE if op == "asin" else POSITIVE):
            cosine, sine = rotation(known, angle)
            miss = sine - (value if op == "asin" else value * cosine)
            if miss.is_nought or known.signs(miss) == NULL:
                return angle
    return Form.atom(op, value)


def _candidates(known: Knowledge, op: str, value: Form) -> list[Form]:
    """Guesses, each to be confirmed exactly: a rational multiple of pi, or an angle inside the value."""
    inner = [atom.arguments[0] for atom in value.atoms if atom.kind in ("sin", "cos")]
    guesses = [g for a in inner[:1] for g in (a, PI - a, a - PI, PI * HALF - a, PI * HALF + a)]
    if not value.variables and (turns := image(op, known.span(value)) / image("pi")).is_bounded:
        nearest = Fraction(turns.upper).limit_denominator(_LARGEST_DENOMINATOR)
        if turns.lower - _CLOSE <= nearest <= turns.upper + _CLOSE:
            guesses.insert(0, PI.scaled(nearest))
    return guesses


def pythagorean(value: Form) -> Form:
    """The same value with cos^2 written as 1 - sin^2, wherever that shortens it."""
    return value if not any(a.kind == "cos" for a in value.atoms) else _shorter(value.top) / _shorter(value.bottom)


def _shorter(polynomial: Polynomial) -> Form:
    for atom in polynomial.atoms:
        if atom.kind == "cos" and Atom("sin", *atom.arguments) in polynomial.atoms:
            square = UNITY - Form.atom("sin", *atom.arguments) ** 2
            groups = polynomial.by_powers_of(atom).items()
            other = Form.sum(Form(c * Polynomial.of(atom, n % 2)) * square ** int(n // 2) for n, c in groups)
            polynomial = min(polynomial, other.top, key=lambda candidate: len(candidate.terms))
    return Form(polynomial)
