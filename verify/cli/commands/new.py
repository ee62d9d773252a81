from pathlib import Path
from typing import Annotated

import typer


def command(file: Annotated[Path, typer.Argument(help="The file to create, such as my_paper.py.")]) -> None:
    """Write a starter file for your own paper's claims."""
    from verify.report.starter import new

    print(f"Wrote {new(file)}. Check it with: verify run {file}")
