"""California housing, bike rentals, and the made-up data that lessons and explorers share.

pandas and scikit-learn are imported where they are used: most lessons start without them.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from errorlab.vectors import Floats

if TYPE_CHECKING:
    import pandas as pd

DATA = Path(__file__).parent / "data"


@cache
def _california() -> pd.DataFrame:
    import pandas as pd

    # Python reads every digit back exactly; pandas' own parser does not in all versions.
    return pd.read_csv(DATA / "california_housing.csv.gz", dtype=str).astype(float)


def load_california() -> tuple[pd.DataFrame, pd.Series]:
    """`X, y` for 20,640 block groups of the 1990 US census. y is the median value in $100,000.

    The same table as `fetch_california_housing(return_X_y=True, as_frame=True)`, with no download.
    From Pace and Barry (1997), published through StatLib.
    """
    X = _california().copy()
    y = X.pop("MedHouseVal")
    return X, y


def california_split() -> list[Floats]:
    """Lesson 07's `X_train, X_test, y_train, y_test`, as arrays."""
    from sklearn.model_selection import train_test_split

    X, y = load_california()
    return train_test_split(np.array(X), np.array(y), test_size=0.2, random_state=42)


def california_predictions() -> tuple[Floats, Floats]:
    """Lesson 07's `y_test, y_pred`, from a linear model."""
    from sklearn.linear_model import LinearRegression

    X_train, X_test, y_train, y_test = california_split()
    return y_test, LinearRegression().fit(X_train, y_train).predict(X_test)


def load_bikes(rider_counts: bool = False) -> tuple[pd.DataFrame, pd.Series]:
    """`X, y` for 8,645 hours of 2011 in Washington, DC. y is the bikes rented in that hour.

    Both are indexed by time. 115 hours are absent, so "a week ago" is not always 168 rows back.
    weekday is 0 on Monday. weather runs from 0 (clear) through 1 (cloud or mist) and 2 (light rain
    or snow) to 3 (heavy). temperature is in °C, humidity in percent, and wind in km/h.

    `rider_counts=True` adds two columns, casual and registered: that hour's rentals by each kind
    of rider. From the UCI Bike Sharing data (Fanaee-T and Gama, 2013).
    """
    import pandas as pd

    table = pd.read_csv(DATA / "bikeshare.csv.gz")
    hours = pd.Index(24 * (table["day"] - 1) + table["hr"], name="time")
    table.index = time = pd.to_datetime(hours, unit="h", origin="2011-01-01")
    skies = ["clear", "cloudy/misty", "light rain/snow", "heavy rain/snow"]
    X = pd.DataFrame(
        {
            "month": time.month,
            "weekday": time.day_of_week,
            "hour": time.hour,
            "holiday": table["holiday"],
            "working_day": table["workingday"],
            "weather": table["weathersit"].map(skies.index),
            # The file holds these three on scales from 0 to 1.
            "temperature": (47 * table["temp"] - 8).round(1),
            "humidity": (100 * table["hum"]).round(),
            "wind": (67 * table["windspeed"]).round(),
        }
    )
    if rider_counts:
        X = X.join(table[["casual", "registered"]])
    return X, table["bikers"].rename("rentals")


def deliveries() -> tuple[Floats, Floats]:
    """Eight made-up deliveries: distance in km, and time in minutes."""
    return np.arange(1.0, 9.0), np.array([15.0, 13, 22, 20, 23, 31, 28, 36])


def city_deliveries(rows: int, seed: int) -> tuple[Floats, Floats]:
    """Made-up distances and times. About one delivery in ten is delayed by 30 to 90 minutes."""
    rng = np.random.default_rng(seed)
    distance = rng.uniform(1, 10, rows)
    hold_up = (rng.random(rows) < 0.1) * rng.uniform(30, 90, rows)
    return distance, 10 + 3 * distance + rng.normal(0, 3, rows) + hold_up


def bread_demand() -> Floats:
    """How many loaves a made-up bakery could have sold, on each of 21 days."""
    return np.array(
        [23.0, 17, 31, 20, 14, 26, 19, 44, 22, 16, 28, 21, 35, 18, 24, 12, 39, 20, 25, 33, 15]
    )


