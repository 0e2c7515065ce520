import base64
import io
import os
import pickle
import tracemalloc
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from PIL import Image, ImageDraw

from llamacffi import ContextFullError, Model, ModelError
from llamacffi._chat.media import images
from llamacffi._native.mtmd import Projector
from tests.support import GREEDY, needs, paused
from tests.support import tiny as tiny_models
from tools import models


def circle(colour):
    image = Image.new("RGB", (512, 128), "white")  # wide, so that it makes few tiles
    ImageDraw.Draw(image).ellipse((16, 8, 128, 120), fill=colour)
    return image


def encoded(image, kind="PNG", **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def pixels(image):
    return images.loader({"type": "image", "image": image})()


@pytest.fixture(scope="module")
def projector():
    return models.converted(models.SMOLVLM, "f32", mmproj=True)  # f16 crawls without AVX


@pytest.mark.real
@pytest.mark.parametrize("limit", [64, pytest.param(None, marks=pytest.mark.soak)])
def test_a_real_model_names_colours_and_the_cache_tells_images_apart(limit, projector):
    def ask(colour):
        question = {"type": "text", "text": "What colour is the circle?"}
        content = [{"type": "image", "image": circle(colour)}, question]
        return context.chat([{"role": "user", "content": content}], max_tokens=12, sampler=GREEDY)

    path = models.converted(models.SMOLVLM, "f16")
    with Model(path, mmproj=projector, image_max_tokens=limit) as model:
        context = model.context(n_ctx=4096)
        red, blue = (job.result() for job in [ask("red"), ask("blue")])
        again = ask("red").result()
    assert ("red" in red.text.lower(), "blue" in blue.text.lower()) == (True, True)
    assert blue.n_cached <= blue.prompt_tokens.index(-1)
    assert (again.text, again.n_cached) == (red.text, len(red.prompt_tokens) - 1)


@pytest.mark.real
def test_a_projector_for_another_model_is_refused(projector, tiny_path):
    with pytest.raises(ModelError, match="does not fit"):
        Model(tiny_path, mmproj=projector)
    with pytest.raises(ModelError, match="projector"):
        Model(tiny_path, mmproj=tiny_path)


@pytest.mark.skipif(bool(os.environ.get("LLAMACFFI_PREFIX")), reason="older builds lack Gemma 4")
def test_an_image_that_attends_both_ways_is_scaled_to_fit_one_batch(tiny_path, tmp_path):
    image = np.random.default_rng(0).integers(0, 256, (600, 400, 3), np.uint8)
    messages = [{"role": "user", "content": [{"type": "image", "image": image}]}]
    model = Model(tiny_path, mmproj=tiny_models.write_projector(tmp_path / "projector.gguf"))

    def prompt(size):
        context = model.context(n_ctx=2048, n_ubatch=size, n_threads=1)
        return context.chat(messages, max_tokens=1).result().prompt_tokens

    assert prompt(2048).count(-1) > 512
    assert 400 < prompt(512).count(-1) <= 512
    assert model.chat_tokens(messages) == prompt(512)
    with pytest.raises(ValueError, match="n_ubatch"):
        prompt(16)


@pytest.mark.skipif(bool(os.environ.get("LLAMACFFI_PREFIX")), reason="older builds lack Gemma 4")
@pytest.mark.parametrize("kind", ["gemma4uv", "qwen3vl_merger", "idefics3"])
@pytest.mark.parametrize("limit", [16, 60])
@pytest.mark.parametrize("shape", [(8, 8, 3), (200, 150, 3), (10, 300, 3)])
def test_image_max_tokens(kind, limit, shape, tmp_path):
    messages = [{"role": "user", "content": [{"type": "image", "image": np.ones(shape, np.uint8)}]}]
    path = tiny_models.write(tmp_path / "m", markers=tiny_models.IMAGE_MARKERS)
    projector = tiny_models.write_projector(tmp_path / "p", kind)
    with pickle.loads(pickle.dumps(Model(path, mmproj=projector, image_max_tokens=limit))) as model:
        context = model.context(n_threads=1)
        assert 0 < context.chat(messages, max_tokens=1).result().prompt_tokens.count(-1) <= limit


@pytest.mark.parametrize("shape", [(1, 1, 3), (1, 20, 3), (20, 1, 3)])
def test_an_image_of_one_row_or_column(shape, tmp_path):
    path = tiny_models.write(tmp_path / "m", markers=tiny_models.IMAGE_MARKERS)
    model = Model(path, mmproj=tiny_models.write_projector(tmp_path / "p", "idefics3"))
    part = {"type": "image", "image": np.ones(shape, np.uint8)}
    assert -1 in model.chat_tokens([{"role": "user", "content": [part]}])


def test_a_limit_below_one_tile(tmp_path):
    path = tiny_models.write(tmp_path / "m", markers=tiny_models.IMAGE_MARKERS)
    projector = tiny_models.write_projector(tmp_path / "p", "idefics3")
    part = {"type": "image", "image": np.ones((40, 40, 3), np.uint8)}
    with pytest.raises(ValueError, match="at least 16 positions"):
        Model(path, mmproj=projector, image_max_tokens=8).chat_tokens(
            [{"role": "user", "content": [part]}]
        )


@pytest.mark.real
def test_an_overview_has_the_markers_that_transformers_gives_it(projector):
    messages = [{"role": "user", "content": [{"type": "image", "image": circle("blue")}]}]
    path = models.converted(models.SMOLVLM, "f16")
    with Model(path, mmproj=projector, image_max_tokens=256) as model:
        tokens = model.chat_tokens(messages)
        around = model.vocab.detokenize([token for token in tokens if token >= 0], special=True)
    assert "<fake_token_around_image><global-img><fake_token_around_image>" in around
    assert (tokens.count(-1), "<row_" in around) == (64, False)


def test_every_form_gives_the_same_pixels(tmp_path):
    image, path = circle("red"), tmp_path / "é image.png"
    image.save(path)
    url = "data:image/png;base64," + base64.b64encode(encoded(image)).decode()
    forms = [path, url, encoded(image), image, np.asarray(image), image.convert("P")]
    found = [*map(pixels, forms), images.loader({"type": "image_url", "image_url": {"url": url}})()]
    for array in found:
        np.testing.assert_array_equal(array, np.asarray(image))


def test_images_look_as_a_viewer_shows_them():
    assert pixels(np.full((2, 3), 7, np.uint8)).tolist() == [[[7] * 3] * 3] * 2
    assert pixels(np.zeros((1, 1, 4), np.uint8)).tolist() == [[[255] * 3]]
    assert pixels(encoded(Image.new("I;16", (1, 1), 0x8000))).tolist() == [[[128] * 3]]
    ramp = np.arange(256)[None]
    for deep in (
        b"P5 256 1 65535 " + (ramp * 257).astype(">u2").tobytes(),
        *(Image.fromarray((ramp * scale).astype(np.int32)) for scale in (1, 257, 2**20)),
        *(Image.fromarray((ramp * scale).astype(np.float32)) for scale in (1 / 255, 1)),
    ):
        np.testing.assert_array_equal(pixels(deep)[..., 0], ramp)
    assert pixels(Image.new("F", (1, 1), 0.2)).tolist() == [[[51] * 3]]  # not stretched
    turned = Image.Exif()
    turned[0x0112] = 6  # orientation
    assert pixels(encoded(Image.new("RGB", (4, 2)), "JPEG", exif=turned)).shape == (4, 2, 3)


@pytest.mark.parametrize(
    ("image", "error", "cause"),
    [
        ("https://example.invalid/a.png", ValueError, "fetches no URL"),
        (__file__, ValueError, "pass a pathlib.Path"),
        (Path("absent.png"), FileNotFoundError, "absent.png"),
        (Path(), IsADirectoryError, "directory"),
        (b"not an image", ValueError, "unknown format"),
        (encoded(circle("red"))[:100], ValueError, "cannot read"),
        ("data:image/png;base64,A", ValueError, "base64"),
        (np.zeros((4, 4, 3)), ValueError, "uint8"),
        (np.zeros((3, 8, 8), np.uint8), ValueError, "height, width"),
        (np.zeros((0, 0, 3), np.uint8), ValueError, "empty"),
        (None, TypeError, "NoneType"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_image_names_its_cause(image, error, cause):
    with pytest.raises(error, match=cause):
        pixels(image)


@pytest.mark.parametrize("url", ["https://example.invalid/a.png", "file:///a.png", __file__])
def test_image_url_takes_data_urls_only(url):
    with pytest.raises(ValueError, match="fetches no URL"):
        images.loader({"type": "image_url", "image_url": {"url": url}})()


@pytest.fixture
def vision(tmp_path):
    path = tiny_models.write(tmp_path / "m", markers=tiny_models.IMAGE_MARKERS)
    with Model(path, mmproj=tiny_models.write_projector(tmp_path / "p", "idefics3")) as model:
        yield model


def showing(*pictures, role="user"):
    return [{"role": role, "content": [{"type": "image", "image": image} for image in pictures]}]


def test_a_tools_result_cannot_name_a_file(vision, tmp_path):
    circle("red").save(path := tmp_path / "private.png")
    with pytest.raises(ValueError, match=r"pathlib\.Path"):
        vision.chat_tokens(showing(str(path), role="tool"))


@needs("mtmd_input_chunk_get_placeholder")
def test_tiles_are_made_once_and_only_when_their_job_runs(vision, monkeypatch):
    made, tokenize = [], Projector._tokenize

    def record(self, pixels, *, only_count=False):
        made.append(not only_count)
        return tokenize(self, pixels, only_count=only_count)

    monkeypatch.setattr(Projector, "_tokenize", record)
    context = vision.context(n_threads=1)
    with pytest.raises(ContextFullError):
        context.chat(showing(*[encoded(circle("red"))] * 100))
    assert 0 < len(made) < 100
    with paused(context):
        job = context.chat(showing(circle("red")), max_tokens=1)
        assert not any(made)
    job.result()
    context.chat(showing(circle("red")), max_tokens=1).result()
    assert sum(made) == 1


def test_an_image_is_decoded_once(vision):
    with mock.patch.object(images, "_decoded", wraps=images._decoded) as decode:
        vision.context(n_threads=1).chat(showing(encoded(circle("red"))), max_tokens=1).result()
    assert decode.call_count == 1


def test_a_long_queue_holds_its_images_encoded(vision):
    photo = encoded(Image.new("RGB", (2000, 1500), "red"))
    context = vision.context(n_threads=1)
    context.chat(showing(photo), max_tokens=1).result()
    with paused(context):
        tracemalloc.start()
        jobs = [context.chat(showing(photo), max_tokens=1) for _ in range(10)]
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    assert held < 6 * (2000 * 1500 * 3)
    assert all(job.result().tokens for job in jobs)


@pytest.mark.parametrize("form", ["path", "array", "pillow", "bytearray"])
def test_an_image_is_taken_as_it_was_at_the_call(form, vision, tmp_path):
    def reply(image):
        return context.chat(showing(image), max_tokens=1, logprobs=3, cache_prompt=False)

    context, red, blue = vision.context(n_threads=1), circle("red"), circle("blue")
    expected = reply(red).result().logprobs[0].top
    assert reply(blue).result().logprobs[0].top != pytest.approx(expected, abs=1e-4)
    red.save(path := tmp_path / "a.png")
    given = {
        "path": path,
        "array": np.array(red),
        "pillow": red,
        "bytearray": bytearray(encoded(red)),
    }
    with paused(context):
        job = reply(given[form])
        blue.save(path)
        given["array"][:] = 0
        given["bytearray"][:] = encoded(blue)
        red.paste(blue)
    assert job.result().logprobs[0].top == pytest.approx(expected, abs=1e-4)
