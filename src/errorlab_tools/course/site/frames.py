"""A page has no kernel to ask, so every frame of an explorer is written out beforehand."""

import gzip
import json
from pathlib import Path

from threadpoolctl import threadpool_limits

from errorlab import explorers
from errorlab_tools.archives import write_files
from errorlab_tools.course.site.pages import live

CHARACTERS_PER_FILE = 200_000


def write_frames(folder: Path, name: str) -> str:
    """Returns the explorer as its page has it: with one frame, until it comes into view."""
    explorer = getattr(explorers, name)()
    setup, numbers = explorer.setup(), range(len(explorer.states))
    per_file = CHARACTERS_PER_FILE // len(json.dumps(setup["first"])) + 1
    with threadpool_limits(1):  # Every core already has an explorer.
        for first in numbers[::per_file]:
            text = json.dumps(explorer.frames(numbers[first : first + per_file]))
            # Not named .gz, which some servers would have the browser unpack, and others not.
            packed = gzip.compress(text.encode(), compresslevel=6, mtime=0)
            write_files(folder, {f"{name}/{first // per_file}.frames": packed})
    return live(name, explorer.html(), setup | {"name": name, "perFile": per_file})
