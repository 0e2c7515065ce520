"""The commands in a pseudo-terminal."""

import contextlib
import os
import shlex
import sys

import pytest

from tests.support import GREEDY, needs_fork
from tests.support import tiny as tiny_models

pytestmark = [needs_fork, pytest.mark.slow]

PASTE = "\x1b[200~{}\x1b[201~"
READY = "\x1b[?2004h"  # the prompt turns on the marking of pastes


@contextlib.contextmanager
def terminal(*arguments, redirect=""):
    import pexpect

    command = shlex.join([sys.executable, "-m", "llamacffi", *map(str, arguments)])
    env = os.environ | {"TERM": "xterm"}
    shell = ["-c", f"exec {command} {redirect}"]
    with pexpect.spawn("sh", shell, env=env, encoding="utf-8", timeout=60) as child:
        yield child
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0, child.before


def type_in(child, keys):
    child.expect_exact(READY)
    child.send(keys)


@pytest.mark.parametrize("keys", [PASTE.format("one\r\rtwo") + "\r", "one\r\rtwo\r"])
def test_a_pasted_block_is_one_message(keys, tiny_path, context):
    messages = [{"role": "user", "content": "one\n\ntwo"}]
    reply = context.chat(messages, max_tokens=20, sampler=GREEDY).result().text
    with terminal("chat", tiny_path, "-n", 20, "--temperature", 0, "--n-threads", 1) as child:
        type_in(child, keys)
        child.expect_exact(reply)
        for command, answer in (("/help", "/clear"), ("/hlep", "no command /hlep")):
            type_in(child, f"{command}\r")
            child.expect_exact(answer)
        type_in(child, "/exit\r")


def test_ctrl_c_keeps_the_conversation(tmp_path):
    template = "{{ raise_exception('has ' ~ messages|length) if messages[-1].content == 'count' }}"
    path = tiny_models.write(
        tmp_path / "m.gguf", n_ctx=32768, template=template + tiny_models.CHATML
    )
    with terminal("chat", path, "--n-threads", 1) as child:
        type_in(child, "go\r")
        child.expect(r"\w{12}")  # the reply, which never ends
        child.sendintr()
        type_in(child, "dropped\x03")
        type_in(child, "count\r")
        child.expect_exact("has 3")
        type_in(child, "\x04")


def test_many_inputs_show_progress_beside_redirected_results(tiny_path, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    arguments = ("run", tiny_path, "-i", pipe, "-n", 1, "--n-threads", 1)
    with terminal(*arguments, redirect=f"> {tmp_path / 'out'}") as child, pipe.open("w") as file:
        count = 0
        while child.expect([r"\d+ inputs", sys.modules["pexpect"].TIMEOUT], timeout=0.2):
            print("a", file=file, flush=True)
            count += 1
    assert len((tmp_path / "out").read_text().splitlines()) == count
