"""What a student waits for in a kernel: first cells, whole lessons, and an explorer's replies."""

import subprocess
import sys
import time
from statistics import median

import nbformat
import numpy as np
from helpers import BLANKS, LESSONS, cells_of
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

from errorlab import explorers

FIRST_CELLS = [
    (LESSONS[0], "import numpy, matplotlib.figure, ipywidgets"),
    (BLANKS[0], "import numpy, IPython"),
]


def in_a_new_kernel(code):
    with run_kernel() as kernel:
        start = time.perf_counter()
        assert kernel.execute_interactive(code)["content"]["status"] == "ok"
        return time.perf_counter() - start


def in_a_new_python(code):
    """Here IPython has yet to be imported, which a kernel has done already."""
    timed = f"import time; start = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    return float(subprocess.check_output([sys.executable, "-c", timed]))


def longest_reply(name):
    """A cell that is run while an explorer asks ahead waits for one reply at most."""
    explorer, rng, times = getattr(explorers, name)(), np.random.default_rng(0), []
    for _ in range(10):
        wanted = rng.integers(len(explorer.states), size=200).tolist()
        start = time.perf_counter()
        explorer.reply(wanted)
        times.append(time.perf_counter() - start)
    return max(times)


if __name__ == "__main__":
    for path, peer in FIRST_CELLS:
        for timer in (in_a_new_python, in_a_new_kernel):
            runs = [(timer(cells_of(path, "code")[0]), timer(peer)) for _ in range(7)]
            ours, theirs = map(median, zip(*runs, strict=True))
            print(f"{path.stem}, {timer.__name__}: {ours:.2f} s. `{peer}`: {theirs:.2f} s")
    slowest = max((longest_reply(name), name) for name in explorers.__all__)
    print(f"Longest reply of an explorer: {slowest[0]:.3f} s ({slowest[1]})")
    for path in LESSONS:
        start = time.perf_counter()
        NotebookClient(nbformat.read(path, 4), kernel_name="python3").execute()
        print(f"{path.stem:26}{time.perf_counter() - start:5.1f} s", flush=True)
