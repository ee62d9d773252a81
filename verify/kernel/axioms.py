"""The textbook theorems that the rules rest on, beyond the algebra of the reals and the laws of each operation."""

INDUCTION = "induction"
INTERMEDIATE_VALUE = "intermediate-value"
EXTREME_VALUE = "extreme-value"
MEAN_VALUE = "mean-value"
TAYLOR = "taylor"
FUNDAMENTAL_THEOREM = "fundamental-theorem"
INTEGRAL_LAWS = "integral-laws"
MONOTONE_CONVERGENCE = "monotone-convergence"
LIMIT_LAWS = "limit-laws"

AXIOMS = {
    INDUCTION: "What holds for a first whole number, and passes from each to the next, holds for all from it on.",
    INTERMEDIATE_VALUE: "A continuous function that changes sign on an interval has a zero there.",
    EXTREME_VALUE: "A continuous function is bounded on a closed, bounded set.",
    MEAN_VALUE: "If f is continuous on [a, b] and differentiable inside, f(b) - f(a) = f'(c) (b - a) somewhere.",
    TAYLOR: "Taylor's theorem, with Lagrange's remainder.",
    FUNDAMENTAL_THEOREM: "If F is continuous on [a, b], and F' = f inside with f bounded, f integrates to F(b) - F(a).",
    INTEGRAL_LAWS: "Integrals of bounded measurable functions are linear, monotone and additive, and change variables.",
    MONOTONE_CONVERGENCE: "A monotone, bounded sequence converges.",
    LIMIT_LAWS: "Limits keep weak inequalities, and pass through continuous functions.",
}
