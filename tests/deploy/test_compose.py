"""The Compose file as `docker-compose config` reads it, and the script that makes its secrets."""

import stat
import subprocess

import pytest

from deploy.rehearsal.containers import from_compose
from deploy.rehearsal.manifests import DEPLOY, compose_config, output
from polyseme import telemetry
from tests.deploy.reading import SERVICES, addresses, listening


def test_ports_are_published_on_loopback_only(compose):
    containers = from_compose(compose)
    published = {
        (name, port["host_ip"], port["target"])
        for name, service in compose["services"].items()
        for port in service.get("ports", [])
    }
    served = {(name, "127.0.0.1", listening(containers[name])["grpc"]) for name in SERVICES}
    assert published == served | {
        (name, "127.0.0.1", listening(containers[name])["http"]) for name in ("explorer", "prefect")
    }


def test_the_worker_reaches_what_it_calls_and_no_service_reaches_prefect(compose):
    def neighbours(name):
        services = compose["services"]
        networks = set(services[name]["networks"])
        return {other for other in services if networks & set(services[other]["networks"])} - {name}

    for name, container in from_compose(compose).items():
        assert {host for host, _ in addresses(container)} <= neighbours(name)
    assert neighbours("prefect") == {"register", "worker"}


def test_every_container_is_confined_and_sends_no_telemetry(compose):
    for service in compose["services"].values():
        assert (service["read_only"], service["cap_drop"]) == (True, ["ALL"])
        assert telemetry._OFF.items() <= service["environment"].items()


@pytest.mark.usefixtures("compose")
@pytest.mark.parametrize("secrets", ["POLYSEME_TOKEN=a", "PREFECT_API_AUTH_STRING=a:b"])
@pytest.mark.parametrize("empty", ["", "POLYSEME_TOKEN=\nPREFECT_API_AUTH_STRING=\n"])
def test_a_missing_or_empty_secret_is_an_error(tmp_path, secrets, empty):
    (tmp_path / ".env").write_text(empty + secrets)
    with pytest.raises(subprocess.CalledProcessError) as refused:
        compose_config(tmp_path / ".env", stderr=subprocess.PIPE)
    assert "run deploy/new-secrets.sh" in refused.value.stderr


def test_new_secrets_are_private_and_never_replace_old_ones(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    for path in (first, second):
        output(DEPLOY / "new-secrets.sh", path)
    before = first.read_text()

    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    assert not set(before.split()) & set(second.read_text().split())
    with pytest.raises(subprocess.CalledProcessError):
        output(DEPLOY / "new-secrets.sh", first)
    assert first.read_text() == before
