import json
import re
import signal
import subprocess
import sys

import numpy as np
import pytest

from llamacffi import Model, Sampler, Vocab
from tests.chat.support import OSS, QWEN35, TEMPLATES, user
from tests.support import GREEDY, ROOT, cli, needs_fork, run
from tests.support import tiny as tiny_models
from tools import models

COMMANDS = "run chat embed tokenize info convert quantize rpc-serve doctor diff"
BRIEF = ("--temperature", 0, "-n", 8, "--n-threads", 1)


def succeeded(result):
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


def json_lines(result):
    return [json.loads(line) for line in succeeded(result).splitlines()]


def started(*arguments):
    command = [sys.executable, "-m", "llamacffi", *map(str, arguments)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, encoding="utf-8", **pipes)


def text_for(context, prompt):
    return context.generate(prompt, max_tokens=8, sampler=GREEDY).result().text


@pytest.mark.everywhere
@pytest.mark.parametrize("command", COMMANDS.split())
def test_help(command):
    assert f"usage: llamacffi {command}" in succeeded(cli(command, "--help"))


@pytest.mark.slow
def test_the_installed_script():
    script = ROOT / ".venv" / "bin" / "llamacffi"
    assert all(name in succeeded(run(script, "--help")) for name in COMMANDS.split())


def test_run_one_prompt(tiny_path, context):
    assert succeeded(cli("run", tiny_path, *BRIEF, "hello")) == text_for(context, "hello") + "\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("piped", "prompt"),
    [(b"", "why?"), (b"a\nb\n", "a\nb\n\nwhy?"), ("a\r\nb\r\n".encode("utf-16"), "a\nb\n\nwhy?")],
)
def test_piped_text_goes_before_the_prompt(piped, prompt, tiny_path, tiny):
    result = cli("run", tiny_path, *BRIEF, "--json", "--chat", "why?", input=piped, text=False)
    assert json.loads(result.stdout)["prompt_tokens"] == tiny.chat_tokens([user(prompt)])


def test_a_rows_own_settings_apply(tiny_path, context):
    usual = text_for(context, "a")
    sampled = Sampler(temperature=2, seed=3)
    expected = {
        '"max_tokens": 2': context.generate("a", max_tokens=2, sampler=GREEDY).result().text,
        f'"stop": ["{usual[-2:]}"]': usual.partition(usual[-2:])[0],
        '"regex": "xyz"': "xyz",
        '"temperature": 2, "seed": 3': context.generate("a", max_tokens=8, sampler=sampled)
        .result()
        .text,
        '"max_tokens": null, "label": "mine"': usual,
    }
    rows = [f'{{"prompt": "a", {settings}}}' for settings in expected]
    rows += ['{"prompt": "a", "max_tokens": "2"}', '{"prompt": "a", "n_predict": 2}']
    result = cli("run", tiny_path, *BRIEF, "--keep-going", input="\n".join(rows))
    assert result.stdout.split("\n")[:5] == list(expected.values())
    assert "line 6: max_tokens must be an integer" in result.stderr
    assert 'line 7: "n_predict" is not a setting here' in result.stderr


@pytest.mark.slow
def test_our_warnings_are_shown_and_llama_cpps_are_not(tiny_path):
    code = "import sys, llamacffi; llamacffi.Model(sys.argv[1]).context(n_threads=999, n_ctx=4096)"
    library = run(sys.executable, "-c", code, tiny_path).stderr
    assert re.fullmatch(r"n_threads=999 is lowered to the \d+ usable CPUs\n", library)
    command = cli("run", tiny_path, "a", "-n", 1, "--n-threads", 999, "--n-ctx", 4096).stderr
    assert command == f"llamacffi: {library}"


def test_run_many_prompts_in_order(tiny_path, context):
    prompts = [f"prompt {'x' * (number % 7)}" for number in range(100)]
    lines = (json.dumps({"id": n, "prompt": prompt}) for n, prompt in enumerate(prompts))
    results = json_lines(cli("run", tiny_path, *BRIEF, "--json", input="\n".join(lines)))
    assert [result["id"] for result in results] == list(range(100))
    assert [r["prompt_tokens"] for r in results] == list(map(context.model.vocab.tokenize, prompts))
    assert results[0]["text"] == text_for(context, prompts[0])


