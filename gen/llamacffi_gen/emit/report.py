"""Emits the summary that makes an upgrade reviewable."""

from collections import Counter

from llamacffi_gen.model import Api


def report(api: Api) -> str:
    per_header = Counter(function.header for function in api.functions.values())
    counts = {
        "Functions": len(api.functions),
        **{f"Functions in {name}": count for name, count in sorted(per_header.items())},
        "Deprecated functions": sum(f.deprecation is not None for f in api.functions.values()),
        "Structs and unions": len(api.records),
        "Enums": len(api.enums),
        "Typedefs": len(api.typedefs),
        "Variables": len(api.variables),
        "Macro constants": len(api.constants),
    }
    lines = ["# Binding report", "", "| Bound | Count |", "|---|---|"]
    lines += [f"| {what} | {count} |" for what, count in counts.items()]
    lines += ["", "| Deprecated | Hint |", "|---|---|"]
    lines += [f"| `{name}` | {hint} |" for name, hint in sorted(api.deprecations.items())]
    lines += ["", "| Skipped | Reason |", "|---|---|"]
    lines += [f"| `{name}` | {reason} |" for name, reason in sorted(api.skipped.items())]
    return "\n".join(lines) + "\n"
