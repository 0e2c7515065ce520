"""Files that releases wrote for the tiny model. Never write them again.

0.1.0 is commit 3d044ab, and 0.2.0 is 6844e20.
"""

import dataclasses
import math
import pickle
from pathlib import Path

from llamacffi import Sampler, TokenLogprob, ToolCall
from tests.support import GREEDY, letters
from tests.support.greedy import assert_same_greedy

HERE = Path(__file__).parent


def test_a_state_file_of_format_1(tiny, context):
    context.restore(HERE / "format-1.state")
    for seed in (0, 1):
        prompt, options = [*letters(10, seed), 300], {"max_tokens": 8, "sampler": GREEDY}
        result = context.generate(prompt, **options).result()
        assert result.n_cached == 10
        expected = tiny.context().generate(prompt, logprobs=2, **options).result()
        assert_same_greedy(tiny, result, expected)


def test_pickles(tiny_path):
    path = tiny_path.as_posix().encode()  # a backslash would be an escape
    data = (HERE / "0.1.0.pickle").read_bytes().replace(b"/tmp/MODEL.gguf", path)
    model, sampler, result = pickle.loads(data)
    assert sampler == Sampler(top_k=5, seed=3, logit_bias={9: -math.inf})
    again = model.context().generate(letters(10, 1), max_tokens=1, sampler=GREEDY).result()
    assert (result.text, result.tokens, result.seed) == (again.text, again.tokens, 7)
    assert isinstance(result.logprobs[0], TokenLogprob)
    assert dataclasses.asdict(result)["prompt_logprobs"] is None
    assert pickle.loads(pickle.dumps(result)) == result


def test_pickles_with_calls_and_typed_output(tiny_path):
    data = (HERE / "0.2.0.pickle").read_bytes()
    model, sampler, called, typed = pickle.loads(
        data.replace(b"/tmp/MODEL.gguf", tiny_path.as_posix().encode())
    )
    assert (model.n_ctx_train, sampler) == (1024, Sampler(presence_penalty=0.5, seed=3))
    assert called.tool_calls == (ToolCall(called.message["tool_calls"][0]["id"], "ping", {}),)
    assert (typed.parsed, dataclasses.asdict(typed)["stop"]) == ({"a": 1}, None)
