"""`verify prove`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.destinations import writable_as
from verify.cli.options import Json


def command(
    statement: Annotated[
        str, typer.Argument(help='An inequality, an equation or a chain, such as "0 <= sin(x) <= x".')
    ],
    on: Annotated[
        list[str] | None,
        typer.Option(help='A domain, such as "x in [0, pi/2)", "x, y in (0, oo)" or "n in 1..oo". May be repeated.'),
    ] = None,
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 10,
    certificate: Annotated[
        Path | None,
        typer.Option(callback=writable_as("verify-proof"), help="Save the proof or refutation for `verify replay`."),
    ] = None,
    json: Json = False,
) -> None:
    """Prove or refute an inequality or an identity."""
    from verify.certificates.writing import certificate_text
    from verify.cli.outcomes import show_outcome
    from verify.files import write_atomic
    from verify.prover import prove

    outcome = prove(statement, on or (), timeout=timeout)
    if certificate is not None and outcome.certificate is not None:
        write_atomic(certificate, certificate_text(outcome.certificate))
    show_outcome(outcome, json=json)
