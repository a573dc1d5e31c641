"""Small types that many requests and answers share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar
from zoneinfo import ZoneInfo

import email_validator
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from turnpost.engine import Model, Problem, Refusal, explained

T = TypeVar("T")

# Only the syntax is checked, and a club that tries the server out may well use `.test`.
email_validator.SPECIAL_USE_DOMAIN_NAMES.clear()


def _address(text: str) -> str:
    try:
        checked = email_validator.validate_email(
            text, check_deliverability=False, globally_deliverable=False
        )
    except email_validator.EmailNotValidError:
        raise ValueError("must be one mail address, such as ann@club.example") from None
    return checked.ascii_email or checked.normalized


def _time_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ValueError, KeyError, OSError):
        raise ValueError("there is no such time zone; write it like Europe/Berlin") from None


Email = Annotated[
    str,
    StringConstraints(strip_whitespace=True, max_length=254),
    AfterValidator(_address),
    Field(examples=["ann@club.example"]),
]
TimeZone = Annotated[
    str, Field(max_length=64, examples=["Europe/Berlin"]), AfterValidator(_time_zone)
]
TimeOfDay = Annotated[
    str,
    Field(pattern=r"^([01][0-9]|2[0-3]):[0-5][0-9]$", examples=["20:00"]),
    explained("must be a time of day, such as 20:00"),
]
ID_PATTERN = r"^[\x21-\x7e]{1,100}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Step = Annotated[int, Field(ge=0, lt=2**31)]


class Address(Model):
    email: Email


class ResponseModel(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, from_attributes=True)


class Page(ResponseModel, Generic[T]):
    items: list[T]
    next: str | None
    """Pass it as `cursor` for the next page; null on the last."""


class Paging(Model):
    cursor: str | None = Field(None, pattern=r"^[0-9a-z]{1,18}$")
    limit: int = Field(100, ge=1, le=500)

    @property
    def number(self) -> int | None:
        """The cursor of a list whose items are numbered."""
        if self.cursor and not (self.cursor.isdigit() and int(self.cursor) < 2**31):
            raise Refusal(Problem("bad_cursor", "the cursor isn't from this list", field="cursor"))
        return int(self.cursor) if self.cursor else None

    def page(self, found: Sequence[T], cursor: Callable[[T], Any]) -> Page[T]:
        """`found` is one longer than the limit if there is more."""
        items = list(found[: self.limit])
        return Page(items=items, next=str(cursor(items[-1])) if found[self.limit :] else None)
