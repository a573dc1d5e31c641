from typing import Annotated, Literal

import pytest
from pydantic import Field, ValidationError
from pydantic_core import PydanticCustomError
from pydantic_core._pydantic_core import list_all_errors

from turnpost.engine import Model, Name
from turnpost.engine.problems import problem_of, problems_of
from turnpost.engine.validation import explained


class Army(Model):
    unit_name: Name = "A"
    share: float = Field(1, le=100)
    size: int | list[int] = 1
    mood: Literal["calm", "wild"] = "calm"
    flag: Annotated[str, Field(pattern="^#"), explained("must start with a #")] = "#"


class Side(Model):
    armies: list[Army] = Field(max_length=2)


@pytest.mark.parametrize(
    ("army", "code", "field", "message"),
    [
        ({"unit_name": " "}, "string_too_short", "unit_name", "unit name: can't be empty"),
        ({"share": 150}, "less_than_equal", "share", "share: must be at most 100"),
        ({"size": "x"}, "int_parsing", "size.int", "size: must be a whole number"),
        ({"mood": 1}, "literal_error", "mood", "mood: must be 'calm' or 'wild'"),
        ({"flag": "x"}, "string_pattern_mismatch", "flag", "flag: must start with a #"),
        ({"flag": 1}, "string_type", "flag", "flag: must be text"),
        ({"a_typo": 1}, "extra_forbidden", "a_typo", "a_typo: there is no such field"),
    ],
)
def test_the_message_is_plain_and_the_code_and_field_are_pydantics(army, code, field, message):
    with pytest.raises(ValidationError) as raised:
        Side.model_validate({"armies": [{}, army]})
    assert problems_of(raised.value)[0].to_json() == {
        "code": code,
        "field": f"armies.1.{field}",
        "message": f"army 2, {message}",
        "index": None,
    }


def test_no_error_that_pydantic_has_keeps_its_own_words():
    for error in list_all_errors():
        raw = error["example_message_python"]
        detail = {"type": error["type"], "loc": (), "msg": raw}
        message = problem_of(detail | {"ctx": error["example_context"] or {}}).message
        assert message and raw not in message and "should" not in message, error["type"]


def test_a_plug_ins_own_error_keeps_its_words():
    own = PydanticCustomError("too_bold", "must be more careful")
    error = ValidationError.from_exception_data("", [{"type": own, "loc": ("bid",), "input": 0}])
    assert problems_of(error)[0].message == "bid: must be more careful"
