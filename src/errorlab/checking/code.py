"""Finds the statements that make an answer, in the cells that the notebook has run."""

import ast
import re
from collections.abc import Iterable, Sequence

from errorlab.checking.blanks import sets
from errorlab.checking.isolation import Namespace
from errorlab.checking.observe import shortened


def cell_of(name: str, namespace: Namespace) -> str:
    """The last cell that set the name. IPython keeps the cells in `_ih`."""
    return next((cell for cell in reversed(namespace.get("_ih", [])) if sets(cell, name)), "")


def statements_in(cell: str) -> list[ast.stmt]:
    """Without IPython's `%` and `!` lines. A cell that Python cannot read has none."""
    try:
        return ast.parse(re.sub("(?m)^[%!].*", "", cell)).body
    except SyntaxError:
        return []


def as_code(node: ast.AST) -> str:
    return ast.unparse(node).partition("\n")[0]


def line_of(node: ast.expr | ast.stmt, cell: str) -> str:
    """As the student typed it, less its comment."""
    line = cell.split("\n")[node.lineno - 1]
    return shortened(line.partition("  #")[0].strip())


def names_in(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> list[str]:
    found = (n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, use))
    return list(dict.fromkeys(found))


def own_names(node: ast.AST) -> list[str]:
    """The variables and parameters that the code makes."""
    return [n.arg for n in ast.walk(node) if isinstance(n, ast.arg)] + names_in(node, ast.Store)


def free_names(node: ast.AST) -> list[str]:
    """Those that the code takes from the notebook."""
    made = own_names(node)
    return [name for name in names_in(node) if name not in made]


def is_data(value: object) -> bool:
    """Not a module, a class or a function."""
    return not hasattr(value, "__name__")


def set_by(statement: ast.stmt, namespace: Namespace) -> set[str]:
    """Also those that it may change in place, as `model.fit(...)` and `rows[0] = 1` do."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = set(names_in(statement, ast.Store))
    for node in ast.walk(statement):
        match node:
            case ast.alias(name=name, asname=other):
                names.add(other or name.partition(".")[0])
            case (
                ast.Expr(ast.Call(ast.Attribute(changed)))
                | ast.Attribute(changed, "fit")
                | ast.Attribute(changed, ctx=ast.Store())
                | ast.Subscript(changed, ctx=ast.Store())
            ):
                first = names_in(changed)[:1]
                names.update(name for name in first if is_data(namespace.get(name)))
    return names


def needed_for(
    names: Iterable[str], statements: Sequence[ast.stmt], namespace: Namespace
) -> list[ast.stmt]:
    """Those of the statements that the names' values may depend on, in their order."""
    wanted, needed = set(names), []
    for statement in reversed(statements):
        if wanted & set_by(statement, namespace):
            needed.append(statement)
            is_function = isinstance(statement, ast.FunctionDef)
            wanted.update(free_names(statement) if is_function else names_in(statement))
    return needed[::-1]


def statements_behind(name: str, namespace: Namespace) -> list[ast.stmt]:
    """Those that its value may depend on, in all the cells. A cell counts at its last run."""
    cells = list(dict.fromkeys(reversed(namespace.get("_ih", []))))
    history = [statement for cell in reversed(cells) for statement in statements_in(cell)]
    no_imports = [s for s in history if not isinstance(s, ast.Import | ast.ImportFrom)]
    return needed_for([name], no_imports, namespace)
