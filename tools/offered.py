"""The names that releases have offered through `raw`, `params` and pass-through options.

The list only grows. Each line is a kind of name and the name.
"""

from collections.abc import Iterator

from llamacffi_gen import model as m
from llamacffi_gen.emit.python import is_name, short_names
from tools.project import Project


def names(api: m.Api) -> Iterator[str]:
    yield from (f"lib {name}" for name in (*api.functions, *api.variables, *api.enumerators))
    yield from (f"constant {name}" for name in api.constants)
    opaque = (d.name for d in api.declarations if isinstance(d, m.Opaque))
    types = dict.fromkeys((*opaque, *api.records, *api.enums, *api.typedefs))
    yield from (f"type {name}" for name in types)
    for name, record in api.records.items():
        yield from (f"field {m.bare(name)}.{f.name}" for f in record.members() if is_name(f.name))
    for name, enum in api.enums.items():
        yield from (f"member {m.bare(name)}.{member}" for member, _ in enum.values)
        yield from (f"choice {m.bare(name)}.{short}" for short in short_names(enum))


def read(project: Project) -> list[str]:
    return project.offered.read_text().splitlines() if project.offered.exists() else []


def extend(project: Project, api: m.Api) -> None:
    lines = dict.fromkeys((*read(project), *names(api)))
    project.offered.write_bytes("".join(f"{line}\n" for line in lines).encode())


def dropped(project: Project, old: m.Api, new: m.Api) -> list[str]:
    lost = set(names(old)) - set(names(new))
    return [line for line in read(project) if line in lost]
