"""Reads one column of a CSV or TSV file, as spreadsheets save them."""

import csv
import itertools
from collections.abc import Iterator
from typing import NamedTuple

from llamacffi._cli.text import Source
from llamacffi._utils import limits

_NO_SEPARATOR = "\x1f"  # with one column, there is no telling which characters were left unquoted
_SEPARATORS = (_NO_SEPARATOR, ",", "\t", ";", "|")
_HEAD = 100  # lines in which the header is looked for


class _Row(NamedTuple):
    line: int  # where it starts
    cells: list[str]
    separator: str

    @property
    def names(self) -> list[str]:
        return [_name(cell) for cell in self.cells]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


class Table:
    """The rows under the header, which is the first row to name the column."""

    def __init__(self, source: Source, lines: Iterator[str], column: str | None) -> None:
        csv.field_size_limit(limits.LINE)
        head = list(itertools.islice(lines, _HEAD))
        self._source = source
        self._lines = itertools.chain(head, lines)
        wanted = {_name(column)} if column else {"text", "prompt"}
        readings = [row for separator in _SEPARATORS for row in _rows(head, separator) if row.width]
        self._header = header = _header(readings, wanted)
        self._names = header.names
        found = [at for at, name in enumerate(self._names) if name in wanted]
        if len(found) != 1 and header.width:
            names = " or ".join(map(repr, sorted(wanted, reverse=True)))
            columns = ", ".join(repr(cell.strip()[:40]) for cell in header.cells if cell.strip())
            raise ValueError(
                f"{source.name} has {len(found) or 'no'} columns named {names}. Its columns are "
                f"{columns}: choose one with --column, or pass --format lines if it is no table."
            )
        self._column = found[0] if found else 0

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        """The line and the cells of each row that has any."""
        header = self._header
        line = self._header.line
        reader = csv.reader(
            itertools.islice(self._lines, line - 1, None),
            delimiter=header.separator,
            skipinitialspace=any(cell.startswith(" ") for cell in header.cells[1:]),
            strict=True,
        )
        try:
            for cells in reader:
                is_header = line == header.line or (cells == header.cells and header.width > 1)
                if any(map(str.strip, cells)) and not is_header:
                    yield line, cells
                line = header.line + reader.line_num
        except csv.Error as error:
            raise ValueError(
                f"{self._source.place(line)}: a quoted cell is not closed properly ({error})"
            ) from None

    def split(self, cells: list[str]) -> tuple[str, dict[str, str]]:
        """A row's text, and its other cells by their columns."""
        names = self._names
        if any(map(str.strip, cells[len(names) :])):
            raise ValueError(
                f"it has {len(cells)} cells under {len(names)} columns. A cell with "
                f"{self._header.separator!r} in it must be quoted."
            )
        cells = cells + [""] * len(names)
        if not cells[self._column].strip():
            raise ValueError(f"its {names[self._column]!r} is empty")
        others: dict[str, str] = {}
        for index, heading in enumerate(self._header.cells):
            name = "id" if names[index] == "id" else heading.strip()
            if index != self._column and (name or cells[index]):
                is_usable = name and name not in others
                others[name if is_usable else f"column_{index + 1}"] = cells[index]
        return cells[self._column], others


def _name(cell: str) -> str:
    return " ".join(cell.split()).casefold()


def _rows(lines: list[str], separator: str) -> Iterator[_Row]:
    reader = csv.reader(lines, delimiter=separator)
    line = 1
    for cells in reader:
        yield _Row(line, [_unquoted(cell) for cell in cells], separator)
        line = reader.line_num + 1


def _unquoted(cell: str) -> str:
    """csv leaves the quotes of a cell that starts with a space."""
    return cell.replace('"', "") if cell.startswith(" ") else cell


def _header(rows: list[_Row], wanted: set[str]) -> _Row:
    """Failing a row with a wanted name, the likeliest one, for an error to show."""
    named = [row for row in rows if wanted.intersection(row.names)]
    if not named:
        starts = sorted({row.line for row in rows})[:4]
        early = (row for row in rows if row.line in starts)
        return max(early, key=lambda row: (row.width, -row.line), default=_Row(1, [], ","))
    first = min(named, key=lambda row: (row.line, -len(row.cells)))
    following = min((row.line for row in rows if row.line > first.line), default=None)
    # A lone name can be a title.
    wider = (row for row in named if row.line == following and row.width > first.width == 1)
    return next(wider, first)
