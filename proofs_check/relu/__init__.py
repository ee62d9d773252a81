"""Piecewise-Smooth Targets and ReLU Approximation."""

from verify import Paper

_STATEMENTS = {
    "definition": "Definition",
    "gates": "ReLU gates",
    "theorem": "Theorem",
    "example-1": "Example 1",
    "example-2": "Example 2",
    "example-3": "Example 3",
    "uniform-error": "Uniform error",
    "exercises": "Exercises",
}

paper = Paper(
    "Piecewise-Smooth Targets and ReLU Approximation",
    prefix="relu",
    results=_STATEMENTS,
    main=("theorem",),
    numbered=tuple(_STATEMENTS.values()),
    seconds=120,
)
