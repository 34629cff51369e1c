"""The explorer's page in Chromium, and its maps as pixels."""

import io
import shutil
from contextlib import contextmanager

import numpy as np
from matplotlib.colors import to_rgb
from PIL import Image

from tests.support.needs import need

BLUE, ORANGE, GREEN = "#0072B2", "#D55E00", "#009E73"


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    need(program, "chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=list(flags))
        yield browser
        browser.close()


@contextmanager
def visiting(browser, url, motion=False, prepare=lambda page: None):
    """On leaving, it must have raised no error, opened no dialog and asked no other server."""
    faults, own = [], url.partition("#")[0]
    page = browser.new_page(
        viewport={"width": 1280, "height": 800},
        reduced_motion="no-preference" if motion else "reduce",
    )
    page.set_default_timeout(60_000)
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on(
        "request", lambda r: r.url.removeprefix("blob:").startswith(own) or faults.append(r.url)
    )
    prepare(page)
    page.goto(url)
    yield page
    page.close()
    assert faults == [], faults


def settle(page):
    """Until nothing has been busy for some frames."""
    page.wait_for_selector(".pane")
    page.evaluate(
        """async () => {
            for (let calm = 0, frames = 0; calm < 6; calm++) {
                await new Promise(requestAnimationFrame);
                if (document.querySelector("[aria-busy=true]")) calm = 0;
                if (++frames > 7200) throw new Error("the page stays busy");
            }
        }"""
    )


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def saved(page, button, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=button, exact=True).click()
    download.value.save_as(path)
    return path


def address(page, holding):
    page.wait_for_function("(text) => location.hash.includes(text)", arg=holding)
    return page.url


def lines(page, label="Uses"):
    found = page.get_by_role("list", name=label).locator(".context").all_text_contents()
    return [text.strip("…") for text in found]


class Map:
    """A screenshot of a pane's map. Unless ``bare``, with what is drawn over it."""

    def __init__(self, page, at=0, bare=True):
        page.mouse.move(0, 0)
        settle(page)
        self.box = page.locator("canvas").nth(at).bounding_box()
        over = ".notice" + ", .marks" * bare
        # The page's policy allows no style sheet of Playwright's.
        hide = "(parts, how) => parts.forEach((part) => { part.style.visibility = how; })"
        page.locator(over).evaluate_all(hide, "hidden")
        shot = page.screenshot(clip=self.box, caret="initial")
        page.locator(over).evaluate_all(hide, "")
        # Without the rim, where the keyboard's focus is shown.
        self.pixels = np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")) / 255
        self.pixels[[0, 1, -2, -1]] = self.pixels[:, [0, 1, -2, -1]] = 1

    def spots(self, points):
        """Where these lie on a map that is seen whole, in pixels from its corner."""
        size = np.array([self.box["width"], self.box["height"]])
        return size / 2 + np.asarray(points) * [1, -1] * size.min() / 2

    def on_page(self, point):
        return (self.spots(point) + np.array([self.box["x"], self.box["y"]])).tolist()

    def has(self, colour):
        """For each pixel. A point is a little transparent."""
        return near(self.pixels, colour)

    def has_at(self, colour, points):
        x, y = self.spots(points).astype(int).T
        return self.has(colour)[y, x]

    def inked_at(self, points):
        x, y = self.spots(points).astype(int).T
        return self.pixels[y, x].min(axis=-1) < 0.95

    def stray(self, points, radius=8):
        """How many inked pixels lie near none of these."""
        ink = np.argwhere(self.pixels.min(axis=-1) < 0.9)[:, ::-1]
        apart = np.linalg.norm(ink[:, None] - self.spots(points), axis=2)
        return int((apart.min(axis=1) > radius).sum())


def near(pixels, colour):
    return np.abs(pixels - to_rgb(colour)).max(axis=-1) < 0.18
