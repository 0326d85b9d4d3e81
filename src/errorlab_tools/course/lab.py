"""The JupyterLab that `errorlab start` opens."""

import os
import sysconfig
from pathlib import Path
from urllib.parse import quote

from ipykernel.kernelspec import KERNEL_NAME, RESOURCES, get_kernel_dict
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyterlab.labapp import LabApp

from errorlab_tools.course.files import PACKAGE

# JupyterLab's record of the open tabs. Its usual one is shared with the student's other projects.
WORKSPACES = ".jupyter/workspaces"
SETTINGS = PACKAGE / "data/lab"


class CourseKernels(KernelSpecManager):
    """Notebooks run on the Python that has the course, with a word for a cell run too early."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        if kernel_name != KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        kernel = get_kernel_dict(["--ext=errorlab_tools.course.too_early"])
        return KernelSpec(resource_dir=RESOURCES, **kernel)


def launch(folder: Path, notebook: Path, port: int | None) -> None:
    """JupyterLab, with its own defaults for the token and the loopback address."""
    options = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.kernel_spec_manager_class={__name__}.CourseKernels",
        "--Application.log_level=ERROR",  # So that what we said, and the address, stay in view.
        "--MappingKernelManager.transport_encryption=auto",
        "--allow-root",
        f"--LabApp.default_url=/lab/tree/{quote(notebook.relative_to(folder).as_posix())}",
        f"--LabApp.extra_labextensions_path={SETTINGS}",
        f"--LabApp.workspaces_dir={folder.resolve() / WORKSPACES}",
        f"--LabApp.app_settings_dir={SETTINGS}",  # No offer of news.
        "--ContentsManager.pre_save_hook=errorlab_tools.course.files.keep_still_pictures",
    ]
    if port is not None:
        options.append(f"--port={port}")
    # The terminal gets `errorlab`. Naming its shell keeps that from logging in and losing it.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    if os.name == "posix":
        shell = os.environ.get("SHELL", "sh")
        options.append(f"--ServerApp.terminado_settings=shell_command={shell}")
    LabApp.launch_instance(options)
