"""Why a formula could not be approximated near a point. Only the message rests on the samples taken here."""

from flint import arb

from verify.arithmetic import Balls, Undefined, Unresolved, evaluate
from verify.errors import InputError
from verify.relu.regional.mesh import LEVELS, MeshElement
from verify.relu.regional.models import LARGEST

_SAMPLING = Balls(8 * LEVELS)
_WINDOW = 20


def diagnose(element: MeshElement) -> InputError:
    """The cause, from the formula's values on the way down to one of the smallest elements."""
    mesh = element.mesh
    spot = [round(float(x), 20) + 0.0 for x in element.region.centre]
    place = ", ".join(f"{name} = {x:.6g}" for name, x in zip(mesh.names, spot, strict=True))
    sizes: list[arb] = []
    ancestor: MeshElement | None = element
    while ancestor:
        try:
            sizes.append(
                abs(evaluate(mesh.formula, _SAMPLING, dict(zip(mesh.names, ancestor.region.centre, strict=True))))
            )
        except Undefined as fault:
            if ancestor is element:
                return InputError(f"is undefined near {place} ({fault}); change the formula or the cell")
        except Unresolved:
            pass
        ancestor = ancestor.parent
    near, far = (max((size.mid() for size in part), default=0) for part in (sizes[:_WINDOW], sizes[-2 * _WINDOW :]))
    if not sizes or near > 2 * far or near > LARGEST:
        return InputError(f"is unbounded near {place}; the theorem needs |f| <= B on the whole box")
    return InputError(
        f"cannot be certified within eps near {place}, where it may jump, oscillate or be unbounded. "
        "It must be continuous up to the cell's boundary; put a plane along any jump"
    )
