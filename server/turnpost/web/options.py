"""A rule set's options as form fields, made from their JSON Schema."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from turnpost.engine import Problem, Refusal
from turnpost.engine.codec import Json
from turnpost.engine.words import label
from turnpost.http import bodies

_DEEPEST_GROUP = 3
_YES_OR_NO = (True, False)


@dataclass(frozen=True)
class Option:
    key: str
    name: str
    """Of its form field."""
    kind: Literal["choice", "number", "text", "group", "json"]
    schema: Json
    optional: bool
    choices: Sequence[Any] = ()
    members: Sequence["Option"] = ()
    """Of a group, or of each object in a list."""

    @property
    def help(self) -> str:
        return str(self.schema.get("description", ""))

    @property
    def texts(self) -> list[str]:
        return [self.text(one) for one in self.choices]

    @property
    def rows(self) -> Json | None:
        """What the row editor needs to know, if this is a list of objects that it can edit."""
        if not self.members or any(one.kind in ("choice", "group") for one in self.members):
            return None
        columns = [
            {
                "key": one.key,
                "label": label(one.key),
                "help": one.help,
                "text": one.kind == "text",
                "default": one.schema.get("default"),
                "rows": one.rows,
            }
            for one in self.members
        ]
        return {"noun": self.schema["items"]["title"], "columns": columns}

    def text(self, value: Any) -> str:
        """A value as its field holds it."""
        if value is None:
            return ""
        if self.kind == "group":
            return "on"
        if self.kind == "json":
            return json.dumps(value, indent=1, ensure_ascii=False)
        return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def options_of(schema: Json, leave_out: Sequence[str] = ()) -> list[Option]:
    listed = _members(schema, schema.get("$defs", {}), "options")
    return [option for option in listed if option.key not in leave_out]


def texts(options: Sequence[Option], values: Mapping[str, Any]) -> dict[str, str]:
    """What each field holds for those values, or else for its default."""
    found = {}
    for option in options:
        value = values.get(option.key, option.schema.get("default"))
        found[option.name] = option.text(value)
        if option.kind == "group":
            found |= texts(option.members, value or {})
    return found


def values(options: Sequence[Option], typed: Mapping[str, str]) -> Json:
    """The options that the fields spell out. The rules then check them."""
    found: Json = {}
    for option in options:
        text = typed[option.name].strip()
        if option.kind == "group" and (text or not option.optional):
            found[option.key] = values(option.members, typed)
        elif text:
            found[option.key] = _value(option, text)
        elif option.optional:
            found[option.key] = None
    return found


def _value(option: Option, text: str) -> Any:
    if option.kind == "choice":
        return next((one for one in option.choices if option.text(one) == text), text)
    if option.kind == "text":
        return text
    try:
        return bodies.parse_json(text.encode()) if option.kind == "json" else _number(text)
    except (Refusal, ValueError) as error:
        cause = str(error).removeprefix("the body ") if option.kind == "json" else "isn't a number"
        raise Refusal(Problem("bad_option", f"{label(option.key)} {cause}")) from None


def _number(text: str) -> int | float:
    number = float(text)
    return int(number) if number.is_integer() else number


def _members(schema: Json, definitions: Json, path: str) -> list[Option]:
    return [
        _option(key, about, definitions, f"{path}.{key}")
        for key, about in schema.get("properties", {}).items()
        if not about.get("readOnly")
    ]


def _option(key: str, about: Json, definitions: Json, name: str) -> Option:
    forms = about.get("anyOf", [about])
    real = [form for form in forms if form.get("type") != "null"]
    optional = len(real) < len(forms)
    schema = {**real[0], **about} if len(real) == 1 else about
    schema = _resolved(schema, definitions)
    kind = schema.get("type")
    if "enum" in schema or kind == "boolean":
        return Option(key, name, "choice", schema, optional, schema.get("enum", _YES_OR_NO))
    if "properties" in schema and name.count(".") <= _DEEPEST_GROUP:
        return Option(key, name, "group", schema, optional, (), _members(schema, definitions, name))
    if kind in ("integer", "number"):
        return Option(key, name, "number", schema, optional)
    if kind == "array" and name.count(".") <= _DEEPEST_GROUP:
        row = _resolved(schema.get("items", {}), definitions)
        members = _members(row, definitions, name)
        return Option(key, name, "json", schema | {"items": row}, optional, (), members)
    return Option(key, name, "text" if kind == "string" else "json", schema, optional)


def _resolved(schema: Json, definitions: Json) -> Json:
    return {**definitions.get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}
