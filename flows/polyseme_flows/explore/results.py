"""From a saved result to the uses that it studied, with what it said of each."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from polyseme.activations import EmbedSettings
from polyseme.corpus import Corpus, Example, Span, name_aside
from polyseme.errors import InputError
from polyseme.readers import ReadOptions, read_corpus
from polyseme.readers.parts import kept_rows
from polyseme.results import Result
from polyseme_flows.steps.labelled import concordance
from polyseme_flows.study import find_study, load_result

#: What a result's tables may say of a use. Each becomes a column.
_VERDICTS = ("cluster", "predicted", "probability", "suspect", "bits")
#: The ways in which they say which use that is.
_PLACES = (["row", "line", "left", "target", "right"], ["row", "line", "target", "start", "end"])


@dataclass(frozen=True)
class Studied:
    corpus: Corpus
    #: One for each model.
    embeddings: list[EmbedSettings]
    #: The probe that it saved, if that is still there.
    probe: str = ""


def studied(run: Path) -> Studied:
    result = load_result(run)
    study = find_study(result.study)
    settings = study.read_settings(result.settings, str(run))

    def found(path: str) -> str:
        """A relative path starts where the study ran, or else here. A hub name stays."""
        there = Path(result.directory, Path(path).expanduser())
        return str(there) if path and there.exists() else path

    if result.study == "tag":
        return _tagged(result, found(settings.tagger), found(settings.model))
    if not hasattr(settings, "embedding") and result.study not in ("surprisal", "substitutes"):
        raise InputError(f"{run} is a result of {result.study}, which has no targets to map")
    source = found(getattr(settings, study.corpus_setting))
    reading = getattr(settings, study.reading) if study.reading else ReadOptions()
    if result.study == "senses":
        corpus = _semcor(source, settings.wordnet and found(settings.wordnet), settings)
    else:
        corpus = read_corpus(source, replace(reading, by=""))
    embedding = getattr(settings, "embedding", EmbedSettings)
    probe = found(getattr(settings, "save_probe", ""))
    return Studied(
        _with_verdicts(corpus, result),
        [embedding(found(model)) for model in settings.models],
        probe if Path(probe).is_file() else "",
    )


def _semcor(source: str, wordnet: str | None, settings: Any) -> Corpus:
    from polyseme.readers.semcor import read_semcor
    from polyseme.readers.wordnet import read_wordnet

    corpus = read_semcor(source, read_wordnet(wordnet), every=settings.every)
    return kept_rows(corpus, settings.reading)


def _tagged(result: Result, tagger: str, model: str) -> Studied:
    """Its targets are the words that it found, and its model is the tagger's."""
    from polyseme_analyzer.tagging.saved import SavedTagger

    table = result.tables["tags"]
    table = table[table["sense_key"] != ""]
    names = [name for name in table if name not in ("row", "line", "text", "spans", "start", "end")]
    examples = [
        Example(
            own["text"],
            tuple(Span(*map(int, span[1:-1].split(":"))) for span in own["spans"].split()),
            {str(name): _cell(own[name]) for name in names},
            own["row"],
            own["line"],
        )
        for own in table.to_dict("records")
    ]
    info = SavedTagger.read(Path(tagger)).info
    embedding = replace(info.settings, model=model or info.model.name)
    return Studied(Corpus(examples, Path(result.settings["corpus"] or "tags").name), [embedding])


def _with_verdicts(corpus: Corpus, result: Result) -> Corpus:
    """The first model's. A row counts only if its target is still where the result has it."""
    for table in result.tables.values():
        names = [name for name in _VERDICTS if name in table]
        keys = next((own for own in _PLACES if set(own) <= set(table)), None)
        if not names or not keys or table.empty:
            continue
        if "model" in table:
            table = table[table["model"] == table["model"].iloc[0]]
        said = table.drop_duplicates(keys)[[*keys, *names]].astype(dict.fromkeys(names, object))
        said = _places(corpus, keys).merge(said, "left", on=keys)[names].dropna(axis=1, how="all")
        if said.empty:
            continue
        examples = [
            replace(example, labels=_beside(example.labels, verdicts))
            for example, verdicts in zip(corpus.examples, said.to_dict("records"), strict=True)
        ]
        return replace(corpus, examples=examples)
    return corpus


def _places(corpus: Corpus, keys: list[str]) -> pd.DataFrame:
    """Each example, as a table with these ``keys`` names it."""
    lines = concordance(corpus.examples)
    if "left" in keys:
        return lines
    starts, ends = zip(*(example.extent for example in corpus.examples), strict=True)
    surfaces = [example.surface for example in corpus.examples]
    return lines.assign(target=surfaces, start=starts, end=ends)


def _beside(labels: Any, verdicts: dict[Any, Any]) -> dict[str, str]:
    own = {name_aside(n, labels) if n in verdicts else n: value for n, value in labels.items()}
    return own | {name: _cell(value) for name, value in verdicts.items()}


def _cell(value: Any) -> str:
    return "" if pd.isna(value) else f"{value:.4g}" if isinstance(value, float) else str(value)
