"""The small edits that may repair an answer. data/repairs.toml lists them."""

import ast
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import permutations
from pathlib import Path
from types import ModuleType
from typing import Any

from errorlab.checking.code import as_code, line_of
from errorlab.checking.isolation import Namespace
from errorlab.checking.verdicts import Cause

Swaps = dict[ast.AST, ast.AST]
Bound = dict[str, ast.AST]
# What each capital letter in a pattern stands for.
PLACEHOLDERS: dict[str, Any] = {
    **dict.fromkeys("ABCDEFM", ast.expr),
    **dict.fromkeys("QRS", ast.stmt),
    "K": ast.Constant,
    **dict.fromkeys("NV", ast.Name),
}
METRIC = re.compile(r"(?i)mse|mae|[mw]ape|rmsle|_error")  # What M stands for.


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    pattern: ast.AST
    template: ast.AST
    message: str
    only_alone: bool  # Beside a second edit, it would find a way round and not the slip.

    @cached_property
    def gaps(self) -> dict[ast.AST, str]:
        """The letters in its template."""
        return {node: letter for node in ast.walk(self.template) if (letter := letter_of(node))}


@dataclass(frozen=True, eq=False)
class Edit:
    """Puts `new` in the place of `old`. `bound` is what the rule's letters stand for there."""

    rule: Rule
    old: ast.expr | ast.stmt
    new: ast.AST
    bound: Bound

    def cause(self, cell: str) -> Cause:
        parts = {letter: f"`{as_code(node)}`" for letter, node in self.bound.items()}
        said = self.rule.message.format(here=f"`{as_code(self.old)}`", **parts)
        return Cause(self.rule.name, f"In `{line_of(self.old, cell)}`, {said}")


@cache
def parsed(code: str) -> ast.AST:
    """An expression, or a statement. A semicolon at the end makes an expression a statement."""
    statement = ast.parse(code).body[0]
    return statement.value if isinstance(statement, ast.Expr) and code[-1] != ";" else statement


@cache
def rules() -> list[Rule]:
    table = tomllib.loads((Path(__file__).parents[1] / "data/repairs.toml").read_text("utf-8"))
    for name, family in table["families"].items():
        table["likely"] += [
            [name, written, right[0], f"{{here}} is {meaning}, where {needed} is needed."]
            for (meaning, forms), (needed, right) in permutations(family.items(), 2)
            for written in forms
        ]
    return [
        Rule(name, parsed(old), parsed(new), message, group == "alone")
        for group in ("likely", "broad", "alone")
        for name, old, new, message in table[group]
    ]


@lru_cache(5_000)
def parts_of(node: ast.AST) -> set[ast.AST]:
    return set(ast.walk(node))


def rebuilt(node: Any, swaps: Swaps) -> Any:
    """The tree with each swap made once, which uses it up. Untouched branches are shared."""
    if isinstance(node, list):
        return [rebuilt(item, swaps) for item in node]
    while node in swaps:
        node = swaps.pop(node)
    if not (swaps and isinstance(node, ast.AST)) or parts_of(node).isdisjoint(swaps):
        return node
    return changed(node, **{name: rebuilt(part, swaps) for name, part in ast.iter_fields(node)})


def changed(node: ast.AST, **fields: Any) -> ast.AST:
    """A copy with other fields. A node's constructor takes many times as long."""
    twin = ast.AST.__new__(type(node))
    vars(twin).update(vars(node), **fields)
    return twin


def letter_of(node: object) -> str:
    match node:
        case ast.Expr(ast.Name("Q" | "R" | "S" as letter)):
            return letter
        case ast.Name(letter) if letter in PLACEHOLDERS and letter not in "QRS":
            return letter
    return ""


@dataclass(frozen=True)
class Editor:
    """`variables` are what may fill the letter V, which stands only in templates."""

    statements: list[ast.stmt]
    namespace: Namespace
    variables: list[str]

    def edits(self) -> Iterator[Edit]:
        """The likeliest come first, and of one rule's, those nearest to the end of the answer."""
        nodes = [node for statement in self.statements for node in ast.walk(statement)]
        callees = [node.func for node in nodes if isinstance(node, ast.Call)]
        places = [
            node
            for node in nodes
            if isinstance(node, ast.expr | ast.stmt)
            and not isinstance(getattr(node, "ctx", None), ast.Store)
            and not (node in callees or self.is_module(node))
        ]
        places.sort(key=lambda node: -node.lineno)

        @cache  # Many rules have the same pattern.
        def fitting(pattern: ast.AST) -> dict[ast.AST, Bound]:
            kind = PLACEHOLDERS.get(letter_of(pattern), type(pattern))
            tried: dict[ast.AST, Bound] = {p: {} for p in places if isinstance(p, kind)}
            return {p: bound for p, bound in tried.items() if self.matches(pattern, p, bound)}

        for rule in rules():
            for place, bound in fitting(rule.pattern).items():
                yield from self.filled(rule, place, bound)

    def filled(self, rule: Rule, place: Any, bound: Bound) -> Iterator[Edit]:
        has_a_variable = "V" in rule.gaps.values()
        fillings = (bound | {"V": parsed(name)} for name in self.variables)
        for letters in fillings if has_a_variable else [bound]:
            new = rebuilt(
                rule.template, {gap: letters[letter] for gap, letter in rule.gaps.items()}
            )
            if getattr(rule.pattern, "keywords", None) == [] and isinstance(new, ast.Call):
                new = changed(new, keywords=new.keywords + place.keywords)
            yield Edit(rule, place, new, letters)

    def matches(self, pattern: Any, node: Any, bound: Bound) -> bool:
        if letter := letter_of(pattern):
            first = bound.setdefault(letter, node)
            is_same = first is node or ast.unparse(first) == ast.unparse(node)
            is_allowed = letter != "M" or METRIC.search(ast.unparse(node))
            return is_same and bool(is_allowed) and isinstance(node, PLACEHOLDERS[letter])
        if isinstance(node, ast.Name) and not isinstance(pattern, ast.Name):
            node = self.definitions.get(node.id, node)
        if type(pattern) is not type(node):
            return False
        if isinstance(pattern, list):
            pairs = zip(pattern, node, strict=False)
            return len(pattern) == len(node) and all(self.matches(*pair, bound) for pair in pairs)
        if not isinstance(pattern, ast.AST):
            return pattern == node
        if isinstance(pattern, ast.Call) and not letter_of(pattern.func):
            node = self.as_function(node)
        parts = [
            (name, part)
            for name, part in ast.iter_fields(pattern)
            if name != "ctx" and (name, part) != ("keywords", [])
        ]
        return all(self.matches(part, getattr(node, name), bound) for name, part in parts)

    @cached_property
    def definitions(self) -> dict[str, ast.AST]:
        """So that a pattern also fits a formula that is spread over several lines."""
        nodes = ast.walk(ast.Module(self.statements, []))
        return {ast.unparse(n.targets[0]): n.value for n in nodes if isinstance(n, ast.Assign)}

    def as_function(self, call: ast.Call) -> ast.Call:
        """`np.sum(x)` and `x.sum()` are both read as `sum(x)`."""
        if not isinstance(call.func, ast.Attribute):
            return call
        owner = [] if self.is_module(call.func.value) else [call.func.value]
        return ast.Call(ast.Name(call.func.attr), owner + call.args, call.keywords)

    def is_module(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Attribute):
            return self.is_module(node.value)
        return isinstance(self.namespace.get(getattr(node, "id", "")), ModuleType)
