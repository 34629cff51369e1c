"""The page's plain messages, its keyboard, and users' text, in Chromium with a tiny model."""

import threading

import pandas as pd
import pytest

from polyseme.store import Store
from polyseme_analyzer.mapping import fitting
from polyseme_flows.explore.guard import Guard
from polyseme_flows.serving import start_server
from tests.explore.browsing import (
    BLUE,
    Map,
    address,
    chromium,
    enter,
    lines,
    press,
    saved,
    settle,
    visiting,
)
from tests.explore.conftest import SEALS
from tests.explore.serving import exploring

MARKUP = "<img src=x onerror=alert(1)> $x^$ \"'`"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def alert(page):
    return page.get_by_role("alert").first.text_content()


def test_an_empty_or_wrong_filter_gets_a_message(browser, seal_set, private_store):
    with exploring(seal_set.name, store=private_store) as own, visiting(browser, own.url) as page:
        enter(page, "Filter", "sense = fish")
        assert alert(page).startswith("No use fits")
        assert "which holds 'animal', 'stamp'" in page.locator(".legend").text_content()
        assert (Map(page).pixels == 1).all()
        assert lines(page) == []
        page.get_by_role("button", name="PDF").click()
        assert "No use is shown" in page.locator("header [role=alert]").text_content()

        press(page, "Show all")
        assert Map(page).has(BLUE).any()
        enter(page, "Filter", "kind = fish")
        assert "no column 'kind'" in page.locator(".notice [role=alert]").text_content()

        enter(page, "Filter", "")
        page.locator(".legend").get_by_role("button", name="stamp").click()
        settle(page)
        assert len(lines(page)) == 3
        page.locator(".legend").get_by_role("button", name="stamp").click()
        settle(page)
        assert len(lines(page)) == len(SEALS)


