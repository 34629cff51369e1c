"""Time the explorer on a large stored set, as a user meets it: in Chromium, on a real server.

python -m benchmarks.exploring SET [--method tsne] [--prepare]

The first visit computes what the store lacks. Each later one has a new server and a new page.
A typed sentence is set beside the same sentence's forward pass in plain transformers. Linux only.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.resident import megabytes
from polyseme.store import Store

_SENTENCES = [
    f"The {who} walked along the [[{word}]] for an hour before the rain began."
    for who in ("children", "farmer", "tourists")
    for word in ("bank", "line", "field")
]
#: Runs in the page, so that Playwright's own delays are left out. Gives milliseconds.
_TIMED = """async ([selector, action]) => {
    const part = document.querySelector(selector);
    const frame = () => new Promise(requestAnimationFrame);
    const busy = () => part.matches("[aria-busy=true]") || part.querySelector("[aria-busy=true]");
    const start = performance.now();
    new Function(action)();
    do await frame(); while (busy());
    await frame();
    return performance.now() - start;
}"""
_KEY = "document.body.dispatchEvent(new KeyboardEvent('keydown', {key: '[', bubbles: true}))"
_SUBMIT = "document.querySelector('aside form').requestSubmit()"


@contextmanager
def _server(name: str) -> Iterator[tuple[str, Callable[[], float]]]:
    """Its address, and what gives the most memory that it has held, in GB."""
    with tempfile.TemporaryDirectory() as edits:
        command = [sys.executable, "-m", "polyseme", "explore", name, "--edits", edits]
        process = subprocess.Popen([*command, "--port=0", "--no-browser"], stdout=subprocess.PIPE)
        try:
            url = process.stdout.readline().split()[-1].decode()
            yield url, lambda: megabytes(process.pid, "VmHWM") / 1000
        finally:
            process.terminate()
            process.wait()


def _picture(browser: Browser, url: str) -> tuple[Page, bool]:
    """The page once its map is drawn, and whether a progress bar came first."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(0)
    page.goto(url)
    drawn = ".pane[aria-busy=false] .map:not(.blank)"
    page.wait_for_selector(f"{drawn}, progress[value]")
    barred = page.locator("progress[value]").count() > 0
    page.wait_for_selector(drawn)
    return page, barred


def _forward_pass(model: str) -> Callable[[str], float]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    logging.set_verbosity_error()
    tokenizer, network = AutoTokenizer.from_pretrained(model), AutoModel.from_pretrained(model)

    def seconds(sentence: str) -> float:
        inputs = tokenizer(re.sub(r"[\[\]]", "", sentence), return_tensors="pt")
        start = time.perf_counter()
        with torch.inference_mode():
            network(**inputs, output_hidden_states=True)
        return time.perf_counter() - start

    return seconds


def _typed(page: Page, sentence: str) -> float:
    page.get_by_label("Your sentence", exact=True).fill(sentence)
    seconds = page.evaluate(_TIMED, ["aside", _SUBMIT]) / 1000
    assert page.locator(".substitutes").count() == page.locator(".star").count() == 1
    return seconds


def _say(what: str, seconds: list[float]) -> None:
    print(f"{what}: median {median(seconds):.2f} s, most {max(seconds):.2f} s, of {len(seconds)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", help="its whole name, in the store that POLYSEME_STORE names")
    parser.add_argument("--method", choices=["pca", "tsne"], default="pca")
    parser.add_argument("--prepare", action="store_true", help="make only the first visit")
    parser.add_argument("--visits", type=int, default=3)
    args = parser.parse_args()
    info = Store().set_folder(args.set).info()
    print(f"{info.rows:,} uses at {len(info.settings.layers)} layers of {info.model.name}")

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with _server(args.set) as (url, peak):
            start = time.perf_counter()
            page, barred = _picture(browser, f"{url}#method={args.method}")
            seconds = time.perf_counter() - start
            print(f"First visit: {seconds:.0f} s, progress bar {barred}, server {peak():.2f} GB")
            page.close()
        if args.prepare:
            return

        forward = _forward_pass(info.model.name)
        started, opened, changes, typed, passes, peaks = ([] for _ in range(6))
        for visit in range(args.visits):
            start = time.perf_counter()
            with _server(args.set) as (url, peak):
                listening = time.perf_counter()
                page, _ = _picture(browser, f"{url}#method={args.method}")
                started.append(time.perf_counter() - start)
                opened.append(time.perf_counter() - listening)
                for _ in info.settings.layers[1:]:
                    changes.append(page.evaluate(_TIMED, [".pane", _KEY]) / 1000)
                print(f"The first sentence, with loading: {_typed(page, 'A [[first]] one.'):.1f} s")
                # By now the page's own request to load the model has been answered too.
                _typed(page, "A [[second]] one.")
                forward(_SENTENCES[0])
                for sentence in _SENTENCES:
                    sentence = sentence.replace("an hour", f"{visit + 2} hours, {int(start)} feet")
                    typed.append(_typed(page, sentence))
                    passes.append(forward(sentence))
                if not visit:
                    with page.expect_download() as download:
                        page.get_by_role("button", name="Export corpus").click()
                    print(f"Exported {download.value.path().stat().st_size / 1e6:.0f} MB")
                peaks.append(peak())
                page.close()
    _say("From the command to the picture", started)
    _say("From the address to the picture", opened)
    _say("A change of layer", changes)
    _say("A typed sentence, with its neighbours and substitutes", typed)
    _say("Its forward pass", passes)
    print(f"Allowed for a sentence: {2 * median(passes) + 0.2:.2f} s. Server: {max(peaks):.2f} GB")


if __name__ == "__main__":
    main()