def test_results_come_while_input_is_still_open(tiny_path, context):
    with started("run", tiny_path, *BRIEF) as process:
        print("hello", file=process.stdin, flush=True)
        assert process.stdout.readline() == text_for(context, "hello") + "\n"


def test_run_with_a_schema_saved_by_notepad(tiny_path, tmp_path):
    schema = tmp_path / "schema.json"
    schema.write_text(json.dumps({"enum": ["é"]}, indent=1), "utf-16", newline="\r\n")
    assert json.loads(succeeded(cli("run", tiny_path, "a", "--json-schema", schema))) == "é"
    assert "cut short" in cli("run", tiny_path, "a", "--json-schema", schema, "-n", 1).stderr


@pytest.mark.everywhere
@pytest.mark.parametrize("name", [QWEN35, OSS])
def test_reasoning_is_shown_apart_and_goes_back_as_history(name, tmp_path):
    path = tiny_models.write(tmp_path / "model.gguf", n_ctx=2048, template=TEMPLATES[name])
    options = {"reasoning": 4, "regex": "[a-z]{6}", "sampler": GREEDY}
    context = Model(path).context(n_threads=1)
    one = context.chat([user("a")], **options).result()
    two = context.chat([user("a"), one.message, user("b")], **options).result()
    flags = ("--reasoning", 4, "--regex", options["regex"], "--temperature", 0, "--n-threads", 1)
    shown = cli("chat", path, *flags, input="a\nb\n")
    assert shown.stdout.splitlines() == [one.text, two.text]
    assert shown.stderr.split() == [*one.reasoning.split(), *two.reasoning.split()] != []
    shown = cli("run", path, "a", "--chat", *flags)
    assert (shown.stdout, shown.stderr.strip()) == (one.text + "\n", one.reasoning)
    assert "--reasoning needs --chat" in cli("run", path, "a", *flags).stderr


def test_chat_keeps_and_clears_its_history(tiny_path, context):
    def reply(*contents):
        roles = ["user", "assistant", "user"]
        messages = [{"role": r, "content": c} for r, c in zip(roles, contents, strict=False)]
        return context.chat(messages, max_tokens=8, sampler=GREEDY).result().text

    replies = succeeded(cli("chat", tiny_path, *BRIEF, input="a\nb\n/clear\nb\n")).splitlines()
    assert replies == [reply("a"), reply("a", reply("a"), "b"), reply("b")]


def test_embed(minilm):
    path, texts = models.converted(models.MINILM, "f16"), ["one", "two words", "é"]
    plain = succeeded(cli("embed", path, *texts)).splitlines()
    np.testing.assert_allclose(np.loadtxt(plain), minilm.embed(texts), atol=1e-3)
    records = json_lines(cli("embed", path, "--json", input="\n".join(texts)))
    np.testing.assert_allclose([r["embedding"] for r in records], np.loadtxt(plain), atol=1e-3)

    long = "fine\n\n" + "word " * 600
    result = cli("embed", path, input=long)
    assert (result.returncode, len(result.stdout.splitlines())) == (1, 1)
    assert all(part in result.stderr for part in ("stdin, line 3", "602 tokens", "--truncate"))
    assert len(succeeded(cli("embed", path, "--truncate", input=long)).splitlines()) == 2


def test_tokenize_and_info(tiny_path):
    tokens = Vocab(tiny_path).tokenize("hi é")
    assert succeeded(cli("tokenize", tiny_path, input="hi é")).split() == list(map(str, tokens))
    assert json_lines(cli("tokenize", tiny_path, "hi é", "--json"))[0]["tokens"] == tokens
    assert json_lines(cli("info", tiny_path, "--json"))[0]["quantization"] == "F32"
    assert "llama.context_length" in succeeded(cli("info", tiny_path))
    assert json_lines(cli("info", tiny_path, "--json"))[0]["metadata"]["llama.block_count"] == 2


def test_quantize(tiny_path, tmp_path):
    assert cli("quantize", tiny_path, tmp_path / "small.gguf", "--type", "q8_0").returncode == 0
    assert (tmp_path / "small.gguf").stat().st_size < tiny_path.stat().st_size / 3
    assert re.search("^quantization +Q8_0$", cli("info", tmp_path / "small.gguf").stdout, re.M)
    assert succeeded(cli("run", tmp_path / "small.gguf", "a", *BRIEF)).strip()


