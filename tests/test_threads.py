"""Threads that call the library at once get the answers that each would get alone."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from verify import InputError, enclose, precision

JOBS = """
import json, sys
from concurrent.futures import ThreadPoolExecutor
from verify import *

def taylor(order):
    series = Series(64, order)
    return [str(evaluate("exp(x)", series, {"x": series.variable(0)})[order]) for _ in range(100)][-1]

jobs = [
    *(lambda d=d: error("exp(x)*sign(x)", m=2, W=10, L=8, digits=d).to_json() for d in (5, 40)),
    *(lambda d=d: lp_norm("sqrt(abs(x))*cos(3*x)", p=1, digits=d) for d in (4, 30)),
    *(lambda d=d: supremum("x*sin(5*x)", digits=d) for d in (3, 25)),
    *(lambda order=order: taylor(order) for order in (2, 30)),
    *(lambda k=k: simplify(parse(f"sin({k}*x)^2 + cos({k}*x)^2 + sqrt({k}*x^2)")) for k in (4, 9)),
    *(lambda d=d: [evaluate("exp(1/3)", Multiprecision(d)) for _ in range(100)][-1] for d in (20, 20)),
]
sys.setswitchinterval(1e-5)
print(json.dumps(list(ThreadPoolExecutor(int(sys.argv[1])).map(lambda job: repr(job()), jobs))))
"""


def answers(threads):
    finished = subprocess.run([sys.executable, "-c", JOBS, str(threads)], capture_output=True, text=True, timeout=120)
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)


def test_threads_agree_with_a_run_in_turn():
    assert answers(12) == answers(1)


def test_waiting_for_a_thread_inside_a_block_is_refused():
    with ThreadPoolExecutor(1) as threads, precision(100), pytest.raises(InputError, match="waits for another"):
        threads.submit(enclose, "pi").result()
