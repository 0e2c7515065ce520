import ctypes
import os
import platform
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from llamacffi_gen import commands
from tests.support import ROOT, succeed
from tests.tools.conftest import Checkout
from tools import toolchains


def default_n_ctx(checkout, scratch):
    """Load a copy, because a process remembers a library by its path."""
    copy = shutil.copy(checkout.bundled / "lib" / "libllama.so", scratch)
    return ctypes.CDLL(copy).llama_context_default_params()


def test_a_new_clone_neither_fetches_nor_compiles_again(checkout, upstream, tmp_path):
    assert "compiling" in checkout.make("build")
    shutil.rmtree(upstream.path)
    clone = Checkout(tmp_path / "clone").write_pin(upstream.path.as_uri(), upstream.first)
    assert clone.make("build") == ""
    assert default_n_ctx(clone, tmp_path / "a.so") == 512


def test_new_flags_and_edits_are_compiled(checkout, tmp_path):
    checkout.make("build")
    checkout.make("build", CMAKE_ARGS="-DN_CTX=7")
    assert default_n_ctx(checkout, tmp_path / "a.so") == 7
    source = checkout.source / "llama.c"
    source.write_text(source.read_text().replace("N_CTX", "9"))
    checkout.make("build")
    assert default_n_ctx(checkout, tmp_path / "b.so") == 9


@pytest.mark.parametrize("moment", ["fetching", "compiling", "% compiled"])
def test_a_killed_run_is_safe_to_repeat(moment, checkout, tmp_path):
    with subprocess.Popen(
        checkout.command("build"),
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert any(moment in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGKILL)
    checkout.make("build")
    assert default_n_ctx(checkout, tmp_path / "a.so") == 512


def test_the_compilers_output_shows_only_after_a_failure(checkout):
    assert "Building C" not in (output := checkout.make("build"))
    assert "100% compiled" in output
    (checkout.source / "llama.c").write_text("int broken(")
    output = checkout.make("build", status=1)
    assert "int broken(" in output
    assert "Configuring done" in Path(output.split()[-1]).read_text()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="AMX is Intel's")
def test_the_compiler_keeps_all_of_an_amx_configuration(tmp_path):
    (source := tmp_path / "tiles.cpp").write_text("""
        #include <immintrin.h>
        void configure() {
            alignas(64) long long config[8] = {1};
            config[6] = 123456789;
            _tile_loadconfig(config);
        }
    """)
    env = toolchains.NATIVE.environment
    command = (*commands.compiler("C++", env), "-O3", "-mamx-tile", "-S", "-o-", source)
    assert "123456789" in succeed(*command, env=env)


def test_an_unknown_platform_is_named(checkout):
    assert "choose from" in checkout.make("wheel", "--platform", "amiga", status=1)


def test_a_windows_path_keeps_its_backslashes(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert commands.split(r'"C:\My Tools\cc" -IC:\new') == [r"C:\My Tools\cc", r"-IC:\new"]


def test_a_missing_program_is_named_in_one_line(checkout, tmp_path):
    assert (
        checkout.make("build", status=1, PATH=tmp_path)
        == "llamacffi: git was not found: install it\n"
    )
    checkout.make("regen")
    message = checkout.make("build", status=1, CXX="no-such-c++")
    assert message == "llamacffi: no-such-c++ was not found: install a C++ compiler, or set CXX\n"


def test_a_macs_wheel_is_tagged_for_that_mac_and_not_for_its_python(monkeypatch):
    """python.org's Python is for two architectures and an old system, and the libraries are not."""
    monkeypatch.setenv("_PYTHON_HOST_PLATFORM", "macosx-10.9-universal2")
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(platform, "mac_ver", lambda: ("15.2", ("", "", ""), "arm64"))
    native = runpy.run_path(ROOT / "tools" / "toolchains.py")["NATIVE"]
    assert native.platform == "macosx_15_0_arm64"
