"""Exercise 6: the case study. Its answers depend on the student: see case_study/rules.py."""

from importlib import import_module

from errorlab.checking.slips import Form
from errorlab.checking.tasks import Exercise, Personal


def from_case(module: str, name: str) -> Form:
    """The case needs pandas and the bike data, which the other exercises must not wait for."""
    home = f"errorlab.exercises.case_study.{module}"
    return lambda *given: getattr(import_module(home), name)(*given)


def from_rules(name: str) -> Form:
    rule, planted_for = from_case("rules", name), from_case("cases", "planted_for")
    return lambda student, *given: rule(planted_for(student), *given)


TASKS = [
    Personal(
        name="case_metric",
        points=3,
        lesson="13_one_sided_costs",
        wanted="the name of a metric, in quotes",
        rule=from_rules("metric"),
        hints=[
            "Read along a row of the memo's table. What does twice the miss do to the price?",
            "Now read down a column. If the two sides differ, what does one bike cost on each?",
        ],
    ),
    Personal(
        name="case_test_mean",
        points=1,
        lesson="14_skewed_targets",
        wanted="one number",
        rule=from_rules("test_mean"),
        hints=[
            "A forecast is used on the future, so the test hours come after all the training "
            "hours.",
            "`hours.index` holds times. Compare it with midnight of the first test day.",
        ],
    ),
    Personal(
        name="case_baseline",
        points=2,
        lesson="14_skewed_targets",
        wanted="one number",
        rule=from_rules("baseline"),
        hints=[
            "`shift` moves a column by rows, but with `freq` it moves it by time.",
            "`reindex` picks out the test hours, and its `fill_value` stands in for absent ones.",
        ],
    ),
    Personal(
        name="case_forecast",
        points=3,
        lesson="13_one_sided_costs",
        wanted="one number for each row of `future`",
        rule=from_rules("forecast"),
        case=from_case("leaks", "past_and_future"),
        evidence=from_case("leaks", "uses_the_future"),
        hints=[
            "A straight line in `hour` cannot have two rush hours. Trees can, and so can "
            "`groupby`.",
            "Aim at what your metric rewards: the mean, the median or another quantile.",
        ],
    ),
    Personal(
        name="case_leak",
        points=3,
        lesson="08_train_test",
        wanted="the names of two feeds, in a list",
        rule=from_rules("leak"),
        hints=[
            "Score all five forecasts. Is one too good? What did it use?",
            "Fit a `LinearRegression` from the feeds to the rentals, and read its coefficients.",
        ],
    ),
    Personal(
        name="case_faults",
        points=4,
        lesson="10_residual_plots",
        wanted="the names of two faults, in a list",
        rule=from_rules("faults"),
        hints=[
            "Plot the residuals against time, and against the forecast.",
            "Plot the mean rentals and the mean forecast by hour, for working days and days off.",
        ],
    ),
    Personal(
        name="case_gap",
        points=1,
        lesson="12_your_own_predictions",
        wanted="one number",
        rule=from_rules("gap"),
        hints=[
            "The two with faults are out, and so is the one that used the leak.",
            "`compare` needs your metric, and for the pinball loss its quantile too.",
        ],
    ),
    Personal(
        name="case_winner",
        points=3,
        lesson="12_your_own_predictions",
        wanted='a letter, or "can\'t tell"',
        rule=from_rules("winner"),
        needs=["student", "case_gap"],
        hints=[
            "One of two scores is nearly always the lower. That alone does not make a winner.",
            "Look at the interval for the difference. Could the true difference be 0?",
        ],
    ),
]

EXERCISE = Exercise(
    6,
    "A case of your own",
    "ex6_case_study",
    "Which forecast should they plan with, how wrong is it, and how sure are you?",
    TASKS,
    only_when_named=True,
)
