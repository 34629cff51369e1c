"""What was tagged and how well, in a few sentences."""

from pathlib import Path

from polyseme.results import Result
from polyseme_flows.report.phrases import aside, interval
from polyseme_flows.steps.tables import Tables


def state_finding(tables: Tables) -> str:
    tags = tables["tags"]
    unsure = tags.loc[tags["candidates"] > 1, "confidence"]
    text = f"Targets tagged: {len(tags):,}, with {tags['synset'].nunique():,} different synsets."
    if len(unsure):
        text += (
            f" For the {len(unsure):,} that had several senses to choose from, the mean "
            f"confidence is {unsure.mean():.0%}."
        )
    if "scores" not in tables:
        return text
    every = tables["scores"].iloc[0]
    gain = 100 * every[["gain", "gain_low", "gain_high"]]
    return (
        f"F1 is {every['f1']:.1%}{aside(interval(every['low'], every['high'], '.1%'))} on "
        f"{every['n']:,} targets, and that of WordNet's first sense is {every['first_sense']:.1%}: "
        f"a difference of {gain['gain']:+.1f} points"
        f"{aside(interval(gain['gain_low'], gain['gain_high'], '+.1f'))}.\n{text}"
    )


def mention_tags(result: Result, out: Path) -> list[str]:
    return [f"Tags: {out / 'tables' / 'tags.csv'}"]
