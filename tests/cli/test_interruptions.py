import contextlib
import signal
import subprocess
import sys
import time

import psutil
import pytest

EARLIER = '{"format": "verify-results", "version": 1}'
ENDLESS = """
import pathlib
from verify import Paper

paper = Paper("Endless")

@paper.claim("endless")
def endless():
    pathlib.Path("started").touch()
    while True:
        pass
"""


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.skipif(sys.platform == "win32", reason="sends Unix signals")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_run_leaves_the_earlier_report_and_no_process(name, code, tmp_path):
    (tmp_path / "paper.py").write_text(ENDLESS)
    (tmp_path / "results.json").write_text(EARLIER)
    command = [sys.executable, "-m", "verify", "run", "paper.py", "--out", "."]
    heed_interrupts = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, preexec_fn=heed_interrupts) as run:
        wait_until((tmp_path / "started").exists)
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(getattr(signal, name))
        assert b"Traceback" not in run.communicate(timeout=60)[1]
    assert run.returncode == code and children
    wait_until(lambda: not any(map(is_alive, children)))
    assert (tmp_path / "results.json").read_text() == EARLIER
