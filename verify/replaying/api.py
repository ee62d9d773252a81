"""`replay`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from verify.certificates.isolation import require_portable, require_time_limit, within
from verify.files import PathLike, as_path, read_json, require_format
from verify.kernel.certificate import FORMAT, VERSION


def replay(
    certificate: PathLike | Mapping[str, Any],
    *,
    timeout: float = 600,
    progress: Callable[[int, int], None] | None = None,
) -> Any:
    """Check a certificate, the file that holds one, or a report's folder, with no search.

    A certificate gives an `Outcome`, whose verdict is "error" if it is rejected. A folder gives a `ReplayedReport`,
    with ``claims[id].verdict`` and ``exit_code``.

    >>> from verify import prove
    >>> certificate = prove("exp(x) >= 1 + x", on="x in R").certificate
    >>> replay(certificate).verdict, replay({**certificate, "verdict": "refuted"}).verdict
    (<Verdict.PROVED: 'proved'>, <Verdict.ERROR: 'error'>)
    """
    require_time_limit(timeout)
    path = None if isinstance(certificate, Mapping) else as_path(certificate)
    if path is not None and path.is_dir():
        from verify.replaying.report import replayed_report

        return replayed_report(path, timeout, progress)
    document = dict(certificate) if isinstance(certificate, Mapping) else read_json(certificate)
    require_format(document, FORMAT, VERSION, source=path or "the certificate")
    require_portable(document, path or "the certificate")
    if "claim" in document:
        return within(timeout, "verify.replaying.linking:replayed_claim", path, document)
    return within(timeout, "verify.replaying.single:replayed", document)
