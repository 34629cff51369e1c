"""The six things that the explorer is for, in Chromium, on CoarseWSD's crane and digit with BERT.

What is drawn is held to scikit-learn's PCA of the stored vectors, and to plain transformers.
"""

import re
import subprocess
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.spatial import procrustes
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity

import polyseme
from polyseme_analyzer.probing.saved import SavedProbe
from tests.explore.browsing import (
    BLUE,
    GREEN,
    ORANGE,
    Map,
    address,
    chromium,
    enter,
    lines,
    near,
    press,
    saved,
    settle,
    visiting,
)
from tests.explore.serving import explorer_process, exploring
from tests.support.models import plain_states

BERT, MINILM = "google-bert/bert-base-uncased", "sentence-transformers/all-MiniLM-L6-v2"
LAYERS = (0, 4, 8, 12)
TYPED = "A tall crane waded through the marsh, hunting frogs."


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def real(shared_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("cranes")
    rows = [
        (
            f"{e.text[: e.extent.start]}[[{e.surface}]]{e.text[e.extent.end :]}",
            word,
            e.labels["sense"],
        )
        for word in ("crane", "digit")
        for e in polyseme.read_corpus(shared_data / "coarsewsd" / word).examples
        if e.labels["split"] == "test" and len(e.text) < 200
    ]
    table = pd.DataFrame(rows, columns=["sentence", "word", "sense"])
    table.assign(length=table["sentence"].str.len()).to_csv(
        file := folder / "uses.csv", index=False
    )
    where = {"store": folder / "store", "device": "cpu"}
    acts = polyseme.embed(file, BERT, layers=LAYERS, **where)
    other = polyseme.embed(file, MINILM, layers=[6], **where)
    probe = folder / "sense.safetensors"
    polyseme.probe(file, BERT, label="sense", layers=[8], save_probe=probe, **where)
    return SimpleNamespace(
        file=file, store=where["store"], acts=acts, other=other, probe=probe, rows=acts.rows
    )


@pytest.fixture
def explorer(real, tmp_path):
    options = {"probe": str(real.probe), "edits": str(tmp_path / "edits"), "layers": LAYERS}
    with exploring(real.file, store=real.store, **options) as caller:
        yield caller


def points_of(explorer, acts, layer, rows=slice(None), **view):
    """The server's, once they have been found to be PCA's, but for a turn and a scale."""
    points = explorer.points(panes=[{"set": acts.name, "layer": layer}], **view)[rows]
    assert procrustes(PCA(2).fit_transform(acts.layer(layer)[rows]), points)[2] < 1e-6
    return points


def texts(real, uses):
    return real.rows["text"].iloc[uses].tolist()


def are_the_lines(found, wanted):
    return len(found) == len(wanted) and all(map(str.__contains__, wanted, found))


def apart(points, least=0.05):
    """Those that no other point covers."""
    gaps = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(points))
    return gaps.min(axis=1) > least


def loop(page, picture, left, right):
    corners = [picture.on_page(own) for own in [(left, -0.99), (right, -0.99), (right, 0.99)]]
    page.keyboard.down("Shift")
    page.mouse.move(*corners[0])
    page.mouse.down()
    for corner in [*corners, picture.on_page((left, 0.99)), picture.on_page((left, -0.95))]:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()
    page.keyboard.up("Shift")
    settle(page)


def test_the_map_is_coloured_filtered_and_searched(browser, explorer, real):
    senses, words = real.rows["sense"], real.rows["word"]
    points = points_of(explorer, real.acts, 12)
    with visiting(browser, explorer.url) as page:
        whole = Map(page)
        assert whole.inked_at(points).all()
        assert whole.stray(points) == 0
        for sense, colour in zip(senses.value_counts().index, (BLUE, ORANGE, GREEN), strict=False):
            assert whole.has_at(colour, points[senses == sense]).mean() > 0.9
        kept = PCA(2).fit(real.acts.layer(12)).explained_variance_ratio_.sum()
        assert page.locator(".caption").text_content() == f"PCA keeps {kept:.0%} of the variance"
        assert page.evaluate("document.documentElement.scrollWidth") == 1280

        page.get_by_label("Colour by").select_option("word")
        assert Map(page).has_at(ORANGE, points[words == "digit"]).all()

        enter(page, "Filter", "length < 100")
        short = real.acts.typed["length"] < 100
        assert Map(page).stray(points[short]) == 0 < whole.stray(points[short])
        assert page.get_by_role("heading", name=f"{short.sum()} uses shown").is_visible()

        enter(page, "Filter", "")
        enter(page, "Word", "Digit")
        digits = (words == "digit").to_numpy()
        assert Map(page).stray(points[digits]) == 0

        page.get_by_label("Fitted to").select_option("shown")
        own = points_of(explorer, real.acts, 12, digits, search="digit", fitted=True)
        assert Map(page).inked_at(own).all()


