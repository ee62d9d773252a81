from pathlib import Path
from typing import Annotated

import typer

from verify.cli.options import Json, Seed, Thorough, Timeout
from verify.cli.output import print_json


def command(
    id: Annotated[str, typer.Argument(help="A claim's id, or the start of several.")],
    file: Annotated[Path | None, typer.Option(help="Look in this claims file and not in the catalogue.")] = None,
    thorough: Thorough = False,
    seed: Seed = 0,
    timeout: Timeout = None,
    json: Json = False,
) -> None:
    """Check a claim and show its statement and evidence."""
    from verify.claims.catalogue import claims_named
    from verify.claims.results import worst_exit_code
    from verify.report.running import run
    from verify.report.terminal import print_claim

    claims = claims_named(id, file)
    results = run(*claims, thorough=thorough, seed=seed, timeout=timeout)
    shown = [results[claim.id] for claim in claims]
    if json:
        print_json({"claims": [result.to_json() for result in shown]})
    else:
        for result in shown:
            print_claim(result)
            print()
    raise typer.Exit(worst_exit_code(result.exit_code for result in shown))
