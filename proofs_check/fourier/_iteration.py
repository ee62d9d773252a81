"""The notation of Section 3, on the layers of the library's sign network."""

from verify import Expr, ExprLike, define, fourier, iterate, pi, sin

phi = define(r"\phi")(fourier.phi)


@define(r"\tilde\phi")
def gap_step(e: Expr) -> Expr:
    """What one layer does to the distance from 1, as the paper writes it."""
    return e - sin(pi * e) / pi


@define("y_{#1}(#2)")
def orbit(l: Expr, y: Expr) -> Expr:
    """The sequence (19) that starts from y."""
    return iterate(phi, y, l - 1)


@define("f_{#1}(#2)")
def network(l: Expr, x: ExprLike) -> Expr:
    """The output (8)-(9) of layer l."""
    return iterate(phi, fourier.first_layer(x), l - 1)
