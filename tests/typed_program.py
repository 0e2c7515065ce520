"""For mypy, and never run. An ignored error that does not arise is itself an error."""

from collections.abc import Iterator
from typing import Literal, assert_type

from llamacffi import Generation, Model, Result, Sampler, as_completed


async def use(model: Model) -> None:
    context = model.context(n_ctx=512, cache_bytes=0)
    job = context.generate("a", max_tokens=1, stop=["."], sampler=Sampler(top_k=1), draft=model)
    assert_type(next(job), str)
    assert_type(await job, Result)
    assert_type(as_completed([job], timeout=1), Iterator[Generation])
    assert_type(
        job.result(timeout=1).finish_reason,
        Literal["end", "stop", "max_tokens", "context", "cancelled"],
    )
    assert_type(
        next(job.events()).kind, Literal["content", "reasoning", "tool_call_delta", "tool_call"]
    )
    assert_type(model.vocab.split("a", 8), list[str])
    context.chat([], reasoning="low", tools=[use], json_schema=int)

    context.generate("a", max_token=1)  # type: ignore[call-arg]
    context.generate("a", prefill="b")  # type: ignore[call-arg]
    context.chat([], reasoning="hard")  # type: ignore[arg-type]
    model.context(n_ctx="512")  # type: ignore[arg-type]
    model.embed("a", pooling="max")  # type: ignore[arg-type]
    Sampler(temp=0)  # type: ignore[call-arg]
