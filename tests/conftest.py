import pytest
from hypothesis import HealthCheck, settings

from errorlab.checks import EXERCISES
from errorlab.grading import confinement
from errorlab.grading.batch import Marker
from errorlab.grading.child import Limits
from errorlab.grading.processes import Processes

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def processes():
    with Processes() as processes:
        yield processes


@pytest.fixture(scope="session")
def marker(processes):
    """Makes a Marker for some of the exercises, confined wherever this machine can confine."""

    def make(*numbers, seconds=10, jobs=2):
        exercises = [e for e in EXERCISES if not numbers or e.number in numbers]
        return Marker(processes, exercises, Limits(seconds, 500, not confinement.obstacle()), jobs)

    return make
