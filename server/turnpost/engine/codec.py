"""A rule set's values as JSON: with seat numbers for storing, with names for users."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from types import GenericAlias
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from turnpost.engine.contract import Rules
from turnpost.engine.problems import Refusal, problems_of
from turnpost.engine.seats import SeatInfo

Json = dict[str, Any]

_encode = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


@cache
def adapter(rule_set: type[Rules], part: str) -> TypeAdapter[Any]:
    """For `part`: options, state, view or order."""
    return TypeAdapter(getattr(rule_set, f"{part}_type"))


@cache
def _orders(rule_set: type[Rules]) -> TypeAdapter[list[Any]]:
    listed: Any = GenericAlias(list, rule_set.order_type)
    return TypeAdapter(listed)


def canonical(value: Any) -> bytes:
    return _encode(value).encode()


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def dump_state(rules: Rules, state: Any) -> str:
    return adapter(type(rules), "state").dump_json(state).decode()


def load_state(rules: Rules, state: str) -> Any:
    return adapter(type(rules), "state").validate_json(state)


def show_view(rules: Rules, view: Any) -> Json:
    shown: Json = adapter(type(rules), "view").dump_python(view, mode="json", context=rules.names)
    return shown


def read_view(rules: Rules, view: Json) -> Any:
    return adapter(type(rules), "view").validate_python(view, context=rules.names)


def show_forecast(rules: Rules, forecast: BaseModel | None) -> Json | None:
    return None if forecast is None else forecast.model_dump(mode="json", context=rules.names)


def dump_orders(rules: Rules, orders: Sequence[Any], names: list[str] | None = None) -> list[Json]:
    dump = _orders(type(rules)).dump_python
    dumped: list[Json] = dump(list(orders), mode="json", exclude_unset=True, context=names)
    return dumped


def load_orders(rules: Rules, orders: Sequence[Json]) -> list[Any]:
    return _orders(type(rules)).validate_python(orders)


def show_orders(rules: Rules, orders: Sequence[Any]) -> list[Json]:
    return dump_orders(rules, orders, rules.names)


def orders_digest(rules: Rules, orders: Sequence[Any]) -> str:
    """The same for two lists that differ only in which defaults they spell out."""
    return digest(_orders(type(rules)).dump_python(list(orders), mode="json"))


def read_options(
    rule_set: type[Rules], options: Mapping[str, Any], seats: Sequence[SeatInfo]
) -> BaseModel:
    """Options as a user wrote them."""
    names = [seat.name for seat in seats]
    try:
        return rule_set.options_type.model_validate(options, context=names)
    except ValidationError as error:
        raise Refusal(*problems_of(error)) from None


def show_options(rules: Rules) -> Json:
    shown: Json = rules.public_options().model_dump(mode="json", context=rules.names)
    return shown


def public_material(rules: Rules) -> Json:
    """`{"map": ...}` or `{"scenario": ...}` as every seat may know it; empty without one."""
    if rules.material_type is None:
        return {}
    public = rules.material_type.public(rules.material)
    return {rules.material_type.kind: public.model_dump(mode="json")}
