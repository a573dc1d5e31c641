"""`/docs`: the OpenAPI document as a page."""

import json
import shlex
from dataclasses import dataclass
from typing import Any

from fastapi import APIRouter, Request, Response

from turnpost.engine.codec import Json
from turnpost.http.dependencies import ClientAddress, TheServer
from turnpost.web import pages

router = APIRouter()


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    about: Json
    examples: list[str]
    """As commands."""


@router.get("/docs")
async def show_reference(request: Request, server: TheServer, _: ClientAddress) -> Response:
    document = request.app.openapi()
    schemas = document["components"]["schemas"]
    sections: dict[str, list[Operation]] = {}
    for path, methods in document["paths"].items():
        for method, about in methods.items():
            examples = _commands(method.upper(), server.settings.base_url + path, about, schemas)
            operation = Operation(method.upper(), path, about, examples)
            sections.setdefault(about["tags"][0], []).append(operation)
    return await pages.render(
        request, "reference.html", info=document["info"], sections=sections, schemas=schemas
    )


def _commands(method: str, url: str, about: Json, schemas: Json) -> list[str]:
    query = "&".join(
        f"{one['name']}={_example(one['schema'], schemas)}"
        for one in about.get("parameters", ())
        if one["in"] == "query" and one.get("required")
    )
    address = shlex.quote(f"{url}?{query}" if query else url)
    start = [f"curl {'' if method == 'GET' else f'-X {method} '}{address}"]
    if about.get("security"):
        start.append('-H "Authorization: Bearer $TOKEN"')
    forms = about.get("requestBody", {}).get("content", {})
    bodies = [[_body(kind, content, schemas)] for kind, content in forms.items()]
    return [" \\\n  ".join(start + body) for body in bodies or [[]]]


def _body(kind: str, content: Json, schemas: Json) -> str:
    example = content.get("example") or _example(content.get("schema", {}), schemas)
    if kind == "application/json":
        return f"--json {shlex.quote(json.dumps(example, ensure_ascii=False))}"
    if kind == "text/plain":
        return f"-H 'Content-Type: text/plain' --data-binary {shlex.quote(example)}"
    return "--data-binary @FILE"


def _example(schema: Json, schemas: Json) -> Any:
    """The schema's own, or else one with only the required fields."""
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    if "$ref" in schema:
        return _example(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if forms := schema.get("anyOf") or schema.get("oneOf"):
        return _example(forms[0], schemas)
    if "properties" in schema:
        required = schema.get("required", ())
        return {name: _example(schema["properties"][name], schemas) for name in required}
    blanks = {"integer": 1, "number": 1, "boolean": True, "array": [], "object": {}}
    return blanks.get(schema.get("type", ""), "TEXT")
