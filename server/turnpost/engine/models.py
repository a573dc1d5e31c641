"""Building blocks for options, orders, views and files."""

import unicodedata
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints


class Model(BaseModel):
    """Refuses unknown fields, so that a typo is never taken for a default."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        allow_inf_nan=False,
    )


class OrderModel(Model):
    """An order. Each kind has a `type: Literal[...]` field."""

    def model_post_init(self, context: Any) -> None:
        # Orders are stored without the fields that their author left out; this one must stay.
        self.model_fields_set.add("type")


def _refuse_controls(text: str, allowed: str = "") -> str:
    for character in text:
        if unicodedata.category(character) in {"Cc", "Cs", "Zl", "Zp"} and character not in allowed:
            raise ValueError(
                f"must not hold a line break or control character (U+{ord(character):04X})"
            )
    return text


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(lambda text: _refuse_controls(text)),
]
"""One line that is safe to store and to put in a header."""

Note = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=4000),
    AfterValidator(lambda text: _refuse_controls(text, allowed="\r\n\t")),
]
"""Free text of several lines."""

Count = Annotated[int, Field(strict=True, ge=0, le=10**9)]