def test_points_move_through_the_layers_and_to_tsne(browser, explorer, real):
    start, end = (points_of(explorer, real.acts, layer) for layer in (12, 8))
    with visiting(browser, explorer.url, motion=True) as page:
        settle(page)
        # With a clock of our own, no frame is too slow to be seen.
        page.evaluate("() => { let now = performance.now(); performance.now = () => (now += 9); }")
        frames = page.evaluate(
            """async () => {
                const frames = new Set();
                const press = new KeyboardEvent("keydown", {key: "[", bubbles: true});
                document.body.dispatchEvent(press);
                do {
                    await new Promise(requestAnimationFrame);
                    frames.add(document.querySelector("canvas").toDataURL());
                } while (document.querySelector(".pane[aria-busy=true]"));
                return frames.size;
            }"""
        )
        assert frames > 3
        assert page.locator(".pane output").text_content() == "8"
        moved = Map(page)
        assert moved.stray(end) == 0 < moved.stray(start)

        page.get_by_label("Projection").select_option("tsne")
        drawn = Map(page)
        laid = explorer.points(panes=[{"set": real.acts.name, "layer": 8}], method="tsne")
        assert drawn.stray(laid) == 0 < drawn.stray(end)
        assert page.locator(".caption").text_content() == "t-SNE"


def test_a_point_leads_to_its_sentence_and_a_loop_to_a_concordance(browser, explorer, real):
    points = points_of(explorer, real.acts, 12)
    use = int(np.flatnonzero(apart(points))[0])
    cosines = cosine_similarity(real.acts.layer(12))[use]
    nearest = np.argsort(-cosines)[1:11]
    with visiting(browser, explorer.url) as page:
        whole = Map(page)
        page.mouse.move(*whole.on_page(points[use]), steps=2)
        assert page.locator(".hovered mark").text_content() == real.rows["word"][use]
        page.mouse.click(*whole.on_page(points[use]))
        settle(page)

        assert page.locator(".passage").text_content() == real.rows["text"][use]
        assert page.locator(".passage mark").all_text_contents() == [real.rows["surface"][use]]
        assert are_the_lines(lines(page, "Nearest in"), texts(real, nearest))
        said = list(map(float, page.locator(".cosine").all_text_contents()))
        assert said == pytest.approx(cosines[nearest], abs=6e-4)
        ring = points[use] + [16 / whole.box["height"], 0]
        assert Map(page, bare=False).has_at("#1c1c1c", [ring]).all()

        press(page, "Close")
        order = np.sort(points[:, 0])
        cut = (order[1:] + order[:-1])[np.diff(order)[:45].argmax()] / 2
        loop(page, whole, -0.99, float(cut))
        inside = points[:, 0] < cut
        assert are_the_lines(lines(page), texts(real, np.flatnonzero(inside)))
        strong = sum(Map(page).has_at(own, points) for own in (BLUE, ORANGE, GREEN, "#CC79A7")) > 0
        assert strong[inside].all()
        assert not strong[~inside & apart(points)].any()


def test_a_typed_sentence_lands_at_every_layer(browser, explorer, real):
    import torch
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokens, states = plain_states(BERT, TYPED)
    vectors = states[:, tokens.index("crane")]
    with visiting(browser, explorer.url) as page:
        enter(page, "Your sentence", TYPED)
        assert page.get_by_role("alert").text_content().startswith("No word is marked")
        press(page, "crane")

        probe = SavedProbe.read(real.probe)
        shares = torch.tensor(probe.weight @ vectors[8] + probe.bias).softmax(0)
        assert probe.info.classes[shares.argmax()] == "crane_crane_(bird)"
        assert f"crane_crane_(bird) {shares.max():.0%}" in page.locator(".verdict").text_content()

        tokenizer = AutoTokenizer.from_pretrained(BERT)
        masked = tokenizer(TYPED.replace("crane", "[MASK]"), return_tensors="pt")
        logits = AutoModelForMaskedLM.from_pretrained(BERT)(**masked).logits[0, 3]
        likeliest = tokenizer.convert_ids_to_tokens(logits.topk(3).indices.tolist())
        assert page.locator(".substitutes bdi").all_text_contents()[:3] == likeliest

        assert page.locator(".path").count() == len(LAYERS)
        for layer in LAYERS[:0:-1]:
            pca, stored = PCA(2), real.acts.layer(layer)
            turn = np.linalg.lstsq(pca.fit_transform(stored), points_of(explorer, real.acts, layer))
            landing = pca.transform(vectors[[layer]]) @ turn[0]
            assert Map(page, bare=False).has_at("#000000", landing).all()
            nearest = np.argsort(-cosine_similarity(vectors[[layer]], stored)[0])[:10]
            assert are_the_lines(lines(page, "Nearest to your"), texts(real, nearest))
            page.locator("canvas").press("[")


