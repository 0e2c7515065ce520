"""Where things are in a checkout, and which llama.cpp it pins."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Mirror:
    requirement: str
    sha256: str
    git_dir: str


@dataclass(frozen=True)
class Pin:
    repository: str
    commit: str
    mirror: Mirror | None = None


@dataclass(frozen=True)
class Project:
    root: Path

    @property
    def pin_file(self) -> Path:
        return self.root / "vendor" / "llama.cpp" / "pin.toml"

    @property
    def source(self) -> Path:
        return self.pin_file.with_name("source")

    @property
    def generated(self) -> Path:
        return self.root / "llamacffi" / "_generated"

    @property
    def bundled(self) -> Path:
        return self.root / "llamacffi" / "_bundled"

    def pin(self) -> Pin:
        data = tomllib.loads(self.pin_file.read_text())
        mirror = Mirror(**data["mirror"]) if "mirror" in data else None
        return Pin(data["repository"], data["commit"], mirror)
