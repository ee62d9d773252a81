import subprocess
import sys

DRAWS = """
from hypothesis import strategies as st
from verify.claims.hunting import hunt

hunt(st.integers(0, 10**6), print, examples=200, seed={seed}, shrink=False)
"""


def test_draws_depend_on_the_seed_and_not_on_the_modules_loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draws")
    (folder / "literals.py").write_text(f"VALUES = {list(range(123_000, 123_050))}")

    def draws(seed, prelude=""):
        command = [sys.executable, "-c", prelude + DRAWS.format(seed=seed)]
        return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout

    assert draws(1) == draws(1, "import literals") != draws(2)
