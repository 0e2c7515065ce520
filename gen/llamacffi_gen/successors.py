"""What replaces a deprecated name, as upstream's own note on it says."""

import re
from collections.abc import Collection, Mapping

from llamacffi_gen import model as m


def of(api: m.Api) -> dict[str, str]:
    """For each deprecated name, the other names in its note, with spaces between them."""
    found = {}
    for name, hint in api.deprecations.items():
        words = dict.fromkeys(re.findall(r"\w*_\w+", hint))
        found[name] = " ".join(word for word in words if word in api.names and word != name)
    return found


def find(name: str, table: Mapping[str, str], known: Collection[str]) -> list[str]:
    """The `known` names that replace `name`, through any that have been replaced in their turn."""
    heirs = []
    pending = table.get(name, "").split()
    seen = {name}
    while pending:
        heir = pending.pop(0)
        if heir not in seen:
            seen.add(heir)
            if heir in known:
                heirs.append(heir)
            else:
                pending += table.get(heir, "").split()
    return heirs
