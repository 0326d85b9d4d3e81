"""The start of a student's process: how it is fenced in before their code runs."""

import ctypes
import os
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

from errorlab_tools.grader.sandbox import confinement
from errorlab_tools.grader.sandbox.protocol import LOG, OUT_OF_MEMORY, Channel, Job, Limits

PR_SET_PDEATHSIG = 1


def main(job: Job, scratch: Path, connection: Any) -> None:
    channel = Channel(connection)
    try:
        silence()
        # Loaded already where there is a fork server. Elsewhere matplotlib must find its list of
        # fonts before the home folder changes, or it would make a new one for every notebook.
        from errorlab_tools.grader.sandbox import stand_ins  # noqa: F401
        from errorlab_tools.grader.sandbox.run_all import RunAll

        log = scratch.with_suffix(LOG).open("a", buffering=1, encoding="utf-8")
        move_into(str(scratch))
        if sys.platform != "win32":
            os.setsid()  # Away from the terminal, and into a group that can be ended as one.
        if sys.platform == "linux":
            fence_in(job.limits, scratch, {0, 1, 2, connection.fileno(), log.fileno()})
        channel.send("")
        job.errand(RunAll(job, log), channel)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    except Exception as error:
        channel.send(repr(error))
    finally:
        os._exit(0)  # Without waiting for threads or exit handlers that their code left behind.


def silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(null, stream)
    # A Windows console's own objects would go on writing to it, and fail.
    sys.stdout = sys.stderr = open(null, "w", errors="replace")  # noqa: SIM115


def move_into(scratch: str) -> None:
    for name in ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "IPYTHONDIR"):
        os.environ[name] = scratch
    os.chdir(scratch)
    tempfile.tempdir = scratch
    sys.path.append(scratch)  # A kernel imports from its folder, as after %%writefile.


def fence_in(limits: Limits, scratch: Path, our_handles: set[int]) -> None:
    import resource

    # The other handles lead to multiprocessing's helpers, which are not confined. They are
    # replaced and not closed, as their owners will close them again.
    for handle in {*map(int, os.listdir("/proc/self/fd"))} - our_handles:
        os.dup2(0, handle)
    loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for limit, most in {
        resource.RLIMIT_AS: loaded + limits.megabytes * 1_000_000,
        resource.RLIMIT_FSIZE: 200_000_000,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CORE: 0,
    }.items():
        if not 0 <= resource.getrlimit(limit)[1] < most:
            resource.setrlimit(limit, (most, most))
    if confinement.in_own_container():
        confinement.become_nobody(scratch)
    # End when the grader does. A change of user would undo this, so it comes after.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if limits.confined:
        confinement.confine(scratch)
