"""What `help()`, a repr, an error and a type checker tell someone who has not read the manual."""

import inspect
import pickle
import pydoc
import re
import sys

import pytest

import llamacffi
from llamacffi import Context, ContextFullError, Model, Sampler, quantize
from llamacffi._api.generation_options import ChatOptions, Options
from tests.support import GREEDY, ROOT, run
from tests.support import tiny as tiny_models


def test_help_shows_every_option():
    own = ChatOptions.__annotations__.keys() - Options.__annotations__.keys()
    assert all(f"{name}: " in Context.generate.__doc__ for name in Options.__annotations__)
    assert all(f"{name}: " in Context.chat.__doc__ for name in own)
    for thing, names in (
        (Context.generate, Options.__annotations__),
        (Context.chat, ChatOptions.__annotations__),
        (Sampler, vars(Sampler())),
    ):
        assert set(names) <= set(inspect.signature(thing).parameters)
        assert all(f"{name}: " in pydoc.render_doc(thing) for name in names)


def test_each_public_thing_has_a_docstring():
    things = {name: getattr(llamacffi, name) for name in llamacffi.__all__}
    things |= {
        f"{name}.{member}": value
        for name, cls in things.items()
        if inspect.isclass(cls)
        for member, value in vars(cls).items()
        if not member.startswith("_") and (inspect.isfunction(value) or isinstance(value, property))
    }
    assert [name for name, thing in things.items() if not thing.__doc__] == []


def test_reprs_are_short(context):
    assert repr(Sampler(temperature=0, seed=1)) == "Sampler(temperature=0.0, seed=1)"
    job = context.generate("a" * 500, max_tokens=200, logprobs=5, sampler=GREEDY)
    assert repr(job.result()) == f"<Result '{job.result().text[:60]}...', 200 tokens, max_tokens>"
    assert repr(job) == "<finished Generation of 200 tokens>"


@pytest.mark.parametrize(
    ("call", "hint"),
    [
        (lambda c: quantize("a", "b", "q8_0", n_threads=1), "did you mean 'nthread'"),
        (lambda c: c.generate("a", n_ctx=1), "pass it to Model.context()"),
        (lambda c: c.generate("a", seed=1), "Sampler(seed=...)"),
        (lambda c: c.generate("a", tools=[]), "only chat() takes it"),
        (lambda c: c.chat([], stream=True), "iterate"),
        (lambda c: c.model.context(mmproj="a"), "pass it to Model()"),
        (lambda c: Sampler(temp=1), "Sampler() has no option 'temp'"),
    ],
)
def test_a_hint_leads_the_right_way(call, hint, context):
    with pytest.raises(TypeError, match=re.escape(hint)):
        call(context)


def test_an_error_about_one_of_many_has_its_index(context, tmp_path):
    model = Model(tiny_models.write(tmp_path / "m.gguf", pooling="MEAN", n_ctx=16))
    assert model.embed("a").shape == (model.n_embd,) == (tiny_models.WIDTH,)
    with pytest.raises(ContextFullError) as caught:
        model.embed(["a", "b", "x" * 20])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.index, error.needed, error.available) == (2, 22, 16)
    with pytest.raises(TypeError) as caught:
        model.embed(["a", None])
    assert caught.value.index == 1
    with pytest.raises(ValueError, match="empty") as caught:
        context.score_choices("a", ["x", "y", "z", ""])
    assert caught.value.index == 3
    with pytest.raises(ContextFullError) as caught:
        context.generate("x" * 2000)
    assert caught.value.index is None


@pytest.mark.slow
def test_a_type_checker_sees_the_options_and_the_mistakes():
    result = run(sys.executable, "-m", "mypy", "tests/typed_program.py", "llamacffi", cwd=ROOT)
    assert result.returncode == 0, result.stdout
