"""The result of `verify error`, for the terminal and as JSON."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from verify.arithmetic import Enclosure, decimal_text
from verify.fourier.constructions.construction import Construction
from verify.fourier.errors.true_error import ErrorSurvey

_LABELS = {
    "depth_term": "depth term",
    "width_term": "width term",
    "overshoot": "overshoot",
    "overshoot_width": "its width",
    "sharp_constant": "K_p",
    "constant": "C_m",
    "bound": "paper's bound",
}


def error_json(found: ErrorSurvey) -> dict[str, Any]:
    subject = found.subject
    size = (
        {key: getattr(subject, key) for key in ("theorem", "m", "W", "L")} if isinstance(subject, Construction) else {}
    )
    estimate = found.grid_error if math.isfinite(found.grid_error) else None
    measures = found.measures.items()
    return {
        "target": found.target.text,
        "domain": [str(end) for end in found.target.ends],
        **size,
        "p": str(found.p),
        "error": found.error.to_json(found.digits),
        "bound_only": _is_bound(found.error),
        "grid": {"points": found.grid_points, "error": estimate, "agrees": found.grid_agrees},
        **{name: value.to_json(found.digits) for name, value in measures if isinstance(value, Enclosure)},
        "not_reached": {name: reason for name, reason in measures if isinstance(reason, str)},
    }


def error_fields(found: ErrorSurvey) -> Iterator[tuple[str, str]]:
    yield "target", f"{found.target.text} on {found.target.domain}"
    yield "network", _described(found)
    yield f"L^{found.p} error" if isinstance(found.p, Fraction) else "sup error", _shown(found.error, found.digits)
    if not _is_bound(found.error):
        yield "enclosure", "[{lower}, {upper}]".format_map(found.error.to_json(found.digits))
    for name, value in found.measures.items():
        yield _LABELS[name], _shown(value, found.digits) if isinstance(value, Enclosure) else f"not reached: {value}"
    yield "grid", _grid_line(found)


def _described(found: ErrorSurvey) -> str:
    subject = found.subject
    if not isinstance(subject, Construction):
        return f"stored, depth {subject.depth}, {subject.neurons:,} neurons"
    sizes = (f"{name} = {size}" for name in "mWL" if (size := getattr(subject, name)) is not None)
    return f"Theorem {subject.theorem}, {', '.join(sizes)}"


def _is_bound(value: Enclosure) -> bool:
    return 0 in value and value.upper > 0


def _shown(value: Enclosure, digits: int) -> str:
    if _is_bound(value):
        return f"under {value.to_json(0)['upper']}; it cannot be told from 0"
    return value.text(digits)


def _grid_line(found: ErrorSurvey) -> str:
    where = f"on {found.grid_points:,} equispaced points in doubles"
    if not math.isfinite(found.grid_error):
        return f"no finite value {where}"
    answer = f"{found.grid_error:.3g} {where}"
    if found.grid_agrees:
        return f"{answer}, which agrees"
    if _is_bound(found.error) or not found.error.upper:
        return f"{answer}, which is only rounding"
    if not found.grid_error:
        return f"{answer}, which disagrees: the grid sees no error at all"
    ratio = Fraction(found.grid_error) / found.error.midpoint
    factor, way = decimal_text(max(ratio, 1 / ratio), 3), "large" if ratio > 1 else "small"
    return f"{answer}, which disagrees: {factor} times too {way}"
