"""Hypothesis strategies for arrangements, weighted towards the degenerate ones."""

from fractions import Fraction
from operator import mul

from hypothesis import strategies as st

from verify.relu.geometry.arrangement import Arrangement
from verify.relu.geometry.planes import Plane

_RADII = st.sampled_from([Fraction(1), Fraction(1, 2), Fraction(3, 2), Fraction(2)])
_KINDS = st.sampled_from(["concurrent", "parallel", "pencil", "corner", "axis", "outside", "repeated", "general"])


def widths() -> st.SearchStrategy[Fraction]:
    """Values of delta: tiny ones, ones at which strips touch, and ones that cover the box."""
    special = [Fraction(1, 10), Fraction(1, 8), Fraction(1, 4), Fraction(1, 2), Fraction(1), Fraction(5)]
    return st.sampled_from([*special, Fraction(1, 10**20)]) | st.fractions(Fraction(1, 100), 1, max_denominator=100)


@st.composite
def arrangements(draw: st.DrawFn, *, dimension: int | None = None, max_planes: int = 5) -> Arrangement:
    """Planes that are often parallel, repeated, through one point or a corner, on a face, or just outside the box.

    The dimension is by default 1, 2 or 3.

    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5, database=None, deadline=None)
    ... @given(arrangements(dimension=2), widths())
    ... def strips_fit_in_the_box(arrangement, delta):
    ...     assert arrangement.strip_volume(delta) <= arrangement.box_volume
    >>> strips_fit_in_the_box()
    """
    d = dimension or draw(st.integers(1, 3))
    radius = draw(_RADII)
    quarters = st.integers(-4, 4).map(lambda k: radius * Fraction(k, 4))
    normals = st.tuples(*[st.integers(-4, 4)] * d).map(lambda normal: normal if any(normal) else (1, *normal[1:]))
    hub = draw(st.tuples(*[quarters] * d))
    planes: list[Plane] = []
    for _ in range(draw(st.integers(1, max_planes))):
        kind, normal, offset = draw(_KINDS), draw(normals), draw(quarters)
        earlier = st.sampled_from(planes or [Plane.of(normal, offset)])
        if kind == "concurrent":
            offset = sum(map(mul, normal, hub))
        elif kind == "parallel":
            normal = draw(earlier).normal
        elif kind == "pencil":  # through the meeting of two earlier planes
            first, second = draw(earlier), draw(earlier)
            if any(summed := tuple(a + b for a, b in zip(first.normal, second.normal, strict=True))):
                normal, offset = summed, Fraction(first.offset + second.offset)
        elif kind == "corner":
            offset = radius * sum(entry * draw(st.sampled_from([1, -1])) for entry in normal)
        elif kind == "axis":
            axis = draw(st.integers(0, d - 1))
            normal = tuple(int(k == axis) for k in range(d))
        elif kind == "outside":
            offset = radius * sum(map(abs, normal)) + abs(offset) / 4
        planes.append(-draw(earlier) if kind == "repeated" else Plane.of(normal, offset))
    return Arrangement.of(planes, dimension=d, radius=radius)
