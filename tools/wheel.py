"""`make wheel`: a manylinux wheel that picks its CPU code at run time."""

import os
import sys
import tempfile
from pathlib import Path

from llamacffi._loader import manifest
from tools.project import Project
from tools.shell import ToolError, run

_PORTABLE = "-DGGML_NATIVE=OFF -DGGML_BACKEND_DL=ON -DGGML_CPU_ALL_VARIANTS=ON"


def build_portable(project: Project) -> None:
    if sys.platform != "linux":
        raise ToolError("portable wheels are built on Linux only; elsewhere use `pip wheel .`")
    os.environ["CMAKE_ARGS"] = f"{_PORTABLE} {os.environ.get('CMAKE_ARGS', '')}"
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # patchelf is there
    python, dist = (sys.executable, "-m"), project.root / "dist"
    with tempfile.TemporaryDirectory() as name:
        plain, repaired, unpacked = (Path(name, step) for step in ("plain", "repaired", "unpacked"))
        run(*python, "build", "--sdist", "--outdir", dist, project.root)
        run(*python, "build", "--wheel", "--outdir", plain, project.root)
        run(*python, "auditwheel", "repair", "--wheel-dir", repaired, *plain.iterdir())
        run(*python, "wheel", "unpack", "--dest", unpacked, *repaired.iterdir())

        # The repair rewrites the libraries, so the manifest has to be made again.
        (root,) = unpacked.iterdir()
        bundled = Project(root).bundled
        seal = manifest.read(bundled)
        manifest.write(bundled, seal["commit"], seal["headers_digest"], seal["cpu_flags"])
        # Nothing else loads a build with plug-in backends, so it is tried before it is packed.
        doctor = ("env", "-u", "LLAMACFFI_PREFIX", f"PYTHONPATH={root}", sys.executable, "-BP")
        run(*doctor, "-m", "llamacffi", "doctor")
        run(*python, "wheel", "pack", "--dest-dir", dist, root)
