"""Label new targets with a fine-tuned checkpoint."""

from typing import Annotated

from polyseme.settings import Setting
from polyseme.settings.flags import command
from polyseme_flows.commands.labelling import Checkpoint, Out, write_labels
from polyseme_flows.settings import Endpoints, Targets, Undivided


@command
def classify(
    checkpoint: Checkpoint,
    corpus: Targets,
    *,
    out: Out = "",
    reading: Undivided,
    endpoints: Annotated[Endpoints, Setting(only=("store", "device", "backend", "embedder"))],
) -> None:
    """Predict each target's label with a checkpoint from `polyseme aspect`."""
    write_labels("classify", checkpoint, corpus, out=out, reading=reading, endpoints=endpoints)
