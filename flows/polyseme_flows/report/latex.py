"""Users' text as LaTeX that prints it, and how wide it will be."""

import re
import unicodedata

from polyseme_flows.report.characters import legible

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon phi chi psi omega"
)
_MATHS = {
    **{chr(ord("α") + n): rf"\{name}" for n, name in enumerate(_GREEK.split()) if name != "-"},
    **{"Δ": r"\Delta", "−": "-", "≤": r"\leq", "≥": r"\geq", "≈": r"\approx", "≠": r"\neq"},
    **{"→": r"\rightarrow", "<": "<", ">": ">", "|": "|"},
}
_SPELLED = {
    **{sign: rf"\{sign}" for sign in "#$%&_{}"},
    # After the end of a table's row, these would be read as its options.
    **{sign: f"{{{sign}}}" for sign in "[*"},
    **{sign: f"${maths}$" for sign, maths in _MATHS.items()},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
}
# Two of these would be set as a dash or a quotation mark.
_LIGATURE = re.compile(r"([-',])(?=\1)")
_SPECIAL = re.compile(f"[{re.escape(''.join(_SPELLED))}]")
_BEYOND_PDFLATEX = re.compile(r"[^\x20-\x7e\n\xa0-\u017f–—‘’‚“”„†‡•…‰€]")

#: In ems, of Computer Modern at 9 points. Times is narrower.
_EMS = {
    **dict.fromkeys("il.,:;!'[]|", 0.29),
    **dict.fromkeys(" -fj", 0.35),
    **dict.fromkeys("rst()I", 0.41),
    **dict.fromkeys("cez", 0.46),
    **dict.fromkeys("0123456789ago", 0.515),
    **dict.fromkeys("w", 0.75),
    **dict.fromkeys("m%", 0.86),
}


def escaped(text: str) -> str:
    text = unicodedata.normalize("NFC", legible(re.sub(r"\s+", " ", text)))
    return _LIGATURE.sub(r"\1{}", _SPECIAL.sub(lambda found: _SPELLED[found[0]], text))


def beyond_pdflatex(latex: str) -> str:
    """The characters in it that take XeLaTeX or LuaLaTeX, and a font that has them."""
    return "".join(dict.fromkeys(_BEYOND_PDFLATEX.findall(latex)))


def ems(text: str) -> float:
    """A bound on its width."""
    return sum(_EMS.get(sign) or _other_ems(sign) for sign in text)


def _other_ems(sign: str) -> float:
    if sign in "MWÆŒ…—→" or unicodedata.east_asian_width(sign) in "WF":
        return 1.06
    return 0.58 if sign.isascii() and sign.islower() else 0.81
