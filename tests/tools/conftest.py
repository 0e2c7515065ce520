"""A miniature llama.cpp in a local git repository, and a checkout that pins it."""

import sys

import pytest

from tests.support import ROOT, run
from tools.project import Project

HEADER = """
#include <stdbool.h>
struct llama_context_params {{ int n_ctx; bool {}; }};
struct llama_context_params llama_context_default_params(void);
"""
OLD = HEADER.format("f16_kv, logits_all, embedding")
NEW = HEADER.format("logits_all, embedding, offload_kqv")
FILES = {
    "include/llama.h": OLD,
    "llama.c": """
        #include "include/llama.h"
        struct llama_context_params llama_context_default_params(void) {
            return (struct llama_context_params) { .n_ctx = N_CTX };
        }
    """,
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.14)
        project(mini C)
        set(N_CTX 512 CACHE STRING "")
        add_library(llama SHARED llama.c)
        target_compile_definitions(llama PRIVATE N_CTX=${N_CTX})
        install(TARGETS llama)
    """,
}


class Upstream:
    def __init__(self, path):
        self.path = path
        path.mkdir()
        self.git("init", "--quiet")

    def git(self, *arguments):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        result = run("git", *identity, *arguments, cwd=self.path)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def commit(self, files, tag):
        for name, text in files.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", tag)
        self.git("tag", "--annotate", "--message", tag, tag)
        return self.git("rev-parse", "HEAD")


class Checkout(Project):
    def write_pin(self, repository, commit, more=""):
        self.pin_file.parent.mkdir(parents=True, exist_ok=True)
        self.pin_file.write_text(f'repository = "{repository}"\ncommit = "{commit}"\n{more}')
        return self

    def command(self, *arguments):
        return [sys.executable, "-m", "tools", "--root", str(self.root), *arguments]

    def make(self, *arguments, status=0, **env):
        result = run(*self.command(*arguments), cwd=ROOT, env=env)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout + result.stderr


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LLAMACFFI_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LLAMACFFI_SOURCE", raising=False)
    monkeypatch.delenv("CMAKE_ARGS", raising=False)


@pytest.fixture
def upstream(tmp_path):
    upstream = Upstream(tmp_path / "upstream")
    upstream.first = upstream.commit(FILES, "v1")
    return upstream


@pytest.fixture
def checkout(tmp_path, upstream):
    return Checkout(tmp_path / "checkout").write_pin(upstream.path.as_uri(), upstream.first)
