"""Imported once by the fork server, so that each notebook's process starts with it all in place."""

import ctypes
import gc
import inspect
import multiprocessing.popen_forkserver  # noqa: F401
import resource  # noqa: F401
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# The libraries load parts of themselves, and fill their caches, on first use.
WARM_UP = """
import importlib.util, math, statistics, subprocess
from sklearn import linear_model, metrics, model_selection, pipeline, preprocessing
from errorlab import load_california
X, y = (table.to_numpy()[:50] for table in load_california())
model = pipeline.make_pipeline(preprocessing.PolynomialFeatures(), linear_model.LinearRegression())
X, _, y, _ = model_selection.train_test_split(X, y)
model_selection.cross_val_score(model, X, y, cv=2, scoring="neg_root_mean_squared_error")
repr(model), metrics.mean_absolute_error(y, y)
%matplotlib inline
%load_ext autoreload
%time pass
"""
MADV_COLLAPSE = 25


def use_up_free_memory() -> None:
    """A fork copies each old page that it writes to. New, large pages are cheaper for arrays."""
    libc = ctypes.CDLL(None)
    libc.sbrk.restype = libc.malloc.restype = ctypes.c_void_p
    for size in (1_000_000, 100_000, 10_000):
        libc.malloc_trim(0)
        end = libc.sbrk(0)
        while libc.malloc(size) + size < end - 2**21:
            pass


def use_large_pages() -> None:
    """Copying the table of small pages is most of what a fork costs. Linux before 6.1 declines."""
    for line in Path("/proc/self/maps").read_text().splitlines():
        span, rights, _offset, _device, inode, *_ = line.split()
        start, end = (int(address, 16) for address in span.split("-"))
        if rights == "rw-p" and inode == "0":
            ctypes.CDLL(None).madvise(*map(ctypes.c_size_t, (start, end - start)), MADV_COLLAPSE)


def spare_scikit_learn_its_lookups() -> None:
    """In every call it asks whether an array is a data frame, and what its own parameters are.

    On small data that is a fifth of its time. The answers here are the same.
    """
    import numpy as np
    from sklearn.utils import _param_validation

    def unless_an_array(ask: Callable[[Any], bool]) -> Callable[[Any], bool]:
        return lambda value: type(value) is not np.ndarray and ask(value)

    _param_validation.signature = cache(inspect.signature)
    with suppress(ImportError):  # Older releases do without it.
        from narwhals.stable.v2 import dependencies

        for name in ("is_into_dataframe", "is_into_series"):
            setattr(dependencies, name, unless_an_array(getattr(dependencies, name)))


def load() -> None:
    from errorlab.checking.edits import rules
    from errorlab.checking.explaining import known_errors
    from errorlab.checking.judge import right_results
    from errorlab.checking.observe import GRADER_SEED
    from errorlab.exercises import TASKS
    from errorlab.exercises.label_ratios import california
    from errorlab_tools.course.files import sources_in
    from errorlab_tools.grader.sandbox import child, confinement, stand_ins, worker  # noqa: F401
    from errorlab_tools.grader.sandbox.run_all import SHELL, as_python

    spare_scikit_learn_its_lookups()
    SHELL.run_cell(WARM_UP, store_history=True)
    SHELL.reset()
    SHELL.execution_count = 1
    for cell in sources_in("exercises", "code"):
        as_python(cell)
    known_errors()
    rules()
    california()
    for task in TASKS.values():
        right_results(task, GRADER_SEED)
    with suppress(Exception):  # Where they cannot be had, nothing is confined.
        import py_landlock

        py_landlock.get_abi_version()
        confinement.readable()
        confinement.system_calls()


gc.disable()  # Nothing that is being loaded is garbage.
load()
gc.freeze()  # Or the collector would touch, and so copy, every inherited page.
gc.enable()
gc.set_threshold(50_000)
use_up_free_memory()
use_large_pages()
