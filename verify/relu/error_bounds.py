"""The theorem's two bounds on the integral of |network - f|^p, as formulas."""

from verify.formula import Expr, ExprLike, Max, as_expr


def note_peak(cells: ExprLike, B: ExprLike, eps: ExprLike, eta: ExprLike) -> Expr:
    """The note's bound on the error inside the strips."""
    return as_expr(cells) * (as_expr(B) + eps) + B + eta


def sharp_peak(B: ExprLike, eps: ExprLike, eta: ExprLike) -> Expr:
    """The same without the number of cells, since at most one cell's gate is open at any point."""
    return Max(B, eps) + eta


def integral_bound(
    *, box: ExprLike, strips: ExprLike, peak: ExprLike, eps: ExprLike, eta: ExprLike, p: ExprLike
) -> Expr:
    """
    >>> from verify.formula import symbols
    >>> D, A, B, eps, eta, p = symbols("D A B eps eta p")
    >>> integral_bound(box=D, strips=A, peak=sharp_peak(B, eps, eta), eps=eps, eta=eta, p=p)
    D*(eps + eta)^p + A*(max(B, eps) + eta)^p
    """
    return as_expr(box) * (as_expr(eps) + eta) ** p + as_expr(strips) * as_expr(peak) ** p
