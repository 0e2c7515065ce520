"""Token ids against Hugging Face's tokenizers, over all of Unicode."""

import functools
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from llamacffi import Vocab
from tests.support import tiny
from tests.support.tiny import gguf
from tools import models

pytestmark = pytest.mark.real

KINDS = {models.MINILM: "f16", models.SMOLLM: "q8_0", models.MULTILINGUAL: "f16", models.T5: "f32"}
CASED = "google-bert/bert-base-cased"
WORDS = st.sampled_from(["The", "unaffable", "Café", " ", "\n", "[SEP]", "[MASK]", "##", "x" * 101])
TEXTS = st.lists(st.text(st.characters(codec="utf-8"), max_size=8) | WORDS).map("".join)


@functools.cache
def reference(name):
    import transformers

    return transformers.AutoTokenizer.from_pretrained(name)


@pytest.fixture(scope="module")
def cased(tmp_path_factory):
    """Spelt as upstream's converter spells it, with the casing recorded and without."""
    tokenizer, vocabs = reference(CASED), []
    names = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    kinds = dict.fromkeys(tokenizer.all_special_tokens, gguf.TokenType.CONTROL)
    spelt = [n if n in kinds else n[2:] if n.startswith("##") else f"▁{n}" for n in names]
    for is_recorded in (True, False):
        writer = gguf.GGUFWriter(path := tmp_path_factory.mktemp("cased") / "vocab.gguf", "bert")
        writer.add_tokenizer_model("bert")
        writer.add_token_list(spelt)
        writer.add_token_types([kinds.get(name, gguf.TokenType.NORMAL) for name in names])
        if is_recorded:
            writer.add_normalizer_lowercase(False)
        vocabs.append(Vocab(tiny.finish(writer, path)))
    return vocabs


@settings(max_examples=300)
@given(TEXTS)
@example("사과 수건 दिन दान")
def test_uncased_wordpiece(minilm, text):
    assert minilm.vocab.tokenize(text, parse_special=True) == reference(models.MINILM).encode(text)


@settings(max_examples=200)
@given(TEXTS)
def test_cased_wordpiece(cased, text):
    for vocab in cased:
        assert vocab.tokenize(text, parse_special=True) == reference(CASED).encode(text)


@pytest.mark.soak
def test_wordpiece_on_every_character(minilm, cased):
    codes = (code for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000)
    text = "".join(f"a{chr(code)} " for code in codes)
    for vocab, name in [(minilm.vocab, models.MINILM), (cased[0], CASED)]:
        assert vocab.tokenize(text) == reference(name).encode(text)


def test_wordpiece_reads_a_control_tokens_name_only_when_asked(minilm):
    plain = reference(models.MINILM).encode("a [SEP]", split_special_tokens=True)
    assert minilm.vocab.tokenize("a [SEP]") == plain
    assert minilm.vocab.tokenize("a [SEP]", add_special=False) == plain[1:-1]


@pytest.mark.soak
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (models.SMOLLM, "q8_0"),
        (models.ROBERTA, "f32"),
        (models.T5, "f32"),
        (models.MULTILINGUAL, "f16"),
    ],
)
def test_bpe_and_unigram_agree_but_for_the_documented_characters(name, kind):
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    vocab = Vocab(models.converted(name, kind))
    theirs = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
    theirs.no_padding()
    is_unigram = name in (models.T5, models.MULTILINGUAL)
    apart = ["Cc", "Cn", "Co", "Cs", *["M"] * is_unigram]  # docs/models.md says why
    letters = st.characters(exclude_categories=apart, max_codepoint=0x1FFFF)

    @settings(max_examples=1000, derandomize=True)
    @given(letters, letters, letters)
    def compare(a, b, c):
        text = f"a{a}b {b}{c}."
        assert vocab.tokenize(text) == theirs.encode(text).ids

    compare()


MIXED = "The  café's ﬁne 中文 🙂 naïve\nstraße, ① Ⅻ costs €5.\u2003Ende"


@pytest.mark.parametrize("name", [models.MINILM, models.SMOLLM, models.MULTILINGUAL, models.T5])
def test_offsets(name):
    """Tokenizers differ on whether a token's span has the space before it."""
    from tokenizers import Tokenizer

    theirs = Tokenizer.from_pretrained(name)
    theirs.no_padding()
    theirs.no_truncation()
    text = f"{MIXED} " * 3 + "x"
    expected = theirs.encode(text)
    with Vocab(models.converted(name, KINDS[name])) as vocab:
        assert vocab.tokenize(text) == expected.ids
        spans = vocab.offsets(text)
    pairs = list(zip(spans, expected.offsets, strict=True))
    differing = [
        (text[a:b], text[c:d]) for (a, b), (c, d) in pairs if text[a:b].strip() != text[c:d].strip()
    ]
    assert all(not ours.strip() for ours, _ in differing), differing
    covered = {index for span in spans for index in range(*span)}
    assert all(index in covered or character.isspace() for index, character in enumerate(text))
