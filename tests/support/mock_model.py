"""A scripted model on loopback, so that the real agent CLIs run with no account.

It speaks Anthropic's Messages, OpenAI's Responses and chat completions, and Gemini's content API, all
streamed. Every reply counts the same tokens, which makes a running total easy to tell from one run's usage.
"""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from uuid import uuid4

INPUT_TOKENS, OUTPUT_TOKENS = 100, 10
PAGE = "words-on-the-loopback-page"


class Say(NamedTuple):
    text: str


class Call(NamedTuple):
    """A tool call. Text in place of a dict is the source for a free-form tool."""

    tool: str
    arguments: dict | str


class Refuse(NamedTuple):
    status: int
    message: str = "the mock model refuses"
    details: dict | None = None
    headers: dict | None = None


class Hang(NamedTuple):
    """No reply until the model is closed."""


def new_id(prefix):
    return f"{prefix}_{uuid4().hex}"


def messages_stream(step, model):
    if isinstance(step, Call):
        block = {"type": "tool_use", "id": new_id("toolu"), "name": step.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}, "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta, stop = {"type": "text_delta", "text": step.text}, "end_turn"
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": 0}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": model, "content": []}
    yield "message_start", {"message": message | {"usage": usage}}
    yield "content_block_start", {"index": 0, "content_block": block}
    yield "content_block_delta", {"index": 0, "delta": delta}
    yield "content_block_stop", {"index": 0}
    yield "message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}}
    yield "message_stop", {}


def responses_stream(step, model):
    if isinstance(step, Say):
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": step.text}],
        }
    elif isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", "namespace": "functions", "input": step.arguments}
    else:
        item = {"type": "function_call", "arguments": json.dumps(step.arguments)}
    if isinstance(step, Call):
        item |= {"name": step.tool, "call_id": new_id("call")}
    response = {"id": new_id("resp"), "model": model}
    usage = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    yield "response.created", {"response": response}
    yield "response.output_item.done", {"output_index": 0, "item": item | {"id": new_id("item")}}
    yield "response.completed", {"response": response | {"usage": usage}}


def completions_stream(step, model):
    if isinstance(step, Call):
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, stop = {"content": step.text}, "stop"
    chunk = {"id": new_id("chat"), "object": "chat.completion.chunk", "created": 1, "model": model}
    usage = {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS}
    usage["total_tokens"] = sum(usage.values())
    yield None, chunk | {"choices": [{"index": 0, "delta": {"role": "assistant", **delta}}]}
    yield None, chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage}


def content_stream(step, model):
    if isinstance(step, Call):
        part = {"functionCall": {"name": step.tool, "args": step.arguments}}
    else:
        part = {"text": step.text}
    usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
    usage["totalTokenCount"] = sum(usage.values())
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    yield None, {"candidates": [candidate], "usageMetadata": usage}


def server_event(kind, fields):
    if kind is None:
        return f"data: {json.dumps(fields)}\n\n"
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


STREAMS = {
    "/v1/messages": messages_stream,
    "/v1/responses": responses_stream,
    "/v1/chat/completions": completions_stream,
    "streamGenerateContent": content_stream,
}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, status, kind, text, headers=None):
        body = text.encode()
        self.send_response(status)
        for name, value in {"content-type": kind, "content-length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        if self.path != "/page":
            return self.reply(404, "text/plain", "")
        self.server.page_visits += 1
        return self.reply(200, "text/plain", PAGE)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        # Gemini's path is /v1beta/models/MODEL:METHOD.
        before, _, path = self.path.partition("?")[0].rpartition(":")
        stream = STREAMS.get(path)
        if stream is None:
            return self.reply(404, "text/plain", "")
        request = {"model": before.rpartition("/")[2]} | json.loads(body)
        step = self.server.take_step(request)
        if isinstance(step, Hang):
            return self.server.closing.wait()
        if isinstance(step, Refuse):
            code = {"code": step.status} if stream is content_stream else {"type": "api_error"}
            error = {**code, "message": step.message, **(step.details or {})}
            text = json.dumps({"type": "error", "error": error})
            return self.reply(step.status, "application/json", text, step.headers)
        events = [server_event(*event) for event in stream(step, request["model"])]
        return self.reply(200, "text/event-stream", "".join(events))


class MockModel(ThreadingHTTPServer):
    """Answers each request with the next step of its script. The last step repeats."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.page_visits = 0
        self.closing = threading.Event()
        self.lock = threading.Lock()
        self.script(Refuse(400, "the test gave the mock model no script"))
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def script(self, *steps):
        self.steps = deque(steps)

    def take_step(self, request):
        with self.lock:
            self.requests.append(request)
            return self.steps.popleft() if len(self.steps) > 1 else self.steps[0]

    def sent(self, index=-1):
        """One request as text. It holds the whole conversation so far."""
        return json.dumps(self.requests[index], ensure_ascii=False)

    def tools(self):
        """The names of the tools that the latest request offered at its top level."""
        groups = self.requests[-1].get("tools") or []
        tools = [tool for group in groups for tool in group.get("functionDeclarations", [group])]
        return {tool.get("function", tool).get("name") or tool["type"] for tool in tools}

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
