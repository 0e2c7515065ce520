"""Programs keep working on a library that has dropped what they use."""

import pytest

from llamacffi import Sampler
from tests.loader.conftest import edit
from tests.support import ROOT, future, output_of


@pytest.fixture
def process_only(tmp_path):
    return {"LLAMACFFI_PREFIX": future.without(tmp_path / "later", *future.PLAIN_BATCHES)}


def test_the_safe_layer_runs_on_llama_process_and_keeps_the_gil(tiny, tiny_path, process_only):
    code = """
        import sys, llamacffi
        from llamacffi import raw
        from llamacffi._native.batches import SequenceChunk, for_context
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


@pytest.mark.soak
def test_the_bridge_for_llama_decode_takes_every_part_of_a_batch(tiny_path, process_only):
    code = """
        import sys, llamacffi
        from llamacffi.raw import ffi, lib
        model = llamacffi.Model(sys.argv[1])
        context, batch = model.context(), lib.llama_batch_init(4, 0, 2)
        batch.n_tokens, batch.token[0:4], batch.pos[0:4] = 4, [9, 10, 11, 12], [0, 1, 2, 2]
        batch.n_seq_id[0:4], batch.logits[0:4] = [2, 2, 1, 1], [0, 1, 1, 1]
        for index, sequences in enumerate([[0, 1], [0, 1], [0], [1]]):
            batch.seq_id[index][0 : len(sequences)] = sequences
        print(lib.llama_decode(context.ptr, batch))
        print([list(lib.llama_get_logits_ith(context.ptr, i)[0:4]) for i in (1, 2, 3)])
        batch.token[0] = 10**6
        print(lib.llama_decode(context.ptr, batch))
    """
    found = output_of(code, tiny_path, env=process_only)
    assert (found, found[0], found[-2:]) == (output_of(code, tiny_path), "0", "-1")


BRIDGED = """
    import sys, warnings
    from llamacffi._loader import bridges
    if sys.argv[2] == "bridged":
        bridges.RENAMED |= {
            "llama_context_params.no_perf": "is_untimed",
            "llama_model_params.check_tensors": "validate",
            "llama_pooling_type.LLAMA_POOLING_TYPE_LAST": "LLAMA_POOLING_TYPE_FINAL",
            "llama_pooling_type.last": "final",
            "LLAMA_DEFAULT_SEED": "LLAMA_RANDOM_SEED",
        }
        bridges.DROPPED["llama_context_params.op_offload"] = True
    from tests.released.test_offered import unresolved
    print(sorted(unresolved()))
    if sys.argv[2] == "bridged":
        from llamacffi import Model, params
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            struct = params.to_c("llama_context_params", no_perf=False, op_offload=False)
            model = Model(sys.argv[1], check_tensors=True)
            context = model.context(no_perf=False, op_offload=False)
        values = params.from_c(struct)
        print(struct.is_untimed, values["no_perf"], len(caught), caught[0].message)
        print(len(context.generate([9], max_tokens=3).result().tokens))
"""


def test_dropped_names_fail_the_promise_until_they_are_bridged(prefix, tiny_path):
    for old, new in [
        ("bool no_perf;     //", "bool is_untimed; //"),
        ("bool check_tensors;", "bool validate;"),
        ("bool op_offload;", "bool unused;"),
        ("LLAMA_POOLING_TYPE_LAST", "LLAMA_POOLING_TYPE_FINAL"),
        ("define LLAMA_DEFAULT_SEED", "define LLAMA_RANDOM_SEED"),
    ]:
        edit(prefix / "include" / "llama.h", old, new)
    options = {"env": {"LLAMACFFI_PREFIX": prefix}, "cwd": ROOT}
    assert output_of(BRIDGED, tiny_path, "plain", **options) == str(
        [
            "choice llama_pooling_type.last",
            "constant LLAMA_DEFAULT_SEED",
            "field llama_context_params.no_perf",
            "field llama_context_params.op_offload",
            "field llama_model_params.check_tensors",
            "lib LLAMA_POOLING_TYPE_LAST",
            "member llama_pooling_type.LLAMA_POOLING_TYPE_LAST",
        ]
    )
    assert output_of(BRIDGED, tiny_path, "bridged", **options).splitlines() == [
        "[]",
        "False False 2 op_offload has no effect, because llama.cpp has dropped it",
        "3",
    ]
