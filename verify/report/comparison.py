"""Compare the network with the classical methods, and write the table and the plot to a folder."""

from collections.abc import Iterable
from pathlib import Path

from verify.files import PathLike, reserved
from verify.formula import Interval
from verify.fourier.building.api import Amount, positive_amount
from verify.limits import Limit
from verify.report.study import result_kinds, write_results
from verify.studies.cells import listed
from verify.studies.comparison import Comparison
from verify.studies.contest import contest
from verify.studies.sweeps import Progress
from verify.targets import TargetLike, as_target
from verify.typed import typed

TOLERANCES = Limit("the number of tolerances", 50)


@typed
def compare(
    target: TargetLike,
    *,
    tol: Amount | Iterable[Amount] | None = None,
    on: Interval | str | None = None,
    out: PathLike | None = None,
    progress: Progress = lambda done, total: None,
) -> Comparison:
    """The L2 error against the number of parameters, for the network and for five classical methods.

    A network is built for each tolerance, by default from 1e-2 to 1e-12 of the target's size, and every other method
    gets as many parameters as that network has. With ``out``, the table and the plot are written to that folder.

    >>> result = compare("exp(x) * sign(x)", tol=1e-4)
    >>> size = result.best_network.parameters
    >>> [float(result.of(method)[size].error) < 1e-4 for method in ("network", "series", "chebyshev")]
    [True, False, True]
    """
    asked = [] if tol is None else listed("the tolerance", tol)
    TOLERANCES.check(len(asked))
    tolerances = [positive_amount(value, "the tolerance", "1e-10") for value in asked]
    function = as_target(target, on)
    with reserved(out, result_kinds("comparison", "comparison", ["comparison"])):
        result = contest(function, tolerances, progress)
        if out is not None:
            write_results(Path(out), "comparison", result.to_csv(), result.to_json(), {"comparison": result.figure()})
    return result
