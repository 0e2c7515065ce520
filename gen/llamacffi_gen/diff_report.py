"""Formats a list of changes as text, Markdown or JSON. Only JSON lists each one apart."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from llamacffi_gen.changes import ADDITIONS, Change

_FEWEST_GROUPED = 3
_NAMED = 3  # of a group's breaking changes


class _Row(NamedTuple):
    kind: str
    name: str
    detail: str


def as_text(changes: list[Change]) -> str:
    lines = []
    for title, rows in _sections(changes):
        lines.append(f"{title}:")
        lines += [f"  {r.kind}: {r.name}" + (f" ({r.detail})" if r.detail else "") for r in rows]
    return "\n".join(lines) or "No changes."


def as_markdown(changes: list[Change]) -> str:
    tables = (
        table(
            title, ("Change", "Name", "Detail"), ((r.kind, f"`{r.name}`", r.detail) for r in rows)
        )
        for title, rows in _sections(changes)
    )
    return "\n\n".join(tables) or "No changes."


def as_json(changes: list[Change]) -> str:
    report = {
        "breaking": any(change.breaking for change in changes),
        "changes": [dataclasses.asdict(change) for change in changes],
    }
    return json.dumps(report, indent=2)


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        escaped = (cell.replace("|", r"\|").replace("*", r"\*") for cell in cells)
        return f"| {' | '.join(escaped)} |"

    return "\n".join(
        [f"## {title}", "", line(columns), "|---" * len(columns) + "|", *map(line, rows)]
    )


def _sections(changes: list[Change]) -> Iterator[tuple[str, list[_Row]]]:
    for title, breaking in (("Breaking changes", True), ("Compatible changes", False)):
        rows = _rows([change for change in changes if change.breaking == breaking])
        if rows:
            yield f"{title} ({len(rows)})", rows


def _rows(changes: list[Change]) -> list[_Row]:
    groups: dict[object, list[Change]] = defaultdict(list)
    for change in changes:
        is_new = change.kind in ADDITIONS and not change.breaking
        groups[change.group or (change.kind if is_new else change)].append(change)
    rows = []
    for group in groups.values():
        first = group[0]
        names = [change.name for change in group]
        if len(group) < _FEWEST_GROUPED:
            rows += [_Row(change.kind, change.name, change.detail) for change in group]
        elif first.group:
            more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
            rows.append(_Row(first.group, f"{len(names)} names", ", ".join(names[:_NAMED]) + more))
        else:
            rows.append(_Row(first.kind, f"{len(names)} names", ", ".join(names)))
    return rows
