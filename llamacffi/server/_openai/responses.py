"""OpenAI's Responses, and the store of those that later requests can go on from."""

import itertools
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from starlette import requests
from starlette.responses import Response

from llamacffi import Event, Result
from llamacffi.server import _common as common
from llamacffi.server._common import Block
from llamacffi.server._endpoint import Call
from llamacffi.server._errors import RequestError
from llamacffi.server._middleware import client_of
from llamacffi.server._openai import response_items
from llamacffi.server._openai.response_input import (
    ITEMS,
    Item,
    Message,
    Reference,
    Request,
    messages_of,
)
from llamacffi.server._openai.response_tools import Callee, Toolset, input_so_far
from llamacffi.server._served import ServedModel
from llamacffi.server._store import Store
from llamacffi.server._task import GenerationTask, Writer, is_cut_short
from llamacffi.server._wire import Frame, Json, json_response, new_id

_FIELDS = {"messages": "input", "json_schema": "text.format"}
_PREFIXES = {"content": "msg_", "reasoning": "rs_", "tool_call": "fc_"}


class SaltedStore(NamedTuple):
    """The part of a key's store that belongs to one `cache_salt`, or to none."""

    store: Store
    salt: str | None

    def put(self, id: str, **lists: Iterable[object]) -> None:
        self.store.put((self.salt, id), **lists)

    def get(self, id: str, name: str, param: str | None) -> list[Any]:
        values = self.store.get((self.salt, id), name)
        if values is None:
            message = f"{id!r} is not in the store, which keeps only the latest responses"
            code = f"{param.removesuffix('_id')}_not_found" if param else None
            raise RequestError(message, param, status=404, code=code)
        return values

    def delete(self, id: str) -> None:
        self.store.delete((self.salt, id))


class Responses:
    def __init__(self) -> None:
        self._stores: dict[str, Store] = {}  # by client

    def create(self, call: Call, request: Request) -> Writer:
        """Reply to a conversation, which may go on from a stored one."""
        store = self._store_for(call.client, request.cache_salt)
        return _Writer(call.served, request, _input(request, store), store).start(call.client)

    def count(self, call: Call, request: Request) -> Json:
        """Count the tokens of a response's input."""
        items = _input(request, self._store_for(call.client, request.cache_salt))
        n_tokens = _task(request, items, Toolset(request.tools)).count(call.served)
        return {"object": "response.input_tokens", "input_tokens": n_tokens}

    def input_items(self, request: requests.Request) -> Response:
        store = self._store_for(client_of(request.scope), request.query_params.get("cache_salt"))
        items = store.get(request.path_params["id"], "input", None)
        return json_response(response_items.page(items, request.query_params))

    def stored(self, request: requests.Request) -> Response:
        store = self._store_for(client_of(request.scope), request.query_params.get("cache_salt"))
        response = dict(store.get(request.path_params["id"], "fields", None))
        if request.query_params.get("stream") == "true":
            raise RequestError("a stored response cannot be streamed", "stream")
        if request.method != "DELETE":
            return json_response(response)
        for entry in (response, *response["output"]):
            store.delete(entry["id"])
        return json_response({"id": response["id"], "object": "response", "deleted": True})

    def _store_for(self, client: str, salt: str | None) -> SaltedStore:
        return SaltedStore(self._stores.setdefault(client, Store()), salt)


class _Input(NamedTuple):
    """The items that a response is made from."""

    earlier: list[Json]  # from the store, in the form that is listed
    own: list[Item]


def _input(request: Request, store: SaltedStore) -> _Input:
    def resolved(item: Item) -> Item:
        if not isinstance(item, Reference):
            return item
        return ITEMS.validate_python(store.get(item.id, "item", "input"))[0]

    previous = request.previous_response_id
    given = request.input
    earlier = store.get(previous, "conversation", "previous_response_id") if previous else []
    items = [Message(role="user", content=given)] if isinstance(given, str) else given
    references = [item.id for item in items if isinstance(item, Reference)]
    if len(set(references)) < len(references):  # a short body could stand for any length
        raise RequestError("it refers to one item twice", "input")
    return _Input(earlier, list(map(resolved, items)))


