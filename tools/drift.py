"""`make regen` and `make check-drift`: the generated files against the vendored headers."""

import contextlib
import dataclasses
import runpy
import sys
from collections.abc import Iterable
from pathlib import Path

from llamacffi_gen import check as checking
from llamacffi_gen import diff, diff_report, emit, probe, successors, targets
from llamacffi_gen.changes import REMOVALS
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.model import Api
from llamacffi_gen.parse import parse
from tools import history, source
from tools.project import Project
from tools.shell import ToolError

_OUR_CODE = ("llamacffi", "examples", "benchmarks")


class Binding:
    """What a llama.cpp checkout's headers give, compared with what the project holds."""

    def __init__(self, project: Project, checkout: Path, earlier: Iterable[Api] = ()) -> None:
        """The `earlier` versions add to the record of retired names."""
        if sys.maxsize < 2**32:
            raise ToolError(
                "the committed declarations are for 64-bit processes. For a 32-bit one, install "
                "with LLAMACFFI_BUNDLE=0 and set LLAMACFFI_PREFIX to a llama.cpp with its headers"
            )
        self._project = project
        self._headers = Headers.find(checkout)
        self.api = parse(self._headers)
        self._retired = _retired(project, [*earlier, self.api])
        self._files = emit.package(self.api, self._headers.digest()) | emit.retired(self._retired)
        commit = source.head(checkout)
        digests = self._headers.digests()
        self._files |= emit.pin(project.pin().repository, commit, digests)

    def stale_files(self) -> list[str]:
        files = (file for file in self._project.generated.glob("*") if file.is_file())
        held = {file.name: file.read_bytes() for file in files}
        wanted = {name: text.encode() for name, text in self._files.items()}
        return sorted(name for name in held | wanted if held.get(name) != wanted.get(name))

    def disagreements(self) -> list[str]:
        return probe.disagreements(self.api, make_ffi(self.api), self._headers)

    def disagreements_elsewhere(self, clang: str) -> list[str]:
        return targets.disagreements(self.api, make_ffi(self.api), self._headers, clang)

    def refusals(self) -> list[str]:
        return list(dict.fromkeys(self.api.refused.values()))

    def report(self) -> str:
        """What changed since the last `make regen`, and the lines of ours that it touches."""
        try:
            before = committed_api(self._project)
        except GeneratorError:
            return "\n".join(["There are no readable earlier declarations.", *self.refusals()])
        root = self._project.root
        folders = [root / name for name in _OUR_CODE if (root / name).exists()]
        findings = checking.check(checking.python_files(folders), before, self.api, self._retired)
        ours = checking.as_text(findings).replace(f"{root.as_posix()}/", "")
        return f"{diff_report.as_text(diff.compare(before, self.api))}\n\nIn our code:\n{ours}"

    def removals(self) -> list[str]:
        """What went since the last `make regen`, and what replaces it, for the changelog."""
        lines = []
        with contextlib.suppress(GeneratorError):
            for change in diff.compare(committed_api(self._project), self.api):
                if change.kind in REMOVALS:
                    heirs = successors.find(change.name, self._retired, self.api.names)
                    lines.append(f"| `{change.name}` | {', '.join(f'`{h}`' for h in heirs)} |")
        return list(dict.fromkeys(lines))

    def write(self) -> None:
        folder = self._project.generated
        folder.mkdir(parents=True, exist_ok=True)
        for name in self.stale_files():
            if name in self._files:
                (folder / name).write_bytes(self._files[name].encode())
            else:
                (folder / name).unlink()


def committed_api(project: Project) -> Api:
    """With the comments of the bundled headers, where there are some."""
    api = parse(Headers({"cdef.h": project.generated / "cdef.h"}, entry_points=("cdef.h",)))
    with contextlib.suppress(GeneratorError):
        return dataclasses.replace(api, comments=parse(Headers.find(project.bundled)).comments)
    return api


def _retired(project: Project, versions: list[Api]) -> dict[str, str]:
    """The record only grows, since headers forget a note when they drop its name."""
    file = project.generated / "retired.py"
    table = {}
    if file.exists():
        table = runpy.run_path(str(file))["SUCCESSORS"]
    for api in versions:
        gone = api.functions.keys() - versions[-1].names
        table = dict.fromkeys(gone, "") | table | successors.of(api)
    return table


def regen(project: Project, *, from_history: bool = False) -> None:
    source.ensure(project)
    releases = history.RELEASES if from_history else ()
    earlier = [parse(Headers.find(history.headers_in(release))) for release in releases]
    binding = Binding(project, project.source, earlier)
    print(binding.report())
    binding.write()


def check(project: Project, *, probes: bool = True, other_targets: bool = True) -> None:
    """`probes` asks this machine's compilers, and `other_targets` asks clang."""
    source.ensure(project)
    binding = Binding(project, project.source)
    faults = [f"source/ is not the pin: {line}" for line in source.differences(project)]
    stale = binding.stale_files()
    if stale:
        print(binding.report())
        faults.append(f"not what the headers give, so run `make regen`: {', '.join(stale)}")
    faults += binding.disagreements() if probes else []
    clang = other_targets and targets.find_clang()
    if clang:
        faults += binding.disagreements_elsewhere(clang)
    if faults:
        raise ToolError("the binding has drifted:\n  " + "\n  ".join(faults))
    agreement = ", and C and C++ agree with cffi" if probes else ""
    print(f"No drift: the generated files match the headers{agreement}.")
    if clang:
        print(f"clang agrees for {', '.join(targets.TARGETS)}.")
    elif other_targets:
        print("No other target was checked, because clang was not found.")
