"""An IPython extension that tells a student when a cell was run before the cells that it needs.

It speaks only when the saved notebook has a cell above that would set the missing name, and that
cell has not run to its end in this kernel. Any other NameError, such as a typo, is shown as usual.
"""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from errorlab_tools.course.files import read, source_of

NOT_RUN = """\
Run the cells above first. This cell needs `{name}`, from a cell that has not run yet:
    {line}
Click in this cell and choose Run > Run All Above Selected Cell. Then run this cell again.
After a restart, or on a new day, old outputs still show but Python has forgotten them."""
FAILED = """\
This cell needs `{name}`, from a cell above that stopped with an error:
    {line}
Mend that cell and run it. Then run this cell again."""

succeeded: dict[str, bool] = {}  # For each cell that has run, by its id.


def load_ipython_extension(shell: Any) -> None:
    shell.events.register("post_run_cell", after_cell)
    shell.set_custom_exc((NameError,), show_error)


def after_cell(result: Any) -> None:
    if result and result.info:
        succeeded[result.info.cell_id] = result.success


def show_error(shell: Any, _kind: type, error: Any, *_: object, **__: object) -> None:
    with suppress(OSError, ValueError, LookupError):  # There may be no saved notebook.
        if text := advice(error.name, shell):
            error._render_traceback_ = text.splitlines  # IPython shows this as the traceback.
    shell.showtraceback(running_compiled_code=True)


def advice(name: str, shell: Any) -> str:
    """A new cell is not in the saved file yet, and then every cell may be above it."""
    from errorlab.checking.code import line_of, set_by, statements_in  # It loads NumPy.

    running = shell.parent_header["metadata"]["cellId"]
    for cell in read(Path(os.environ["JPY_SESSION_NAME"]))["cells"]:
        if cell["id"] == running:
            break
        if cell["cell_type"] != "code" or succeeded.get(cell["id"]):
            continue
        for statement in statements_in(code := shell.transform_cell(source_of(cell))):
            if name in set_by(statement, {}):
                message = FAILED if cell["id"] in succeeded else NOT_RUN
                return message.format(name=name, line=line_of(statement, code))
    return ""
