from hashlib import sha256

import numpy as np

from errorlab import load_california


def test_california_is_the_published_table():
    X, y = load_california()
    table = np.ascontiguousarray(np.column_stack([X, y]), dtype="<f8")
    assert sha256(table.tobytes()).hexdigest() == (
        "dfc7196b549ceb93965f28d3f7ccebe691dd64f824df83055fad5dd58e1c15cd"
    )
    assert " ".join([*X.columns, y.name]) == (
        "MedInc HouseAge AveRooms AveBedrms Population AveOccup Latitude Longitude MedHouseVal"
    )


def test_changing_one_copy_leaves_the_next_alone():
    X, y = load_california()
    X.iloc[0, 0] = y.iloc[0] = -1
    X, y = load_california()
    assert (X.iloc[0, 0], y.iloc[0]) == (8.3252, 4.526)
