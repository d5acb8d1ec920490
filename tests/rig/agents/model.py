"""A scripted model that speaks the four agents' protocols. Run it in a new network namespace.

It asks to run `COMMAND` when it is told `REQUEST`, and calls `ask_human` when it is told `CONSULT`.
It answers anything else with a numbered reply.
Each message of the user's is appended, as a line of JSON, to the file that its argument names.
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path

PORT = 8080
URL = f"http://127.0.0.1:{PORT}"
REQUEST = "Please make the file."
MADE = "yellow-banana"
COMMAND = f"touch {MADE}"
CONSULT = "Please consult me."
QUESTION = "Which colour?"
_ids = count(1)


def reply_to(number):
    return f"Answered message {number}."


def _own_words(content):
    """Agents add their own context to a user's message, as parts that start with a tag."""
    parts = [content] if isinstance(content, str) else [part.get("text") for part in content]
    return next((part for part in reversed(parts) if part and not part.startswith("<")), None)


def _ask_human_among(tools, namespace=None):
    """Each agent has its own prefix for a server's tools, and its own way to list them."""
    for tool in tools:
        name = tool.get("function", tool).get("name", "")
        if name.endswith("ask_human"):
            yield {"name": name} | ({"namespace": namespace} if namespace else {})
        yield from _ask_human_among(tool.get("tools", ()), name)
        yield from _ask_human_among(tool.get("functionDeclarations", ()))


def _named(*events):
    return "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)


def _unnamed(*events):
    return "".join(f"data: {json.dumps(each)}\n\n" for each in events)


class Responses:
    """OpenAI's Responses API, for Codex."""

    def newest(self, request):
        item = request["input"][-1]
        return _own_words(item["content"]) if item.get("role") == "user" else None

    def say(self, text):
        content = [{"type": "output_text", "text": text}]
        return self._stream(type="message", role="assistant", content=content)

    def run(self, command):
        reason = {"sandbox_permissions": "require_escalated", "justification": "It writes a file."}
        return self.call({"cmd": command} | reason, name="exec_command")

    def call(self, arguments, **tool):
        call = tool | {"arguments": json.dumps(arguments)}
        return self._stream(type="function_call", call_id=f"call_{next(_ids)}", **call)

    def _stream(self, **item):
        response = {"id": f"response_{next(_ids)}"}
        return _named(
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        )


class GenerateContent:
    """Google's API, for Gemini CLI."""

    def newest(self, request):
        return _own_words(request["contents"][-1]["parts"])

    def say(self, text):
        return self._stream(text=text)

    def run(self, command):
        return self.call({"command": command}, name="run_shell_command")

    def call(self, arguments, name):
        return self._stream(functionCall={"name": name, "args": arguments})

    def _stream(self, **part):
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return _unnamed({"candidates": [candidate]})


class Messages:
    """Anthropic's API, for Claude Code."""

    def newest(self, request):
        turns = [turn for turn in request["messages"] if turn["role"] != "system"]
        return _own_words(turns[-1]["content"])

    def say(self, text):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}
        return self._stream(block, delta, "end_turn")

    def run(self, command):
        return self.call({"command": command}, name="Bash")

    def call(self, arguments, name):
        block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        return self._stream(block, delta, "tool_use")

    def _stream(self, block, delta, reason):
        usage = {"input_tokens": 10, "output_tokens": 10}
        message = {"id": f"msg_{next(_ids)}", "role": "assistant", "model": "scripted"}
        return _named(
            {"type": "message_start", "message": message | {"content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
            {"type": "message_stop"},
        )


class ChatCompletions:
    """OpenAI's older API, for opencode."""

    def newest(self, request):
        turn = request["messages"][-1]
        return _own_words(turn["content"]) if turn["role"] == "user" else None

    def say(self, text):
        return self._stream({"content": text}, "stop")

    def run(self, command):
        return self.call({"command": command, "description": "Write a file"}, name="bash")

    def call(self, arguments, name):
        function = {"name": name, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": f"call_{next(_ids)}", "type": "function", "function": function}
        return self._stream({"tool_calls": [call]}, "tool_calls")

    def _stream(self, delta, reason):
        choice = {"index": 0, "delta": {"role": "assistant"} | delta, "finish_reason": reason}
        return _unnamed({"choices": [choice]}) + "data: [DONE]\n\n"


PROTOCOLS = {
    "responses": Responses(),
    "streamGenerateContent": GenerateContent(),
    "messages": Messages(),
    "completions": ChatCompletions(),
}
"""By the last word of the request's path."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        last_word = self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if not (protocol := PROTOCOLS.get(last_word)):
            self.send_error(404)
            return
        body = self._answer(protocol, request).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _answer(self, protocol, request):
        if not request.get("tools"):  # The agent asks on its own behalf, as for a title.
            return protocol.say("A test")
        log = self.server.log
        if message := protocol.newest(request):
            with log.open("a") as file:
                file.write(json.dumps(message) + "\n")
        if message == REQUEST:
            return protocol.run(COMMAND)
        if message == CONSULT:
            return protocol.call({"question": QUESTION}, **next(_ask_human_among(request["tools"])))
        return protocol.say(reply_to(log.read_text().count("\n")))


if __name__ == "__main__":
    with ThreadingHTTPServer(("127.0.0.1", PORT), Handler) as server:
        server.log = Path(sys.argv[1])
        server.log.touch()
        server.serve_forever()
