"""Checks for drift and bundles llama.cpp when a wheel is built, unless `LLAMACFFI_BUNDLE=0`."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    _scratch: str | None = None

    @property
    def _bundles(self) -> bool:
        return os.environ.get("LLAMACFFI_BUNDLE") != "0"

    def dependencies(self) -> list[str]:
        return ["cmake>=3.21", "ninja"] if self._bundles else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not self._bundles:
            return
        sys.path[:0] = [self.root, str(Path(self.root, "gen"))]
        from llamacffi._utils.git import GitError
        from llamacffi_gen import emit
        from llamacffi_gen.errors import GeneratorError
        from llamacffi_gen.headers import Headers
        from llamacffi_gen.parse import parse
        from tools import bundle, drift, source, toolchains
        from tools.project import Project
        from tools.shell import ToolError

        project = Project(Path(self.root))
        target = project.bundled
        if version != "editable":
            self._scratch = tempfile.mkdtemp()
            target = Path(self._scratch, "_bundled")
            build_data["force_include"][str(target)] = "llamacffi/_bundled"
        try:
            toolchain = toolchains.for_platform(os.environ.get(toolchains.VARIABLE))
            source.follow_pin(project)
            is_cross = toolchain is not toolchains.NATIVE
            drift.check(project, probes=not toolchain.is_msvc, other_targets=is_cross)
            bundle.assemble(project.source, target, toolchain)
            if self._scratch:
                stubs = Path(self._scratch, "stubs.pyi")
                stubs.write_text(emit.commented_stubs(parse(Headers.find(project.source))), "utf-8")
                build_data["force_include"][str(stubs)] = "llamacffi/_generated/stubs.pyi"
        except (ToolError, GeneratorError, GitError) as error:
            sys.exit(f"llamacffi: {error}")
        # No code is tied to a Python version: cffi reaches the libraries in ABI mode.
        build_data.update(pure_python=False, tag=f"py3-none-{toolchain.platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            shutil.rmtree(self._scratch)
