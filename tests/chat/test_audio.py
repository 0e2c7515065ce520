"""Audio parts, through the library, the command line and the server."""

import base64
import io
import json
import struct
import wave

import numpy as np
import openai
import pytest

from llamacffi import ContextFullError, Model, ModelError, raw
from llamacffi import _interop as interop
from llamacffi._chat.media import audio
from llamacffi.server import http_client
from tests.support import GREEDY, cli, needs, succeed, tiny_audio
from tests.support import tiny as tiny_models
from tests.support.tiny_audio import RATE, chirp, wav
from tools import conda

pytestmark = needs("mtmd_helper_get_media_meta")

SOUND = chirp(3)
FILE = wav(SOUND)
PER_CHUNK = 375  # positions for 30 seconds


@pytest.fixture(scope="module")
def projector_path(tmp_path_factory):
    return tiny_audio.write_projector(tmp_path_factory.mktemp("audio") / "projector.gguf")


@pytest.fixture(scope="module")
def listener(tiny_path, projector_path):
    with Model(tiny_path, mmproj=projector_path) as model:
        yield model


def saying(audio, **more):
    part = audio if isinstance(audio, dict) else {"type": "audio", "audio": audio, **more}
    return [{"role": "user", "content": [part, {"type": "text", "text": "What?"}]}]


def reply(context, messages):
    return context.chat(messages, max_tokens=8, sampler=GREEDY).result()


def embeddings(model, messages):
    """What the projector gives for a prompt's last chunk."""
    reply(model.context(n_ctx=512), messages)
    with model._projector._resource as projector:
        pointer = raw.lib.mtmd_get_output_embd(projector)
        return interop.floats(pointer, PER_CHUNK, tiny_models.WIDTH).copy()


def cosines(one, two):
    return (one * two).sum(1) / np.linalg.norm(one, axis=1) / np.linalg.norm(two, axis=1)


@pytest.mark.real
def test_whispers_encoder_agrees_with_transformers(tiny_path, tmp_path):
    import torch
    import transformers

    whisper = transformers.WhisperModel.from_pretrained("openai/whisper-tiny").encoder
    extract = transformers.WhisperFeatureExtractor.from_pretrained("openai/whisper-tiny")
    sound = SOUND + np.random.default_rng(0).normal(0, 0.01, len(SOUND))
    head = {name: torch.tensor(w).float() for name, w in tiny_audio.head(384).items()}
    with torch.no_grad():
        features = extract(sound, sampling_rate=RATE, return_tensors="pt").input_features
        frames = whisper(features).last_hidden_state[0]
        stacked = torch.rms_norm(frames.reshape(PER_CHUNK, -1), [4 * 384], eps=1e-6)
        value, gate = (stacked @ head["linear_1"].T).chunk(2, dim=-1)
        inner = torch.rms_norm(value * torch.nn.functional.silu(gate), [32], eps=1e-6)
        expected = (inner @ head["linear_2"].T).numpy()

    weights = {name: values.numpy() for name, values in whisper.state_dict().items()}
    path = tiny_audio.write_projector(tmp_path / "whisper.gguf", weights, n_heads=6)
    with Model(tiny_path, mmproj=path) as model:
        assert cosines(embeddings(model, saying(sound)), expected).min() > 0.999
        assert cosines(embeddings(model, saying(sound[::-1])), expected).min() < 0.9


def test_each_form_is_the_same_audio(listener, tmp_path):
    (path := tmp_path / "sound.wav").write_bytes(FILE)
    data = base64.b64encode(FILE).decode()
    whole = np.rint(SOUND * 32768).astype(np.int16)
    streamed = FILE[:4] + b"\xff" * 4 + FILE[8:40] + b"\xff" * 4 + FILE[44:]  # as from a pipe
    forms = [
        *(FILE, path, f"data:audio/wav;base64,{data}", streamed, wav(SOUND, n_channels=2)),
        {"type": "input_audio", "input_audio": {"data": data, "format": "wav"}},
        *(whole, whole / 32768, np.stack([whole, whole]), np.stack([whole, whole], axis=1)),
    ]
    first, *others = (embeddings(listener, saying(form)) for form in forms)
    assert min(cosines(first, other).min() for other in others) > 0.9999


