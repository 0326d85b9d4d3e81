"""The frames that Python computes. test_browser.py moves the controls."""

import gzip
import json
import warnings
from functools import cache, partial
from html import unescape
from inspect import signature
from itertools import product

import numpy as np
import pytest
from explorer_numbers import assert_numbers

from errorlab import explorers
from errorlab_tools.course.site.frames import write_frames

each = pytest.mark.parametrize("name", explorers.__all__)


@cache
def built(name):
    return getattr(explorers, name)()


def corners(explorer):
    """Both ends of every slider, with every choice in every menu."""
    choices = [
        control.values if control.is_menu else [control.values[0], control.values[-1]]
        for control in explorer.controls.values()
    ]
    states = [tuple(state.values()) for state in explorer.states]
    return [states.index(corner) for corner in product(*choices)]


def is_reachable(explorer, number):
    state = explorer.states[number]
    for name, control in explorer.controls.items():
        if control.limits:
            first, last = control.limits(*map(state.get, signature(control.limits).parameters))
            if state[name] not in control.values[first : last + 1]:
                return False
    return True


@each
def test_numbers_at_the_extremes_and_in_between(name):
    explorer = built(name)
    between = np.random.default_rng(0).integers(len(explorer.states), size=4).tolist()
    with warnings.catch_warnings(action="error"):
        frames = explorer.frames(
            n for n in [*corners(explorer), *between] if is_reachable(explorer, n)
        )
    assert len(frames) > 2
    for state, frame in frames.items():
        assert_numbers(explorer, explorer.states[int(state)], frame["numbers"])


@each
def test_every_control_is_labelled_and_changes_the_picture(name):
    explorer = built(name)
    start = explorer.states.index(explorer.start)
    for parameter, control in explorer.controls.items():
        position = control.values.index(control.start)
        moved = {parameter: control.values[position - 1 if position else 1]}
        state = explorer.states.index(explorer.start | moved)
        before, after = explorer.frames([start, state]).values()
        assert control.label in unescape(explorer.html()) and before["pieces"] != after["pieces"]
    assert {"image/png", "text/html"} <= explorer._repr_mimebundle_()[0].keys()


@each
def test_a_frame_does_not_depend_on_the_one_before(name):
    explorer = built(name)
    first, *others = corners(explorer)
    alone = explorer.frames([first])
    explorer.frames(others)
    assert explorer.frames([first]) == alone


@each
def test_the_first_frame_comes_with_the_explorer(name):
    explorer = built(name)
    (frame,) = explorer.setup()["first"].values()
    assert frame["numbers"] == list(explorer.numbers_at().values())


def test_a_ring_runs_along_its_track_and_stays_on_the_chart():
    explorer = built("bread_order")
    cost = explorer.numbers_at(order=30, lost_sale=9)["Cost a day (euros)"]
    track, dot = (line.get_xydata() for line in explorer.artists[1])
    assert dot.tolist() == [[30, pytest.approx(float(cost), abs=0.01)]] == track[20:21].tolist()
    assert track[0, 1] > explorer.panels[1].get_ylim()[1]
    assert np.max(explorer.setup()["handles"][1]["places"]["rows"]) < 100


def test_the_line_and_its_residuals_stay_on_the_chart():
    explorer = built("line")
    for state in filter(partial(is_reachable, explorer), range(len(explorer.states))):
        explorer.numbers_at(**explorer.states[state])
        for line in (artist for panel in explorer.artists for artist in panel):
            low, high = line.axes.get_ylim()
            assert not np.any((np.array(line.get_ydata()) < low) | (line.get_ydata() > high))


@pytest.mark.parametrize("name", explorers.__all__)
def test_nothing_leaves_an_axis_that_has_no_limits_of_its_own(name):
    explorer = built(name)
    for state in corners(explorer):
        explorer.numbers_at(**explorer.states[state])
        for ax in explorer.panels:
            for line in ax.lines:
                if line.get_animated():
                    x, y = line.get_xydata().T
                    (left, right), (low, high) = ax.get_xbound(), ax.get_ybound()
                    assert not (ax.get_autoscalex_on() and np.any((x < left) | (x > right)))
                    assert not (ax.get_autoscaley_on() and np.any((y < low) | (y > high)))


def test_the_files_for_a_page_hold_the_frames_that_a_notebook_gets(tmp_path):
    explorer = built("bread_order")
    write_frames(tmp_path, "bread_order")
    written = {}
    for file in (tmp_path / "bread_order").iterdir():
        written |= json.loads(gzip.decompress(file.read_bytes()))
    assert len(written) == len(explorer.states)
    for state in (0, 77, 215):
        assert explorer.reply([state]) == {str(state): written[str(state)]}
