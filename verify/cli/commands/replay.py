"""`verify replay`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Json
from verify.cli.output import print_fields, print_json, progress


def command(
    path: Annotated[
        Path,
        typer.Argument(metavar="FILE | DIR", help="A certificate, or the folder of a report from `verify run`."),
    ],
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 600,
    json: Json = False,
) -> None:
    """Check a certificate, or all those of a report, with no search."""
    from verify.certificates.outcome import Outcome
    from verify.cli.outcomes import show_outcome
    from verify.replaying.api import replay

    with progress("Replaying") as advance:
        result = replay(path, timeout=timeout, progress=advance)
    if isinstance(result, Outcome):
        show_outcome(result, json=json)
    if json:
        print_json(result.to_json())
        raise typer.Exit(result.exit_code)
    claims = result.claims
    remarks = {
        id: "false as printed" if id in result.errata and not it.reason else it.reason for id, it in claims.items()
    }
    print_fields((str(it.verdict), f"{id}  {remarks[id]}".rstrip()) for id, it in claims.items())
    print(
        "\n"
        + ", ".join(f"{count} {verdict}" for verdict, count in Counter(it.verdict for it in claims.values()).items())
    )
    if supplied := [id for id, it in claims.items() if it.supplied]:
        print(f"Resting on supplied bounds, which cannot be measured again: {', '.join(supplied)}")
    if result.skipped:
        print(f"Without a certificate, and not replayed: {len(result.skipped)}")
    raise typer.Exit(result.exit_code)
