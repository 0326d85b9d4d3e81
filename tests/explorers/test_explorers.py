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
from explorer_numbers import LINEAR, Y_TEST, assert_numbers
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from errorlab import explorers
from errorlab.display.style import TOO_HIGH, TOO_LOW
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
def test_a_first_move_needs_no_request(name):
    explorer = built(name)
    setup = explorer.setup(steps_ahead=1)
    for parameter, position in zip(explorer.controls, setup["start"], strict=True):
        for value in explorer.controls[parameter].values[max(position - 1, 0) : position + 2]:
            state = explorer.states.index(explorer.start | {parameter: value})
            assert str(state) in setup["first"]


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


def test_the_maps_colours_are_as_common_as_the_rows():
    explorer = explorers.price_bands()
    explorer.numbers_at(band="1 to 2", split="True value")
    figure = explorer.picture.figures[0]
    figure.set_dpi(300)
    figure.set_frameon(True)
    FigureCanvasAgg(figure).draw()
    for artist in explorer.artists[0]:
        figure.draw_artist(artist)
    pixels = np.asarray(figure.canvas.buffer_rgba())[:, :, :3] / 255
    high, low = (
        np.sum(np.abs(pixels - to_rgb(look["color"])).max(axis=2) < 0.1)
        for look in (TOO_HIGH, TOO_LOW)
    )
    band = (Y_TEST > 1) & (Y_TEST <= 2)
    assert high / (high + low) == pytest.approx(np.mean(LINEAR[band] > Y_TEST[band]), abs=0.08)


def test_the_files_for_a_page_hold_the_frames_that_a_notebook_gets(tmp_path):
    explorer = built("bread_order")
    write_frames(tmp_path, "bread_order")
    written = {}
    for file in (tmp_path / "bread_order").iterdir():
        written |= json.loads(gzip.decompress(file.read_bytes()))
    assert len(written) == len(explorer.states)
    for state in (0, 77, 215):
        assert explorer.reply([state]) == {str(state): written[str(state)]}