def _task(request: Request, items: _Input, toolset: Toolset) -> GenerationTask:
    messages = [{"role": "system", "content": request.instructions}] if request.instructions else []
    messages += messages_of([*ITEMS.validate_python(items.earlier), *items.own])
    task = GenerationTask(
        body=request, messages=messages, options=request.options(toolset), fields=_FIELDS
    )
    if request.continue_final_message:
        task.continue_reply()
    task.set_verbosity(request.text.verbosity)
    return task


class _Writer(Writer):
    def __init__(
        self, served: ServedModel, request: Request, items: _Input, store: SaltedStore
    ) -> None:
        toolset = Toolset(request.tools)
        super().__init__(served, _task(request, items, toolset))
        self._callees = toolset.callees
        self._input = items
        self._store = store if request.store else None
        self._response = _described(served, request)
        self._blocks = common.Blocks()
        self._numbers = itertools.count()
        self._item_id = ""
        self._n_sent = 0  # characters of a custom tool's input
        self._output: list[Json] = []

    def opening(self) -> Iterator[Frame]:
        yield self._frame("created", response=self._response)
        yield self._frame("in_progress", response=self._response)

    def event(self, index: int, event: Event) -> Iterator[Frame]:
        return self._frames(self._blocks.feed(event), "completed")

    def ended(self, index: int, result: Result) -> Iterator[Frame]:
        status = "incomplete" if is_cut_short(result) else "completed"
        yield from self._frames(self._blocks.finish(result), status)
        n_prompt, n_cached, n_output = self.usage()
        is_whole = status == "completed"
        self._response = self._response | {
            "status": status,
            "completed_at": int(time.time()) if is_whole else None,
            "incomplete_details": None if is_whole else {"reason": "max_output_tokens"},
            "output": self._output,
            "usage": {
                "input_tokens": n_prompt,
                "input_tokens_details": {"cached_tokens": n_cached, "cache_write_tokens": 0},
                "output_tokens": n_output,
                "output_tokens_details": {"reasoning_tokens": self.n_reasoning},
                "total_tokens": n_prompt + n_output,
            },
        }
        if self._store:
            self._keep(self._store)
        yield self._frame(status, response=self._response)

    def failure(self, error: RequestError) -> Iterator[Frame]:
        fault = {"code": "server_error", "message": str(error)}
        failed = {"status": "failed", "error": fault, "output": self._output}
        yield self._frame("failed", response=self._response | failed)

    def whole(self) -> Json:
        return self._response

    def _keep(self, store: SaltedStore) -> None:
        earlier, own = self._input
        given = [*earlier, *map(response_items.listed, own, itertools.count(len(earlier)))]
        # A call that was cut off has no arguments to show the model.
        output = [i for i in self._output if "call_id" not in i or i["status"] == "completed"]
        conversation = [*given, *output]
        prefill = self.task.options.get("prefill")
        if prefill and output and output[0]["type"] == "message":
            (part,) = output[0]["content"]
            joined = output[0] | {"content": [part | {"text": prefill + part["text"]}]}
            conversation = [*given[:-1], joined, *output[1:]]
        for item in self._output:
            store.put(item["id"], item=[item])
        fields = self._response.items()
        store.put(self._response["id"], fields=fields, input=given, conversation=conversation)

    def _callee(self, block: Block) -> Callee | None:
        return self._callees.get(block.call.name, Callee(block.call.name)) if block.call else None

    def _frames(self, steps: Iterable[tuple[str, Block]], status: str) -> Iterator[Frame]:
        for step, block in steps:
            if step == "start":
                callee = self._callee(block)
                is_custom = callee and callee.is_custom
                self._item_id = new_id("ctc_" if is_custom else _PREFIXES[block.kind])
                self._n_sent = 0
                item = self._item(block, "in_progress")
                yield self._frame("output_item.added", output_index=block.index, item=item)
                if not block.call:
                    yield self._about("content_part.added", block, part=self._part(block))
            elif step == "delta":
                yield from self._progress(block, "delta", block.events[-1:])
            else:
                yield from self._progress(block, "done", block.events)
                if not block.call:
                    yield self._about("content_part.done", block, part=self._part(block))
                item = self._item(block, status)
                self._output.append(item)
                yield self._frame("output_item.done", output_index=block.index, item=item)

    def _progress(self, block: Block, step: str, events: list[Event]) -> Iterator[Frame]:
        field = "arguments" if block.call else "text"
        fields: Json = {"delta" if step == "delta" else field: common.text_of(events)}
        callee = self._callee(block)
        if callee and callee.is_custom:
            yield from self._custom_progress(block, step)
        elif callee:
            yield self._about(f"function_call_arguments.{step}", block, name=callee.name, **fields)
        elif block.kind == "reasoning":
            yield self._about(f"reasoning_text.{step}", block, **fields)
        else:
            yield self._about(f"output_text.{step}", block, logprobs=self._scores(events), **fields)

    def _custom_progress(self, block: Block, step: str) -> Iterator[Frame]:
        if step == "delta" and not self.task.body.stream:
            return
        text = input_so_far(block.text)
        if len(text) > self._n_sent:
            yield self._about("custom_tool_call_input.delta", block, delta=text[self._n_sent :])
            self._n_sent = len(text)
        if step == "done":
            yield self._about("custom_tool_call_input.done", block, input=text)

    def _item(self, block: Block, status: str) -> Json:
        item = {"id": self._item_id, "status": status}
        is_open = status == "in_progress"
        if block.call and (callee := self._callee(block)):
            item |= {"call_id": block.call.id, "name": callee.name}
            if callee.namespace:
                item["namespace"] = callee.namespace
            arguments = "" if is_open else block.text
            if callee.is_custom:
                return {"type": "custom_tool_call", **item, "input": input_so_far(arguments)}
            return {"type": "function_call", **item, "arguments": arguments}
        content = [] if is_open else [self._part(block)]
        if block.kind == "reasoning":
            return {"type": "reasoning", **item, "summary": [], "content": content}
        return {"type": "message", **item, "role": "assistant", "content": content}

    def _part(self, block: Block) -> Json:
        if block.kind == "reasoning":
            return {"type": "reasoning_text", "text": block.text}
        scores = self._scores(block.events)
        return {"type": "output_text", "text": block.text, "annotations": [], "logprobs": scores}

    def _scores(self, events: list[Event]) -> list[Json]:
        entries = (entry for event in events for entry in event.logprobs or ())
        return common.logprobs(self.served.model.vocab, entries)

    def _about(self, name: str, block: Block, /, **fields: object) -> Json:
        place = {"item_id": self._item_id, "output_index": block.index}
        return self._frame(name, **place, **({} if block.call else {"content_index": 0}), **fields)

    def _frame(self, name: str, /, **fields: object) -> Json:
        return {"type": f"response.{name}", "sequence_number": next(self._numbers), **fields}


def _described(served: ServedModel, request: Request) -> Json:
    """A response that has only begun. It repeats the settings that it was asked for with."""
    repeated = {
        *("instructions", "previous_response_id", "store", "metadata", "max_output_tokens"),
        *("max_tool_calls", "top_logprobs", "tools", "parallel_tool_calls", "truncation"),
        *("background", "tool_choice"),
    }
    sampled = ("temperature", "top_p", "presence_penalty", "frequency_penalty")
    sampler = served.sampler()
    shape = request.text.format
    return {
        "id": new_id("resp_"),
        "object": "response",
        "created_at": int(time.time()),
        "model": served.name,
        "status": "in_progress",
        "output": [],
        **dict.fromkeys(("completed_at", "error", "incomplete_details", "usage")),
        **dict.fromkeys(("safety_identifier", "prompt_cache_key", "user")),
        **request.model_dump(include=repeated),
        **{name: request.sampling().get(name, getattr(sampler, name)) for name in sampled},
        "text": {
            "format": shape.model_dump(by_alias=True) if shape.schema_ else {"type": shape.type},
            "verbosity": request.text.verbosity,
        },
        "reasoning": {"effort": request.reasoning.effort, "summary": None},
        "service_tier": "default",
    }
