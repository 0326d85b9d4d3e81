"""Stand-ins for what needs a person, a network or a missing package, or only shows something.

None raises an error where the real thing would not: an error ends its cell, and so decides which
answers the cell changes.
"""

import builtins
import dis
import getpass
import re
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from types import FrameType
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import sklearn.datasets
from IPython.utils.text import SList
from sklearn.utils import Bunch

import errorlab
from errorlab import plots
from errorlab.checking.blanks import sets
from errorlab.datasets import load_california
from errorlab_tools.grader.sandbox.run_all import SHELL

# Magics that install things, or set how a kernel shows, saves or reloads them.
SETTINGS = ("conda", "mamba", "autoreload", "autosave", "clear", "config", "debug", "matplotlib")
real_import = builtins.__import__


def install() -> None:
    for name in ("check", "hint", "worked", "use_tasks"):
        setattr(errorlab, name, nothing)
    plots.train_and_test = plots.residual_histograms = nothing  # type: ignore[assignment]
    # `!command` and `%pip` raise no error in a kernel, and `exit()` lets its cell go on.
    SHELL.system = SHELL.ask_exit = SHELL.enable_gui = sys.breakpointhook = nothing
    SHELL.getoutput = lambda *_args, **_options: SList()
    # IPython would format each result and traceback, for nobody to read.
    SHELL.display_formatter.format = lambda *_args, **_options: ({}, {})
    SHELL._format_exception_for_storage = nothing
    for callbacks in SHELL.events.callbacks.values():
        callbacks.clear()
    sklearn.datasets.fetch_california_housing = fetch_california_housing
    builtins.__import__ = import_or_pretend  # type: ignore[assignment]
    builtins.input = getpass.getpass = nobody_there  # type: ignore[assignment]
    magics = SHELL.magics_manager.magics
    for name in SETTINGS:
        magics["line"][name] = nothing
    SHELL.db = {}  # For %cd and %store. IPython's own is in a folder that confinement hides.
    SHELL.extension_manager.loaded.add("autoreload")
    for kind in magics:
        magics[kind]["timeit"] = timed_once(SHELL.find_magic("timeit", kind))


def nothing(*_args: object, **_options: object) -> None:
    pass


def nobody_there(*_args: object, **_options: object) -> str:
    raise EOFError("Nobody can type an answer during grading.")


def timed_once(timeit: Any) -> Callable[..., Any]:
    @wraps(timeit)
    def stand_in(line: str = "", *args: Any, **options: Any) -> Any:
        return timeit(line if line.startswith("-") else f"-n1 -r1 {line}", *args, **options)

    return stand_in


class Missing:
    """A package that is not here, or a name from it. Any use raises the import's own error."""

    def __init__(self, error: ModuleNotFoundError, names: Sequence[str]) -> None:
        self._error, self.__all__ = error, names
        vars(self).update(dict.fromkeys(names, self))

    def __call__(self, *_args: object, **_options: object) -> NoReturn:
        raise ModuleNotFoundError(self._error.msg, name=self._error.name)

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # Python and IPython look for these on every object.
            raise AttributeError(name)
        self()

    __getitem__ = __iter__ = __len__ = __float__ = __mro_entries__ = __call__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __call__


def import_or_pretend(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    try:
        return real_import(name, globals, locals, fromlist, level)
    except ModuleNotFoundError as error:
        if globals is not SHELL.user_ns or is_installed(name) or has_a_handler(sys._getframe(1)):
            raise
        return Missing(
            error, never_set() if fromlist == ("*",) else fromlist or name.split(".")[1:]
        )


def never_set() -> list[str]:
    """The notebook's words that only a `from package import *` could have defined."""
    words = set(re.findall(r"\b[^\W\d_]\w*", SHELL.code)).difference(SHELL.user_ns, vars(builtins))
    return [word for word in words if not sets(SHELL.code, word)]


def is_installed(module: str) -> bool:
    """Then `sklearn.metric` is a typing error. `google` has no file: any package may add to it."""
    return bool(getattr(sys.modules.get(module.partition(".")[0]), "__file__", None))


def has_a_handler(frame: FrameType) -> bool:
    """Under `try`, the notebook has its own way to do without the package."""
    handlers = dis.Bytecode(frame.f_code).exception_entries  # type: ignore[attr-defined]
    return any(handler.start <= frame.f_lasti < handler.end for handler in handlers)


def fetch_california_housing(*, return_X_y: bool = False, as_frame: bool = False, **_: Any) -> Any:
    X, y = load_california()
    pair = (X, y) if as_frame else (np.array(X), np.array(y))
    if return_X_y:
        return pair
    return Bunch(
        data=pair[0],
        target=pair[1],
        frame=pd.concat([X, y], axis=1) if as_frame else None,
        feature_names=list(X.columns),
        target_names=[y.name],
        DESCR="California housing",
    )


install()
