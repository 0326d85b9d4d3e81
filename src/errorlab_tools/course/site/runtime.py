"""The Python that the site serves: Pyodide and NumPy, fetched once by npm and pip."""

import gzip
import hashlib
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from platformdirs import user_cache_path

from errorlab_tools import Refusal
from errorlab_tools.archives import zipped
from errorlab_tools.course.files import HELPER, PACKAGE, files_in

PYODIDE = "pyodide-314.0.7.tgz"
NUMPY = "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
SHA256 = {
    PYODIDE: "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0",
    NUMPY: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
NPM_PACK = "pack pyodide@314.0.7 --fetch-retries=0 --fetch-timeout=60000 --no-update-notifier"
PIP_DOWNLOAD = (
    "-m pip download numpy==2.6.0 --platform pyemscripten_2026_0_wasm32 --python-version 3.14 "
    "--only-binary=:all: --no-deps --retries 0"
)
FROM_PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
UNUSED = re.compile(r"/tests/|\.(pyi|a|h)$")  # Of NumPy's files.
CACHE = user_cache_path("errorlab")


def fetch() -> None:
    """Puts both files in the cache, or refuses."""
    npm = shutil.which("npm") or "npm"  # Windows needs its full name.
    download(CACHE / PYODIDE, [npm, *NPM_PACK.split()])
    download(CACHE / NUMPY, [sys.executable, *PIP_DOWNLOAD.split()])


def download(path: Path, command: list[Any]) -> None:
    if is_genuine(path):
        return
    CACHE.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    said = subprocess.run(command, cwd=CACHE, capture_output=True, errors="replace")
    if not is_genuine(path):
        raise Refusal(f"{path.name} could not be fetched with its known SHA-256.\n{said.stderr}")


def is_genuine(path: Path) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == SHA256[path.name]


def write_runtime(folder: Path) -> None:
    """Every file is compressed here, since a plain file server sends it as it is."""
    shutil.copytree(PACKAGE / "data/licences", folder / "licences")
    with tarfile.open(CACHE / PYODIDE) as archive:
        for name in FROM_PYODIDE.split():
            content = archive.extractfile(f"package/{name}").read()  # type: ignore[union-attr]
            (folder / f"{name}.packed").write_bytes(gzip.compress(content, 6))
    with ZipFile(CACHE / NUMPY) as wheel:
        needed = [(name, wheel.read(name)) for name in wheel.namelist() if not UNUSED.search(name)]
        wheel.extract("numpy-2.6.0.dist-info/licenses/LICENSE.txt", folder / "licences")
    entry_point = "in_browser.py", (PACKAGE / "course/site/in_browser.py").read_bytes()
    ours = [*files_in(HELPER, "errorlab/").items(), entry_point]
    (folder / "packages.zip").write_bytes(zipped(needed + ours))
