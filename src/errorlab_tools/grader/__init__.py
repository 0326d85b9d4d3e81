"""From hand-ins to marks: read, run, judge, record, export. `assignment` joins the steps."""

from enum import StrEnum

MANIFEST = ".errorlab.json"  # Lists what the last run wrote, and so marks a folder of results.
STAGE = ".errorlab-stage"  # Marks one too, while a run is at work in it.


class Layout(StrEnum):
    """How the hand-ins in one path are arranged."""

    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    FOLDERS = "folders"
    FILES = "files"

    @property
    def is_platform(self) -> bool:
        return self not in (Layout.FOLDERS, Layout.FILES)
