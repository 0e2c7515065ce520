"""An agent loop with two tools.

Usage: python examples/agent.py MODEL [TEMPLATE_FILE]
"""

import sys
from pathlib import Path
from typing import Any, Literal

from llamacffi import Model, Sampler

MAX_TURNS = 4
SYSTEM = (
    "You are a helpful assistant. After a tool responds, tell the user the answer in plain English."
)
QUESTIONS = ["What is the temperature in Oslo?", "What is 1234 multiplied by 56?"]


def get_temperature(city: Literal["Oslo", "Cairo", "Lima"]) -> dict[str, Any]:
    """Get the current temperature in a city, in Celsius.

    Args:
        city: The name of the city.
    """
    return {"city": city, "celsius": {"Oslo": 17, "Cairo": 31, "Lima": 22}[city]}


def multiply(a: int, b: int) -> dict[str, Any]:
    """Multiply two numbers."""
    return {"product": a * b}


TOOLS: dict[str, Any] = {tool.__name__: tool for tool in (get_temperature, multiply)}


def main(path: str, template_file: str | None = None) -> None:
    template = Path(template_file).read_text(encoding="utf-8") if template_file else None
    messages: list[dict[str, Any]] = [{"role": "system", "content": SYSTEM}]
    with Model(path) as model:
        context = model.context(n_ctx=2048)
        for question in QUESTIONS:
            print(f"user: {question}")
            messages.append({"role": "user", "content": question})
            for turn in range(MAX_TURNS):
                result = context.chat(
                    messages,
                    tools=TOOLS.values(),
                    tool_choice="auto" if turn else "required",  # a small model would rather guess
                    parallel_tool_calls=False,
                    template=template,
                    sampler=Sampler(temperature=0),
                    max_tokens=128,
                ).result()
                messages.append(result.message)
                for call in result.tool_calls:
                    answer = TOOLS[call.name](**call.arguments)
                    print(f"tool: {call.name}({call.arguments}) -> {answer}")
                    messages.append({"role": "tool", "tool_call_id": call.id, "content": answer})
                if not result.tool_calls:
                    print(f"assistant: {result.message['content']}")
                    break


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
