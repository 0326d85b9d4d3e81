"""Opens a results folder, whichever release wrote it."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import msgspec

from errorlab.checking.verdicts import Cause, Status, Verdict
from errorlab_tools import Refusal
from errorlab_tools.grader.exports.tables import JSON, SOURCES
from errorlab_tools.grader.marking.attempts import Attempt, Run
from errorlab_tools.grader.marking.marks import Standing
from errorlab_tools.grader.notes import Say
from errorlab_tools.grader.record.contents import FILE, FORMAT, Record, Settings
from errorlab_tools.grader.scheme import COURSE, USUAL
from errorlab_tools.grader.submissions.deliveries import INHERITED, Delivery, HandIn
from errorlab_tools.grader.submissions.platforms import Owner

Json = dict[str, Any]
LAYOUTS = {source: layout for layout, source in SOURCES.items()}
DAMAGE = ValueError, LookupError, TypeError, AttributeError, OSError, msgspec.MsgspecError


def open_record(out: Path) -> tuple[Record, bool]:
    """The record, and whether an earlier release wrote it."""
    path, results = out / FILE, out / JSON
    try:
        if not path.exists():
            return (from_results(results), True) if results.exists() else (Record(), False)
        # Two of format 1's kinds of note are now one.
        stored = msgspec.json.decode(
            path.read_bytes().replace(b"-shortfall-after-error", b"-shortfall")
        )
        if stored["format"] > FORMAT:
            raise Refusal(f"{path} is from a later version of errorlab. Upgrade this one.")
        if is_older := stored["format"] < FORMAT:
            upgrade(stored, json.loads(results.read_bytes())["students"])
        return msgspec.convert(stored, Record), is_older
    except DAMAGE as error:
        raise Refusal(
            f"The results in {out} are damaged, or are not errorlab's ({error}). Give --out a "
            f"new folder. Or is it {FILE}? Remove it, and the marks are taken from {JSON}."
        ) from None


def upgrade(record: Json, students: list[Json]) -> None:
    """From format 1. All its files get arrival 0, as it knew no order among paths."""
    settings = record["settings"]
    settings["exercises"] = settings["exercises"] and [*map(str, settings["exercises"])]
    record |= {"format": FORMAT, "maximum": students[0]["max_points"]}
    for run in record["runs"].values():
        graded_for = re.findall(r"(\d)[],]", run["stamp"]) or students[0]["exercises"]
        run["editions"] = dict.fromkeys(graded_for, "")
        for holder in [run, *run["attempts"].values()]:
            # The kinds that have gone held nobody back.
            holder["notes"] = [note for note in holder["notes"] if note["kind"] in list(Say)]
    for basis in record["adjusted"].values():
        basis["doubts"] = [Say.BETTER_COUNTS, *(json.loads(d)["kind"] for d in basis["doubts"])]
        basis["lines"] = [points for points in basis["lines"] if points >= 0]
    counted_for = defaultdict(set)
    for student in students:
        for link in student["notebooks"].values():
            counted_for[Path(link).stem].add(student["id"])
    for delivery in record["deliveries"].values():
        for file in delivery["files"]:
            problem, notebook = file["problem"], file["notebook"]
            file["problem"] = f"could not be read ({problem['kind'][5:]})" if problem else ""
            file["arrival"] = -1 if notebook.startswith(INHERITED) else 0
            keep_id(file["owner"], counted_for[notebook], set(record["points"]))


def keep_id(owner: Json, counted_for: set[str], everyone: set[str]) -> None:
    """Format 1 kept only a file's name for its owner. results.json shows whom that became."""
    read = owner["id"]
    hints = {read, *owner["clues"]}
    ids = counted_for & hints or everyone & hints or counted_for
    owner["doubt"] = Say.NAMELESS if Say.NAMELESS in str(owner["doubts"]) else None
    # A number from Moodle may be a group's.
    owner["sure"] = owner["layout"] != "moodle" and not owner["anonymous"]
    if len(ids) == 1 and read not in ids and owner["sure"]:
        owner["id"] = min(ids)
        if owner["id"] in re.findall(r"\d{3,}", read):
            owner["doubt"] = Say.BY_A_PART


def from_results(path: Path) -> Record:
    """0.1.0 kept only results.json. Each student becomes one hand-in, earlier than any other."""
    students, files, record = json.loads(path.read_bytes())["students"], [], Record()
    for student in students:
        id = student["id"]
        key = INHERITED + id
        owner = Owner(LAYOUTS[student["source"]], id, student["name"], late=student["late"])
        files.append(HandIn("the earlier results", owner, key, arrival=-1))
        record.runs[key], record.points[id] = run_of(student), student["points"]
    keys, record.maximum = sorted(students[0]["exercises"]), students[0]["max_points"]
    record.settings = Settings(exercises=None if keys == USUAL else keys)
    record.deliveries[str(path.resolve())] = Delivery(owner.layout, files)
    return record


def run_of(student: Json) -> Run:
    attempts = {
        key: Attempt(
            {name: verdict_of(student["tasks"][name]) for name in COURSE[key].points}, {}, []
        )
        for key, points in student["exercises"].items()
        if points is not None
    }
    kind = Say.OLD_DOUBT if student["status"] == Standing.NEEDS_REVIEW else Say.OLD_REMARK
    notes = [kind.note(text=text) for text in student["notes"]]
    editions = dict.fromkeys(student["exercises"], "")
    return Run(INHERITED, editions, attempts, student["written"], notes)


def verdict_of(task: Json) -> Verdict:
    return Verdict(Status(task["status"]), causes=[Cause(task["mistake"], task["message"])])
