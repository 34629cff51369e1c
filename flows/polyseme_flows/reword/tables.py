"""What was written and kept, and the corpus with its rewordings added."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from polyseme.activations import Alignment
from polyseme.corpus import Corpus, Example, place
from polyseme.errors import InputError
from polyseme.requests.generator import MarkedSentence
from polyseme.results.target_rows import describe_rows, flatten_rows, making_room
from polyseme_analyzer.intervals import rate
from polyseme_analyzer.probing.groups import numbered
from polyseme_analyzer.rewording.families import families
from polyseme_flows.reword.screening import Attempts, Candidate

_MEASURES = ("levenshtein", "judge_score", "copy_penalty")
ALL_LABELS = "(all)"


def rewordings(
    examples: Sequence[Example], attempts: Mapping[int, Attempts], label: str
) -> pd.DataFrame:
    """A row for each target: its rewording, or the candidate that came nearest to being one."""
    rows = []
    for number, own in attempts.items():
        example, best = examples[number], own.furthest
        spans = best.sentence.spans if best else ()
        rows.append(
            {
                "source": own.source.text,
                "text": best.sentence.text if best else "",
                "start": spans[0].start if spans else None,
                "end": spans[-1].end if spans else None,
                "kept": own.kept is not None,
                "reason": best.reason if best else own.refusal or "unfinished",
                "label": example.labels[label],
                **{name: getattr(best, name, math.nan) for name in _MEASURES},
                "spans": _written(best.sentence) if best else "",
                "source_spans": _written(own.source),
                "example": number,
                "row": example.row,
                "line": example.line,
                "detail": best.detail if best else "",
            }
        )
    return pd.DataFrame(rows).astype({"start": "Int64", "end": "Int64"})


def _written(sentence: MarkedSentence) -> str:
    return " ".join(f"[{start}:{end}]" for start, end in sentence.spans)


def candidates(attempts: Mapping[int, Attempts]) -> pd.DataFrame:
    own_columns = ["reason", "rank", *_MEASURES, "detail", "opening"]

    def row(each: Candidate) -> tuple[object, ...]:
        return each.sentence.text, *(getattr(each, name) for name in own_columns)

    return pd.DataFrame(
        [
            (n, own.source.text, *row(each))
            for n, own in attempts.items()
            for each in own.candidates
        ],
        columns=["example", "source", "text", *own_columns],
    )


def share_kept(table: pd.DataFrame) -> pd.DataFrame:
    """By label too: if one is harder to reword, the rewordings are not the corpus over again."""
    return pd.DataFrame(
        {
            "label": label,
            "n": len(rows),
            "n_kept": rows["kept"].sum(),
            **rate(rows["kept"], numbered(rows["source"])).columns("share_kept"),
            "levenshtein": rows.loc[rows["kept"], "levenshtein"].mean(),
        }
        for label, rows in [(ALL_LABELS, table), *table.groupby("label")]
    )


def refuse_enlarged(corpus: Corpus) -> None:
    """Its rewordings would pass for originals, and be parted from their sources."""
    for example in corpus.examples:
        if example.labels.get("label_origin") == "inherited":
            raise InputError(
                f"{corpus.source}, {place(example.row, example.line)}: this row is a rewording "
                "already. Give the corpus that it came from, or only the rows of original origin"
            )


def enlarged(
    originals: Sequence[Example], reworded: Mapping[int, Example], group: str, model: str
) -> pd.DataFrame:
    """In the form of polyseme's own rows, which its readers know. Originals come first."""
    examples = [*originals, *reworded.values()]
    rows = flatten_rows(describe_rows(Corpus(examples), [Alignment()] * len(examples)))
    new = np.arange(len(examples)) >= len(originals)
    sources = np.fromiter(reworded, dtype=np.int64)
    marks = {
        "origin": np.where(new, "model-written", "original"),
        "label_origin": np.where(new, "inherited", "given"),
        "written_by": np.where(new, model, ""),
        "family": families(originals, list(reworded.values()), sources, group),
    }
    rows = rows.drop(columns=["tokens", "flags", "window_start", "window_end"])
    return making_room(rows, marks).assign(**marks)
