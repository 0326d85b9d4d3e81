"""Shuts a process in, on Linux: Landlock for files, and seccomp for everything else.

Only Landlock's first version (Linux 5.13) is used, so that every kernel confines alike. What later
versions added, such as truncation and signals, is closed by the list of system calls.
"""

import ctypes
import errno
import os
import shutil
import site
import socket
import struct
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from errorlab_tools import Refusal

SYSTEM = """/usr/lib /usr/lib64 /lib /lib64 /etc/ld.so.cache /usr/share/fonts /usr/share/zoneinfo
    /sys/devices/system/cpu /dev/urandom /proc/self/maps""".split()  # noqa: SIM905
HARMLESS = """read write readv writev pread64 pwrite64 sendfile lseek close dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync umask poll ppoll select pselect6 mmap munmap mremap mprotect madvise brk futex
    set_robust_list rseq rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause
    setitimer getitimer alarm nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time
    times getrusage getpid gettid getppid getuid geteuid getgid getegid getrandom uname sysinfo
    sched_yield sched_getaffinity getcpu exit exit_group
    epoll_create1 epoll_ctl epoll_wait epoll_pwait getsockname sendto recvfrom""".split()  # noqa: SIM905
CLONE_THREAD, SOCKET_TYPE = 0x10000, 0xF
PR_SET_SECCOMP, FILTER, PR_SET_NO_NEW_PRIVS = 22, 2, 38
NOBODY, OWN_PID = 65534, 0x7E57AB1E
PACKAGES = ("errorlab", "errorlab_tools", "numpy", "sklearn", "pandas", "IPython")


@cache
def obstacle() -> str:
    """Why code cannot be confined here, or "" if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    try:
        system_calls()
    except (ImportError, RuntimeError, OSError):
        return "libseccomp is not installed (on Debian and Ubuntu, install libseccomp2)"
    return "" if in_own_container() else trial_of_landlock()


@cache  # It stays so after a change of user.
def in_own_container() -> bool:
    """In the project's container, only root may open the hand-ins and the results.

    There, running students' code as another user does the work of Landlock, which may be absent.
    """
    return os.environ.get("ERRORLAB_OWN_CONTAINER") == "1" and os.geteuid() == 0


@contextmanager
def kept_for_its_owner(out: Path) -> Iterator[None]:
    """In the container, only a mounted folder outlives the run, and root writes to it."""
    if not in_own_container():
        yield
        return
    out, mounts = out.resolve(), Path("/proc/self/mountinfo").read_text().split()
    mount = Path(*out.parts[:3])
    if mount.parent != Path("/course") or str(mount) not in mounts:
        raise Refusal(f"{out} would be lost with the container. Give --out results/NAME.")
    try:
        yield
    finally:
        subprocess.run(["chown", "-Rhf", "--from=root", "--reference", mount, mount])


@cache
def trial_of_landlock() -> str:
    """Why it cannot be used, or "". It holds only for the thread that asks, so a thread can try."""

    def confined(scratch: Path) -> None:
        restrict_files(scratch)
        for path in [*package_files(), Path(os.__file__)]:
            path.read_bytes()
        (scratch / "trial").touch()

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        error = thread.submit(confined, Path(scratch)).exception()
    # On a Windows drive under WSL, a rule is accepted and then has no effect.
    cure = "It needs Linux 5.13 or newer and, under WSL, the course in your Linux home folder"
    return f"Landlock cannot be used ({error}). {cure}" if error else ""


@cache
def package_files() -> list[Path]:
    return [Path(spec.origin) for spec in map(find_spec, PACKAGES) if spec and spec.origin]


@cache
def readable() -> list[Path]:
    """Python, its libraries, this package and the system's libraries."""
    ours = [file.parent for file in package_files()[:2]]
    libraries = {file.parents[1] for file in package_files()[2:]}
    python = [f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", sysconfig.get_path("stdlib")]
    others = map(Path, python + site.getsitepackages() + SYSTEM)
    return [path for path in [*ours, *libraries.union(others)] if path.exists()]


def become_nobody(scratch: Path) -> None:
    os.chown(scratch, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def confine(scratch: Path) -> None:
    """For good: nothing that the process does afterwards can undo it."""
    if not (in_own_container() and trial_of_landlock()):
        restrict_files(scratch)
    restrict_system_calls()
    # Landlock does not govern permissions and dates, so they are shut everywhere. A copy in the
    # scratch folder goes without them.
    shutil.copymode = shutil.copystat = lambda *_args, **_options: None


def restrict_files(scratch: Path) -> None:
    import py_landlock as landlock
    from py_landlock import AccessFs, abi, prctl

    read = AccessFs.READ_FILE | AccessFs.READ_DIR
    write = AccessFs.WRITE_FILE | AccessFs.MAKE_REG | AccessFs.MAKE_DIR
    rules = {path: read if path.is_dir() else AccessFs.READ_FILE for path in readable()}
    rules[scratch] = read | write | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    rules[Path(os.devnull)] = AccessFs.READ_FILE | AccessFs.WRITE_FILE
    everything = abi.get_supported_fs(abi.ABIVersion(1))
    ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=everything))
    for path, access in rules.items():
        handle = os.open(path, os.O_PATH)
        landlock.add_rule(
            ruleset, landlock.PathBeneathAttr(allowed_access=access, parent_fd=handle)
        )
        os.close(handle)
    prctl.set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)


def restrict_system_calls() -> None:
    program = system_calls().replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    code = ctypes.create_string_buffer(program)
    header, libc = struct.pack("HP", len(program) // 8, ctypes.addressof(code)), ctypes.CDLL(None)
    libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if libc.prctl(PR_SET_SECCOMP, FILTER, header, 0, 0):
        raise OSError("The kernel refused the list of system calls")


@cache
def system_calls() -> bytes:
    """Whatever is not listed fails: sockets, new processes, chmod, links, raising a limit.

    Compiling the list is slow, so it is done once, with OWN_PID in place of the process's id.
    """
    import fcntl
    import termios

    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))

    def add(name: str, *conditions: Any, action: int = ALLOW) -> None:
        with suppress(OSError, ValueError):  # A call that this libseccomp doesn't know stays shut.
            rules.add_rule(action, name, *conditions)

    for name in HARMLESS:
        add(name)
    for name in ("kill", "tgkill"):
        add(name, Arg(0, EQ, OWN_PID))
    for name in ("clone3", "openat2"):  # "Not implemented" makes the C library use the older call.
        add(name, action=ERRNO(errno.ENOSYS))
    add("clone", Arg(0, MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    # An event loop wakes itself through a pair of streams, which can be joined to nothing else.
    stream = Arg(1, MASKED_EQ, SOCKET_TYPE, socket.SOCK_STREAM)
    add("socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    add("prlimit64", Arg(2, EQ, 0))
    # O_TRUNC empties a file even when it is opened for reading, which Landlock would allow.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            add(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    for command in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
        add("fcntl", Arg(1, EQ, getattr(fcntl, command)))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS):
        add("ioctl", Arg(1, EQ, request))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