@pytest.mark.everywhere
@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["run", "absent.gguf", "a"], 1, "absent.gguf"),
        (["run", __file__, "a"], 1, "not GGUF"),
        (["run", "MODEL", "-i", "absent.txt"], 1, "absent.txt"),
        (["run", "MODEL", "a", "--top-p", "7"], 1, "top_p"),
        (["run", "MODEL", "a", "--regex", "("], 1, "regex"),
        (["run", "MODEL", "a", "--json-schema", __file__], 1, "line 1: not JSON"),
        (["run", "MODEL", "a" * 2000], 1, "1024"),
        (["run", "MODEL", "a", "--image", __file__], 1, "mmproj"),
        (["embed", "MODEL", "a"], 1, "pooling"),
        (["quantize", "MODEL", "MODEL"], 1, "is the source"),
        (["diff", "absent", "absent"], 2, "absent"),
    ],
)
def test_an_error_is_one_line(arguments, status, cause, tiny_path):
    result = cli(*(tiny_path if argument == "MODEL" else argument for argument in arguments))
    assert (result.returncode, result.stdout) == (status, "")
    (line,) = result.stderr.splitlines()
    assert line.startswith("llamacffi: ")
    assert cause in line


@pytest.mark.parametrize("arguments", [[], ["fly"], ["run"], ["run", "m", "--no-such-flag"]])
def test_bad_usage_exits_with_2(arguments):
    result = cli(*arguments)
    assert (result.returncode, result.stderr.startswith("usage:")) == (2, True)


@needs_fork
@pytest.mark.parametrize("command", ["run", "chat"])
def test_ctrl_c_and_a_closed_pipe_are_quiet(command, tiny_path):
    for status in (130, 141):
        with started(command, tiny_path, *BRIEF) as process:
            print("a", file=process.stdin, flush=True)
            process.stdout.readline()
            if status == 130:
                process.send_signal(signal.SIGINT)
            else:
                process.stdout.close()
                print("b", file=process.stdin, flush=True)
            assert (process.wait(60), process.stderr.read()) == (status, "")


def test_tokenize_keeps_line_endings(tiny, tiny_path):
    result = cli("tokenize", tiny_path, input=b"a\r\nb", text=False)
    assert list(map(int, result.stdout.split())) == tiny.vocab.tokenize("a\r\nb")


def test_the_files_own_sampling_fills_in_what_is_not_given(tmp_path):
    own = {"general.sampling.temp": 0.7, "general.sampling.top_k": 1}
    model = Model(path := tiny_models.write(tmp_path / "m.gguf", metadata=own))
    assert model.sampler(top_k=5) == Sampler(temperature=0.7, top_k=5)
    greedy = model.context().generate("a", max_tokens=20, sampler=Sampler(temperature=0)).result()
    assert cli("run", path, "a", "-n", "20", "--temperature", "9").stdout == f"{greedy.text}\n"


def test_one_flag_passes_any_option(tiny_path, tmp_path):
    adapter = tiny_models.write_lora(tmp_path / "adapter.gguf")
    options = {"type_k": "q8_0", "rope_scaling_type": "yarn", "rope_freq_scale": 0.25}
    with Model(tiny_path) as model:
        sampler = Sampler(temperature=0, presence_penalty=5)
        own = {"sampler": sampler, "loras": {model.lora(adapter): 1}, "max_tokens": 8}
        expected = model.context(**options).generate("a", **own).result().text
        assert expected != model.context().generate("a", **own).result().text
    options |= {"presence-penalty": 5, "loras": adapter}
    flags = [f"-o{name}={value}" for name, value in options.items()]
    assert succeeded(cli("run", tiny_path, "a", *BRIEF, *flags)) == expected + "\n"
    assert (
        "did you mean 'type_k'" in cli("chat", "absent.gguf", "-o", "typek=q8_0", input="").stderr
    )
    assert "no use for n_ctx" in cli("embed", tiny_path, "a", "-o", "n_ctx=8").stderr
    assert succeeded(cli("embed", tiny_path, "a", "-o", "pooling=mean"))
