"""feedback.zip, which Canvas or Moodle hands out to the students."""

import json
import re
from collections import Counter
from typing import Any

from errorlab_tools.archives import zipped
from errorlab_tools.grader import Layout
from errorlab_tools.grader.exports.pages import feedback_page, feedback_text
from errorlab_tools.grader.marking.marks import Lists, Mark
from errorlab_tools.grader.submissions.deliveries import HandIn
from errorlab_tools.grader.submissions.notebooks import Store, read_json
from errorlab_tools.grader.submissions.uploads import OPENED, is_zip

NO_CELLS = b'{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": []}'


def archive_of(marks: list[Mark], store: Store, lists: Lists) -> bytes:
    """Those for whose feedback the platform has no place of their own are added to the `lists`."""
    platforms = {mark.source for mark in marks} & {Layout.CANVAS, Layout.MOODLE}
    # A Canvas group shares an attachment, and its re-upload goes to them all. Moodle takes the
    # number in a folder's name for the recipient, and in a group assignment that is a group's.
    holders = Counter(id for mark in marks for id in {file.owner.when for file in carriers(mark)})
    has_groups = any(mark.entry.group for mark in marks)
    sent: dict[str, bytes] = {}
    for mark in (mark for mark in marks if mark.files or mark.has_mark):
        own = {}
        is_shared = has_groups or any(holders[file.owner.when] > 1 for file in carriers(mark))
        if {mark.source} == platforms and not (mark.doubt or is_shared):
            own = for_canvas(mark, store) if Layout.CANVAS in platforms else for_moodle(mark)
        sent |= own
        if platforms and not own:
            lists["Not in feedback.zip, so send them their page from feedback/ yourself"][mark] = ""
    return zipped(sent.items())


def for_moodle(mark: Mark) -> dict[str, bytes]:
    """Moodle splits the name at underscores, and takes the second part for the number."""
    name = re.sub(r"[\W_]+", " ", mark.name).strip()[:80]
    place = f"{name}_{mark.id}_assignsubmission_file_/feedback.html"
    return {place: feedback_page(mark)} if name and mark.id.isdigit() else {}


def carriers(mark: Mark) -> list[HandIn]:
    """The uploads that counted or, if none came through Canvas, the last that did."""
    uploads = [file for file in mark.files if OPENED.search(file.owner.attachment)]
    counted = [file for file in mark.kept.values() if file in uploads]
    return counted or sorted(uploads, key=lambda file: file.owner.when)[-1:]


def for_canvas(mark: Mark, store: Store) -> dict[str, bytes]:
    """Canvas shows a file under the name of their upload, so a notebook goes back as a notebook.

    Each also carries the exercises that came another way.
    """
    files, uploads = {}, carriers(mark)
    for upload in uploads:
        # Canvas passes over a name whose last part begins with "link".
        name = re.sub(r"_(link[^_]*)$", r"_-\1", upload.owner.attachment)
        if is_zip(name):
            files[name] = zipped([("feedback.html", feedback_page(mark))])
            continue
        keys = [k for k, c in mark.counted.items() if c.file == upload or c.file not in uploads]
        counted = list(mark.kept.values())
        # Where an emailed notebook counted, that is the one which the feedback describes.
        digest = (counted[0] if counted and upload not in counted else upload).notebook
        own = store.path(digest).read_bytes() if digest else NO_CELLS
        files[name] = with_cell_on_top(read_json(own), feedback_text(mark, keys))
    return files


def with_cell_on_top(notebook: Any, text: str) -> bytes:
    """In a fence longer than any in the text, nothing is read as Markdown, HTML or a formula."""
    fence = "```" + max(re.findall("`+", text), default="")
    source = f"## Feedback\n\n{fence}text\n{text}\n{fence}"
    cell = {"cell_type": "markdown", "metadata": {}, "source": source}
    if any("id" in other for other in notebook["cells"]):
        cell["id"] = f"feedback-{len(notebook['cells'])}"
    return json.dumps(notebook | {"cells": [cell, *notebook["cells"]]}).encode()
