"""A solution notebook as an exercise: its answers, its question and its data. Nothing is run."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from errorlab_tools import Refusal
from errorlab_tools.authoring.markers import (
    HIDDEN,
    HOW_TO_MARK,
    WRITTEN,
    Marked,
    SolutionCell,
    head_of,
    marked_in,
    read_cell,
)
from errorlab_tools.course.files import cells_in, files_in, title_of

NAME_LINE = "# This is the exercise `{}`."  # It begins a hand-out, and the grader reads it.
COURSE_FILE = re.compile(r"(?<=`)exercises/ex\d\w+\.ipynb(?=`)")
MOST_DATA = 200_000_000  # bytes


@dataclass(frozen=True, eq=False)
class Solution:
    path: Path
    name: str  # Its key: the file's name, or the course's number for it.
    title: str
    cells: list[SolutionCell]
    answers: dict[str, Marked]
    data: dict[str, bytes]  # By their places in data/.

    @property
    def points(self) -> dict[str, float]:
        return {name: answer.points for name, answer in self.answers.items()}

    @property
    def values(self) -> set[str]:
        """The answers that are no function."""
        return {name for name, a in self.answers.items() if not head_of(name, a.cell.source)}

    @property
    def code_cells(self) -> list[SolutionCell]:
        return [cell for cell in self.cells if cell.kind == "code"]

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.code_cells]

    @cached_property
    def handed_out(self) -> list[str]:
        return [*map(self.as_handed_out, self.cells)]

    def as_handed_out(self, cell: SolutionCell) -> str:
        if cell.is_written:
            return f"**Your answer to exercise {self.name}**\n\n{cell.blank}"
        # A resit is a copy of an exercise that names its own file.
        return cell.blank if self.name.isdigit() else COURSE_FILE.sub(self.path.name, cell.blank)

    @cached_property
    def edition(self) -> str:
        code = [(cell.source, cell.is_hidden) for cell in self.code_cells]
        data = {name: sha256(content).hexdigest() for name, content in self.data.items()}
        return sha256(ascii([code, data]).encode()).hexdigest()[:16]

    @property
    def question(self) -> str:
        """The last text above the written answer, less its heading."""
        above = ""
        for cell in self.cells:
            if cell.blank and cell.is_written:
                return re.sub(r"(?m)^#+ .*", "", above).strip() or "The written answer."
            if cell.blank and cell.kind == "markdown":
                above = cell.blank
        return ""

    @property
    def model_answer(self) -> str:
        text = "".join(cell.source for cell in self.cells if cell.is_written)
        return WRITTEN.sub("", text, count=1).strip()

    @property
    def look_for(self) -> str:
        """The notes for markers, which are the hidden Markdown cells."""
        notes = [cell.source for cell in self.cells if cell.is_hidden and cell.kind == "markdown"]
        return HIDDEN.sub("", "\n\n".join(notes)).strip()


def read_solution(path: Path) -> Solution:
    if not path.is_file() or path.suffix.lower() != ".ipynb":
        raise Refusal(f"There is no notebook {path}. An exercise is a number, or an .ipynb file.")
    if path.stem.isdigit():
        raise Refusal(f"The numbers are the course's exercises. Give {path.name} another name.")
    cells = [read_cell(c, f"{path.name}, cell {n}") for n, c in enumerate(cells_in(path), 1)]
    for cell in [cell for cell in cells if cell.is_written][1:]:
        raise Refusal(f"{cell.where} is a second written answer. Ask both questions in one cell.")
    answers = {}
    for cell in cells:
        for answer in marked_in(cell):
            if answer.name in answers:
                raise Refusal(f"{cell.where} marks `{answer.name}` again. Give each its own name.")
            answers[answer.name] = answer
    if not answers:
        raise Refusal(f"{path.name} marks no answer. {HOW_TO_MARK}")
    data = data_in(path.with_name("data"))
    return Solution(path, path.stem, title_of(path), cells, answers, data)


def data_in(folder: Path) -> dict[str, bytes]:
    if sum(path.lstat().st_size for path in folder.rglob("*")) > MOST_DATA:
        raise Refusal(f"{folder} holds over {MOST_DATA // 10**6} MB. Keep only what is needed.")
    return files_in(folder)


def kept_copy(name: str) -> str:
    """Where a results folder, or an autograder, has a solution. Its data/ lies beside it."""
    return f"solutions/{name}/{name}.ipynb"


def files_of(solution: Solution) -> dict[str, bytes]:
    folder = f"solutions/{solution.name}/data"
    data = {f"{folder}/{name}": content for name, content in solution.data.items()}
    return data | {kept_copy(solution.name): solution.path.read_bytes()}