@pytest.mark.parametrize("dtype", [np.int16, np.int32])
def test_samples_keep_their_sign_and_level(dtype):
    least = np.iinfo(dtype).min
    samples = np.array([least, least // 2, 0, least // -4], dtype)
    file = audio.encoded({"type": "audio", "audio": samples}, RATE)
    with wave.open(io.BytesIO(file)) as reader:
        levels = np.frombuffer(reader.readframes(4), np.int32) / 2**31
    assert levels == pytest.approx([-1, -0.5, 0, 0.25])


def test_another_rate_is_resampled(listener):
    def heard(rate, **more):
        return embeddings(listener, saying(chirp(3, rate), **more))[:36]

    assert cosines(heard(RATE), heard(48000, sample_rate=48000)).mean() > 0.95
    assert cosines(heard(RATE), heard(48000)).mean() < 0.95


@pytest.mark.soak
@pytest.mark.parametrize("name", ["a.mp3", "a.flac"])
def test_compressed_files(name, listener, tmp_path):
    (tmp_path / "a.wav").write_bytes(FILE)
    ffmpeg = conda.environment("ffmpeg", "ffmpeg") / "bin" / "ffmpeg"
    succeed(ffmpeg, "-i", "a.wav", "-ar", 44100, "-ac", 2, name, cwd=tmp_path)
    plain, packed = (embeddings(listener, saying(tmp_path / n))[:36] for n in ("a.wav", name))
    assert cosines(plain, packed).mean() > 0.9


def test_audio_is_cached_by_what_it_holds(listener):
    context = listener.context(n_ctx=1024)
    first, again, other = (reply(context, saying(a)) for a in (FILE, FILE, chirp(3, pitch=900)))
    assert first.prompt_tokens.count(-1) == PER_CHUNK
    assert (again.n_cached > PER_CHUNK, again.text) == (True, first.text)
    assert other.n_cached < 20


def test_lengths(listener):
    context = listener.context(n_ctx=1024)
    for seconds, n_chunks in ((1 / RATE, 1), (31, 2)):
        assert (
            reply(context, saying(chirp(seconds))).prompt_tokens.count(-1) == n_chunks * PER_CHUNK
        )
    with pytest.raises(ContextFullError):
        reply(context, saying(chirp(61)))


def with_rate(rate):
    return FILE[:24] + struct.pack("<I", rate) + FILE[28:]


@pytest.mark.parametrize(
    ("audio", "cause"),
    [
        (b"", "must be WAV, MP3 or FLAC"),
        (b"OggS" + bytes(99), "must be WAV, MP3 or FLAC"),
        (FILE[:30], "damaged"),
        (FILE[:44], "empty"),
        (b"fLaC" + bytes(99), "damaged"),
        (b"ID3" + bytes(99), "damaged"),
        (with_rate(1), "1,800"),
        (with_rate(0), "damaged"),
        (np.zeros(0), "empty"),
        (np.array([np.nan]), "from -1 to 1"),
        (np.array([9000.0]), "from -1 to 1"),
        (np.zeros(9, np.uint8), "must be floats"),
        ("sound.wav", "names no audio file"),
        ("https://example.invalid/a.wav", "fetches no URL"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_audio(audio, cause, listener):
    with pytest.raises(ValueError, match=cause):
        listener.chat_tokens(saying(audio))


def test_a_projector_of_the_other_kind(listener, tiny, tiny_path, tmp_path):
    with pytest.raises(ModelError, match="has an image, which this model's projector does not"):
        listener.chat_tokens(saying({"type": "image", "image": np.zeros((4, 4), np.uint8)}))
    with pytest.raises(ModelError, match="has audio, but the model was loaded without mmproj"):
        tiny.chat_tokens(saying(FILE))
    with pytest.raises(ModelError, match="only a live stream"):
        Model(tiny_path, mmproj=tiny_audio.write_projector(tmp_path / "a.gguf", kind="moshi"))
    with pytest.raises(ModelError, match="stack_factor is 0"):
        Model(tiny_path, mmproj=tiny_audio.write_projector(tmp_path / "b.gguf", stack=0))
    with pytest.raises(ModelError, match="stacks 8 frames of 16"):
        Model(tiny_path, mmproj=tiny_audio.write_projector(tmp_path / "c.gguf", stack=8))
    # Real Ultravox has the width at which the two counts agree.
    path = tiny_audio.write_projector(
        tmp_path / "d.gguf", tiny_audio.random_encoder(1280), 20, stack=8
    )
    with Model(tiny_path, mmproj=path) as model:
        assert len(model.chat_tokens(saying(FILE))) > 187


@pytest.mark.slow
def test_the_command_and_the_server(listener, tiny_path, projector_path, tmp_path):
    context = listener.context(n_ctx=512)
    expected = reply(context, saying(FILE)).text
    (path := tmp_path / "a.wav").write_bytes(FILE)
    options = ("--mmproj", projector_path, "--audio", path, "-n", 8, "--temperature", 0, "--json")
    assert json.loads(cli("run", tiny_path, "What?", *options, input="").stdout)["text"] == expected

    with openai.OpenAI(api_key="none", http_client=http_client(context)) as client:
        data = {"data": base64.b64encode(FILE).decode(), "format": "wav"}
        messages = saying({"type": "input_audio", "input_audio": data})
        asked = {"model": "any", "temperature": 0}
        answer = client.chat.completions.create(messages=messages, max_tokens=8, **asked)
        assert answer.choices[0].message.content == expected

        def transcribe(file=FILE, **options):
            own = {"model": "whisper-1", "file": ("a.wav", file), "extra_body": {"max_tokens": 8}}
            return client.audio.transcriptions.create(**own | options)

        content = [{"type": "text", "text": "Transcribe audio to text"}, messages[0]["content"][0]]
        said = reply(context, [{"role": "user", "content": content}]).text
        assert transcribe().text == transcribe(response_format="text", temperature=0) == said
        *deltas, done = transcribe(stream=True)
        assert "".join(event.delta for event in deltas) == done.text == said
        for options, cause in (
            ({"response_format": "srt"}, "response_format"),
            ({"file": b"not audio at all"}, "file: cannot read the audio"),
            ({"extra_body": {}}, "does not fit"),
        ):
            with pytest.raises(openai.BadRequestError, match=cause):
                transcribe(**options)
        with pytest.raises(openai.BadRequestError, match="multipart"):
            client.post("/audio/transcriptions", body={}, cast_to=object)
