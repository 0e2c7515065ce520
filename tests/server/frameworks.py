"""Drives a server with one framework: `frameworks.py NAME URL`, in the clients' environment."""

import json
import os
import sys
from pathlib import Path

import pydantic

CAPITAL = "What is the capital of France?"
TEMPERATURE = "What is the temperature in Oslo? Use the tool."
cities = []


class Place(pydantic.BaseModel):
    """A place."""

    city: str


def get_temperature(city: str) -> str:
    """Get the current temperature in a city."""
    cities.append(city)
    return "17 degrees"


def langchain(url):
    from langchain_core.tools import tool
    from langchain_openai import ChatOpenAI, OpenAIEmbeddings

    for uses_responses in (False, True):
        model = ChatOpenAI(
            model="any", temperature=0, max_tokens=60, use_responses_api=uses_responses
        )
        assert "Paris" in "".join(chunk.text for chunk in model.stream(CAPITAL))
        assert model.with_structured_output(Place).invoke(CAPITAL).city == "Paris"
        thermometer = tool(get_temperature)
        reply = model.bind_tools([thermometer], tool_choice="required").invoke(TEMPERATURE)
        history = [TEMPERATURE, reply, thermometer.invoke(reply.tool_calls[0])]
        assert "17" in model.bind_tools([thermometer]).invoke(history).text
    assert cities == ["Oslo"] * 2
    assert len(OpenAIEmbeddings(check_embedding_ctx_length=False).embed_query(CAPITAL)) == 384


def pydantic_ai(url):
    from pydantic_ai import Agent

    settings = {"temperature": 0, "max_tokens": 60}
    for model in ("openai:any", "openai-chat:any"):
        agent = Agent(model, output_type=Place, model_settings=settings)
        assert agent.run_sync(CAPITAL).output.city == "Paris"
        agent = Agent(model, tools=[get_temperature], model_settings=settings)
        assert "17" in agent.run_sync(TEMPERATURE).output
    assert cities == ["Oslo"] * 2


def agents(url):
    import agents

    agents.set_tracing_disabled(True)
    common = {"name": "a", "model": "any"}
    settings = agents.ModelSettings(temperature=0, max_tokens=60)
    agent = agents.Agent(**common, model_settings=settings, output_type=Place)
    assert agents.Runner.run_sync(agent, CAPITAL).final_output.city == "Paris"
    tools = [agents.function_tool(get_temperature)]
    settings.tool_choice = "required"  # which the runner resets after a call
    agent = agents.Agent(**common, model_settings=settings, tools=tools)
    assert "17" in agents.Runner.run_sync(agent, TEMPERATURE).final_output
    assert cities == ["Oslo"]


def cohere(url):
    import cohere

    documents = ["Bread is baked. " * 500, "Paris is the capital of France."]
    client = cohere.ClientV2("none", base_url=url)
    answer = client.rerank(model="any", query=CAPITAL, documents=documents, max_tokens_per_doc=900)
    assert [(r.index, round(r.relevance_score)) for r in answer.results] == [(1, 1), (0, 0)]


def lm_eval(url):
    import lm_eval

    cases = {"France": "Paris", "Italy": "Rome", "Japan": "Tokyo"}
    rows = [{"country": country, "label": index} for index, country in enumerate(cases)]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    task = {
        "task": "capitals",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": "rows.jsonl"}},
        "test_split": "test",
        "output_type": "multiple_choice",
        "doc_to_text": "The capital of {{country}} is",
        "doc_to_choice": list(cases.values()),
        "doc_to_target": "label",
        "metric_list": [{"metric": "acc"}],
    }
    arguments = {"model": "any", "base_url": f"{url}/v1/completions", "tokenizer_backend": "remote"}
    report = lm_eval.simple_evaluate("local-completions", arguments, tasks=[task], batch_size=4)
    assert report["results"]["capitals"]["acc,none"] == 1
    scored = [
        [*asked, answer[0]]
        for sample in report["samples"]["capitals"]
        for asked, answer in zip(sample["arguments"], sample["filtered_resps"], strict=True)
    ]
    print(json.dumps(scored))


if __name__ == "__main__":
    name, url = sys.argv[1:]
    os.environ |= {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "none"}
    os.environ |= {"HF_HOME": "cache", "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1"}
    globals()[name](url)
