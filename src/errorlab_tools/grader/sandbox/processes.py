"""Starts and ends students' processes. It imports little, so the fork server can start early."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from multiprocessing import forkserver
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any
from unittest.mock import patch

from errorlab_tools import Refusal
from errorlab_tools.archives import write_files
from errorlab_tools.grader.sandbox import child, confinement
from errorlab_tools.grader.sandbox.protocol import LOG, Job

# Where Python, its libraries and their caches are. Nothing else of the environment is passed on.
PASSED_ON = """HOME PATH PYTHONHOME PYTHONPATH PYTHONUSERBASE LD_LIBRARY_PATH MPLCONFIGDIR
    XDG_CACHE_HOME SYSTEMROOT WINDIR USERPROFILE APPDATA LOCALAPPDATA TEMP
    ERRORLAB_OWN_CONTAINER""".split()  # noqa: SIM905
ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then runs in this process.
    # Freed memory is used again, and new memory comes in large pages: a fresh page is dear.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456"
    ":glibc.malloc.hugetlb=1",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONSAFEPATH": "1",  # Or a student's numpy.py in the working folder would be imported.
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTHONUTF8": "1",
}
DEFAULT_METHOD = "forkserver" if sys.platform == "linux" else "spawn"


@contextmanager
def uninterrupted(*others: int) -> Iterator[None]:
    """Ignores Ctrl-C, or other signals, for a moment. A process started meanwhile does for good."""
    before = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, *others)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def bare_environment(folder: str) -> Any:
    """For starting a Python, which reads its hash seed and UTF-8 mode before any of our code."""
    passed_on = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    return patch.dict(os.environ, passed_on | ENVIRONMENT, IPYTHONDIR=folder, clear=True)


class Processes:
    def __init__(self, method: str = DEFAULT_METHOD) -> None:
        self.forks = method == "forkserver"
        self.context: Any = multiprocessing.get_context(method)
        self.running: set[Any] = set()
        self.closed = False
        # Starting a process polls all the others, and an exit code can be read only once.
        self.lock = threading.Lock()

    def __enter__(self) -> "Processes":
        self.folder = tempfile.TemporaryDirectory(prefix="errorlab-", ignore_cleanup_errors=True)
        # In the container, another user must reach the scratch folders, but not list them.
        os.chmod(self.folder.name, 0o711)
        return self

    def warm_up(self, confined: bool) -> None:
        """Starts the server that notebooks' processes fork from. It loads while we go on."""
        if self.forks:
            self.context.set_forkserver_preload(["errorlab_tools.grader.sandbox.preload"])
            with bare_environment(self.folder.name), uninterrupted():
                forkserver.ensure_running()
        if confined and (obstacle := confinement.obstacle()):
            raise Refusal(
                f"Students' code cannot be confined here: {obstacle}. Grade in the project's "
                "container (docs/container.md), or on a recent Linux. Or add --unconfined, which "
                "lets their code read, change and send anything that you can."
            )

    def __exit__(self, *_error: object) -> None:
        with uninterrupted():
            self.stop()
            server: Any = forkserver._forkserver  # There is no public way to end it.
            if self.forks and server._forkserver_pid:
                os.kill(server._forkserver_pid, signal.SIGKILL)
                server._stop()
            with suppress(RecursionError):
                self.folder.cleanup()

    def stop(self) -> None:
        with self.lock:
            self.closed = True
            for process in self.running:
                kill(process)

    @contextmanager
    def started(self, job: Job) -> Iterator[tuple[Any, Any, Path]]:
        """A process for the job, the pipe that it reports on, and its scratch folder."""
        folder = tempfile.TemporaryDirectory(dir=self.folder.name, ignore_cleanup_errors=True)
        scratch, (ours, theirs) = Path(folder.name), self.context.Pipe()
        write_files(scratch / "data", job.data)
        arguments = replace(job, data={}), scratch, theirs
        process = self.context.Process(target=child.main, args=arguments)
        environment = nullcontext() if self.forks else bare_environment(folder.name)
        # multiprocessing would run our own script again in every new process.
        no_script = patch.multiple("__main__", __spec__=None, __file__=None, create=True)
        with self.lock, theirs, environment, no_script:
            if self.closed:
                raise InterruptedError
            try:
                process.start()
            except (EOFError, ConnectionError):
                raise Refusal("The process that starts students' notebooks has ended.") from None
            self.running.add(process)
        try:
            yield process, ours, scratch
        finally:
            self.finish(process)
            ours.close()
            scratch.with_suffix(LOG).unlink(missing_ok=True)
            with suppress(RecursionError):  # Folders can be nested deeper than Python can remove.
                folder.cleanup()

    def finish(self, process: Any) -> int:
        """Ends the process if it still runs, and returns its exit code."""
        if process in self.running:
            kill(process)
            wait([process.sentinel])
            with self.lock:
                process.join()
                self.running.remove(process)
        return process.exitcode


def kill(process: Any) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # Unconfined code may have started processes of its own.
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(OSError):  # Windows refuses to end a process that is ending already.
        process.kill()
