"""An explorer on loopback: in this process, or as the command in its own."""

import subprocess
import sys
import threading
from base64 import b64decode
from contextlib import contextmanager
from ipaddress import ip_address

import httpx
import numpy as np

from polyseme_flows.commands.explore import ExploreSettings
from polyseme_flows.explore.guard import Guard
from polyseme_flows.explore.serving import listening, open_library, web_server
from polyseme_flows.settings import Endpoints


class Caller:
    """Asks as the page does. A request is about the sets that were opened, at their last layer."""

    def __init__(self, url):
        self.url = url

    def post(self, path, body=None, **headers):
        while True:
            answer = httpx.post(
                f"{self.url}api/{path}", json=body, headers=headers, trust_env=False, timeout=60
            )
            if answer.status_code != 202:
                return answer

    def response(self, path, extra=None, **view):
        offered = self.post("sets").json()
        layers = {own["name"]: own["layers"] for own in offered["sets"]}
        panes = [{"set": name, "layer": layers[name][-1]} for name in offered["opened"]]
        view = {"panes": panes, "corpus": offered["corpus"], **view}
        return self.post(path, {"view": view, "pane": view["panes"][0], **(extra or {})})

    def ask(self, path, extra=None, **view):
        answer = self.response(path, extra, **view)
        assert answer.status_code == 200, answer.text
        return answer.json()

    def refusal(self, path, extra=None, **view):
        answer = self.response(path, extra, **view)
        assert answer.status_code >= 400
        return answer.json()["message"]

    def points(self, **view):
        return np.frombuffer(b64decode(self.ask("points", **view)["points"]), "<f4").reshape(-1, 2)

    def label(self, uses, column, value):
        self.ask("label", {"column": column, "value": value}, selection=uses)

    def column(self, name):
        lines = self.ask("lines", {"order": "corpus", "start": 0}, colour=name)["lines"]
        return [line["value"] for line in lines]


@contextmanager
def exploring(*sources, store, guard=None, embedder=None, analyzer=None, **settings):
    endpoints = Endpoints(str(store), "cpu", embedder, analyzer)
    library = open_library(
        list(map(str, sources)), ExploreSettings(endpoints=endpoints, **settings)
    )
    with listening(ip_address("127.0.0.1"), 0) as listener:
        server = web_server(library, guard or Guard())
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield Caller(url)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def explorer_process(*arguments):
    command = [sys.executable, "-m", "polyseme", "explore", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, Caller(process.stdout.readline().split()[-1])
        finally:
            process.kill()