def fan_of_deliveries(rows: int, seed: int) -> tuple[Floats, Floats]:
    """Made-up distances (one column) and times. Long trips vary more, and mostly upwards."""
    rng = np.random.default_rng(seed)
    distance = rng.uniform(1, 10, rows)
    return distance[:, None], 10 + distance * (2 + rng.exponential(1.5, rows))


def delivery_log() -> tuple[pd.DataFrame, pd.Series]:
    """`X, y` for 300 made-up deliveries, as a company's database has them. For lesson 08."""
    import pandas as pd

    rng = np.random.default_rng(8)
    km, items, rain = rng.uniform(1, 10, 300), rng.integers(1, 7, 300), rng.integers(0, 2, 300)
    minutes = 8 + 3 * km + items + 4 * rain + rng.normal(0, 4, 300)
    columns = {"km": km, "items": items, "rain": rain, "rider_pay": 2 + minutes / 5}
    return pd.DataFrame(columns | {"fee": 1 + km // 3}).round(2), pd.Series(minutes.round(1))


def exam_scores() -> tuple[Floats, Floats]:
    """Fifty made-up exam scores, and fifty "predictions" that are random numbers."""
    actual = """53 95 63 78 88 59 96 86 52 71 78 89 77 60 97 79 71 87 55 92 69 76 80 66 80
                88 89 68 69 98 100 57 83 72 82 72 52 78 94 76 69 59 73 70 99 97 100 63 73 94"""
    predicted = """66 69 65 75 99 100 88 92 83 77 80 58 85 91 78 80 63 100 55 84 64 85 67 87 79
                   83 59 81 76 85 96 86 87 99 91 84 81 50 96 98 76 99 55 63 67 74 51 100 55 75"""
    return np.fromstring(actual, sep=" "), np.fromstring(predicted, sep=" ")


def hill(x: Floats) -> Floats:
    """The true height in metres of a made-up hill, x km from a marker."""
    return 40 * np.exp(-5 * (x - 0.2) ** 2) + 10 * x + 20


def hill_survey(rows: int, noise: float = 5.0, seed: int = 0) -> tuple[Floats, Floats]:
    """Positions (one column) and noisy heights. A longer survey begins with a shorter one."""
    x = np.random.default_rng([seed, 0]).uniform(-1, 1, rows)
    return x[:, None], hill(x) + noise * np.random.default_rng([seed, 1]).standard_normal(rows)


FAULTS = ("none", "curve", "offset", "drift", "fan", "heavy tails")


def faulty_predictions(fault: str, strength: float = 0.9) -> tuple[Floats, Floats]:
    """Truth and prediction for 200 made-up deliveries, in time order. The RMSE is always 5.

    strength runs from 0 (healthy residuals) to 1 (nothing but the fault).
    """
    rng = np.random.default_rng(4)
    y_pred, noise = rng.uniform(30, 70, 200), rng.standard_normal(200)
    centred = (y_pred - y_pred.mean()) / 20
    patterns = {
        "none": noise,
        "curve": centred**2 - np.mean(centred**2),
        "offset": np.ones(200),
        "drift": np.sin(np.linspace(0, 4 * np.pi, 200)),
        "fan": noise * (y_pred - 29) ** 1.5,
        "heavy tails": noise**3,
    }
    pattern = patterns[fault] / np.sqrt(np.mean(patterns[fault] ** 2))
    residuals = np.sqrt(1 - strength**2) * noise + strength * pattern
    return y_pred + 5 * residuals / np.sqrt(np.mean(residuals**2)), y_pred


def fifth_city() -> tuple[Floats, Floats]:
    """Lesson 10's practice: `y_true, y_pred` in time order, with one fault to find."""
    return faulty_predictions(FAULTS[3], 0.7)


def four_cities() -> dict[str, tuple[Floats, Floats]]:
    """Lesson 10's `y_true, y_pred` for four made-up cities. Their faults are the puzzle."""
    faults = {"City A": "none", "City B": "curve", "City C": "offset", "City D": "fan"}
    return {city: faulty_predictions(fault) for city, fault in faults.items()}
