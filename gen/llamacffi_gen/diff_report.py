"""Formats a list of changes as text, Markdown or JSON."""

import dataclasses
import json
from collections.abc import Iterator

from llamacffi_gen.diff import Change


def as_text(changes: list[Change]) -> str:
    lines = []
    for title, group in _groups(changes):
        lines.append(f"{title}:")
        lines += [f"  {c.kind}: {c.name}" + (f" ({c.detail})" if c.detail else "") for c in group]
    return "\n".join(lines) or "No changes."


def as_markdown(changes: list[Change]) -> str:
    lines = []
    for title, group in _groups(changes):
        lines += [f"## {title}", "", "| Change | Name | Detail |", "|---|---|---|"]
        for change in group:
            detail = change.detail.replace("|", r"\|").replace("*", r"\*")
            lines.append(f"| {change.kind} | `{change.name}` | {detail} |")
        lines.append("")
    return "\n".join(lines).rstrip() or "No changes."


def as_json(changes: list[Change]) -> str:
    report = {
        "breaking": any(change.breaking for change in changes),
        "changes": [dataclasses.asdict(change) for change in changes],
    }
    return json.dumps(report, indent=2)


def _groups(changes: list[Change]) -> Iterator[tuple[str, list[Change]]]:
    for title, breaking in (("Breaking changes", True), ("Compatible changes", False)):
        if group := [change for change in changes if change.breaking == breaking]:
            yield f"{title} ({len(group)})", group
