"""What a flow run shows in Prefect's interface. Tables that hold users' texts stay out of it."""

import json
import re
from pathlib import Path

import pandas as pd
from prefect.artifacts import create_markdown_artifact, create_table_artifact

from polyseme.results import Result
from polyseme_flows.parts import DIFFERENCES
from polyseme_flows.study import find_study

_MOST_ROWS = 5000


def show_result(result: Result, report: Path | None = None) -> None:
    doubts = f"Warnings: {len(result.warnings)}. Skipped rows: {len(result.skipped)}."
    where = f" Report: `{report}`" if report else ""
    text = f"{result.finding}\n\n{doubts}{where}\n\n`{result.signature}`"
    create_markdown_artifact(text, _key(result.study, "finding"))
    for name in (*find_study(result.study).headline, DIFFERENCES):
        if name in result.tables:
            show_table(result.tables[name], result.study, name)


def show_table(table: pd.DataFrame, *names: str) -> None:
    # Through JSON, which turns NumPy's numbers into plain ones and NaN into null.
    rows = json.loads(table.head(_MOST_ROWS).to_json(orient="records"))
    create_table_artifact(rows, _key(*names), f"{names[-1]}: {len(rows)} of {len(table)} rows")


def _key(*names: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", "-".join(["polyseme", *names]).lower())
