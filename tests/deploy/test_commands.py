"""The commands and environments of Kubernetes and Compose, against the programs that read them."""

import re
import tomllib

from deploy.rehearsal.containers import from_kubernetes
from deploy.rehearsal.manifests import DEPLOY, of_kind
from polyseme import telemetry
from polyseme.activations import DEFAULT_MODEL
from polyseme.requests.generator import (
    DEFAULT_GENERATOR,
    DEFAULT_JUDGE,
    MULTILINGUAL_JUDGE,
    SECOND_DEFAULT_JUDGE,
)
from tests.deploy.reading import SERVICES, addresses, listening, parsed

DOCKERFILE = (DEPLOY / "Dockerfile").read_text()


def token_of(container, file):
    return container.files[file].decode() if file else container.environment["POLYSEME_TOKEN"]


def test_each_service_demands_the_token_that_the_worker_has(containers):
    worker = containers["worker"]
    token = token_of(worker, worker.environment.get("POLYSEME_TOKEN_FILE"))
    assert len(token) == 64
    for name in SERVICES:
        args = parsed(containers[name])
        assert (args.service, args.host, args.allow_unauthenticated) == (name, "0.0.0.0", False)
        assert token_of(containers[name], args.token_file and str(args.token_file)) == token
        assert worker.environment[f"POLYSEME_{name.upper()}"] == f"{name}:{args.port}"


def test_the_explorer_has_the_token_calls_the_services_and_keeps_edits_on_a_volume(containers):
    explorer, worker = containers["explorer"], containers["worker"]
    tokens = (token_of(c, c.environment.get("POLYSEME_TOKEN_FILE")) for c in (explorer, worker))
    args = parsed(explorer)

    assert len(set(tokens)) == 1
    assert (args.host, args.browser, args.sources) == ("0.0.0.0", False, [])
    assert args.embedder == worker.environment["POLYSEME_EMBEDDER"]
    assert args.analyzer == worker.environment["POLYSEME_ANALYZER"]
    assert explorer.volumes[args.edits.removesuffix("/edits")] == "work"
    assert all(f":{args.port}/health" in probe[-1] for probe in explorer.probes)


def test_services_share_a_store_and_drain_before_they_are_killed(containers):
    for name in SERVICES:
        container, args = containers[name], parsed(containers[name])
        assert container.volumes["/store"] == "store"
        assert args.grace < container.grace
        assert container.probes
        assert all(probe[1].endswith(f":{args.health_port}") for probe in container.probes)


def test_the_default_models_are_allowed(containers):
    assert DEFAULT_MODEL in parsed(containers["embedder"]).allow_model
    defaults = {DEFAULT_GENERATOR, DEFAULT_JUDGE, MULTILINGUAL_JUDGE, SECOND_DEFAULT_JUDGE}
    assert defaults <= set(parsed(containers["generator"]).allow_model)


def test_prefect_knows_its_commands_and_settings(containers):
    from prefect.cli.server import server_app
    from prefect.cli.worker import worker_app
    from prefect.settings import Settings
    from prefect.settings.legacy import _get_valid_setting_names

    def arguments(name):
        program, noun, *rest = containers[name].command
        assert program == "prefect"
        app = {"server": server_app, "worker": worker_app}[noun]
        return app.parse_args(rest, exit_on_error=False)[1].kwargs

    assert arguments("worker")["work_pool_name"] == parsed(containers["register"]).pool
    assert arguments("worker")["worker_type"] == "process"
    assert addresses(containers["register"]) == {("prefect", arguments("prefect")["port"])}
    given = {name for container in containers.values() for name in container.environment}
    given |= set(re.findall(r"\w+(?==)", DOCKERFILE))
    known = _get_valid_setting_names(Settings)
    assert {name for name in given if name.startswith("PREFECT_")} <= known


def test_only_the_worker_has_the_password_that_prefect_demands(containers):
    password = containers["prefect"].environment["PREFECT_SERVER_API_AUTH_STRING"]
    assert re.fullmatch(r"polyseme:\w{64}", password)
    for name, container in containers.items():
        has = container.environment.get("PREFECT_API_AUTH_STRING")
        assert has == (password if name in ("worker", "register") else None)


def test_the_tls_overlay_mounts_every_file_that_it_names(overlays):
    containers = from_kubernetes(overlays["tls"])
    for name in SERVICES:
        args, files = parsed(containers[name]), containers[name].files
        assert b"PRIVATE KEY" in files[str(args.tls_key)]
        assert b"CERTIFICATE" in files[str(args.tls_cert)]
        assert b"CERTIFICATE" in files[str(args.tls_client_ca)]
    for caller in (containers["worker"], containers["explorer"]):
        for part in ("CA", "CERT", "KEY"):
            assert caller.environment[f"POLYSEME_TLS_{part}"] in caller.files


def test_the_store_is_refused_more_before_its_volume_is_full(manifests):
    claim = of_kind(manifests, "PersistentVolumeClaim")["store"]
    size = int(claim["spec"]["resources"]["requests"]["storage"].removesuffix("Gi"))
    containers = from_kubernetes(manifests)
    assert all(parsed(containers[name]).max_store_gb < size for name in SERVICES)
    assert all(len(set(listening(containers[name]).values())) == 3 for name in SERVICES)


def test_the_image_turns_off_all_the_telemetry_that_polyseme_does():
    assert telemetry._OFF.items() <= set(re.findall(r"(\w+)=(\S+)", DOCKERFILE))


def test_the_build_gets_every_package_and_no_other_folder():
    project = tomllib.loads((DEPLOY.parent / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    rules = (DEPLOY.parent / ".dockerignore").read_text().splitlines()
    kept = [DEPLOY.parent / rule[1:] for rule in rules if rule.startswith("!")]

    assert "*" in rules
    assert all(path.exists() for path in kept)
    assert {path.name for path in kept if path.is_dir()} == {p.split("/")[0] for p in packages}
