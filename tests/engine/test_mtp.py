"""Multi-token prediction on tiny models, against plain decoding and llama-server."""

import json
import re
import urllib.request

import pytest

from llamacffi import Model, ModelError
from llamacffi._engine.spec_decode.heads_context import HeadsContext
from llamacffi._engine.spec_decode.planner import Draft
from llamacffi._engine.spec_decode.suffix import SuffixProposer
from llamacffi._native import step_costs
from tests.support import GREEDY, cli, letters, needs, paused, tiny_heads
from tests.support.greedy import assert_greedy, assert_same_greedy

pytestmark = needs("llama_batch_ext_set_embd_state")

OPTIONS = {"max_tokens": 40, "sampler": GREEDY}
EXACT = {"type_k": "f32", "type_v": "f32", "flash_attn_type": "disabled", "n_threads": 1}
PLACES = [(kind, True) for kind in tiny_heads.KINDS]
PLACES += [(kind, False) for kind in tiny_heads.KINDS if kind != "gemma4"]


@pytest.fixture
def drafts(monkeypatch):
    """What the heads propose, by the length of the text. Nothing else proposes."""
    made, draft = {}, HeadsContext.draft

    def record(self, jobs, length):
        found = draft(self, jobs, length)
        made.update({len(job.tokens): tokens for job, tokens in found.items()})
        return found

    monkeypatch.setattr(HeadsContext, "draft", record)
    monkeypatch.setattr(SuffixProposer, "propose", lambda _, jobs, prices: [Draft([])] * len(jobs))
    return made


def files(kind, is_apart, folder, **options):
    """The model's, and what to pass as `draft`."""
    path = tiny_heads.write(folder / "model.gguf", kind, **options)
    return path, tiny_heads.write(
        folder / "h.gguf", kind, alone=True, **options
    ) if is_apart else "auto"


@pytest.mark.parametrize(("kind", "is_apart"), PLACES)
def test_heads_change_no_greedy_token(kind, is_apart, tmp_path, eager, drafts, steps):
    path, draft = files(kind, is_apart, tmp_path)
    with Model(path, load_mtp=False) if is_apart else Model(path) as model:
        context = model.context(n_ubatch=64, **EXACT)
        prompts = [letters(150) + letters(n, n) for n in (1, 9, 200)]
        results = [context.generate(prompt, draft=draft, **OPTIONS).result() for prompt in prompts]
        assert len(drafts) > 20
        assert max(map(len, drafts.values())) > 1
        assert kind == "gemma4" or sum(batch[0].n_outputs > 0 for batch in steps) < 100
        prompts += [letters(150) + letters(20, n) for n in range(3)]
        with paused(context):
            jobs = [context.generate(prompt, draft=draft, **OPTIONS) for prompt in prompts[3:]]
        results += [job.result() for job in jobs]
        for prompt, result in zip(prompts, results, strict=True):
            plain = context.generate(prompt, draft=None, cache_prompt=False, logprobs=2, **OPTIONS)
            assert_same_greedy(model, result, plain.result())


@pytest.mark.parametrize("kind", ["qwen35", "glm4moe"])
def test_heads_draft_the_same_after_a_cached_prefix(kind, tmp_path, eager, drafts):
    with Model(tiny_heads.write(tmp_path / "m.gguf", kind)) as model:
        model.context(**EXACT).generate(letters(200) + letters(30, 1), **OPTIONS).result()
        expected = drafts.copy()
        context = model.context(**EXACT)
        context.generate(letters(200) + letters(30, 2), **OPTIONS).result()
        drafts.clear()
        assert context.generate(letters(200) + letters(30, 1), **OPTIONS).result().n_cached > 100
    assert sum(drafts.get(length) == own for length, own in expected.items()) > 0.8 * len(expected)


