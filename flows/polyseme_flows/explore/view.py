"""What the page shows. It sends this with each request, and its address holds the same."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from polyseme_analyzer.mapping.requests import Method


class Pane(BaseModel):
    model_config = ConfigDict(frozen=True)

    set: str
    layer: int = 0
    #: Left, right, bottom and top, if the map is not seen whole.
    window: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None = None


class View(BaseModel):
    #: The sentences and labels are those of the first.
    panes: Annotated[list[Pane], Field(min_length=1, max_length=2)]
    #: Empty for the latest that asked for the first set.
    corpus: str = ""
    search: str = ""
    where: str = ""
    colour: str = ""
    method: Method = "pca"
    #: Whether the projection is of the uses that are shown, and not of all.
    fitted: bool = False
    #: Like ``use``, positions in the corpus.
    selection: list[int] = []
    use: int | None = None
    #: With its target between ``[[`` and ``]]``.
    sentence: str = ""
