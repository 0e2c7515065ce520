"""`make regen` and `make check-drift`: the generated files against the vendored headers."""

import re
from collections.abc import Iterator
from pathlib import Path

from llamacffi_gen import diff, diff_report, emit, probe
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.model import Api
from llamacffi_gen.parse import parse
from tools import source
from tools.project import Project
from tools.shell import ToolError

_OUR_CODE = ("llamacffi", "examples", "benchmarks")


class Binding:
    """What a llama.cpp checkout's headers give, compared with what the project holds."""

    def __init__(self, project: Project, checkout: Path) -> None:
        self._project = project
        self._headers = Headers.find(checkout)
        self._api = parse(self._headers)
        self._files = emit.package(self._api, self._headers.digest())

    def stale_files(self) -> list[str]:
        files = (file for file in self._project.generated.glob("*") if file.is_file())
        held = {file.name: file.read_bytes() for file in files}
        wanted = {name: text.encode() for name, text in self._files.items()}
        return sorted(name for name in held | wanted if held.get(name) != wanted.get(name))

    def disagreements(self) -> list[str]:
        return probe.disagreements(self._api, make_ffi(self._api), self._headers)

    def report(self) -> str:
        """What changed since the last `make regen`, and the lines of ours that it touches."""
        try:
            changes = diff.compare(committed_api(self._project), self._api)
        except GeneratorError:
            return "There are no readable earlier declarations to compare with."
        uses = "".join(f"\n  {line}" for line in _uses(self._project, changes))
        return diff_report.as_text(changes) + (uses and f"\nOur code that may be affected:{uses}")

    def write(self) -> None:
        folder = self._project.generated
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.stale_files():
            if name in self._files:
                (folder / name).write_bytes(self._files[name].encode())
            else:
                (folder / name).unlink()


def committed_api(project: Project) -> Api:
    return parse(Headers({"cdef.h": project.generated / "cdef.h"}, entry_points=("cdef.h",)))


def regen(project: Project) -> None:
    source.ensure(project)
    binding = Binding(project, project.source)
    print(binding.report())
    binding.write()


def check(project: Project) -> None:
    source.ensure(project)
    binding = Binding(project, project.source)
    faults = [f"source/ is not the pin: {line}" for line in source.differences(project)]
    if stale := binding.stale_files():
        print(binding.report())
        faults.append(f"not what the headers give, so run `make regen`: {', '.join(stale)}")
    faults += binding.disagreements()
    if faults:
        raise ToolError("the binding has drifted:\n  " + "\n  ".join(faults))
    print("No drift: the generated files match the headers, and the C compiler agrees with cffi.")


def _uses(project: Project, changes: list[diff.Change]) -> Iterator[str]:
    """A search by name. cffi looks fields and functions up by name, so a move breaks no line."""
    harmless = ("field moved", "field added", "enumerator renumbered")
    names = {c.name.rpartition(".")[2] for c in changes if c.breaking and c.kind not in harmless}
    files = (file for folder in _OUR_CODE for file in (project.root / folder).rglob("*"))
    for file in sorted(files):
        made = any(part.startswith(("_generated", "_bundled")) for part in file.parts)
        if file.suffix in (".py", ".c") and not made:
            for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
                if names.intersection(re.findall(r"\w+", line)):
                    yield f"{file.relative_to(project.root)}:{number}: {line.strip()}"
