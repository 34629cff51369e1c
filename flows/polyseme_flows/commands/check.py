"""Show how a corpus is understood, in seconds."""

from dataclasses import asdict
from typing import Annotated

from polyseme.activations import DEFAULT_MODEL
from polyseme.settings import File, Setting
from polyseme.settings.flags import command
from polyseme_flows.commands.ahead import finding_ahead
from polyseme_flows.settings import (
    Endpoints,
    Layers,
    Models,
    RepeatText,
    StartToken,
    Targets,
    Undivided,
)

Save = Annotated[
    bool, Setting("keep these options for reading beside the file, where later commands find them")
]
Marked = Annotated[
    File,
    Setting("write a copy with every target marked and doubtful rows flagged", "FILE.xlsx|.csv"),
]


@command
def check(
    corpus: Targets,
    *,
    models: Models = (DEFAULT_MODEL,),
    layers: Layers = (),
    start_token: StartToken = True,
    repeat_text: RepeatText = False,
    save: Save = False,
    marked: Marked = "",
    reading: Undivided,
    endpoints: Annotated[Endpoints, Setting(only=("store", "embedder"))],
) -> None:
    """Show how a corpus is read and tokenized, without loading any weights."""
    keywords = asdict(reading) | asdict(endpoints)
    keywords |= {"start_token": start_token, "repeat_text": repeat_text}
    # The copy lists what the first model's tokens add.
    writing = {"save": save, "marked": marked}
    with finding_ahead(models, endpoints):
        from polyseme_flows import checking

        for model in models:
            print(checking.check(corpus, model, layers=layers or "all", **keywords, **writing))
            writing = {}
