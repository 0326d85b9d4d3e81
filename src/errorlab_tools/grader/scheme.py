"""What was set, and what it is worth. The course's exercises and one's own look alike here."""

from dataclasses import dataclass, field
from functools import cached_property

from errorlab.checking.tasks import Function
from errorlab.exercises import EXERCISES
from errorlab_tools.authoring.solutions import Solution
from errorlab_tools.course.files import lesson_titles


@dataclass(frozen=True, eq=False)
class Part:
    """One exercise. Its key is the course's number for it, or its notebook's name."""

    key: str
    file: str  # The notebook's name, without .ipynb.
    title: str
    question: str  # For the written answer, if it has one.
    points: dict[str, float]  # By task.
    values: set[str]  # The tasks whose answer is no function.
    lessons: dict[str, str]  # By task, the title of the lesson that teaches it.
    solution: Solution | None = None  # Of an instructor's own exercise.


TITLES = {lesson: title.replace("*", "") for lesson, title in lesson_titles().items()}
COURSE = {
    str(number): Part(
        str(number),
        exercise.file,
        exercise.title,
        exercise.question,
        {task.name: task.points for task in exercise.tasks},
        {task.name for task in exercise.tasks if not isinstance(task, Function)},
        {task.name: TITLES[task.lesson] for task in exercise.tasks if task.lesson in TITLES},
    )
    for number, exercise in EXERCISES.items()
}
USUAL = [str(number) for number, exercise in EXERCISES.items() if not exercise.only_when_named]


def own_part(solution: Solution) -> Part:
    key, points = solution.name, solution.points
    return Part(key, key, solution.title, solution.question, points, solution.values, {}, solution)


@dataclass(frozen=True)
class Scheme:
    parts: list[Part]
    points: dict[str, float] = field(default_factory=dict)  # Tasks that are worth something else.
    written_points: float = 0

    @cached_property
    def keys(self) -> dict[str, str]:
        """Each with its edition, which changes whenever its right answers may have."""
        return {part.key: part.solution.edition if part.solution else "" for part in self.parts}

    @property
    def solutions(self) -> list[Solution]:
        return [part.solution for part in self.parts if part.solution]

    @cached_property
    def worth(self) -> dict[str, float]:
        """By task."""
        tasks = (task for part in self.parts for task in part.points.items())
        return {name: neat(self.points.get(name, usual)) for name, usual in tasks}

    @cached_property
    def known(self) -> list[Part]:
        """What a notebook may be for: these parts, and the course's others."""
        others = [part for part in COURSE.values() if self.worth.keys().isdisjoint(part.points)]
        return self.parts + others

    def most_for(self, part: Part) -> float:
        written = self.written_points if part.question else 0
        return neat(sum(self.worth[task] for task in part.points) + written)

    @cached_property
    def maximum(self) -> float:
        return neat(sum(map(self.most_for, self.parts)))


def neat(points: float) -> float:
    """To two decimals, and 18 in place of 18.0."""
    rounded = round(points, 2)
    return rounded if rounded % 1 else int(rounded)
