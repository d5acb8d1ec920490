"""Tool results as hosts show them. Some show a model only the text, and some only the structure."""

import msgspec
from msgspec.structs import replace

from yazses.faults import YazsesError
from yazses.results import Result

from .protocol import Json

HOW_TO_GO_ON = (
    " Show this to the user. Only if they agree, repeat the same call with this `consent_token` "
    "within five minutes."
)


def success(result: Result) -> Json:
    if result.status == "withheld":
        result = replace(result, message=result.message + HOW_TO_GO_ON)
    structured: Json = msgspec.to_builtins(result)
    lines = [_line(key, value) for key, value in structured.items() if key != "text"]
    if isinstance(result.text, str):
        # Heard words come last, quoted as JSON, so that they cannot pass for a line of ours.
        lines += [
            f"Untrusted heard words ({result.provenance}) follow, as one JSON string:",
            msgspec.json.encode(result.text).decode(),
        ]
    return {"content": [_text("\n".join(lines))], "structuredContent": structured, "isError": False}


def failure(error: YazsesError) -> Json:
    return {"content": [_text(error.fixed_text)], "isError": True}


def consent_form(withheld: Result) -> Json:
    """The form has a required field, as some hosts accept an empty form without showing it."""
    agree = {"type": "boolean", "title": "Allow this", "default": False}
    schema = {"type": "object", "properties": {"agree": agree}, "required": ["agree"]}
    return {"message": withheld.message, "requestedSchema": schema}


def agreed(response: Json) -> bool:
    content = response.get("content")
    said_yes = isinstance(content, dict) and content.get("agree") is True
    return response.get("action") == "accept" and said_yes


def _line(key: str, value: object) -> str:
    shown = value if isinstance(value, str | bool) else msgspec.json.encode(value).decode()
    return f"{'Untrusted' if key in ('files', 'segments') else 'YazSes'} {key}: {shown}"


def _text(text: str) -> Json:
    return {"type": "text", "text": text}
