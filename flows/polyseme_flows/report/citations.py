"""Sentences that cite by ``[@key]``, as plain text and as LaTeX with its BibTeX."""

import re
import unicodedata
from pathlib import Path

from polyseme.results.paper import Methods
from polyseme_flows.report.latex import escaped

_REFERENCES = Path(__file__).with_name("references.bib")
_ENTRY = re.compile(r"^\s*(?=@\w+\{)", re.MULTILINE)
_ACCENTS = dict(zip("`'^~\"cv", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c", strict=True))
_ACCENT = re.compile(r"\\([`'^~\"]|[cv](?=[ {]))[ {]*\\?(\w)")
_CITATION = re.compile(r"\[(@[\w:-]+(?:; ?@[\w:-]+)*)\]")


def cited(paragraph: str, bibtex: str) -> Methods:
    """``bibtex`` has entries beyond polyseme's. What names no entry is a user's text, and stays."""
    entries = _entries(_REFERENCES.read_text(encoding="utf-8") + "\n" + bibtex)
    used: dict[str, str] = {}
    text = latex = ""
    for number, part in enumerate(_CITATION.split(paragraph)):
        keys = re.findall(r"@([\w:-]+)", part) if number % 2 else []
        if keys and set(keys) <= set(entries):
            used |= {key: entries[key] for key in keys}
            text += f"({'; '.join(_author_and_year(entries[key]) for key in keys)})"
            latex += rf"\citep{{{','.join(keys)}}}"
        else:
            words = f"[{part}]" if number % 2 else part
            text, latex = text + words, latex + escaped(words)
    return Methods(text, latex, "\n".join(f"{entry}\n" for entry in used.values()))


def _entries(bibtex: str) -> dict[str, str]:
    found = (re.match(r"@\w+\{\s*([^,\s]+),.*", own, re.DOTALL) for own in _ENTRY.split(bibtex))
    return {entry[1]: entry[0].strip() for entry in found if entry}


def _author_and_year(entry: str) -> str:
    names = [_surname(name) for name in re.split(r"\s+and\s+", _field(entry, "author"))]
    is_many = len(names) > 2 or names[-1] == "others"
    return f"{names[0] + ' et al.' if is_many else ' and '.join(names)}, {_field(entry, 'year')}"


def _field(entry: str, name: str) -> str:
    braced = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
    found = re.search(rf'\b{name}\s*=\s*(?:{braced}|"([^"]*)"|(\d+))', entry, re.IGNORECASE)
    return "".join(found.groups("")) if found else ""


def _surname(name: str) -> str:
    surname = name.partition(",")[0] if "," in name else name.rpartition(" ")[2]
    accented = _ACCENT.sub(lambda found: found[2] + _ACCENTS[found[1]], surname)
    return unicodedata.normalize("NFC", re.sub(r"[{}\\]", "", accented))
