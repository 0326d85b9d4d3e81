"""In the project's container, only a mounted folder outlives the run, and root writes to it."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from errorlab_tools import Refusal
from errorlab_tools.grader.sandbox.confinement import in_own_container


@contextmanager
def kept_for_its_owner(out: Path) -> Iterator[None]:
    if not in_own_container():
        yield
        return
    out, mounts = out.resolve(), Path("/proc/self/mountinfo").read_text().split()
    mount = Path(*out.parts[:3])
    if mount.parent != Path("/course") or str(mount) not in mounts:
        raise Refusal(f"{out} would be lost with the container. Give --out results/NAME.")
    try:
        yield
    finally:
        top = Path(*out.parts[:4])
        subprocess.run(["chown", "-Rhf", "--reference", mount, top], check=False)
