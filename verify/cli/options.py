"""Options that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Digits = Annotated[int, typer.Option(help="Enclose to a relative width under 10^-DIGITS.")]
Jobs = Annotated[int | None, typer.Option(help="Worker processes.  [default: all cores]")]
Target = Annotated[str, typer.Argument(help='A formula in x, such as "1 + x if x <= 0 else 1 + cos(pi*x)".')]
Selectors = Annotated[
    list[str] | None, typer.Argument(metavar="[ID-PREFIX | FILE.py]...", help="Default: the whole catalogue.")
]
Thorough = Annotated[bool, typer.Option("--thorough", help="Check more instances and draw more samples.")]
Seed = Annotated[int, typer.Option(help="Seed for the random draws.")]
Timeout = Annotated[float | None, typer.Option(help="Seconds allowed for each claim.  [default: the claim's own]")]
