"""record.json: the settings, what each path gave, and what each notebook earned. It only grows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from errorlab_tools.grader.marking.attempts import Run
from errorlab_tools.grader.marking.doubts import Basis
from errorlab_tools.grader.sandbox.protocol import Limits
from errorlab_tools.grader.submissions.deliveries import Delivery, HandIn

FILE = "record.json"
FORMAT = 2
Points = dict[str, float | None]  # By student.


@dataclass
class Settings:
    """As given on the command line, None stands for "as before"."""

    exercises: list[str] | None = None  # Each the course's number, or the path of a solution.
    points: dict[str, float] = field(default_factory=dict)
    written_points: float | None = None
    seconds: float | None = None
    megabytes: int | None = None
    gradebook: tuple[str, str] | None = None  # The file's name, and its text.
    gradebook_path: str | None = None
    column: str | None = None
    feedback_column: str | None = None

    def updated(self, given: "Settings") -> "Settings":
        new = {name: value for name, value in vars(given).items() if value is not None}
        new["points"] = self.points | given.points
        return replace(self, **new)

    def limits(self, confined: bool) -> Limits:
        return Limits(
            float(self.seconds or Limits.seconds), self.megabytes or Limits.megabytes, confined
        )


@dataclass
class Record:
    format: int = FORMAT
    settings: Settings = field(default_factory=Settings)
    deliveries: dict[str, Delivery] = field(default_factory=dict)  # By path.
    runs: dict[str, Run] = field(default_factory=dict)  # By notebook.
    adjusted: dict[str, Basis] = field(default_factory=dict)  # By student.
    points: Points = field(default_factory=dict)  # Each total, as last written.
    maximum: float = 1.0

    @property
    def files(self) -> list[HandIn]:
        files = (file for delivery in self.deliveries.values() for file in delivery.files)
        return sorted(files, key=lambda file: file.arrival)

    def add(self, path: str, delivery: Delivery) -> None:
        """What is new in it is a later attempt. What has vanished from it stays, unless moved."""
        old = self.deliveries.get(path) or replace(delivery, files=[])
        is_read_anew = delivery.layout_was_named and delivery.layout != old.layout
        given = delivery.files if is_read_anew else with_first_owners(delivery.files, old.files)
        arrivals = {file.identity: file.arrival for file in old.files if not file.gone}
        now = 1 + max((file.arrival for file in self.files), default=0)
        files = {f.identity: replace(f, arrival=arrivals.get(f.identity, now)) for f in given}
        present = {
            (file.notebook, file.inode) for file in delivery.files if file.inode or is_read_anew
        }
        for file in old.files:
            if file.name and (file.notebook, file.inode) not in present:
                files.setdefault(file.identity, replace(file, gone=True))
        self.deliveries[path] = replace(delivery, files=list(files.values()))


def with_first_owners(given: list[HandIn], before: list[HandIn]) -> Iterator[HandIn]:
    """0.2.0 read other owners from some paths, such as "ana" from ana_hw1.ipynb. They stay."""
    upgraded = [file for file in before if file.arrival == 0 and not file.owner.layout.is_platform]
    owners = {old.owner.name: old.owner for old in upgraded}
    loose = {old.name: old.owner.name for old in upgraded if old.owner.name in old.name}
    unchanged = {(old.owner.name, old.contents) for old in upgraded}
    for file in given:
        read = file.owner
        others = [read.rest, read.name.partition("_")[0]]  # As in late/ana_ex1 and ana_hw1.zip.
        names = [loose.get(file.name, read.name)]
        names += [name for name in others if (name, file.contents) in unchanged]
        yield replace(file, owner=next(filter(None, map(owners.get, names)), read))
