"""Questions about rendered manifests."""

import functools
from urllib.parse import urlsplit

from deploy.rehearsal.manifests import of_kind
from polyseme.cli.main import build_parser

SERVICES = ("embedder", "analyzer", "generator")
_parser = functools.cache(build_parser)


def parsed(container):
    program, *arguments = container.command
    assert program == "polyseme"
    return _parser().parse_args(arguments)


def listening(container):
    """The ports that its command opens, by name."""
    if container.name in SERVICES:
        args = parsed(container)
        ports = {"grpc": args.port, "health": args.health_port, "metrics": args.metrics_port}
        return {name: port for name, port in ports.items() if port}
    words = " ".join(container.command).replace("=", " ").split()
    if "--port" in words:
        return {"http": int(words[words.index("--port") + 1])}
    return {"health": 8080} if "--with-healthcheck" in words else {}


def addresses(container):
    """The hosts and ports that its environment or its command tells it to call."""
    given = container.environment
    urls = [f"//{given[name]}" for s in SERVICES if (name := f"POLYSEME_{s.upper()}") in given]
    if container.name == "explorer":
        urls += [f"//{parsed(container).embedder}", f"//{parsed(container).analyzer}"]
    urls += [given["PREFECT_API_URL"]] if "PREFECT_API_URL" in given else []
    return {(url.hostname, url.port) for url in map(urlsplit, urls)}


def templates(manifests):
    deployments = of_kind(manifests, "Deployment")
    return {name: deployment["spec"]["template"] for name, deployment in deployments.items()}


def matches(selector, labels):
    wanted = {key: [value] for key, value in selector.get("matchLabels", {}).items()}
    for expression in selector.get("matchExpressions", []):
        assert expression["operator"] == "In"
        wanted[expression["key"]] = expression["values"]
    return all(labels.get(key) in values for key, values in wanted.items())


def selected(manifests, selector):
    pods = templates(manifests)
    return {name for name in pods if matches(selector, pods[name]["metadata"]["labels"])}
