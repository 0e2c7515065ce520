"""What is compared, and how each contender is set up for it. The first entry is the subject."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import llamacffi
from benchmarks import texts
from benchmarks.contenders import Request
from benchmarks.programs import OUTPUT, Entry
from tools import models

OURS, LOOP, CTYPES, SERVER = "llamacffi", "C loop", "llama-cpp-python", "xllamacpp"
ONNX = "ONNX Runtime"


def smollm() -> Path:
    return models.converted(models.SMOLLM, "q8_0")


def larger() -> Path:
    return models.converted(models.SMOLLM_1700M, "q8_0")


def larger_q4() -> Path:
    return models.quantized(models.SMOLLM_1700M, "q4_k_m")


def minilm_onnx() -> Path:
    import huggingface_hub

    files = ["onnx/model.onnx", "tokenizer.json"]
    return Path(huggingface_hub.snapshot_download("Xenova/all-MiniLM-L6-v2", allow_patterns=files))


def minilm() -> Path:
    return models.converted(models.MINILM, "f16")


def minilm_bf16() -> Path:
    return models.converted(models.MINILM, "bf16")


def large_vocabulary() -> Path:
    from tests.support import tiny

    OUTPUT.mkdir(parents=True, exist_ok=True)
    plain = tiny.write(OUTPUT / "150k-f32.gguf", n_vocab=150_000)
    llamacffi.quantize(plain, OUTPUT / "150k.gguf", "q8_0")
    return OUTPUT / "150k.gguf"


@dataclass(frozen=True)
class Race:
    title: str
    request: Callable[[int], Request]  # for a round's number
    entries: list[Entry]
    model: Callable[[], Path] = smollm
    unit: str = "tokens/s"
    weight: int = 1  # units of work for each thing made
    rounds: int = 21


def generating(prompts: list[list[int]], count: int, greedy: bool = False) -> Request:
    return {"prompts": prompts, "max_tokens": count, "greedy": greedy}


def one_stream(number: int) -> Request:
    return generating([texts.story(number)], 128)


def stories(number: int) -> list[list[int]]:
    return [texts.story(16 * number + index) for index in range(16)]


def against_free_text(variant: str, options: Request, **peer_needs: bool) -> list[Entry]:
    return [
        Entry(OURS, variant, options=options),
        Entry(OURS, "free text"),
        Entry(CTYPES, variant, {"flash_attn": True} | peer_needs, options),
        Entry(SERVER, variant, options=options),
    ]


def with_draft(title: str, tasks: list[str], model: Callable[[], Path], *peers: Entry) -> Race:
    return Race(
        title,
        lambda number: generating([texts.task(tasks, number)], 96, greedy=True),
        [Entry(OURS, "135M draft", _DRAFTED), Entry(OURS, "no draft", _SHORT, _PLAIN), *peers],
        model,
        rounds=4,
    )


def peer_draft(n_max: int, p_min: float) -> Entry:
    return Entry(
        SERVER, f"draft of {n_max}, p_min {p_min}", _DRAFTED | {"n_max": n_max, "p_min": p_min}
    )


def batch_of_stories(number: int) -> Request:
    # The C loop runs past end tokens. A batch that thinned out would be slower for each token.
    return generating(stories(number), 64) | {"ignore_eos": True}


def a_call(number: int) -> Request:
    messages = [{"role": "user", "content": f"Register person {number}."}]
    asked = {"messages": messages, "tools": [texts.TOOL], "ignore_eos": True}
    return generating([], 64) | asked


_PLAIN = {"draft": None}
_SHORT = {"n_ctx": 2048}
_DRAFTED = _SHORT | {"draft": smollm}
_TUNED = {"n_ctx": 2048, "flash_attn": True, "bare": True}
_CTYPES = [Entry(CTYPES, "defaults", {"n_ctx": 2048}), Entry(CTYPES, "tuned", _TUNED)]
_EVERYONE = [Entry(OURS), Entry(LOOP), *_CTYPES, Entry(SERVER)]
_SLOTS = {"n_parallel": 16, "n_ctx": 16384}
_BATCH_LOOPS = [
    Entry(LOOP, "unified cache", {"n_ctx": 4096, "n_prompts": 16, "cache": "unified"}),
    Entry(LOOP, "split cache", {"n_ctx": 4096, "n_prompts": 16}),
]
_EMBEDDING = {"embedding": True}
_OVER_HTTP = [Entry(OURS, "HTTP", {"http": True}), Entry(SERVER, "HTTP", _SLOTS | {"http": True})]
_BF16 = Entry(OURS, "bf16 weights", _EMBEDDING | {"path": minilm_bf16})
_ONNX = Entry(ONNX, "sorted batches", {"folder": minilm_onnx})

RACES = {
    "stream": Race("One stream, 128 tokens", one_stream, _EVERYONE),
    "greedy": Race(
        "The same, greedy",
        lambda number: one_stream(number) | {"greedy": True},
        [Entry(OURS), Entry(LOOP)],
    ),
    "larger": Race(
        "One stream on 1.7B, 32 tokens",
        lambda number: generating([texts.story(number)[:2]], 32) | {"ignore_eos": True},
        [Entry(OURS, settings=_SHORT), Entry(LOOP)],
        larger,
        rounds=15,
    ),
    "control": Race("The C loop against itself", one_stream, [Entry(LOOP), Entry(LOOP, "again")]),
    "vocabulary": Race(
        "A tiny model with 150,000 tokens",
        lambda number: generating([[300 + number]], 500),
        [Entry(OURS), Entry(LOOP)],
        large_vocabulary,
    ),
    "prompt": Race(
        "A 1,024-token prompt",
        lambda number: generating([texts.long(number, 1024)], 1, greedy=True),
        _EVERYONE,
        weight=1024,
    ),
    "batch": Race(
        "16 prompts, 64 tokens each",
        batch_of_stories,
        [Entry(OURS), *_BATCH_LOOPS, *_CTYPES, Entry(SERVER, "16 slots", _SLOTS)],
        rounds=9,
    ),
    "prefix": Race(
        "The same, sharing 500 tokens",
        lambda n: generating([texts.long(n, 500) + story for story in stories(n)], 64),
        [Entry(OURS), *_CTYPES, Entry(SERVER, "1 slot"), Entry(SERVER, "16 slots", _SLOTS)],
        rounds=3,
    ),
    "http": Race(
        "16 streaming clients, 64 tokens each",
        batch_of_stories,
        [_OVER_HTTP[0], Entry(OURS, "in process"), _OVER_HTTP[1]],
        rounds=7,
    ),
    "first": Race(
        "The same, until each has a first token",
        lambda number: batch_of_stories(number) | {"first_only": True},
        _OVER_HTTP,
        unit="clients/s",
        rounds=11,
    ),
    "chats": Race(
        "40 chats in turn, on one system prompt",
        lambda number: generating(texts.chats(number), 4) | {"in_turn": True, "ignore_eos": True},
        [
            Entry(OURS),
            Entry(SERVER, "1 slot"),
            Entry(SERVER, "16 slots", _SLOTS | {"kv_unified": True}),
        ],
        rounds=3,
    ),
    "choices": Race(
        "A 500-token prompt",
        lambda number: generating([texts.long(number, 500)], 1, greedy=True),
        [
            Entry(OURS, "alone"),
            Entry(
                OURS, "4 choices scored", options={"choices": [[600 + n, 700] for n in range(4)]}
            ),
            Entry(OURS, "4 samples", options={"n": 4}),
        ],
        weight=500,
        rounds=7,
    ),
    "call": Race(
        "A tool call, up to 64 tokens",
        a_call,
        [
            Entry(OURS, "call", options={"tool_choice": "register_person"}),
            Entry(OURS, "free text", options={"tool_choice": "none"}),
        ],
        rounds=11,
    ),
    "schema": Race(
        "A JSON schema that forces nothing",
        one_stream,
        against_free_text("schema", {"json_schema": texts.STRING}),
    ),
    "forced": Race(
        "A JSON schema with fixed keys",
        one_stream,
        against_free_text("schema", {"json_schema": texts.RECORDS}),
        rounds=11,
    ),
    "logprobs": Race(
        "logprobs=5",
        one_stream,
        against_free_text("logprobs", {"logprobs": 5}, logits_all=True),
        rounds=11,
    ),
    "embed": Race(
        "Embedding 512 short texts",
        lambda number: {"texts": texts.sentences(number, 512)},
        [
            Entry(OURS, settings=_EMBEDDING),
            _ONNX,
            _BF16,
            Entry(CTYPES, "defaults", _EMBEDDING),
            Entry(CTYPES, "tuned", _EMBEDDING | {"flash_attn": True, "n_batch": 128}),
            Entry(SERVER, "16 slots", _EMBEDDING | {"n_parallel": 16, "n_ctx": 8192}),
        ],
        minilm,
        "texts/s",
        rounds=7,
    ),
    "passages": Race(
        "Embedding 48 passages",
        lambda number: {"texts": texts.sentences(number, 48, (100, 200))},
        [Entry(OURS, settings=_EMBEDDING), _ONNX, _BF16],
        minilm,
        "texts/s",
        rounds=7,
    ),
    "code": with_draft("1.7B: code", texts.CODE, larger, peer_draft(3, 0), peer_draft(7, 0.5)),
    "prose": with_draft("1.7B: prose", texts.PROSE, larger, peer_draft(3, 0), peer_draft(7, 0.5)),
    "q4": with_draft("1.7B q4_k_m: prose", texts.PROSE, larger_q4),
    "crowd": Race(
        "1.7B: 16 streams, 24 tokens each",
        lambda n: generating([story[:2] for story in stories(n)], 24) | {"ignore_eos": True},
        [Entry(OURS, "135M draft", _DRAFTED), Entry(OURS, "no draft", _SHORT, _PLAIN)],
        larger,
        rounds=3,
    ),
    "quote": Race(
        "Quoting the prompt",
        lambda number: generating([texts.quotation(number)], 128, greedy=True),
        [
            Entry(OURS),
            Entry(LOOP),
            Entry(CTYPES, "draft", _TUNED | {"draft": 16}),
            Entry(SERVER, "draft", {"draft": True}),
        ],
        rounds=11,
    ),
    "misses": Race(
        "Free text",
        one_stream,
        [Entry(OURS), Entry(OURS, "no draft", options=_PLAIN)],
    ),
    "idle": Race(
        "Beside an idle context",
        one_stream,
        [Entry(OURS, "beside", {"beside": "idle context"}), Entry(OURS, "alone")],
    ),
    "busy": Race(
        "Beside a busy Python thread",
        one_stream,
        [
            Entry(OURS, "beside", {"beside": "busy thread"}),
            Entry(OURS, "beside, one core left to it", {"beside": "busy thread", "threads": 1}),
            Entry(OURS, "alone"),
        ],
        rounds=3,
    ),
    "knobs": Race(
        "Other settings: 8 prompts of 64 tokens, 32 new",
        lambda n: generating([texts.long(8 * n + index, 64) for index in range(8)], 32),
        [
            Entry(OURS),
            Entry(OURS, "no weight repacking", {"repack": False}),
            Entry(OURS, "n_ubatch=128", {"n_ubatch": 128}),
            Entry(OURS, "split cache", {"kv_unified": False, "n_seq_max": 16}),
        ],
        rounds=7,
    ),
}
