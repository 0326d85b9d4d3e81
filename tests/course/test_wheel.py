import os
import subprocess
import sys
from zipfile import ZipFile

from helpers import BLANKS, LESSONS, write

from errorlab_tools.course.wheel import wheel


def write_wheel(folder, with_tools=False):
    name, content = wheel(with_tools)
    return write(folder, {name: content}) / name


def test_the_wheel_holds_the_course_and_an_unpacked_copy_writes_the_same_wheel(tmp_path):
    wheel = write_wheel(tmp_path, with_tools=True)
    notebooks = [name for name in ZipFile(wheel).namelist() if name.endswith(".ipynb")]
    assert sorted(notebooks) == sorted(
        f"errorlab_tools/course_files/{path.parent.name}/{path.name}" for path in LESSONS + BLANKS
    )
    installed = tmp_path / "installed"
    ZipFile(wheel).extractall(installed)
    code = "from errorlab_tools.course.wheel import *; open('again', 'wb').write(wheel(True)[1])"
    code += "; print(PACKAGE)"
    environment = os.environ | {"PYTHONPATH": str(installed)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert os.fsdecode(said).strip() == str(installed / "errorlab_tools")
    assert (tmp_path / "again").read_bytes() == wheel.read_bytes()


def test_the_wheel_for_notebooks_holds_only_the_helper(tmp_path):
    names = ZipFile(write_wheel(tmp_path)).namelist()
    assert {name.partition("/")[0] for name in names if ".dist-info/" not in name} == {"errorlab"}
    assert not [name for name in names if "samples" in name or "entry_points" in name]
