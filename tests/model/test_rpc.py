import contextlib
import signal
import socket
import subprocess
import sys
import time

import pytest

from llamacffi import LibraryError, Model
from tests.support import cli, needs, output_of
from tests.support.server import serving
from tools import models

pytestmark = needs("ggml_backend_rpc_reg")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def worker():
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "llamacffi",
        "rpc-serve",
        "--port",
        str(port),
        "--n-threads",
        "1",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            assert f"127.0.0.1:{port}" in greeting
            assert "no authentication" in greeting
            for _ in range(200):
                with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"127.0.0.1:{port}"
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(10) == -signal.SIGINT


@pytest.mark.real
def test_two_workers_give_the_local_text():
    code = """
        import logging, sys, llamacffi
        logging.basicConfig(level="INFO", stream=sys.stdout)
        context = llamacffi.Model(sys.argv[1], rpc=sys.argv[2:]).context(n_ctx=256, n_threads=1)
        greedy = llamacffi.Sampler(temperature=0)
        result = context.generate("The capital of Nepal is", max_tokens=16, sampler=greedy).result()
        logging.disable()
        print(repr(result.text))
    """
    path = models.converted(models.SMOLLM, "f32")
    with worker() as first, worker() as second:
        *log, text = output_of(code, path, first, second).splitlines()
    assert text == output_of(code, path).splitlines()[-1]
    assert "Kathmandu" in text
    for endpoint in (first, second):
        assert any(endpoint in line and "model buffer size" in line for line in log)


@pytest.mark.slow
def test_a_batch_on_a_worker_has_the_local_scores(tiny_path):
    code = """
        import sys, llamacffi, numpy
        remote = llamacffi.Model(sys.argv[1], rpc=sys.argv[2:]).context(n_ctx=2048, n_threads=1)
        local = llamacffi.Model(sys.argv[1], n_gpu_layers=0).context(n_threads=1)
        options = [{}, {"regex": "[a-z]{12}"}, {"stop": "e"}, {"draft": "lookup"}] * 6
        jobs = [remote.generate("ab" * 9, max_tokens=12, logprobs=0, **own) for own in options]
        for job in jobs:
            text, result = "".join(job), job.result()
            assert text == result.text
            scores = local.score(result.prompt_tokens + result.tokens)[-len(result.tokens) :]
            numpy.testing.assert_allclose([e.logprob for e in result.logprobs], scores, atol=0.05)
        print(remote.n_seq_max)
    """
    with worker() as endpoint:
        assert output_of(code, tiny_path, endpoint).strip() == "64"


def test_an_unreachable_worker_raises(tiny_path):
    with pytest.raises(LibraryError, match="cannot reach the rpc worker"):
        Model(tiny_path, rpc=[f"127.0.0.1:{free_port()}"])
    with pytest.raises(ValueError, match="host:port"):
        Model(tiny_path, rpc=["127.0.0.1"])


@pytest.mark.slow
def test_another_kind_of_server_is_no_worker(tiny_path):
    with serving(lambda path: None) as url:
        result = cli("run", tiny_path, "a", "--rpc", url.removeprefix("http://"), timeout=60)
    assert (result.returncode, "is not an rpc worker" in result.stderr) == (1, True), result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("rpc-serve", "--port", taken.getsockname()[1])
        with pytest.raises(OSError, match="bind") as cause:
            socket.create_server(taken.getsockname())
    assert (result.returncode, cause.value.strerror in result.stderr) == (1, True)


@pytest.mark.slow
def test_a_worker_stays_on_loopback_unless_told():
    result = cli("rpc-serve", "--host", "0.0.0.0", "--port", free_port(), timeout=60)
    assert (result.returncode, "--allow-unauthenticated" in result.stderr) == (1, True)
