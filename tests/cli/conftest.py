import os

import pytest

from verify.cli import app


@pytest.fixture
def verify_here(tmp_path, monkeypatch, capsys):
    """Runs `verify` in this process, in the test's folder. Gives the exit code and all that was printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(app, "collect_garbage_rarely", lambda: None)

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            app.main(list(map(str, words)))
        return stop.value.code, "".join(capsys.readouterr())

    return run
