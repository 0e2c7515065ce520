"""Which lines of a Python program a change of the headers breaks.

The program is taken to look everything up by name, as cffi does. So a field that moves, a value
that changes or an integer that widens breaks no line.
"""

import ast
import dataclasses
import json
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from llamacffi_gen import diff, diff_report, successors
from llamacffi_gen import model as m
from llamacffi_gen.changes import REMOVALS, Change, Kind
from llamacffi_gen.emit.python import short_names
from llamacffi_gen.errors import GeneratorError
from llamacffi_gen.spell import spell
from llamacffi_gen.usage import Scanner, Use

_NOTED = frozenset(
    {Kind.FUNCTION_DEPRECATED, Kind.FIELD_DEPRECATED, Kind.ENUMERATOR_DEPRECATED}
    | {Kind.SIGNATURE_CHANGED, Kind.FIELD_RETYPED, Kind.COMMENT_CHANGED, Kind.UNBOUND}
    | REMOVALS
)
_NOT_SOURCE = ("node_modules", "site-packages", "_generated", "_bundled")


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    breaks: bool  # or else it is worth a look
    change: Change
    advice: str = ""


def python_files(sources: Iterable[Path]) -> Iterator[Path]:
    """In a folder, all but hidden ones and those of installed packages."""
    for source in sources:
        if not source.exists():
            raise GeneratorError(f"there is no {source}")
        if not source.is_dir():
            yield source
            continue
        for file in sorted(source.rglob("*.py")):
            parts = file.relative_to(source).parts
            if not any(part.startswith(".") or part in _NOT_SOURCE for part in parts):
                yield file


def check(
    files: Iterable[Path], old: m.Api, new: m.Api, retired: Mapping[str, str] = {}
) -> list[Finding]:
    """`retired` has the successors of names that earlier headers deprecated."""
    trees = {file: _parsed(file) for file in files}
    changes = defaultdict(list)
    for change in (*diff.compare(old, new), *diff.comments(old, new), *_lost_short_names(old, new)):
        changes[change.name].append(change)
    scanner = Scanner(old, trees)
    retired = {**retired, **successors.of(old)}
    findings: dict[tuple[str, int, Change], Finding] = {}
    for file, tree in trees.items():
        # A use with keywords comes last, and so decides for its line.
        for use in sorted(scanner.uses(tree), key=lambda use: (use.line, len(use.keywords))):
            for change in changes.get(use.name, ()):
                breaks = _breaks(change, use, old, new) and not use.is_guarded
                if breaks or change.kind in _NOTED:
                    advice = _advice(change, changes, old, new, retired)
                    finding = Finding(file.as_posix(), use.line, breaks, change, advice)
                    findings[finding.file, use.line, change] = finding
    return sorted(findings.values(), key=lambda f: (not f.breaks, f.file, f.line, str(f.change)))


def as_text(findings: Sequence[Finding]) -> str:
    lines = [
        f"{f.file}:{f.line}: {'error' if f.breaks else 'note'}: {f.change}"
        + (f": {f.advice}" if f.advice else "")
        for f in findings
    ]
    return "\n".join([*lines, _summary(findings)])


def as_markdown(findings: Sequence[Finding]) -> str:
    tables = []
    for title, breaks in (("What breaks", True), ("Worth a look", False)):
        own = [f for f in findings if f.breaks == breaks]
        rows = [(f"`{f.file}:{f.line}`", str(f.change), f.advice) for f in own]
        tables += [diff_report.table(title, ("Where", "Change", "Advice"), rows)] if rows else []
    return "\n\n".join([*tables, _summary(findings)])


def as_json(findings: Sequence[Finding]) -> str:
    breaks = any(finding.breaks for finding in findings)
    report = {"breaks": breaks, "findings": list(map(dataclasses.asdict, findings))}
    return json.dumps(report, indent=2)


def _summary(findings: Sequence[Finding]) -> str:
    count = len({(finding.file, finding.line) for finding in findings if finding.breaks})
    return {0: "No line breaks.", 1: "1 line breaks."}.get(count, f"{count} lines break.")