def test_a_recurrent_state_goes_back_without_a_copy(tmp_path, eager, drafts, steps):
    with Model(tiny_heads.write(tmp_path / "m.gguf", "qwen35", agree=False)) as model:
        context = model.context(**EXACT)
        first = context.generate(letters(9), max_tokens=40, logprobs=0).result()
        assert len(drafts) > 30
        assert all(len(run.tokens) == run.n_outputs for (run,) in steps[2:])
        text = first.prompt_tokens + first.tokens
        assert context.generate([*text, 300], max_tokens=1).result().n_cached >= len(text) - 1
        scores = context.score(text)[8:]
    assert [entry.logprob for entry in first.logprobs] == pytest.approx(scores, abs=0.01)


@pytest.mark.parametrize("agree", [True, False])
def test_heads_that_do_not_pay_turn_themselves_off(agree, tmp_path, drafts, monkeypatch):
    monkeypatch.setattr(step_costs, "estimate", lambda _: step_costs.GPU)
    monkeypatch.setattr(step_costs, "active_bytes", lambda _: (10**9, 0))
    with Model(tiny_heads.write(tmp_path / "m.gguf", "glm4moe", agree=agree)) as model:
        model.context(n_threads=1).generate("a", max_tokens=900, sampler=GREEDY).result()
    assert len(drafts) > 200 if agree else 0 < len(drafts) < 0.15 * 900


def test_heads_that_share_the_cache_spoil_no_job_when_they_load(tmp_path, eager):
    path, heads = files("gemma4", True, tmp_path)
    with Model(path) as model:
        context = model.context(**EXACT)
        sequence = context.sequence()
        sequence.append(letters(20))
        running = context.generate(letters(9), max_tokens=300, sampler=GREEDY, draft=None)
        next(running)
        context.generate("a", draft=heads, **OPTIONS).result()
        assert_greedy(model, running.result())
        expected = model.context(**EXACT).sequence().append([*letters(20), 300])
        assert sequence.append([300]) == pytest.approx(expected, abs=0.02)


def test_a_file_of_other_heads_is_refused(context, tmp_path):
    with pytest.raises(ModelError, match="for a qwen35 model of width 64, and this is a llama"):
        context.generate("a", draft=tiny_heads.write(tmp_path / "h", "qwen35", alone=True))
    with pytest.raises(ValueError, match="draft must be"):
        context.generate("a", draft=tmp_path / "missing.gguf")


@pytest.mark.slow
def test_the_command_line_takes_heads_or_none(tmp_path):
    path, heads = files("gemma4", True, tmp_path)
    common = ("run", path, "ab", "-n", 20, "--temperature", 0, "--draft")
    assert cli(*common, heads).stdout == cli(*common, "none").stdout != ""


@pytest.mark.soak
@pytest.mark.timeout(3600)
@pytest.mark.parametrize(("kind", "is_apart"), PLACES)
def test_the_drafts_are_llama_servers(kind, is_apart, tmp_path, eager, drafts):
    from benchmarks import loads, upstream

    (path, draft), prompt = files(kind, is_apart, tmp_path, agree=False), letters(30)
    command = [upstream.program("llama-server"), "--model", path, "--verbose", "--parallel", 1]
    command += ["--spec-type", "draft-mtp", "--spec-draft-n-max", 3, "--spec-draft-p-min", 0]
    command += ["--flash-attn", "off", "-ctk", "f32", "-ctv", "f32", "-ctkd", "f32", "-ctvd", "f32"]
    with loads.serving(command + ["--model-draft", draft] * is_apart) as port:
        body = {"prompt": prompt, "n_predict": 40, "temperature": 0, "return_tokens": True}
        url = f"http://127.0.0.1:{port}/completion"
        with urllib.request.urlopen(url, json.dumps(body).encode()) as response:
            tokens = json.load(response)["tokens"]
    log = loads.LOG.read_text(errors="replace")
    theirs = list(map(int, re.findall(r"draft candidate +0, pos +\d+: +(\d+)", log)))
    with Model(path) as model:
        assert (
            model.context(**EXACT).generate(prompt, draft=draft, **OPTIONS).result().tokens
            == tokens
        )
    ours = [token for own in drafts.values() for token in own]
    assert ours[:60] == theirs[:60]
    assert len(theirs) >= 60
