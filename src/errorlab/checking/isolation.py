"""Lets a check run a student's code and leave the notebook, and its files, as they were."""

import inspect
import os
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from copy import deepcopy
from functools import partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

Namespace = dict[str, Any]

# Python announces these before they happen. The first kind is undone, and the second cannot be.
CHANGES_A_FILE = {"open", "os.remove", "os.rename", "os.truncate", "os.mkdir", "os.rmdir"}
REFUSED = {"shutil.rmtree", "os.system", "subprocess.Popen"}
UNDO: ContextVar[ExitStack | None] = ContextVar("undo", default=None)


def names_read_by(function: Any, namespace: Namespace) -> list[str]:
    """The notebook's variables that some code may use, itself or through the student's helpers."""
    names: list[str] = []
    waiting = [function]
    while waiting:
        item = waiting.pop()
        kind = item if isinstance(item, type) else type(item)
        if isinstance(item, partial):
            waiting.append(item.func)
        elif inspect.isfunction(item) and item.__globals__ is namespace:
            waiting.append(item.__code__)
        elif isinstance(item, CodeType):
            new = [name for name in item.co_names if name in namespace and name not in names]
            names += new
            waiting += [*item.co_consts, *(namespace[name] for name in new)]
        elif kind.__module__ == "__main__":
            waiting += filter(inspect.isfunction, vars(kind).values())
    return names


def is_table(value: object) -> bool:
    """An array or one of pandas' kinds. Nobody holds one of those before pandas is loaded."""
    pd = sys.modules.get("pandas")
    theirs = (pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray) if pd else ()
    return isinstance(value, (np.ndarray, *theirs))


class Snapshot:
    """The notebook as it is now. It is put back so after each of any number of runs."""

    def __init__(self, namespace: Namespace) -> None:
        self.namespace, self.variables = namespace, dict(namespace)
        self.seeds, self.numpy_seeds = random.getstate(), np.random.get_state()
        self.figures = open_figures()

    @contextmanager
    def isolated(self, code: Any, given: Mapping[str, Any] = {}) -> Iterator[None]:
        """The code works on copies: it may well refit the notebook's `model` or draw from `rng`.

        `given` are variables that it has in place of the notebook's.
        """
        namespace = self.namespace
        with ExitStack() as undo:
            undo.callback(self.restore)
            namespace.update(given)
            undo.enter_context(np.printoptions())
            names = names_read_by(code, namespace)
            copies = copy_variables(names, namespace)
            for owner, name in shared_attributes(code, [namespace[name] for name in names]):
                with suppress(AttributeError):  # A method's defaults belong to its function.
                    value = getattr(owner, name)
                    setattr(owner, name, copy_of(value, copies))
                    undo.callback(setattr, owner, name, value)
            token = UNDO.set(undo)
            try:
                yield
            finally:
                UNDO.reset(token)

    def restore(self) -> None:
        for number in open_figures() - self.figures:
            sys.modules["matplotlib.pyplot"].close(number)
        random.setstate(self.seeds)
        np.random.set_state(self.numpy_seeds)
        self.namespace.clear()
        self.namespace.update(self.variables)


def shared_attributes(code: Any, values: list[Any]) -> Iterator[tuple[Any, str]]:
    """Data that no copy of a variable holds: default arguments, and that of a notebook's class."""
    if getattr(code, "__defaults__", None):
        yield code, "__defaults__"
    for value in values:
        kind = value if isinstance(value, type) else type(value)
        if kind.__module__ == "__main__":
            for name, attribute in list(vars(kind).items()):
                if name[0] != "_" and not hasattr(attribute, "__get__"):
                    yield kind, name


def copy_variables(names: list[str], namespace: Namespace) -> dict[int, Any]:
    """Two names for one thing get one copy. Returns the copies, by their originals' ids."""
    copies: dict[int, Any] = {}
    for name in names:
        namespace[name] = copy_of(namespace[name], copies)
    return copies


def copy_of(value: Any, copies: dict[int, Any]) -> Any:
    with suppress(Exception):  # Some things, such as open files, cannot be copied.
        return value if isinstance(value, ModuleType) else deepcopy(value, copies)
    return value


def open_figures() -> set[int]:
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def watch_files(event: str, arguments: tuple[Any, ...]) -> None:
    if not (undo := UNDO.get()):
        return
    if event in REFUSED:
        raise PermissionError("An answer may not start a program or delete a folder.")
    if event == "os.chdir":
        undo.callback(os.chdir, os.getcwd())
    if event in CHANGES_A_FILE and (event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        for path in arguments[: 2 if event == "os.rename" else 1]:
            if not isinstance(path, int) and "__pycache__" not in str(path):
                file = Path(os.fsdecode(path)).absolute()
                content = file.read_bytes() if file.is_file() else None
                undo.callback(put_back, file, file.exists(), content)


def put_back(path: Path, existed: bool, content: bytes | None) -> None:
    """A file, a folder, or the absence of either."""
    with suppress(OSError):
        if content is not None:
            path.write_bytes(content)
        elif existed:
            path.mkdir(exist_ok=True)
        else:
            path.rmdir() if path.is_dir() else path.unlink()


sys.addaudithook(watch_files)
