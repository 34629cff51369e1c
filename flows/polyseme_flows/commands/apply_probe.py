"""Label new targets with a saved probe."""

from typing import Annotated

from polyseme.settings import Setting
from polyseme.settings.flags import command
from polyseme_flows.commands.labelling import MovedModel, Out, ProbeFile, write_labels
from polyseme_flows.settings import Endpoints, Targets, Undivided

_USED = ("store", "device", "backend", "embedder", "analyzer")


@command
def apply_probe(
    probe: ProbeFile,
    corpus: Targets,
    *,
    model: MovedModel = None,
    out: Out = "",
    reading: Undivided,
    endpoints: Annotated[Endpoints, Setting(only=_USED)],
) -> None:
    """Predict each target's label with a probe from `polyseme probe --save-probe`."""
    write_labels("apply_probe", probe, corpus, model, out=out, reading=reading, endpoints=endpoints)
