"""An error names the argument at fault, and leaves nothing behind."""

import asyncio
import gc
import time
import weakref

import pytest

import llamacffi
from llamacffi import Model, Sampler

HI = [{"role": "user", "content": "Hi"}]
STOP = {"name": "stop", "parameters": {"type": "object"}}
CALLS = [
    ("source", "Model('absent.gguf')"),
    ("mmproj", "Model(path, mmproj=path)"),
    ("load_mode", "Model(path, load_mode='fast')"),
    ("kv_overrides", "Model(path, kv_overrides={'a': True})"),
    ("rpc", "Model(path, rpc=['nowhere'])"),
    ("n_ctx", "model.context(n_ctx=-1)"),
    ("type_k", "model.context(type_k='i32')"),
    ("n_seq_max", "model.context(n_ctx=4, n_seq_max=8)"),
    ("temperature", "Sampler(temperature=-1)"),
    ("logit_bias", "Sampler(logit_bias={'a': 1})"),
    ("logit_bias", "context.generate('a', sampler=Sampler(logit_bias={10**6: 1}))"),
    ("prompt", "context.generate([-1])"),
    ("prompt", "context.generate('a' * 5000)"),
    ("max_tokens", "context.generate('a', max_tokens='1')"),
    ("max_tokenz", "context.generate('a', max_tokenz=1)"),
    ("stop", "context.generate('a', stop=[10**6])"),
    ("regex", "context.generate('a', regex='(')"),
    ("json_schema", "context.generate('a', json_schema={'type': 'tools'})"),
    ("draft", "context.generate('a', draft='big')"),
    ("loras", "context.generate('a', loras={1: 1})"),
    ("cache_salt", "context.generate('a', cache_salt='')"),
    ("cache_prompt", "context.generate('a', cache_prompt='no')"),
    ("messages", "context.chat([{'role': 'user'}])"),
    ("tools", "context.chat(HI, tools=[STOP, STOP])"),
    ("tool_choice", "context.chat(HI, tools=[STOP], tool_choice='tools')"),
    ("parallel_tool_calls", "context.chat(HI, parallel_tool_calls='no')"),
    ("reasoning", "context.chat(HI, reasoning='hard')"),
    ("template", "context.chat(HI, template='chatml')"),
    ("template_vars", "model.chat_tokens(HI, template_vars={'tools': 1})"),
    ("choices", "context.score_choices('a', ['b', ''])"),
    ("path", "context.restore(path)"),
    ("path", "model.lora(path)"),
    ("texts", "model.embed([1.5], pooling='mean')"),
    ("pooling", "model.embed('a', pooling='rank')"),
    ("prompt_name", "model.embed('a', pooling='mean', prompt_name='query')"),
    ("tokens", "model.vocab.detokenize([-1])"),
    ("overlap", "model.vocab.split('a', 8, overlap=9)"),
    ("ftype", "llamacffi.quantize(path, 'unwritten', 'q9')"),
    ("target", "llamacffi.quantize(path, path, 'q8_0')"),
]


@pytest.mark.parametrize(("param", "call"), CALLS)
def test_the_argument_at_fault(param, call, tiny_path, tiny, context):
    with pytest.raises((llamacffi.Error, ValueError, TypeError, OSError)) as caught:
        eval(call, globals(), {"path": tiny_path, "model": tiny, "context": context})
    assert caught.value.param == param


def failing(error):
    def processor(tokens, logits):
        if len(tokens) > 4:
            raise error

    return Sampler(processors=[processor])


@pytest.mark.parametrize("kind", [StopIteration, StopAsyncIteration])
def test_a_processors_stop_iteration_does_not_end_the_text_quietly(kind, context):
    async def read(job):
        return [piece async for piece in job]

    for use in (list, lambda job: list(job.events()), lambda job: asyncio.run(read(job))):
        with pytest.raises(RuntimeError, match=kind.__name__):
            use(context.generate("a", sampler=failing(kind)))


def test_a_failed_generation_is_freed_with_its_context_and_model(tiny_path):
    def fail():
        model = Model(tiny_path)
        job = model.context().generate("a", sampler=failing(KeyError))
        with pytest.raises(KeyError):
            job.result()
        return weakref.ref(job), model._inner.resource

    job, resource = fail()
    for _ in range(500):  # the worker lingers for a moment
        gc.collect()
        if resource.closed:
            break
        time.sleep(0.01)
    assert (job(), resource.closed) == (None, True)
