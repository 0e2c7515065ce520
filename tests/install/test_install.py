"""Installs the committed tree as users would, then uses it with the checkout gone."""

import re
import shutil
import sys
import tomllib
import zipfile

import pytest

from tests.support import BUNDLED, ROOT, run, succeed
from tools import models

pytestmark = [pytest.mark.install, pytest.mark.timeout(3600)]


@pytest.fixture
def checkout(tmp_path):
    succeed("git", "clone", ROOT, tmp_path / "checkout")
    return tmp_path / "checkout"


def built(checkout, kind, **env):
    succeed(sys.executable, "-m", "build", kind, "-o", checkout.parent / "dist", checkout, env=env)
    (archive,) = (checkout.parent / "dist").iterdir()
    return archive


def install_and_generate(requirement, checkout, **env):
    folder = checkout.parent
    succeed(sys.executable, "-m", "venv", folder / "venv")
    succeed(folder / "venv" / "bin" / "pip", "install", requirement)
    shutil.rmtree(checkout)
    command = folder / "venv" / "bin" / "llamacffi"
    model, options = models.converted(models.SMOLLM, "q8_0"), ("--temperature", 0, "-n", 8)
    text = succeed(command, "run", model, "The capital of Nepal is", *options, cwd=folder, env=env)
    assert "Kathmandu" in text
    return succeed(command, "doctor", cwd=folder, env=env)


@pytest.mark.sample
def test_wheel(checkout):
    wheel = built(checkout, "--wheel")
    assert "-py3-none-" in wheel.name
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        assert b"reverse order" in archive.read("llamacffi/_generated/stubs.pyi")  # a comment
    assert len(set(names)) == len(names)
    assert {"llamacffi/_bundled/licenses/LICENSE", "llamacffi/py.typed"} <= set(names)
    assert "site-packages/llamacffi/_bundled" in install_and_generate(wheel, checkout)

    command = checkout.parent / "venv" / "bin" / "llamacffi"
    without_extra = run(command, "convert", f"hf:{models.MINILM}", checkout.parent / "out.gguf")
    assert (without_extra.returncode, "[convert]" in without_extra.stderr) == (1, True)


def test_source_archive(checkout):
    assert "the bundled build" in install_and_generate(built(checkout, "--sdist"), checkout)


def test_the_lowest_versions_work(tmp_path):
    """With the tiny-model tests, and those of the server, on the oldest that pyproject allows."""
    succeed(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = project["dependencies"] + project["optional-dependencies"]["server"]
    bounds = map(re.compile(r"([\w-]+)>=([\d.]+)").match, listed)
    lowest = {bound[1]: bound[2] for bound in bounds}  # the extra's are the later ones
    pins = [f"{name}=={version}" for name, version in lowest.items()]
    others = (
        "--group",
        "tests",
        "pytest-xdist",
        "openai",
        "anthropic",
        "httpx",
        "pexpect",
        "gevent",
    )
    pip = (sys.executable, "-m", "pip", "--python", python, "install")
    succeed(*pip, "-e", ".", *pins, *others, cwd=ROOT, env={"LLAMACFFI_BUNDLE": 0})
    chosen = "not (real or soak or compat or install or platform)"
    folders = [
        f"tests/{name}" for name in ("server", "cli", "chat", "sampling", "grammar", "model", "hub")
    ]
    succeed(python, "-m", "pytest", "-q", "-n2", "-m", chosen, *folders, cwd=ROOT)


def test_the_release_workflow_can_fetch_the_source(checkout, tmp_path):
    succeed(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    succeed(
        sys.executable, "-m", "pip", "--python", python, "install", "--group", "fetch", cwd=ROOT
    )
    env = {"PYTHONPATH": "gen", "LLAMACFFI_CACHE": tmp_path / "cache"}
    succeed(python, "-m", "tools", "fetch", cwd=checkout, env=env)
    assert (checkout / "vendor/llama.cpp/source/models/templates").is_dir()


def test_git_url(checkout):
    assert "the bundled build" in install_and_generate(f"git+{checkout.as_uri()}", checkout)


def test_pure_wheel_with_another_library(checkout, tmp_path):
    wheel = built(checkout, "--wheel", LLAMACFFI_BUNDLE="0", CC="absent", CXX="absent")
    assert wheel.name.endswith("-py3-none-any.whl")
    prefix = shutil.copytree(BUNDLED, tmp_path / "prefix")
    assert str(prefix) in install_and_generate(wheel, checkout, LLAMACFFI_PREFIX=prefix)


FROZEN = """
import sys, llamacffi
context = llamacffi.Model(sys.argv[1]).context()
print(context.chat([{"role": "user", "content": "a"}], regex="abc").result().text)
"""


def test_pyinstaller_finds_the_library(checkout, tiny_path, tmp_path):
    succeed(sys.executable, "-m", "venv", venv := tmp_path / "venv")
    succeed(venv / "bin" / "pip", "install", checkout, "pyinstaller")
    (tmp_path / "program.py").write_text(FROZEN)
    succeed(venv / "bin" / "pyinstaller", "program.py", cwd=tmp_path)
    shutil.rmtree(venv)
    assert succeed(tmp_path / "dist" / "program" / "program", tiny_path, cwd=tmp_path) == "abc\n"
