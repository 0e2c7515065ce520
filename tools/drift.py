"""`make regen` and `make check-drift`: the generated files against the vendored headers."""

import sys
from pathlib import Path

from llamacffi_gen import diff, diff_report, emit, probe, targets
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.headers import Headers
from llamacffi_gen.layout import make_ffi
from llamacffi_gen.model import Api
from llamacffi_gen.parse import parse
from tools import affected, offered, source
from tools.project import Project
from tools.shell import ToolError


class Binding:
    """What a llama.cpp checkout's headers give, compared with what the project holds."""

    def __init__(self, project: Project, checkout: Path) -> None:
        if sys.maxsize < 2**32:
            raise ToolError(
                "the committed declarations are for 64-bit processes. For a 32-bit one, install "
                "with LLAMACFFI_BUNDLE=0 and set LLAMACFFI_PREFIX to a llama.cpp with its headers"
            )
        self._project, upstream = project, Headers.find(checkout)
        kept = {project.kept.name: project.kept} if project.kept.exists() else {}
        self._headers = Headers(upstream.files | kept, (*upstream.entry_points, *kept))
        self._api = parse(self._headers)
        self._files = emit.package(self._api, upstream.digest())
        self._files |= emit.pin(project.pin().repository, source.head(checkout), upstream.digests())

    def stale_files(self) -> list[str]:
        files = (file for file in self._project.generated.glob("*") if file.is_file())
        held = {file.name: file.read_bytes() for file in files}
        wanted = {name: text.encode() for name, text in self._files.items()}
        return sorted(name for name in held | wanted if held.get(name) != wanted.get(name))

    def disagreements(self) -> list[str]:
        return probe.disagreements(self._api, make_ffi(self._api), self._headers)

    def disagreements_elsewhere(self, clang: str) -> list[str]:
        return targets.disagreements(self._api, make_ffi(self._api), self._headers, clang)

    def refusals(self) -> list[str]:
        return list(dict.fromkeys(self._api.refused.values()))

    def report(self) -> str:
        """What changed since the last `make regen`, and the lines of ours that it touches."""
        try:
            before = committed_api(self._project)
        except GeneratorError:
            return "\n".join(["There are no readable earlier declarations.", *self.refusals()])
        changes = diff.compare(before, self._api)
        lists = {
            "Our code that is affected": affected.lines(
                self._project.root, before, self._api, changes
            ),
            "Offered names that need a bridge": offered.dropped(self._project, before, self._api),
        }
        sections = ("\n  ".join([f"{title}:", *items]) for title, items in lists.items() if items)
        return "\n".join([diff_report.as_text(changes), *sections])

    def offer(self) -> None:
        offered.extend(self._project, self._api)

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
    if not source.differences(project):  # an experiment promises nothing
        binding.offer()


def check(project: Project, *, probes: bool = True, other_targets: bool = True) -> None:
    """`probes` asks this machine's compilers, and `other_targets` asks clang."""
    source.ensure(project)
    binding = Binding(project, project.source)
    faults = [f"source/ is not the pin: {line}" for line in source.differences(project)]
    if stale := binding.stale_files():
        print(binding.report())
        faults.append(f"not what the headers give, so run `make regen`: {', '.join(stale)}")
    faults += binding.disagreements() if probes else []
    if clang := other_targets and targets.find_clang():
        faults += binding.disagreements_elsewhere(clang)
    if faults:
        raise ToolError("the binding has drifted:\n  " + "\n  ".join(faults))
    agreement = ", and C and C++ agree with cffi" * probes
    print(f"No drift: the generated files match the headers{agreement}.")
    if clang:
        print(f"clang agrees for {', '.join(targets.TARGETS)}.")
    elif other_targets:
        print("No other target was checked, because clang was not found.")
