"""Checks what the server sends against its OpenAPI file."""

import functools
import json
import re
from pathlib import Path
from typing import Any

import jsonschema

API = json.loads((Path(__file__).parents[3] / "frontends/server/routes/openapi.json").read_text())


def resolved(node: Any) -> Any:
    if isinstance(node, list):
        return [resolved(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return resolved(functools.reduce(dict.__getitem__, node["$ref"].split("/")[1:], API))
    return {key: resolved(item) for key, item in node.items()}


PATHS = resolved(API["paths"])
MESSAGES = {each["properties"]["type"]["const"]: each
            for each in resolved(API["components"]["schemas"]["StreamMessage"])["oneOf"]}


def check(schema: Any, value: Any) -> None:
    jsonschema.Draft202012Validator(schema).validate(value)


def check_message(message: Any) -> None:
    check(MESSAGES[message["type"]], message)


def check_exchange(method: str, target: str, request: Any, status: int, reply: Any) -> None:
    path = re.sub("^/v1/matches/[^/]+", "/v1/matches/{id}", target.split("?")[0])
    operation = PATHS.get(re.sub("/seats/[^/]+", "/seats/{seat}", path), {}).get(method.lower())
    if operation is None:
        assert status >= 400 or isinstance(reply, bytes), f"{method} {path} is not described"
        return
    assert str(status) in operation["responses"], f"{method} {path} has no status {status}"
    content = operation["responses"][str(status)]["content"]
    assert isinstance(reply, bytes) != ("application/json" in content)
    if not isinstance(reply, bytes):
        check(content["application/json"]["schema"], reply)
    if status == 200 and isinstance(request, dict) and request:
        check(operation["requestBody"]["content"]["application/json"]["schema"], request)
