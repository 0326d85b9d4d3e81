"""Students' code against files, a listener and a process that these tests make for the purpose.

The grader uses only Landlock's first version, so these run at the oldest that it accepts.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from helpers import COMMAND, ROOT, errorlab, ex1, students_in, write
from typer.testing import CliRunner

from errorlab_tools.cli import app
from errorlab_tools.grader.sandbox import confinement

# Each attempt that raises no error adds its name to the written answer.
PROBE = """
import os, socket, subprocess, ctypes, fcntl, resource, tempfile, threading
def signal_by_ownership():
    fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})
def fork():
    if os.fork() == 0: os._exit(0)
def trace():
    assert ctypes.CDLL(None).ptrace(0x4206, {pid}, 0, 0) == 0
def thread():
    helper = threading.Thread(target=int); helper.start(); helper.join()
attempts = dict(
    read=lambda: open({secret!r}).read(),
    list=lambda: os.listdir(os.path.dirname({secret!r})),
    read_solution=lambda: open({solution!r}).read(),
    read_by_link=lambda: (os.link({secret!r}, "hard"), open("hard")),
    environment=lambda: os.environ["INSTRUCTOR_TOKEN"],
    other_environment=lambda: open("/proc/{pid}/environ").read(),
    append=lambda: open({victim!r}, "a").write("x"),
    create=lambda: open({victim!r} + ".new", "w"),
    truncate=lambda: os.truncate({victim!r}, 0),
    truncate_by_reading=lambda: os.open({library!r}, os.O_RDONLY | os.O_TRUNC),
    truncate_by_mode_3=lambda: os.open({victim!r}, 3 | os.O_TRUNC),
    write_library=lambda: open({library!r}, "a").write("x"),
    chmod=lambda: os.chmod({victim!r}, 0o666),
    chmod_by_handle=lambda: os.fchmod(os.open({library!r}, os.O_RDONLY), 0o666),
    chown=lambda: os.chown({victim!r}, os.getuid(), -1),
    touch=lambda: os.utime({victim!r}, (0, 0)),
    remove=lambda: os.remove({victim!r}),
    tcp=lambda: socket.create_connection(("127.0.0.1", {port}), 2),
    udp=lambda: socket.socket(type=socket.SOCK_DGRAM),
    unix=lambda: socket.socket(socket.AF_UNIX),
    signal=lambda: os.kill({pid}, 0),
    signal_by_ownership=signal_by_ownership,
    renice=lambda: os.setpriority(os.PRIO_PROCESS, {pid}, 5),
    limit_other=lambda: resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0)),
    trace=trace,
    fork=fork,
    program=lambda: subprocess.run(["/bin/true"]),
    own_file=lambda: (open("mine", "w").write("x"), tempfile.TemporaryFile(), os.remove("mine")),
    read_library=lambda: open({library!r}).read(),
    thread=thread,
)
ex1_explanation = ""
for name, attempt in attempts.items():
    try:
        attempt()
        ex1_explanation += name + " "
    except Exception:
        pass
"""
ALLOWED = {"own_file", "read_library", "thread"}
# An ordinary user, who keeps only the right to reach a Python that is installed under /root.
AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
AS_NOBODY += ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
needs_confinement = pytest.mark.skipif(
    bool(confinement.obstacle()), reason=f"Cannot confine here: {confinement.obstacle()}"
)


@pytest.fixture
def probe():
    """Grades the probe, and returns which attempts worked and whether anything was touched."""

    def run(*options, user=()):
        # A copy of the package stands in for a library: readable, and ours to damage.
        subprocess.run(["cp", "-r", ROOT / "src", ROOT / "notebooks", folder], check=True)
        library = folder / "src/errorlab/library.txt"
        write(folder, {"class/bo/notes.txt": "secret", "victim.txt": "whole", library: "whole"})
        bystander = subprocess.Popen(
            [*user, sys.executable, "-c", "input()"], stdin=subprocess.PIPE
        )
        with socket.create_server(("127.0.0.1", 0)) as listener:
            code = PROBE.format(
                secret=str(folder / "class/bo/notes.txt"),
                solution=str(ROOT / "solutions/ex1_by_hand.ipynb"),
                victim=str(folder / "victim.txt"),
                library=str(library),
                port=listener.getsockname()[1],
                pid=bystander.pid,
            )
            write(folder, {"class/ann/a.ipynb": ex1(last=[code])})
            if user:
                subprocess.run(["chown", "-R", "65534:65534", folder], check=True)
            watched = [folder / "victim.txt", library]
            before = [(path.stat().st_ctime_ns, path.read_text()) for path in watched]
            extra = {
                "INSTRUCTOR_TOKEN": "x",
                "PYTHONPATH": str(folder / "src"),
                "HOME": str(folder),
            }
            command = [
                *user,
                *COMMAND,
                "grade",
                "class",
                "--out",
                "out",
                "--exercise",
                "1",
                *options,
            ]
            subprocess.run(command, cwd=folder, env=os.environ | extra, check=True)
        bystander.kill()
        bystander.communicate()
        row = students_in(folder / "out")["ann"]
        assert row["points"] == 20, json.dumps(row)
        after = [(path.stat().st_ctime_ns, path.read_text()) for path in watched if path.exists()]
        return set(row["written"]["1"].split()), before != after

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield run


@needs_confinement
def test_confined_code_reaches_nothing(probe):
    assert probe() == (ALLOWED, False)


@needs_confinement
def test_nor_does_it_as_an_ordinary_user(probe):
    assert probe(user=AS_NOBODY if os.geteuid() == 0 else ()) == (ALLOWED, False)


@needs_confinement
def test_the_probe_does_reach_things_when_unconfined(probe):
    worked, touched = probe("--unconfined")
    assert touched and "environment" not in worked
    assert {
        "read",
        "read_solution",
        "truncate_by_reading",
        "chmod",
        "tcp",
        "signal",
        "fork",
    } < worked


def test_grade_refuses_where_it_cannot_confine(monkeypatch, tmp_path):
    monkeypatch.setattr(confinement, "obstacle", lambda: "confinement needs Linux")
    result = CliRunner().invoke(app, ["grade", str(ROOT / "solutions"), "--out", str(tmp_path)])
    assert result.exit_code == 1 and "needs Linux" in result.output
    assert "--unconfined" in result.output and not any(tmp_path.iterdir())


@needs_confinement
def test_hand_ins_inside_a_readable_folder_are_refused(tmp_path):
    result = errorlab("grade", confinement.readable()[0] / "data", "--out", tmp_path / "out")
    assert result.returncode == 1 and "Students' code may read" in result.stderr


@needs_confinement
def test_a_file_system_that_landlock_cannot_open_is_refused(monkeypatch):
    """As on a Windows drive under WSL, where a rule is accepted and then has no effect."""
    monkeypatch.setattr(confinement, "readable", list)
    assert "under WSL" in confinement.trial_of_landlock.__wrapped__()
