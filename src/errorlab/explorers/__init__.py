"""The lessons' interactive figures. Each is a function that returns an `Explorer`."""

from errorlab.explorers.assumptions import assumptions
from errorlab.explorers.best_constant import best_constant
from errorlab.explorers.bias_spread import bias_spread
from errorlab.explorers.constant import constant
from errorlab.explorers.enough_rows import enough_rows
from errorlab.explorers.folds import folds
from errorlab.explorers.huber_delta import huber_delta
from errorlab.explorers.line import line
from errorlab.explorers.outliers import outliers
from errorlab.explorers.overfitting import overfitting
from errorlab.explorers.penalty import penalty
from errorlab.explorers.price_bands import price_bands
from errorlab.explorers.squares import squares
from errorlab.explorers.three_fits import three_fits

__all__ = [
    "assumptions",
    "best_constant",
    "bias_spread",
    "constant",
    "enough_rows",
    "folds",
    "huber_delta",
    "line",
    "outliers",
    "overfitting",
    "penalty",
    "price_bands",
    "squares",
    "three_fits",
]
