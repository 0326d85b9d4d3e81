"""What a notebook's process is given, what it may use, and how it speaks to the grader."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

MOST_STOPS = 20  # After so many, the remaining cells are left out and the answers are read.
OUT_OF_MEMORY = 86  # As an exit code.
# Beside the scratch folder, a process lists each step that it begins. Messages would cost far more.
LOG = ".log"


@dataclass(frozen=True)
class Limits:
    seconds: float = 10  # CPU time for one cell, or for trying one answer.
    megabytes: int = 2000
    confined: bool = True


@dataclass(frozen=True)
class Job:
    """`errand(run, channel)` is what the process does with the notebook."""

    cells: list[str]
    errand: Callable[..., None]
    limits: Limits
    data: Mapping[str, bytes]  # The files that the notebook has in data/.
    seed: int = 0
    stops: Any = field(default_factory=dict)  # By step, the Result with which it ended a process.


@dataclass(frozen=True)
class Channel:
    """The notebook's end. It sends JSON, as unpickling would run a student's code in the grader."""

    pipe: Any

    def send(self, message: object) -> None:
        self.pipe.send_bytes(json.dumps(message, default=vars).encode())
