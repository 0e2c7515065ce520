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
    """The files of `llamacffi/_generated` that the headers decide."""
    files = {f"{name}.py": text for name, text in runtime_modules(api, headers_digest).items()}
    files |= {
        "__init__.py": "",
        "cdef.h": declarations.header(api),
        "options.py": stubs.options(api),
        "stubs.pyi": stubs.library(api),
        "report.md": report.report(api),
    }
    return {name: _with_notice(name, text) for name, text in files.items()}


def pin(repository: str, commit: str, digests: dict[str, str]) -> dict[str, str]:
    """The file by which the loader recognises a library of the pinned commit."""
    return {"pin.py": _with_notice("pin.py", python.pin(repository, commit, digests))}


def retired(successors: dict[str, str]) -> dict[str, str]:
    return {"retired.py": _with_notice("retired.py", python.retired(successors))}


def commented_stubs(api: Api) -> str:
    """With upstream's comments, so it goes into a wheel and never into the repository."""
    return _with_notice("stubs.pyi", stubs.library(api, api.comments))


def _with_notice(name: str, text: str) -> str:
    return _COMMENTS[name.rpartition(".")[2]].format(_NOTICE) + text
