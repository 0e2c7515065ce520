"""Pure emitters: an API model in, a map of file name to text out.

Writing the files and checking them for drift are then the same code path.
"""

from llamacffi_gen.emit import declarations, python, report, stubs
from llamacffi_gen.model import Api

_NOTICE = "Generated from llama.cpp's headers by `make regen`. Do not edit."
_COMMENTS = {"py": "# {}\n", "pyi": "# {}\n", "h": "/* {} */\n", "md": "<!-- {} -->\n"}


def runtime_modules(api: Api, headers_digest: str) -> dict[str, str]:
    """The source of each module that a running program needs, by module name."""
    return {
        "abi": declarations.ffi_module(api),
        "constants": python.constants(api),
        "enums": python.enums(api),
        "tables": python.tables(api, headers_digest),
    }


def package(api: Api, headers_digest: str) -> dict[str, str]:
    """Every file of `llamacffi/_generated`."""
    files = {f"{name}.py": text for name, text in runtime_modules(api, headers_digest).items()}
    files |= {
        "__init__.py": "",
        "cdef.h": declarations.header(api),
        "options.py": stubs.options(api),
        "stubs.pyi": stubs.library(api),
        "report.md": report.report(api),
    }
    return {
        name: _COMMENTS[name.rpartition(".")[2]].format(_NOTICE) + text
        for name, text in files.items()
    }
