"""What a new user gets wrong first is explained."""

import pytest

import llamacffi
from llamacffi import Model
from tests.chat.support import QWEN35, TEMPLATES
from tests.support import cli
from tests.support import tiny as tiny_models

CHATML = "<s><|im_start|>user\na<|im_end|>"


def test_a_repositorys_name_needs_its_prefix(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for load in (Model, llamacffi.Vocab):
        with pytest.raises(FileNotFoundError, match="pass hf:owner/repo:q4_0"):
            load("owner/repo:q4_0")
    with pytest.raises(FileNotFoundError, match="No such file or directory"):
        Model("models/a.gguf")
    assert "pass hf:owner/repo" in cli("run", "owner/repo", "a", input="").stderr


def test_a_prompt_that_is_formatted_by_hand(tiny, caplog):
    context = tiny.context(n_ctx=256)

    def tokens(text, **options):
        return context.generate(text, max_tokens=0, **options).prompt_tokens

    parsed = tiny.vocab.tokenize(CHATML, add_special=False, parse_special=True)
    assert tokens(CHATML, parse_special=True) == parsed
    assert tokens(CHATML, parse_special=False) == tiny.vocab.tokenize(CHATML)
    tokens("a <b> [C] <|other|>")
    assert not caplog.messages
    assert tokens(CHATML) == tokens(CHATML) == tiny.vocab.tokenize(CHATML)
    (warning,) = caplog.messages
    assert "has <s>" in warning
    assert "parse_special=True" in warning


def test_all_layers_on_a_machine_with_no_gpu(tiny_path, caplog):
    with Model(tiny_path, devices=[], n_gpu_layers=-1) as model:
        assert model.context(n_ctx=256).generate("a", max_tokens=1).result().tokens
    assert "all runs on the CPU" in caplog.text


@pytest.mark.slow
def test_an_empty_output_says_why(tiny_path, tmp_path):
    ends = ("-o", f'logit_bias={{"{tiny_models.EOS}": 99}}')
    result = cli("run", tiny_path, "What?", *ends, input="")
    assert (result.stdout, "pass --chat" in result.stderr) == ("\n", True)
    result = cli("run", tiny_path, "What?", "--chat", *ends, input="")
    assert result.stderr.endswith("the model ended the text at once\n")

    thinker = tiny_models.write(tmp_path / "thinker.gguf", template=TEMPLATES[QWEN35])
    for command in (("run", thinker, "--chat"), ("chat", thinker)):
        result = cli(*command, "-n", 5, "--reasoning", "on", input="What?\n")
        assert "on thinking: pass a larger --max-tokens, or --reasoning off" in result.stderr
