"""The kernel stays small, and imports nothing that a verdict should not rest on."""

import ast
import io
import re
import sys
import tokenize
from pathlib import Path

from verify.kernel.axioms import AXIOMS

ROOT = Path(__file__).parents[2]
FILES = sorted((ROOT / "verify" / "kernel").rglob("*.py"))
BUDGET = 6500
LAYOUT = (tokenize.COMMENT, tokenize.NL, tokenize.NEWLINE, tokenize.INDENT, tokenize.DEDENT, tokenize.ENDMARKER)


def code_lines(path):
    """Without blanks, comments and docstrings."""
    source = path.read_text(encoding="utf-8")
    tokens = (token for token in tokenize.generate_tokens(io.StringIO(source).readline) if token.type not in LAYOUT)
    lines = {line for token in tokens for line in range(token.start[0], token.end[0] + 1)}
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str):
            lines -= set(range(node.lineno, node.end_lineno + 1))
    return len(lines)


def test_the_kernel_is_within_its_budget():
    assert sum(map(code_lines, FILES)) <= BUDGET


def test_the_manual_states_its_size_and_its_axioms():
    page = (ROOT / "docs" / "verdicts.md").read_text(encoding="utf-8")
    stated = int(re.search(r"\*\*([\d,]+) code lines\*\*", page)[1].replace(",", ""))
    assert abs(stated - sum(map(code_lines, FILES))) <= stated / 100
    assert all(f"| `{name}` | {theorem} |" in page for name, theorem in AXIOMS.items())


def test_the_kernel_imports_only_the_standard_library_and_flint():
    allowed = re.compile(r"verify\.(kernel|errors|limits)\b|flint$")
    for path in FILES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for name in [node.module] if isinstance(node, ast.ImportFrom) else [it.name for it in node.names]:
                    assert allowed.match(name) or name.partition(".")[0] in sys.stdlib_module_names, (path, name)


if __name__ == "__main__":
    for folder in sorted({path.parent for path in FILES}):
        print(f"{sum(code_lines(path) for path in FILES if path.parent == folder):6}", folder.relative_to(ROOT))
    print(f"{sum(map(code_lines, FILES)):6} in {len(FILES)} files")
