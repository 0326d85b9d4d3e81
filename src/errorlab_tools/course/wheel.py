"""This copy of the package as a wheel, for the site and for autograders.

It needs no build tool, network or clone, so it works wherever the package is installed.
"""

import hashlib
from base64 import urlsafe_b64encode
from importlib.metadata import distribution

from errorlab_tools.archives import zipped
from errorlab_tools.course.files import HELPER, PACKAGE, course_order, files_in, place_of

WHEEL = "Wheel-Version: 1.0\nGenerator: errorlab\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def wheel(with_tools: bool = False) -> tuple[str, bytes]:
    """Its file's name and its content, which is the same for the same package.

    Without the tools it holds only what a notebook imports, and so none of the sample answers.
    """
    installed = distribution("errorlab")
    name = f"errorlab-{installed.version}"
    files, copied = files_in(HELPER, "errorlab/"), ["METADATA", "licenses/LICENSE"]
    if with_tools:
        files |= files_in(PACKAGE, "errorlab_tools/")
        for path in course_order():
            files[f"errorlab_tools/course_files/{place_of(path)}"] = path.read_bytes()
        copied.append("entry_points.txt")
    about = {"WHEEL": WHEEL} | {file: installed.read_text(file) or "" for file in copied}
    files = dict(sorted(files.items()))
    files |= {f"{name}.dist-info/{file}": text.encode() for file, text in about.items()}
    files[f"{name}.dist-info/RECORD"] = record(files, f"{name}.dist-info/RECORD")
    return f"{name}-py3-none-any.whl", zipped(files.items())


def record(files: dict[str, bytes], own_name: str) -> bytes:
    """The list of files and their digests that every wheel carries."""
    rows = ""
    for name, content in files.items():
        digest = urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows += f'"{name}",sha256={digest},{len(content)}\n'
    return f"{rows}{own_name},,\n".encode()