def test_without_webgl_the_rest_works(browser, seal_set, private_store, tmp_path):
    def without(page):
        page.add_init_script(
            """const get = HTMLCanvasElement.prototype.getContext;
            HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
                return kind.includes("webgl") ? null : get.call(this, kind, ...rest);
            };"""
        )

    with (
        exploring(seal_set.name, store=private_store) as own,
        visiting(browser, own.url, prepare=without) as page,
    ):
        settle(page)
        assert "has no WebGL" in alert(page)
        assert len(lines(page)) == len(SEALS)
        assert saved(page, "PDF", tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")


def test_remote_services_serve_it_and_a_lost_one_is_named(browser, seals, tiny_bert, tmp_path):
    store, models = Store(tmp_path / "theirs"), {"tiny": tiny_bert}
    embedder = start_server(["embedder"], store, device="cpu", models=models)
    analyzer = start_server(["analyzer"], store, device="cpu")
    where = {"embedder": embedder.address, "analyzer": analyzer.address, "store": tmp_path / "ours"}
    try:
        with (
            exploring(seals, models=("tiny",), **where) as own,
            visiting(browser, own.url) as page,
        ):
            enter(page, "Your sentence", "A [[seal]] barked.")
            assert Map(page).has(BLUE).any()
            assert len(lines(page, "Nearest to your")) == len(SEALS)
            assert not (tmp_path / "ours" / "maps").exists()

            analyzer.stop(0)
            page.locator(".concordance li button").first.click()
            assert alert(page).startswith(f"No analyzer answers at {analyzer.address}")

            port = int(analyzer.address.rpartition(":")[2])
            analyzer = start_server(["analyzer"], store, device="cpu", port=port)
            press(page, "Try again")
            assert len(lines(page, "Nearest in")) == len(SEALS) - 1
    finally:
        embedder.stop(0)
        analyzer.stop(0)


def test_a_projection_shows_its_progress(browser, seal_set, private_store, monkeypatch):
    seen, fit = threading.Event(), fitting.by_pca

    def held(layer, examples, above):
        assert above is None or seen.wait(60)
        return fit(layer, examples, above)

    monkeypatch.setattr(fitting, "by_pca", held)
    with exploring(seal_set.name, store=private_store) as own, visiting(browser, own.url) as page:
        page.get_by_text("Projecting by PCA: 1 of 4 layers").wait_for()
        assert page.get_by_role("progressbar").evaluate("bar => bar.position") == 0.25
        seen.set()
        assert Map(page).has(BLUE).any()


def test_users_text_stays_text(browser, tiny_bert, private_store, tmp_path):
    texts = [f"{MARKUP} [[seal]] </span>{n}" for n in range(3)]
    table = pd.DataFrame({"sentence": texts, MARKUP: [MARKUP, "=1+1", "=1+1"]})
    table.to_csv(file := tmp_path / "<b>.csv", index=False)
    with (
        exploring(file, models=(tiny_bert,), store=private_store) as own,
        visiting(browser, own.url) as page,
    ):
        enter(page, "Your sentence", texts[0])
        page.locator(".legend").get_by_role("button", name=MARKUP).click()
        settle(page)
        assert lines(page) == [f"{MARKUP} seal </span>0"]
        page.locator(".concordance li button").click()
        enter(page, "Value", MARKUP + "!")
        enter(page, "Filter", "")

        assert page.locator("img, header b").count() == 0
        assert page.locator(".passage + dl dd").all_text_contents() == [MARKUP + "!"]
        figure = saved(page, "SVG", tmp_path / "map.svg").read_text()
        assert "<img" not in figure
        assert "&lt;img src=x onerror=alert(1)&gt; $x^$" in figure
        assert ",'=1+1" in saved(page, "Export corpus", tmp_path / "out.csv").read_text("utf-8")


def test_it_works_by_keyboard(browser, seal_set, private_store):
    def tab_to(page, name):
        named = """name => {
            const part = document.activeElement;
            const list = part.closest("ol")?.ariaLabel;
            return (list ?? part.ariaLabel ?? part.labels?.[0]?.textContent ?? part.textContent)
                .startsWith(name);
        }"""
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate(named, name):
                return
        pytest.fail(f"Tab does not reach {name}")

    def keys(page, *names):
        for name in names:
            page.keyboard.press(name)
            settle(page)

    with exploring(seal_set.name, store=private_store) as own, visiting(browser, own.url) as page:
        settle(page)
        keys(page, "/", *"seal", "Enter")
        assert len(lines(page)) == 6

        tab_to(page, "Layer")
        keys(page, "ArrowLeft", "[")
        assert page.locator(".pane output").text_content() == "1"

        tab_to(page, "The uses at layer")
        whole = Map(page)
        keys(page, "+", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight", "Enter")
        left = float(address(page, "window=").partition("window=")[2].partition("_")[0])
        points = own.points(panes=[{"set": seal_set.name, "layer": 1}])[:6]
        in_sight = (points[:, 0] > left) & (abs(points[:, 1]) < 0.7)
        assert 0 < in_sight.sum() == len(lines(page)) < 6
        keys(page, "Escape", "0")
        assert (Map(page).pixels == whole.pixels).all()

        tab_to(page, "Uses")
        keys(page, "ArrowDown", "Enter")
        assert page.locator(".passage").text_content() == "A grey seal lay on the rocks."

        tab_to(page, "Value")
        keys(page, *"pup", "Enter")
        assert own.column("sense")[:3] == ["animal", "pup", "animal"]
        tab_to(page, "Undo")
        keys(page, "Enter")
        assert own.column("sense")[:3] == ["animal"] * 3


def test_the_page_asks_for_the_token_and_then_for_a_set(browser, seal_set, private_store):
    with (
        exploring(store=private_store, guard=Guard(["sesame"])) as own,
        visiting(browser, own.url) as page,
    ):
        page.get_by_label("Token").fill("barley")
        page.keyboard.press("Enter")
        assert alert(page) == "That token was not accepted."
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        page.get_by_role("link", name=seal_set.name).click()
        assert Map(page).has(BLUE).any()
        assert "sesame" not in page.url

        page.goto(f"{own.url}#set=gone&selection=zzzzzzzzz.zzzzzzzzz")
        assert alert(page) == "This address names a set that is not open here."