def test_two_models_share_one_selection(browser, explorer, real):
    ours, theirs = points_of(explorer, real.acts, 12), points_of(explorer, real.other, 6)
    with visiting(browser, explorer.url + "#colour=") as page:
        page.get_by_label("Beside it").select_option(label="all-MiniLM-L6-v2")
        left, right = Map(page), Map(page, 1)
        assert left.stray(ours) == right.stray(theirs) == 0 < right.stray(ours)
        assert right.box["x"] + right.box["width"] < 1280

        order = np.sort(theirs[:, 0])
        cut = (order[1:] + order[:-1])[np.diff(order).argmax()] / 2
        loop(page, right, float(cut), 0.99)
        chosen = theirs[:, 0] > cut
        assert page.get_by_role("heading", name=f"{chosen.sum()} uses selected").is_visible()
        for picture, points in [(Map(page), ours), (Map(page, 1), theirs)]:
            assert picture.has_at(BLUE, points[chosen]).all()
            assert picture.has_at(BLUE, points[~chosen]).mean() < 0.5
        assert not Map(page).has_at(BLUE, ours[~chosen & apart(ours)]).any()

        enter(page, "Your sentence", "The [[crane]] flew off.")
        assert page.locator(".star").count() == 2
        assert page.locator(".substitutes").count() == page.locator(".verdict").count() == 1
        assert page.get_by_text("This model has no head that predicts words").is_visible()


def test_labels_are_undone_outlive_a_kill_and_export(browser, real, tmp_path):
    original, digits = real.file.read_bytes(), (real.rows["word"] == "digit").to_numpy()
    arguments = [real.acts.name, "--store", real.store, "--edits", tmp_path / "edits", "--port"]
    with explorer_process(*arguments, 0) as (process, first), visiting(browser, first.url) as page:
        points = points_of(first, real.acts, 12)
        enter(page, "Word", "digit")
        press(page, "Select all")
        page.get_by_label("Column").fill("Kind")
        enter(page, "Value", "number")
        enter(page, "Value", "a slip")
        assert page.get_by_role("button", name=f"a slip {digits.sum()}", exact=True).is_visible()
        press(page, "Undo")
        press(page, "Select none")
        enter(page, "Word", "")
        labelled = Map(page)
        assert labelled.has_at(BLUE, points[digits]).all()
        assert not labelled.has_at(BLUE, points[~digits]).any()

        process.kill()
        process.wait()
        page.get_by_label("Colour by").select_option("word")
        assert "does not answer" in page.get_by_role("alert").text_content()
        with explorer_process(*arguments, first.url.rstrip("/").rpartition(":")[2]):
            press(page, "Try again")
            page.get_by_label("Colour by").select_option("kind")
            address(page, "colour=kind")
            page.reload()
            assert np.array_equal(Map(page).pixels, labelled.pixels)
            exported = saved(page, "Export corpus", tmp_path / "labelled.csv")

    again = polyseme.embed(exported, BERT, layers=LAYERS, store=real.store)
    assert again.name == real.acts.name
    assert again.rows["kind"].tolist() == np.where(digits, "number", "").tolist()
    assert again.rows["sense"].equals(real.rows["sense"])
    assert real.file.read_bytes() == original


def test_a_view_is_restored_by_its_address_and_saved_as_a_figure(browser, explorer, real, tmp_path):
    with visiting(browser, explorer.url) as page:
        enter(page, "Word", "crane")
        page.locator("canvas").press("[")
        whole = Map(page)
        page.mouse.move(*whole.on_page(points_of(explorer, real.acts, 8)[0]))
        page.mouse.wheel(0, -150)
        address(page, "window=")
        page.locator(".concordance li button").nth(3).click()
        settle(page)
        press(page, "Select with neighbours")
        url, seen, listed = address(page, "selection="), Map(page, bare=False), lines(page)
        assert len(listed) == 11
        assert np.abs(seen.pixels - whole.pixels).mean() > 0.005

    with visiting(browser, url) as page:
        assert (np.abs(Map(page, bare=False).pixels - seen.pixels) > 0.3).mean() < 2e-4
        assert lines(page) == listed
        assert page.get_by_label("Word", exact=True).input_value() == "crane"

        press(page, "Select none")
        press(page, "Whole map")
        pdf, png = (saved(page, kind, tmp_path / f"map.{kind}") for kind in ("PDF", "PNG"))

    def poppler(program, *arguments):
        return subprocess.run([program, pdf, *arguments], capture_output=True, text=True).stdout

    assert re.search(r"Page size: +218\.16 x", poppler("pdfinfo"))
    kept = PCA(2).fit(real.acts.layer(8)).explained_variance_ratio_.sum()
    for words in ("bert-base-uncased, layer 8", f"keeps {kept:.0%}", "crane_crane_(bird)"):
        assert words in poppler("pdftotext", "-")
    assert "digit" not in poppler("pdftotext", "-")

    def side(pixels):
        """Which way the second sense lies from the first."""
        blue, orange = (np.argwhere(near(pixels, own)).mean(axis=0) for own in (BLUE, ORANGE))
        return (orange - blue) / np.linalg.norm(orange - blue)

    printed = np.asarray(Image.open(png).convert("RGB")) / 255
    assert side(printed) @ side(whole.pixels) > 0.95
