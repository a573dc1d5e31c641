"""Maps and scenarios: what a game is played on, stored once and never changed."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel

from turnpost.engine.drawing import Drawing

M = TypeVar("M", bound=BaseModel)


class Material(ABC, Generic[M]):
    kind: ClassVar[str]
    """`map` or `scenario`: the name of the option that picks one, and of its key in a save."""
    model: type[M]
    """What `read` gives and the server stores as JSON. It has a `name`. The API reference
    takes a map's fields from it."""
    built_in: ClassVar[Sequence[str]] = ()
    outlines_file: ClassVar[str] = ""
    """If a map can be given outlines from a second file: a sentence on what that file is."""

    @abstractmethod
    def read(self, data: bytes) -> M:
        """An uploaded file. Raises `Refusal`, naming the place and the cause."""

    @abstractmethod
    def load(self, name: str) -> M:
        """One of `built_in`."""

    def add_outlines(self, material: M, data: bytes) -> M:
        """With `outlines_file`: a copy that is drawn as that file says. Raises `Refusal`."""
        raise NotImplementedError

    def file_schema(self) -> dict[str, Any] | None:
        """The JSON Schema of the files that `read` takes, where people write them by hand."""
        return self.model.model_json_schema() if self.kind == "scenario" else None

    def public(self, material: M) -> M:
        """The part that every seat may know, which is all that `check` and `parse` may use."""
        return material

    def review(self, material: M) -> Sequence[str]:
        """For `turnpost map check`: a line on what it holds, and then any warnings."""
        return ()

    def preview(self, material: M) -> Drawing | None:
        """A picture of the public part, for choosing what to play on."""
        return None
