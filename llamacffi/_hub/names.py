"""The ways to write a repository or a file on the Hugging Face hub."""

import os
import re
import urllib.parse
from typing import NamedTuple

_START = re.compile(r"hf:(?://)?|(?:https?://)?(?:www\.)?(?:hf\.co|huggingface\.co)/")
_NAME = re.compile(
    r"""(?P<id>[\w.-]+/[\w.-]+)
    (?: /(?:tree|blob|resolve)/(?P<branch>[^/]+) (?:/(?P<file>.+\.gguf))? /?
      | (?:@(?P<at>[^:@/]+))? /(?P<path>[^:]+\.gguf)
      | (?:@(?P<revision>[^:@]+))? (?::(?P<quant>[^@]+))? (?:@(?P<late>[^:@]+))? /?
    )""",
    re.VERBOSE,
)


class Name(NamedTuple):
    id: str
    revision: str | None
    quant: str | None  # or a file

    @classmethod
    def parse(cls, source: str) -> "Name":
        rest = urllib.parse.unquote(_START.sub("", source, count=1).partition("?")[0])
        name = _NAME.fullmatch(rest)
        if not name:
            raise ValueError(
                f"{source!r} must look like hf:owner/repo[@revision][:quant], or be the address "
                "of a repository or a GGUF file on the hub"
            )
        revision = name["revision"] or name["late"] or name["branch"] or name["at"]
        quant = name["quant"] or name["file"] or name["path"]
        return cls(name["id"], revision, None if quant == "latest" else quant)  # Ollama's default

    def __str__(self) -> str:
        revision = self.revision and f"@{self.revision}"
        quant = self.quant and f":{self.quant}"
        return f"hf:{self.id}{revision or ''}{quant or ''}"


def is_name(source: object) -> bool:
    if not (isinstance(source, str) and _START.match(source)):
        return False
    return source.startswith("hf:") or not os.path.exists(source)  # noqa: PTH110
