"""`make upgrade`: moves the pin, and changes nothing until the new llama.cpp has built."""

import re
import shutil

from tools import build, bundle, source
from tools.drift import Binding, committed_api
from tools.project import Pin, Project
from tools.shell import ToolError, say


def upgrade(project: Project, ref: str) -> None:
    old = project.pin()
    if project.source.exists() and "+" in source.identity(project.source):
        raise ToolError(f"{project.source} has edits, which an upgrade would discard")
    pin = Pin(old.repository, source.resolve(old.repository, ref))

    candidate = project.source.with_name("source.candidate")
    try:
        source.check_out(pin, candidate)
        binding = Binding(project, candidate, [committed_api(project)])
        for reason in binding.refusals():
            say(f"skipping {reason}")
        faults = binding.disagreements()
        if faults:
            raise ToolError(f"cannot bind {ref}:\n  " + "\n  ".join(faults))
        build.install_prefix(candidate)
    finally:
        shutil.rmtree(candidate, ignore_errors=True)

    print(binding.report())
    removals = binding.removals()
    source.check_out(pin, project.source)
    bundle.assemble(project.source, project.bundled)
    binding.write()
    _add_to_changelog(project, pin.commit, removals)
    if pin.commit != old.commit:
        # The mirror holds the old commit only, so its table goes.
        text = re.split(r"\n(?:#.*\n)*\[mirror]", project.pin_file.read_text())[0]
        project.pin_file.write_text(text.replace(old.commit, pin.commit))
    say(f"pinned {pin.commit}; run `make test`, then commit")


def _add_to_changelog(project: Project, commit: str, removals: list[str]) -> None:
    """At the end of the newest release's section."""
    file = project.root / "CHANGELOG.md"
    if removals and file.exists():
        head = [f"**llama.cpp {commit[:9]}**", "", "| Gone from `raw` | Use |", "|---|---|"]
        preface, *sections = re.split(r"(?m)^(?=## )", file.read_text("utf-8"))
        newest = "".join(sections[:1]).rstrip()
        table = "\n".join([*head, *removals])
        text = f"{preface}{newest}\n\n{table}\n\n{''.join(sections[1:])}"
        file.write_text(f"{text.rstrip()}\n", "utf-8")
