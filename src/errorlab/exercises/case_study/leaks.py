"""Whether a student's forecast draws on the test hours, through the notebook's own tables."""

import ast
from contextlib import suppress
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

from errorlab import datasets
from errorlab.checking.answers import Result
from errorlab.checking.bench import compiled
from errorlab.checking.code import statements_behind
from errorlab.checking.isolation import Namespace, Snapshot
from errorlab.checking.matching import same
from errorlab.checking.observe import call
from errorlab.checking.slips import Form
from errorlab.datasets import load_bikes
from errorlab.exercises.case_study.cases import FEEDS, RIDERS, planted_for
from errorlab.exercises.case_study.memo import Case, load_case

NAME = "case_forecast"


def past_and_future(student: str) -> tuple[Any, Any]:
    case = planted_for(student)
    return case.past, case.test.drop(columns="rentals")


def uses_the_future(namespace: Namespace) -> bool:
    """Runs the statements behind the function again, as if the test hours had gone otherwise.

    An honest forecast comes out the same there, even one that was fitted outside the function.
    """
    student = namespace.get("student")
    statements = statements_behind(NAME, namespace)
    code = ast.unparse(ast.Module(statements, []))
    if not isinstance(student, str) or not ("load_case" in code or "load_bikes" in code):
        return False
    pieces = [compiled([statement]) for statement in statements]

    def forecast(*case: Any) -> Any:
        np.random.seed(0)  # A forest without a seed draws from this.
        for piece in pieces:
            with suppress(Exception):  # It may be an earlier try, which failed.
                exec(piece, namespace)
        return namespace[NAME](*case)

    def in_world(case: Form, bikes: Form) -> Result:
        given = {"load_case": case, "load_bikes": bikes, "input": None}
        with (
            Snapshot(namespace).isolated(compiled(statements), given),
            patch.object(datasets, "load_bikes", bikes),  # For code that imports it afresh.
        ):
            return call(forecast, past_and_future(student), namespace)

    real = in_world(load_case, load_bikes)
    return not same(real, in_world(with_another_future, partial(other_bikes, student)), 1e-3)


def other_bikes(student: str, rider_counts: bool = False) -> tuple[Any, Any]:
    X, y = load_bikes(rider_counts)
    is_later = y.index >= planted_for(student).test.index[0]
    X.loc[is_later, X.columns.intersection(RIDERS)] *= 3
    return X, y.mask(is_later, 3 * y)


def with_another_future(student: str) -> Case:
    case, test = load_case(student), planted_for(student).test.index
    case.hours.loc[test, ["rentals", *FEEDS]] *= 3
    case.forecasts.loc[test] *= 3
    return case
