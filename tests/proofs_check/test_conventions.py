"""The catalogue is written as an outside paper would be, and is cheap to load."""

import ast
import subprocess
import sys
from pathlib import Path

import proofs_check

PUBLIC = {"verify", "verify.fourier", "verify.relu"}


def imported_modules():
    for path in Path(proofs_check.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield node.module
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


def test_it_imports_the_library_by_its_public_packages_only():
    assert {name for name in imported_modules() if name.partition(".")[0] == "verify"} == PUBLIC


def test_loading_it_imports_no_heavy_library():
    script = "import sys, verify; verify.claims_of(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "proofs_check.fourier.precision" in loaded
    assert {"numpy", "sympy", "hypothesis", "mpmath", "scipy", "matplotlib"}.isdisjoint(loaded)
