"""`verify glue`."""

from pathlib import Path
from typing import Annotated

import typer

from verify.cli.destinations import writable_as, writable_picture
from verify.cli.options import Json
from verify.cli.output import print_fields, print_json


def command(
    problem: Annotated[Path, typer.Argument(help="A TOML file: planes, a formula for each cell, delta, eps, eta, p.")],
    out: Annotated[
        Path | None, typer.Option(callback=writable_as("relu-network"), help="Save the network as JSON.")
    ] = None,
    picture: Annotated[
        Path | None, typer.Option(callback=writable_picture, help="Draw it (.svg or .png; up to two dimensions).")
    ] = None,
    tol: Annotated[str | None, typer.Option(help="Choose delta, eps and eta to meet this L^p error.")] = None,
    delta: Annotated[str | None, typer.Option(help="The width of the gates.")] = None,
    eps: Annotated[str | None, typer.Option(help="The uniform error allowed on each cell.")] = None,
    eta: Annotated[str | None, typer.Option(help="The uniform error allowed to the products.")] = None,
    p: Annotated[str | None, typer.Option("-p", help="The exponent of the norm.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Gate by minima, not products: the same as --eta 0.")] = False,
    gate: Annotated[str | None, typer.Option(help="theorem or one-sided.")] = None,
    json: Json = False,
) -> None:
    """Glue regional ReLU networks across hyperplanes, and certify the error. Options replace the file's values."""
    from verify.errors import InputError
    from verify.relu import glue

    if exact and eta is not None:
        raise InputError("--exact sets eta to 0; give only one of --exact and --eta")
    if out and picture and out.resolve() == picture.resolve():
        raise InputError(f"--out and --picture both name {out}; choose two names")
    given = {"tolerance": tol, "delta": delta, "eps": eps, "eta": 0 if exact else eta, "p": p, "gate": gate}
    result = glue(problem, **{key: value for key, value in given.items() if value is not None})
    if out:
        result.save(out)
    if picture:
        from verify.report.plots import save
        from verify.report.relu import glued_figure

        save(glued_figure(result), picture)
    report = result.to_json()
    if json:
        print_json(report)
        return
    norm = f"L^{report['p']}"
    print_fields(
        [
            (f"{norm} error", result.error.text(10)),
            *([(f"integral of |error|^{report['p']}", f"{report['exact']} exactly")] if "exact" in report else []),
            ("sharp bound", result.sharp_bound.text(10)),
            ("the note's bound", result.bound.text(10)),
            ("settings", ", ".join(f"{name} = {report[name]}" for name in ("delta", "eps", "eta", "B"))),
            ("gates", f"{report['gate']}, combined by {'products' if result.eta else 'minima'}"),
            ("cells", report["cells"]),
            ("strip volume", result.strip_volume.enclosure().text(10)),
            ("hidden layers", report["depth"]),
            ("neurons", f"{report['neurons']} (widest layer {report['width']})"),
            ("non-zero weights", report["size"]),
            ("largest weight", report["largest_weight"]),
        ]
    )
