"""A Dask scheduler as an executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from verify.errors import InputError
from verify.workers import WorkerDied

_CONNECT_SECONDS = 5


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """The workers of the scheduler at ``address``, which like them needs this package installed."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as failure:
        raise InputError('a scheduler needs Dask: pip install "fourier-resnet-verify[dask]"') from failure
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as failure:
        raise InputError(
            f"cannot reach a Dask scheduler at {address!r} ({failure}); give the address that `dask scheduler` prints"
        ) from failure
    try:
        with client:
            yield client.get_executor(pure=False)
    except (KilledWorker, CancelledError) as failure:
        raise WorkerDied(f"the cluster lost a worker or its scheduler ({failure!r}); run again to resume") from failure
