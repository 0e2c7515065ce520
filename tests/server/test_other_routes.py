"""The routes that generate nothing: vectors, scores, tokens and the list of models."""

import numpy as np
import openai.types
import pytest

from llamacffi.server import create_app
from tests.server.support import HI, running, valid


def test_embeddings(server, embedder):
    texts = ["ab", "cd é"]
    expected = embedder.embed(texts)
    valid(openai.types.CreateEmbeddingResponse, server.post("/v1/embeddings", input=texts))
    with openai.OpenAI(base_url=server.url, api_key="none") as client:  # it asks for base64
        answer = client.embeddings.create(model="any", input=texts)
    assert np.allclose([item.embedding for item in answer.data], expected, atol=1e-5)
    assert answer.usage.prompt_tokens == sum(len(embedder.vocab.tokenize(t)) for t in texts)
    short = server.post("/v1/embeddings", input="ab", dimensions=8)["data"][0]["embedding"]
    assert np.allclose(short, expected[0, :8] / np.linalg.norm(expected[0, :8]), atol=1e-4)


def test_reranking(server, reranker):
    texts = ["ab", "cd", "a b c"]
    scores = reranker.rerank("q", texts)
    documents = [texts[0], {"text": texts[1]}, texts[2]]
    answer = server.post(
        "/v1/rerank", query="q", documents=documents, top_n=2, return_documents=True
    )
    assert [item["index"] for item in answer["results"]] == np.argsort(-scores)[:2].tolist()
    for item in answer["results"]:
        assert item["relevance_score"] == pytest.approx(scores[item["index"]], abs=1e-4)
        assert item["document"]["text"] == texts[item["index"]]


def test_the_tokenizer_routes(server, thinker):
    text = "<|im_start|>é ü"
    bare = thinker.vocab.tokenize(text, add_special=False, parse_special=True)
    assert server.post("/tokenize", content=text)["tokens"] == bare
    assert server.post("/tokenize", prompt=text, add_special_tokens=False)["tokens"] == bare
    assert server.post("/tokenize", prompt=text)["tokens"] == [thinker.vocab.bos, *bare]
    assert server.post("/detokenize", tokens=bare) == {"prompt": text, "content": text}
    assert server.http.get("/tokenizer_info").json()["eos_token"] == "</s>"


def test_models_are_listed_for_both_sdks(server):
    names = ["thinker", "embedder", "reranker"]
    assert [model.id for model in server.openai.models.list()] == names
    assert [model.id for model in server.anthropic.models.list()] == names
    assert server.anthropic.models.retrieve("thinker").max_input_tokens == 4096


def test_dimensions_are_refused_for_a_model_that_is_not_known_to_take_them(embedder):
    with running(create_app(embedder)) as server:
        refusal = server.http.post("/v1/embeddings", json={"input": "a", "dimensions": 8})
        assert (refusal.status_code, refusal.json()["error"]["param"]) == (400, "dimensions")
        server.post("/v1/embeddings", input="a", dimensions=embedder.n_embd)


def test_the_field_at_fault_does_not_depend_on_the_words_of_the_error(server):
    twice = [{"type": "function", "function": {"name": "stop"}}] * 2
    for body, param in (
        ({"tools": twice}, "tools"),
        (
            {
                "tools": twice[:1],
                "tool_choice": {"type": "function", "function": {"name": "regex"}},
            },
            "tool_choice",
        ),
        ({"regex": "(tools"}, "regex"),
        ({"stop": ["a" * 2000]}, "stop"),
        ({"chat_template_kwargs": {"messages": 1}}, "chat_template_kwargs"),
    ):
        response = server.http.post("/v1/chat/completions", json={"messages": HI, **body})
        assert response.json()["error"]["param"] == param
