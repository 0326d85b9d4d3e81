"""Runs one notebook in a process of its own, and watches it from outside."""

import json
import signal
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import convert

from errorlab.checking.answers import Kind, Result
from errorlab_tools import Refusal
from errorlab_tools.grader.sandbox.processes import Processes, kill
from errorlab_tools.grader.sandbox.protocol import LOG, MOST_STOPS, OUT_OF_MEMORY, Job

LARGEST_MESSAGE = 200_000_000
# The clock on the wall only catches code that waits without working. It is loose, so that a busy
# machine changes no mark.
WALL_PER_CPU = 6
OUT_OF_TIME = -getattr(signal, "SIGPROF", 1)  # As an exit code.


@dataclass(frozen=True)
class Line:
    """The grader's end of the channel. Whatever comes over the pipe is checked against a type."""

    pipe: Any

    def receive(self, kind: Any) -> Any:
        try:
            return convert(json.loads(self.pipe.recv_bytes(LARGEST_MESSAGE)), kind, str_keys=True)
        except Exception as error:  # The process has ended, or its code wrote to the pipe.
            raise ConnectionError from error


def run(job: Job, listen: Callable[[Line], None], processes: Processes, crowding: float) -> None:
    """`crowding` is the number of processes for each core.

    Where a step ends the process, another starts from the top and leaves that step out, and
    `listen` is called again.
    """
    limits = job.limits
    patience = WALL_PER_CPU * limits.seconds * max(1, crowding)
    too_slow = Result(Kind.TIMEOUT, f"{limits.seconds:g}")
    too_large = Result(Kind.OUT_OF_MEMORY, f"{limits.megabytes:,}")
    for _ in range(2 * MOST_STOPS):
        with processes.started(job) as (process, pipe, scratch):
            line, log, done = Line(pipe), scratch.with_suffix(LOG), threading.Event()
            log.touch()
            threading.Thread(target=guard, args=[process, log, patience, done]).start()
            try:
                # The first message comes before any of the notebook's code has run.
                if obstacle := line.receive(str):
                    raise Refusal(f"A process for running notebooks could not start: {obstacle}")
                return listen(line)
            except ConnectionError:
                code = OUT_OF_TIME if done.is_set() else processes.finish(process)
            finally:
                done.set()
            step = log.read_text(errors="replace").rpartition("\n")[2]
        stop = {OUT_OF_TIME: too_slow, OUT_OF_MEMORY: too_large}.get(code, Result(Kind.CRASH))
        job = replace(job, stops=job.stops | {step: stop})


def guard(process: Any, log: Path, patience: float, done: threading.Event) -> None:
    """Ends a process that begins no new step, or that goes on for ever."""
    sizes = []
    for _ in range(20 * MOST_STOPS):
        if done.wait(patience / 10):
            return
        sizes.append(log.stat().st_size)
        if sizes.count(sizes[-1]) > 10:
            break
    done.set()
    kill(process)
