"""What counted as the same meaning, in the words of a report and of a methods paragraph."""

from polyseme.models.names import short_name
from polyseme.results import Result


def stated_criteria(result: Result) -> str:
    """A result from before there was a table of them had one criterion."""
    if "criteria" not in result.tables:
        return "A judge's score above 0 counted as a paraphrase."
    table, sentences = result.tables["criteria"], []
    for row in table.to_dict("records"):
        sentence = "A pair"
        if table["language"].nunique() > 1:
            sentence += f" in the language {row['language']}"
        sentence += (
            f" counted as a paraphrase if {short_name(row['model'])} gave it log-odds above "
            f"{row['threshold']:g}"
        )
        if row["second_judge"]:
            sentence += f" and {short_name(row['second_judge'])} above 0"
        if row["facts_compared"]:
            sentence += (
                ", and if rules found no change of numbers, names, negation, tense, modality or "
                "roles, and no omission or addition"
            )
        sentences.append(sentence + ".")
    return " ".join(sentences)
