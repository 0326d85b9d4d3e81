"""The exercises, as declarations: what is asked, the right answer and its slips."""

from collections.abc import Container

from errorlab.checking.tasks import Exercise, Function
from errorlab.exercises import ex1, ex2, ex3, ex4, ex5, ex6

EXERCISES = {module.EXERCISE.number: module.EXERCISE for module in (ex1, ex2, ex3, ex4, ex5, ex6)}
TASKS = {task.name: task for exercise in EXERCISES.values() for task in exercise.tasks}


def exercises_with(names: Container[str]) -> list[Exercise]:
    """The exercises that a notebook with these names is for.

    A function may be pasted into another exercise as a helper, so functions decide only where
    the notebook has no other answer.
    """
    found = [task for task in TASKS.values() if task.name in names]
    telling = {task for task in found if not isinstance(task, Function)} or set(found)
    return [exercise for exercise in EXERCISES.values() if telling.intersection(exercise.tasks)]
