"""The pinned library as a later one may be."""

import json

import pytest

from llamacffi import Sampler
from tests.loader.conftest import edit
from tests.support import cli, future, output_of


@pytest.fixture
def process_only(tmp_path):
    return {"LLAMACFFI_PREFIX": future.without(tmp_path / "later", *future.PLAIN_BATCHES)}


def test_the_safe_layer_runs_on_llama_process_and_keeps_the_gil(tiny, tiny_path, process_only):
    code = """
        import sys, llamacffi
        from llamacffi import raw
        from llamacffi._native.batch import SequenceChunk, for_context
        assert not raw.lib.has("llama_decode")
        model = llamacffi.Model(sys.argv[1])
        context, sampler = model.context(), llamacffi.Sampler(temperature=0)
        jobs = [context.generate([9, n] * 40, max_tokens=6, sampler=sampler) for n in (10, 11)]
        print([job.result().tokens for job in jobs])
        print(model.embed(["a b", "c"], pooling="mean")[:, :3].round(3).tolist())

        batch, runs = for_context(context.ptr, 64), [SequenceChunk(0, 0, [9] * 50, 1)]
        raw.lib = None  # every call through cffi gives up the GIL
        batch.fill(runs)
    """
    context, sampler = tiny.context(), Sampler(temperature=0)
    jobs = [context.generate([9, n] * 40, max_tokens=6, sampler=sampler) for n in (10, 11)]
    vectors = tiny.embed(["a b", "c"], pooling="mean")[:, :3].round(3).tolist()
    expected = f"{[job.result().tokens for job in jobs]}\n{vectors}"
    assert output_of(code, tiny_path, env=process_only) == expected


def test_a_dropped_function_names_its_successor(process_only):
    code = """
        from llamacffi import raw
        try:
            raw.lib.llama_decode
        except AttributeError as error:
            print(error)
    """
    assert "use llama_process and LLAMA_PROCESS_TYPE_DECODE" in output_of(code, env=process_only)


def test_doctor_sees_what_would_break_the_safe_layer(prefix):
    edit(prefix / "include" / "llama.h", "bool embeddings;  //", "bool embed;  //")
    edit(prefix / "include" / "llama.h", " dry_base,", " base,")
    result = cli("doctor", "--json", env={"LLAMACFFI_PREFIX": prefix})
    verdict = json.loads(result.stdout)["checks"]["safe layer"]
    assert "llama_context_params.embeddings" in verdict
    assert "llama_sampler_init_dry" in verdict
