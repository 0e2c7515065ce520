"""Ctrl-C, gevent, and streams that are closed or are terminals."""

import os
import subprocess
import sys

import pytest

from tests.support import SOURCE, cli, needs_fork, output_of
from tests.support import tiny as tiny_models

AT_EACH_BYTECODE = """
    import itertools, sys, threading, llamacffi
    calls = {
        "tokenize": lambda model: model.vocab.tokenize("a"),
        "piece": lambda model: model.vocab.piece(9),
        "close": lambda model: model.close(),
    }
    for count in itertools.count():
        model, left = llamacffi.Model(sys.argv[1]), count
        model.vocab.tokenize("a")

        def trace(frame, event, _):
            global left
            frame.f_trace_opcodes = True
            if event == "opcode" and (left := left - 1) < 0:
                raise KeyboardInterrupt
            return trace

        try:
            sys.settrace(trace)
            calls[sys.argv[2]](model)
            sys.settrace(None)
            break
        except KeyboardInterrupt:  # whose traceback is alive meanwhile
            closer = threading.Thread(target=model.close, daemon=True)
            closer.start()
            closer.join(20)
            assert not closer.is_alive() and not model._inner.resource._free, count
    print(count)
"""


@pytest.mark.slow
@pytest.mark.parametrize("call", ["tokenize", "piece", "close"])
def test_ctrl_c_at_each_bytecode_leaves_a_model_closable(call, tiny_path):
    assert int(output_of(AT_EACH_BYTECODE, tiny_path, call)) > 50


INTERRUPTED = """
    import signal, sys, threading, llamacffi
    from llamacffi._native.tokenizer.tokenizer import Tokenizer
    from llamacffi._grammar.matcher import _Compiler
    model, done = llamacffi.Model(sys.argv[1]), threading.Event()
    context = model.context()

    def interrupting(native):
        def call(*arguments):
            assert threading.current_thread() is not threading.main_thread()
            signal.raise_signal(signal.SIGINT)
            done.wait()
            return native(*arguments)
        return call

    _Compiler._compile = interrupting(_Compiler._compile)
    try:
        context.generate("a", regex="a+")
    except KeyboardInterrupt:
        print("felt")
        done.set()
    model.close()
"""


@pytest.mark.slow
def test_ctrl_c_does_not_wait_for_a_constraint(tiny_path):
    assert output_of(INTERRUPTED, tiny_path, timeout=60) == "felt"


GEVENT = """
    import sys
    if sys.argv[3] == "first":
        import llamacffi; llamacffi.Model
    from gevent import monkey; monkey.patch_all()
    import gevent, llamacffi

    print(len(llamacffi.Vocab(sys.argv[2]).tokenize("a" * 40_000)) > 1000)
    real_sleep, read = monkey.get_original("time", "sleep"), []

    def lockstep(tokens, _):  # the model goes on only once the reader has had its last token
        while len(read) < len(tokens) - 1:
            real_sleep(0.001)

    with llamacffi.Model(sys.argv[1]) as model:
        context = model.context(n_threads=1)
        sampler = llamacffi.Sampler(processors=[lockstep])
        stream = context.generate([9], max_tokens=9, sampler=sampler)
        reader = gevent.spawn(lambda: [read.extend(event.tokens) for event in stream.events()])
        print(stream.result().tokens == (reader.get() and read))
        jobs = [gevent.spawn(lambda: context.generate("a", regex="aaa").result()) for _ in range(9)]
        print({job.get().text for job in jobs}, model.embed("a", pooling="mean").shape)
"""


@pytest.mark.slow
@pytest.mark.parametrize("imported", ["first", "after patching"])
def test_gevent(imported, tiny_path):
    vocabulary = SOURCE / "models" / "ggml-vocab-deepseek-coder.gguf"
    lines = output_of(GEVENT, tiny_path, vocabulary, imported, timeout=90).splitlines()
    assert lines == ["True", "True", "{'aaa'} (64,)"]


IMPORTS_ON_OUR_THREADS = """
    import sys, threading, llamacffi, numpy as np

    def report(event, arguments):
        if event == "import" and threading.get_ident() != threading.main_thread().ident:
            print(arguments[0])

    sys.addaudithook(report)
    path, wordpiece, lora, projector, state = sys.argv[1:]
    llamacffi.Vocab(wordpiece).split("a b. " * 99, max_tokens=9)
    llamacffi.estimate_memory(path)
    model = llamacffi.Model(path, mmproj=projector)
    context = model.context(n_threads=1)
    context.generate("a", max_tokens=20, draft=llamacffi.Model(path)).result()
    context.generate("a", max_tokens=20, logprobs=2, loras={model.lora(lora): 1}).result()
    context.generate("a", max_tokens=20, prompt_logprobs=2, draft="lookup").result()
    context.generate("a", regex="aaa").result()
    context.generate("a", grammar='root ::= "a"').result()
    image = {"type": "image", "image": np.zeros((48, 48, 3), np.uint8)}
    context.chat([{"role": "user", "content": [image]}], json_schema={"const": 1}).result()
    context.score_choices("a", ["b", "c"])
    context.save(state)
    context.restore(state)
    model.embed("a", pooling="mean")
"""


@pytest.mark.slow
def test_our_threads_import_nothing(tiny_path, lora_path, tmp_path):
    """Under gevent, a thread that waits for another's import may never wake."""
    wordpiece = SOURCE / "models" / "ggml-vocab-bert-bge.gguf"
    files = (wordpiece, lora_path, tiny_models.write_projector(tmp_path / "p"), tmp_path / "state")
    assert output_of(IMPORTS_ON_OUR_THREADS, tiny_path, *files) == ""


@needs_fork
@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "stream"), [("run", 0), ("chat", 0), ("tokenize", 0), ("info", 1)]
)
def test_a_closed_stream_gives_one_line(command, stream, tiny_path):
    result = cli(command, tiny_path, preexec_fn=lambda: os.close(stream))
    name = ("stdin", "stdout")[stream]
    assert (result.returncode, result.stderr) == (1, f"llamacffi: {name} is closed\n")


@needs_fork
@pytest.mark.slow
@pytest.mark.parametrize("command", [["info"], ["run", "a", "--regex", r"\x1b\[2J\x9b"]])
def test_a_terminal_gets_escapes_as_text(command, tmp_path):
    path = tiny_models.write(tmp_path / "m.gguf", metadata={"general.name": "\x1b[2J\x9b"})
    arguments = [command[0], path, *command[1:]]
    assert "\x1b[2J\x9b" in cli(*arguments).stdout
    ours, theirs = os.openpty()
    subprocess.run([sys.executable, "-m", "llamacffi", *arguments], stdout=theirs, check=True)
    assert rb"\u001b[2J\u009b" in os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
