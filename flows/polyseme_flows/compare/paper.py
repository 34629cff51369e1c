"""The comparison study's tables and methods for a paper."""

from polyseme.results import Result
from polyseme_flows.report.page import Page

_MATCHED = r"^(model|layer)_[ab]$|^(cka|rsa)(_low|_high)?$"
_GEOMETRY = r"^(model|layer)$|^(anisotropy|corrected_self_similarity)"


def add_paper(page: Page, result: Result) -> None:
    matched, options = result.tables["matched"], result.settings["options"]
    first = matched.iloc[0]
    page.paper_table(
        "matched",
        matched.filter(regex=_MATCHED),
        f"Debiased linear CKA and RSA of layers at matching depths, on {first['n']:,} targets.",
    )
    page.paper_table(
        "geometry",
        result.tables["geometry"].filter(regex=_GEOMETRY),
        "The mean cosine of different words, and by how much that of one word's uses exceeds it.",
    )
    if options["standardise"]:
        page.methods("We standardised each dimension over the targets [@timkey2021].")
    page.methods(
        f"We compared the layers on {first['n']:,} targets by linear CKA [@kornblith2019] with an "
        "unbiased estimator of HSIC [@song2012], and by RSA [@kriegeskorte2008]: Spearman's "
        f"correlation of the cosine distances among {first['n_rsa']:,} of them. As controls we "
        "shuffled the second model's targets, altogether and within each word. Anisotropy and "
        "self-similarity [@ethayarajh2019] were mean cosines across texts, of different words and "
        "of the same word. The 95% intervals came from a jackknife over blocks of targets, with "
        f"those of one text{f' or one {group}' if (group := options['group']) else ''} together."
    )
