"""Fourier Residual Networks Achieve Spectral Accuracy for Discontinuous Functions."""

from verify import Paper


def _numbered(kind: str, *numbers: int) -> dict[str, str]:
    return {f"{kind.lower()}-{number}": f"{kind} {number}" for number in numbers}


_STATEMENTS = {
    **_numbered("Lemma", 1, 2, 3),
    **_numbered("Theorem", 1),
    **_numbered("Proposition", 1, 2, 3),
    **_numbered("Theorem", 2),
    **_numbered("Lemma", 4),
    **_numbered("Theorem", 3),
    **_numbered("Corollary", 1, 2),
    **_numbered("Figure", *range(3, 12)),
}

paper = Paper(
    "Fourier Residual Networks Achieve Spectral Accuracy for Discontinuous Functions",
    prefix="fourier",
    authors="Davis, Motamed and Runborg",
    results={
        "architecture": "Architecture",
        **_STATEMENTS,
        "precision": "Lemma 3 in finite precision",
        "several-jumps": "Several jumps",
        "comparison": "Beside classical methods (Section 6)",
    },
    main=("theorem-1", "theorem-2", "theorem-3", "corollary-1", "corollary-2"),
    numbered=(
        *_STATEMENTS.values(),
        *_numbered("Definition", 1, 2).values(),
        *_numbered("Remark", 1, 2, 3).values(),
        *_numbered("Figure", 1, 2).values(),
        *(f"({number})" for number in range(1, 31)),
    ),
    seconds=120,
)