def _parsed(file: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the program's own escapes
            return ast.parse(file.read_bytes(), file)
    except SyntaxError as error:
        raise GeneratorError(f"{file}:{error.lineno or 1}: cannot parse it: {error.msg}") from None
    except (OSError, ValueError, RecursionError) as error:
        raise GeneratorError(f"cannot read {file}: {error}") from None


def _lost_short_names(old: m.Api, new: m.Api) -> Iterator[Change]:
    for name, enum in old.enums.items():
        kept = short_names(new.enums[name]) if name in new.enums else {}
        for short, value in short_names(enum).items():
            if short not in kept:
                heirs = [own for own in kept if kept[own] == value and own not in short_names(enum)]
                detail = f"its value is now {heirs[0]!r}" if heirs else ""
                yield Change(True, Kind.SHORT_NAME_REMOVED, f"{m.bare(name)}:{short}", detail)


def _breaks(change: Change, use: Use, old: m.Api, new: m.Api) -> bool:
    match change.kind:
        case Kind.SIGNATURE_CHANGED | Kind.SIGNATURE_RESPELT:
            before = old.functions[use.name].type
            after = new.functions[use.name].type
            if use.keywords.isdisjoint(parameter.name for parameter in before.parameters):
                return not _fits(old, before, new, after) or diff.is_reordered(before, after)
            earlier = {parameter.name: parameter.type for parameter in before.parameters}
            return not all(
                p.name in use.keywords and _fits(old, earlier.get(p.name, p.type), new, p.type)
                for p in after.parameters
            )
        case Kind.FIELD_RETYPED:
            return not _fits(old, _field_type(old, use.name), new, _field_type(new, use.name))
        case Kind.TYPEDEF_CHANGED:
            return not _fits(old, old.typedefs[use.name], new, new.typedefs[use.name])
    return change.kind in REMOVALS or change.kind is Kind.UNBOUND


def _field_type(api: m.Api, path: str) -> m.Type:
    struct, _, name = path.partition(".")
    record = next(record for key, record in api.records.items() if m.bare(key) == struct)
    return next(field.type for field in record.members() if field.name == name)


def _fits(old: m.Api, before: m.Type, new: m.Api, after: m.Type) -> bool:
    """Whether the Python values that served for `before` still serve."""
    match old.resolve(before), new.resolve(after):
        case m.Signature() as one, m.Signature() as other:
            pairs = zip(one.parameters, other.parameters, strict=False)
            types = [(one.result, other.result), *((a.type, b.type) for a, b in pairs)]
            types = types[1:] if one.result == m.Named("void") else types  # which nobody read
            is_as_long = len(one.parameters) == len(other.parameters)
            return is_as_long and all(_fits(old, a, new, b) for a, b in types)
        case ((m.Pointer(one) | m.Array(one)), (m.Pointer(other) | m.Array(other))):
            if isinstance(old.resolve(one), m.Named) and isinstance(other, m.Named):
                is_spelt_alike = isinstance(one, m.Named) and one.name == other.name
                return is_spelt_alike or diff.canonical(old, one) == diff.canonical(new, other)
            return _fits(old, one, new, other)
        case m.Named(one), m.Named(other):
            return _python_type(old, one) == _python_type(new, other)
    return spell(before) == spell(after)


def _python_type(api: m.Api, name: str) -> str:
    if name in api.records or name in ("void", "char"):
        return name
    return "float" if name in ("float", "double") else "int"


def _advice(
    change: Change,
    changes: Mapping[str, list[Change]],
    old: m.Api,
    new: m.Api,
    retired: Mapping[str, str],
) -> str:
    if change.kind not in REMOVALS:
        return ""
    heirs = successors.find(change.name, retired, new.names)
    if heirs:
        hint = old.deprecations.get(change.name, "")
        return hint if all(heir in hint for heir in heirs) else f"use {' and '.join(heirs)}"
    if change.kind is Kind.FIELD_REMOVED:
        for other in (other for own in changes.values() for other in own):
            is_sibling = other.name.partition(".")[0] == change.name.partition(".")[0]
            is_in_its_place = change.detail == f"was {other.detail}"
            if other.kind is Kind.FIELD_ADDED and is_sibling and is_in_its_place:
                return f"{other.name.partition('.')[2]} now lies in its place"
    return old.deprecations.get(change.name, "")
