"""What drafting gains on public transcripts: `python -m benchmarks.replay simulated` or `MODEL`.

The model does all its work, but each row of logits is made to favour the transcript's next token.
"""

import argparse
import contextlib
import statistics
from collections.abc import Iterable, Iterator
from typing import Any, Literal
from unittest import mock

from benchmarks import loads, random_models, simulated_device, transcripts
from llamacffi import Model
from llamacffi._native.batch import SequenceChunk
from llamacffi._native.context import NativeContext

_KINDS = {
    "Tool agent": transcripts.tool_agent,
    "Coding agent": transcripts.coding_agent,
    "File rewrites": transcripts.rewrites,
}


class Dictation:
    """While it is in use, a lone stream says what `script` has at each position."""

    def __init__(self, script: list[int]) -> None:
        self.n_steps = 0
        self._script = script
        self._positions = range(0)
        self._changed: list[tuple[Any, int, float]] = []

    @contextlib.contextmanager
    def in_use(self) -> Iterator[None]:
        decode, logits = NativeContext.decode, NativeContext.logits

        def record(decoder: NativeContext, chunks: Iterable[SequenceChunk]) -> Any:
            self._undo()
            (chunk,) = chunks
            end = chunk.position + len(chunk.tokens)
            self._positions = range(end - chunk.n_outputs + 1, end + 1)
            return decode(decoder, [chunk])

        def favour(decoder: NativeContext, n_rows: int, n_vocab: int) -> Any:
            rows = logits(decoder, n_rows, n_vocab)
            for row, position in zip(rows, self._positions, strict=True):
                token = self._script[position]
                self._changed.append((row, token, row[token]))
                row[token] = 1000
            self.n_steps += 1
            return rows

        with mock.patch.multiple(NativeContext, decode=record, logits=favour):
            yield
        self._undo()

    def _undo(self) -> None:
        """The simulated device uses its rows again."""
        while self._changed:
            row, token, logit = self._changed.pop()
            row[token] = logit


def replay(model: Model, turns: Iterable[transcripts.Turn], n_tokens: int) -> str:
    """The two contexts take each turn one after the other, so that noise reaches both."""
    drafts: list[Literal["auto"] | None] = [None, "auto"]
    contexts = [model.context(n_ctx=8192) for _ in drafts]
    seconds, n_steps, n_made = [0.0, 0.0], [0, 0], 0
    for turn in turns:
        prompt = model.vocab.tokenize(turn.prompt)
        reply = model.vocab.tokenize(turn.reply, add_special=False)
        for index, (context, draft) in enumerate(zip(contexts, drafts, strict=True)):
            dictation = Dictation(prompt + reply)
            with dictation.in_use():
                result = context.generate(prompt, max_tokens=len(reply), draft=draft).result()
            assert result.tokens == reply
            seconds[index] += result.generate_seconds
            n_steps[index] += dictation.n_steps
        n_made += len(reply)
        if n_made >= n_tokens:
            break
    plain, drafted = (n_made / own for own in seconds)
    rates = f"{plain:,.0f} | {drafted:,.0f} | {drafted / plain:.2f}"
    return f"{n_made:,} | {n_made / n_steps[1]:.2f} | {rates}"


def in_vain(model: Model, n_streams: int) -> str:
    """On random text, where drafts can only cost."""
    both = [loads.Load(n_streams, variant=variant) for variant in ("`draft=None`", "")]
    contexts = [model.context(), model.context()]
    rounds = [
        [
            loads.in_process(context, load, seed).rate
            for context, load in zip(contexts, both, strict=True)
        ]
        for seed in range(15)
    ]
    plain, drafted = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(second / first for first, second in rounds)
    return f"| | {plain:,.0f} | {drafted:,.0f} | {ratio:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("model", help="a GGUF file, or 'simulated'")
    parser.add_argument("--tokens", type=int, default=10_000, help="of replies, for each kind")
    parser.add_argument("--tuning", action="store_true", help="use the part that is for tuning")
    arguments = parser.parse_args()
    path = arguments.model
    if path == "simulated":
        simulated_device.install(path := str(random_models.llama("toy")))
    print("| Transcripts | Tokens | For each step | Tokens/s, no drafts | With drafts | Ratio |")
    print("|---" * 6 + "|")
    for name, turns in _KINDS.items():
        with Model(path) as model:
            figures = replay(model, turns(is_for_tuning=arguments.tuning), arguments.tokens)
        print(f"| {name} | {figures} |", flush=True)
    for n_streams in (1, 16, 64) if arguments.model == "simulated" else ():
        with Model(path) as model:
            print(f"| Random text, {loads.Load(n_streams)} | {in_vain(model, n_streams)} |")


if __name__ == "__main__":
    main()
