"""A model whose file changes while it is loaded."""

import os
import shutil

import pytest

from llamacffi import Model, ModelError
from llamacffi._loader import compat
from tests.support import GREEDY, needs_fork
from tests.support import tiny as tiny_models

pytestmark = needs_fork  # Windows lets nobody change a file that is mapped


@pytest.fixture
def path(tmp_path):
    os.utime(path := tiny_models.write(tmp_path / "model.gguf"), (1, 1))
    return path


@pytest.fixture
def other(tmp_path):
    return tiny_models.write(tmp_path / "other.gguf", seed=1)


def say(context, **options):
    return context.generate("a", max_tokens=9, sampler=GREEDY, **options).result().tokens


@pytest.mark.parametrize("how", ["copied over", "emptied", "moved and emptied"])
def test_the_next_job_raises(how, path, other, context):
    model = Model(path)
    own = model.context()
    sequence = own.sequence()
    if how == "moved and emptied":
        path = path.rename(path.with_name("moved.gguf"))
    path.write_bytes(other.read_bytes() if how == "copied over" else b"")
    for use in (
        lambda: say(own),
        lambda: own.score("abc"),
        lambda: sequence.append([1]),
        lambda: model.embed("a", pooling="mean"),
        model.context,
        lambda: say(context, draft=model),
    ):
        with pytest.raises(ModelError, match="written to while it was loaded"):
            use()


@pytest.mark.parametrize("how", ["replaced", "deleted", "not mapped"])
def test_a_change_that_spares_the_weights_changes_nothing(how, path, other):
    model = Model(path, **compat.no_mmap() if how == "not mapped" else {})
    context = model.context()
    expected = say(context)
    if how == "not mapped":
        shutil.copyfile(other, path)
    elif how == "replaced":
        other.replace(path)
    else:
        path.unlink()
    assert say(context, cache_prompt=False) == expected
    with pytest.raises(ModelError, match="changed after it was loaded"):
        model.context(n_ctx=2**30)  # which has to be measured, on the file
