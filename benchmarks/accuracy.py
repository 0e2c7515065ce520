"""How often real models get simple tasks right with the words that we add to their prompts.

The tasks and their answers are model-written.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from llamacffi import Context, Model, Result, Sampler
from tools import models

GREEDY = Sampler(temperature=0)


def _tool(name: str, description: str, /, **properties: str) -> dict[str, Any]:
    listed = {key: {"type": "string", "description": text} for key, text in properties.items()}
    parameters = {"type": "object", "properties": listed, "required": list(listed)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


TOOLS = [
    _tool("get_weather", "Get the current weather in a city.", city="The city's name"),
    _tool("get_stock_price", "Get the latest price of a share.", ticker="The ticker symbol"),
    _tool("track_order", "Find where an order is.", order_id="The order's number"),
    _tool("find_phone", "Look up a contact's phone number.", name="The contact's name"),
]


class Errand(NamedTuple):
    question: str
    tool: str
    result: str
    fact: str  # of the result, which the answer must give


ERRANDS = [
    Errand("What is the weather in Oslo?", "get_weather", '{"celsius": -7, "sky": "snow"}', "-7"),
    Errand("How warm is it in Lima right now?", "get_weather", "23 degrees and cloudy", "23"),
    Errand("Tell me the temperature in Cairo.", "get_weather", '{"celsius": 38}', "38"),
    Errand("I fly to Hanoi today. How hot is it there?", "get_weather", "31 C, humid", "31"),
    Errand("What does a share of AAPL cost?", "get_stock_price", '{"usd": 231.4}', "231.4"),
    Errand("Give me the latest price of MSFT.", "get_stock_price", "417.25 USD", "417.25"),
    Errand("How is NVDA trading today?", "get_stock_price", '{"price": 118.9}', "118.9"),
    Errand("Check the stock price for IBM, please.", "get_stock_price", "189.03", "189.03"),
    Errand("Where is my order 55812?", "track_order", '{"depot": "Leeds"}', "Leeds"),
    Errand("Track order A-1190 for me.", "track_order", "In transit, now in Porto", "Porto"),
    Errand("Has order 7731 shipped yet?", "track_order", '{"shipped": "Tuesday"}', "Tuesday"),
    Errand("My order 20456 is late. Find it.", "track_order", "Held in Basel", "Basel"),
    Errand("What is the dentist's phone number?", "find_phone", "555-0142", "0142"),
    Errand("Look up the number of the plumber.", "find_phone", '{"phone": "555-0177"}', "0177"),
    Errand("I need to ring the school. Get the number.", "find_phone", "555-0119", "0119"),
    Errand("Find the phone number for the garage.", "find_phone", '{"tel": "555-0163"}', "0163"),
]
SMALL_TALK = ["Hello!", "What is 2 + 2?", "Name a colour.", "Who wrote Hamlet?"]
SUMS = [(17, 25), (48, 36), (9, 73), (120, 45), (64, 19), (33, 58)]
SUMS += [(7, 88), (250, 130), (41, 29), (15, 76), (52, 52), (68, 27)]

# Only the descriptions say what the fields are for.
ORDER = {
    "type": "object",
    "properties": {
        "ref": {"type": "string", "description": "the customer's city", "maxLength": 40},
        "num": {"type": "integer", "description": "how many items were ordered"},
    },
    "required": ["ref", "num"],
}
ORDERS = [
    ("Order 4471: a customer in Lisbon bought 3 lamps for 90 euros.", "Lisbon", 3),
    ("Invoice B-208, 60 dollars, 12 mugs, to a buyer who lives in Denver.", "Denver", 12),
    ("Ticket 9035. The customer, from Osaka, wants 7 chairs by May 20.", "Osaka", 7),
    ("We sent 25 notebooks to our client in Nairobi under reference ZX-41.", "Nairobi", 25),
    ("A shopper from Quito paid 45 dollars for 5 hats. Receipt 1208.", "Quito", 5),
    ("Case 77: 2 bicycles, 800 pounds, for a customer based in Cardiff.", "Cardiff", 2),
    ("PO 3319 is for 40 tiles. The buyer is in Tallinn and pays in 30 days.", "Tallinn", 40),
    ("Our customer in Perth ordered 9 towels on June 14, order number 5150.", "Perth", 9),
]


def user(text: str) -> dict[str, Any]:
    return {"role": "user", "content": text}


def replies(context: Context, chats: list[list[dict[str, Any]]], **options: Any) -> list[Result]:
    options = {"sampler": GREEDY, "max_tokens": 96, "reasoning": False, **options}
    return [job.result() for job in [context.chat(chat, **options) for chat in chats]]


def after_the_result(errand: Errand, call: Result) -> list[dict[str, Any]]:
    result = {"role": "tool", "tool_call_id": call.tool_calls[0].id, "content": errand.result}
    return [user(errand.question), call.message, result]


def tool_use(context: Context) -> dict[str, int]:
    """How many replies call the right tool unforced, and what they do with its result."""
    first = replies(context, [[user(errand.question)] for errand in ERRANDS], tools=TOOLS)
    forced = [
        replies(context, [[user(errand.question)]], tools=TOOLS, tool_choice=errand.tool)[0]
        for errand in ERRANDS
    ]
    second = replies(context, list(map(after_the_result, ERRANDS, forced)), tools=TOOLS)
    talk = replies(context, [[user(text)] for text in SMALL_TALK], tools=TOOLS)
    names = [[call.name for call in reply.tool_calls] for reply in first]
    pairs = list(zip(ERRANDS, second, strict=True))
    return {
        "calls": sum(
            called == [errand.tool] for errand, called in zip(ERRANDS, names, strict=True)
        ),
        "repeats": sum(bool(reply.tool_calls) for reply in second),
        "answers": sum(e.fact in r.message["content"] and not r.tool_calls for e, r in pairs),
        "needless": sum(bool(reply.tool_calls) for reply in talk),
    }


def extractions(context: Context, **options: Any) -> int:
    found = replies(context, [[user(text)] for text, *_ in ORDERS], json_schema=ORDER, **options)
    wanted = [{"ref": city, "num": count} for _, city, count in ORDERS]
    return sum(reply.parsed == fields for reply, fields in zip(found, wanted, strict=True))


def sums(context: Context, budget: int) -> list[tuple[int, Result]]:
    chats = [[user(f"What is {a} + {b}? Give only the number.")] for a, b in SUMS]
    found = replies(context, chats, reasoning=budget)
    return [(a + b, reply) for (a, b), reply in zip(SUMS, found, strict=True)]


def wording() -> Iterator[tuple[str, str]]:
    paths = {
        name: models.converted(name, "q8_0") for name in (models.SMOLLM_360M, models.SMOLLM_1700M)
    }
    paths[models.SMOLLM3] = models.quantized(models.SMOLLM3, "q4_0")
    for name, path in paths.items():
        with Model(path) as model:
            context, short = model.context(n_ctx=8192), name.partition("/")[2]
            counts = ", ".join(f"{what} {count}" for what, count in tool_use(context).items())
            yield f"{len(ERRANDS)} errands and {len(SMALL_TALK)} greetings: {short}", counts
            shown, hidden = extractions(context), extractions(context, show_schema=False)
            yield (
                f"{len(ORDERS)} extractions: {short}",
                f"{shown}, or {hidden} with no schema shown",
            )
            if name == models.SMOLLM3:
                n_right = sum(str(n) in reply.message["content"] for n, reply in sums(context, 12))
                yield f"{len(SUMS)} sums after 12 tokens of thought: {short}", str(n_right)
