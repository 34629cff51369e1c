"""Are the uses that share a label more alike than those that do not?"""

from dataclasses import dataclass
from typing import Annotated

from matplotlib.figure import Figure

from polyseme.corpus import Corpus
from polyseme.readers import DEFAULT_OPTIONS, read_corpus
from polyseme.results import Result, skipped_table
from polyseme.settings import Setting
from polyseme_flows.report.figures import colour, curve, layer_axis
from polyseme_flows.report.layout import panels
from polyseme_flows.report.legends import legend_below
from polyseme_flows.report.page import Page
from polyseme_flows.report.phrases import short_names
from polyseme_flows.services import Services
from polyseme_flows.settings import EncoderSettings, Reading, Targets
from polyseme_flows.steps import check_models, embed_corpus, sign, stack_models
from polyseme_flows.steps.labelled import narrowed
from polyseme_flows.study import Outcome, Study
from self_similarity.analysis import ANALYSIS, Request


@dataclass(frozen=True)
class Settings(EncoderSettings):
    """The mean cosine of uses with the same label at each layer, beside that of all others."""

    corpus: Targets
    label: Annotated[str, Setting("the column that sorts the uses", "COLUMN")]
    centre: Annotated[bool, Setting("subtract the mean vector first")] = True
    reading: Reading = DEFAULT_OPTIONS


def prepare(settings: Settings, services: Services) -> Corpus:
    corpus = narrowed(read_corpus(settings.corpus, settings.reading), [settings.label])
    services.check_shared_store()
    check_models(services, settings.models, settings.layers)
    return corpus


def method(settings: Settings, services: Services) -> Outcome:
    corpus = prepare(settings, services)
    embedded, tables, skipped, warnings = [], {}, [*corpus.skipped], [*corpus.warnings]
    for model in settings.models:
        vectors = embed_corpus(services, corpus, settings.embedding(model), settings.reading.strict)
        request = Request(vectors.selection, settings.label, settings.centre)
        found = services.analyzer.run(ANALYSIS, request, services.on_progress)
        embedded.append(vectors)
        tables[model] = found.tables
        skipped += vectors.skipped
        warnings += vectors.warnings + found.warnings
    stacked = stack_models(tables)
    last = stacked["cosines"].iloc[-1]
    finding = (
        f"At layer {last.layer} of {last.model}, two uses have a mean cosine of {last.same:.2f} "
        f"with the same {settings.label}, and {last.different:.2f} with different ones."
    )
    signature = sign("self-similarity", embedded, label=settings.label, centre=settings.centre)
    return Outcome(finding, stacked, skipped_table(skipped), warnings, signature)


def report(result: Result) -> Page:
    cosines, label = result.tables["cosines"], result.settings["label"]

    def draw() -> Figure:
        figure, (axes,) = panels()
        for number, (model, name) in enumerate(short_names(cosines["model"]).items()):
            rows = cosines[cosines["model"] == model]
            curve(axes, rows, "same", f"{name}: same", colour(2 * number))
            curve(axes, rows, "different", f"{name}: different", colour(2 * number + 1))
        layer_axis(axes)
        axes.set_ylabel("Mean cosine")
        return legend_below(figure, axes, columns=2)

    page = Page(result, "Self-similarity")
    page.figure("cosines", draw, "Pairs of uses with the same label, and with different ones")
    page.table(cosines, "By layer")
    page.paper_table("cosines", cosines, "The mean cosine of two uses.")
    page.methods(f"We averaged cosines [@ethayarajh2019] within and across values of {label}.")
    return page


STUDY = Study("self-similarity", Settings, prepare, method, report, headline=("cosines",))
