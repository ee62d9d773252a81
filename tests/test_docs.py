"""Every command and snippet in the manual runs, page by page and in order."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=\"([^\"]+)\")?\n(.*?)^```", re.DOTALL | re.MULTILINE)


def run(arguments, folder, code=0):
    finished = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, text=True, timeout=300)
    assert finished.returncode == code, f"{arguments}\n{finished.stdout}\n{finished.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_snippets_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    script = []
    for language, file, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "python":
            script.append(doctest.script_from_examples(body) if body.startswith(">>>") else body)
        elif language == "console":
            for line in re.findall(r"^\$ ((?:verify|pytest) .*)", body.replace("\\\n", ""), re.MULTILINE):
                expected = re.search(r"# exit (\d)$", line)
                run(["-m", *shlex.split(line, comments=True)], tmp_path, int(expected[1]) if expected else 0)
    if script:
        (tmp_path / "snippets.py").write_text("\n".join(script), encoding="utf-8")
        run(["snippets.py"], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
