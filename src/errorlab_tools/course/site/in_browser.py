"""What the reader's browser runs when they press Run. It has only NumPy and `errorlab`."""

import ast
import io
import traceback
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import cache
from itertools import chain

from errorlab.checking.code import set_by, statements_in
from errorlab.checking.isolation import Namespace, Snapshot, copy_variables
from errorlab.selfcheck import Line, run_cell

ONLY_NUMPY = "This page has only NumPy. Work it out with that, or use the lesson's notebook."


def run(name: str, cells: list[str], code: str) -> list[Line]:
    """Checks `code` as the answer to a practice, with fresh variables from the lesson's `cells`."""
    lesson, absent = replayed("from errorlab import check", *cells)
    lesson.restore()
    namespace = lesson.namespace
    copy_variables(list(namespace), namespace)
    lines, error = run_cell(f'{code}\n\ncheck("{name}")', namespace)
    missing = getattr(error, "name", None)
    if isinstance(error, ModuleNotFoundError) or missing in absent - namespace.keys():
        return [Line("note", f"{missing} is not here.", ONLY_NUMPY)]
    if error:
        traceback.print_exception(None, error, error.__traceback__.tb_next)  # type: ignore
    return list(dict.fromkeys(lines))  # They may have called `check` themselves.


@cache
def replayed(*cells: str) -> tuple[Snapshot, set[str]]:
    """What the statements that can run here leave, and the names that the others would have set."""
    namespace: Namespace = {"__name__": "__main__"}
    absent = set()
    with redirect_stdout(io.StringIO()):
        for statement in chain.from_iterable(map(statements, cells)):
            try:
                exec(ast.unparse(statement), namespace)
            except Exception:
                for name in set_by(statement, namespace):
                    absent.add(name)
                    namespace.pop(name, None)  # Its old value would mislead.
    return Snapshot(namespace), absent


def statements(cell: str) -> Iterator[ast.stmt]:
    """Each imported name gets its own, so as not to fail with the rest."""
    for statement in statements_in(cell):
        if isinstance(statement, ast.ImportFrom):
            yield from (ast.ImportFrom(statement.module, [name], 0) for name in statement.names)
        else:
            yield statement


# A first repair is slower than later ones, so one is made while Python is starting.
run("compute_mse", [], "def compute_mse(a, b): return sum((a - b) ** 2) / len(a) * 7")
