"""`verify train`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli.destinations import writable_as
from verify.cli.options import Json
from verify.cli.output import print_fields, print_json, progress

if TYPE_CHECKING:
    from verify.fourier import Break, Columns, Trained


class Method(StrEnum):
    structured = "structured"
    sampling = "sampling"


def command(
    data: Annotated[Path, typer.Argument(help="A table of samples: CSV or other text, or .npy.")],
    out: Annotated[
        Path | None, typer.Option(callback=writable_as("fourier-resnet"), help="Where to save the network.")
    ] = None,
    method: Annotated[
        Method, typer.Option(help="Sign layers at the jumps and one solve, or the paper's sampler.")
    ] = Method.structured,
    width: Annotated[
        int | None, typer.Option("-W", "--width", help="The sampler's width (40), or the structured method's largest.")
    ] = None,
    depth: Annotated[int | None, typer.Option("-L", "--depth", help="The largest depth (sampler: 40).")] = None,
    seed: Annotated[int, typer.Option(help="Of the sampler, or of the samples held out.")] = 0,
    x: Annotated[str | None, typer.Option("--x", help="The column of x: its name, or its number from 1.")] = None,
    y: Annotated[str | None, typer.Option("--y", help="The column of y.")] = None,
    decimal: Annotated[
        str | None, typer.Option(help='The decimal mark, "." or ",", if the file leaves it open.')
    ] = None,
    json: Json = False,
) -> None:
    """Fit a Fourier residual network to samples."""
    from verify.fourier import read_columns, save_network, train

    read = read_columns(data, x=x, y=y, decimal=decimal)
    with progress("layers" if method is Method.sampling else "sizes") as advance:
        trained = train(read.x, read.y, method=method, W=width, L=depth, seed=seed, progress=advance)
    columns = [name or number for name, number in zip(read.names, read.numbers, strict=True)]
    summary = {"method": method, "seed": seed, "columns": columns, "samples": len(read.x), **trained.to_json()}
    if out:
        save_network(trained.network, out, notes={"training": summary})
    if json:
        print_json(summary)
    else:
        print_fields(_fields(trained, read, out))


def _fields(trained: "Trained", read: "Columns", out: Path | None) -> list[tuple[str, Any]]:
    x, y = (f"{number} ({name})" if name else number for name, number in zip(read.names, read.numbers, strict=True))
    fields = [
        ("columns", f"x from {x}, y from {y}"),
        ("samples", f"{len(read.x):,} on [{trained.units.lower:.15g}, {trained.units.upper:.15g}]"),
        ("network", f"depth {trained.depth}, {trained.neurons} neurons"),
        ("largest amplitude", f"{trained.network.max_amplitude:.3g}"),
    ]
    if trained.history:
        fields += [(f"MSE after layer {depth}", f"{error:.3g}") for depth, error in enumerate(trained.history, 1)]
    else:
        fields += [(found.kind, _described(found)) for found in trained.breaks] or [("breaks", "none found")]
        fields.append(("noise", f"about {trained.noise:.2g}"))
    if trained.outliers:
        places = ", ".join(f"{place:.15g}" for place in trained.outliers[:5]) + ", ..." * (len(trained.outliers) > 5)
        fields.append(("outliers", f"{len(trained.outliers):,} left out of the fit, at x = {places}"))
    fields.append(("training MSE", f"{trained.train_mse:.3g}"))
    if trained.held_out_mse is not None:
        fields.append(("held-out MSE", f"{trained.held_out_mse:.3g}"))
    fields += [("remark", remark) for remark in trained.remarks]
    return [*fields, ("saved", out or "no; give --out to keep the network")]


def _described(found: "Break") -> str:
    return f"in [{found.lower!r}, {found.upper!r}], of size {found.size:.4g}"
