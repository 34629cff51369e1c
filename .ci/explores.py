"""Fail unless an installed polyseme serves the explorer's page and the demo's map.

python .ci/explores.py POLYSEME RESULT
"""

import json
import subprocess
import sys
from base64 import b64decode
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

PAGE = Path(__file__).parents[1] / "flows/polyseme_flows/explore/static"
DEMO_USES = 96


def fetch(url: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = Request(url, data, {"Content-Type": "application/json"})
    while True:
        with build_opener(ProxyHandler({})).open(request, timeout=120) as answer:
            if answer.status == 200:
                return answer.read()


program, result = sys.argv[1:]
command = [program, "explore", result, "--port=0", "--no-browser"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        url = server.stdout.readline().split()[-1]
        for name in ("index.html", "page.js", "style.css", "licences.txt"):
            assert fetch(url + name) == (PAGE / name).read_bytes(), name
        pane = {"set": json.loads(fetch(f"{url}api/sets", {}))["opened"][0], "layer": 8}
        drawn = json.loads(fetch(f"{url}api/points", {"view": {"panes": [pane]}, "pane": pane}))
        assert len(b64decode(drawn["points"])) == DEMO_USES * 2 * 4
    finally:
        server.terminate()
