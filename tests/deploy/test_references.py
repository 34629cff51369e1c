"""What a dry run does not notice: a name, label or port that leads nowhere."""

from urllib.parse import urlsplit

import pytest

from deploy.rehearsal.containers import from_kubernetes
from deploy.rehearsal.manifests import OVERLAYS, kustomize, of_kind
from tests.deploy.reading import SERVICES, addresses, listening, selected, templates


def test_every_secret_key_config_map_volume_and_account_exists(manifests):
    containers = from_kubernetes(manifests)

    assert set(containers) == {*SERVICES, "explorer", "prefect", "register", "worker"}
    mounted = {name for container in containers.values() for name in container.volumes.values()}
    assert mounted - {None} == set(of_kind(manifests, "PersistentVolumeClaim"))
    for template in templates(manifests).values():
        pod = template["spec"]
        assert pod["serviceAccountName"] in of_kind(manifests, "ServiceAccount")
        # An unmounted volume would have escaped from_kubernetes.
        mounts = {mount["name"] for spec in pod["containers"] for mount in spec["volumeMounts"]}
        assert mounts == {volume["name"] for volume in pod["volumes"]}
    assert {found["metadata"].get("namespace") for found in manifests[1:]} == {"polyseme"}


@pytest.mark.parametrize("kind", ["Secret", "ConfigMap", "PersistentVolumeClaim"])
def test_the_loss_of_any_of_those_is_noticed(manifests, kind):
    for name, lost in of_kind(manifests, kind).items():
        with pytest.raises(KeyError, match=name):
            from_kubernetes([found for found in manifests if found is not lost])


@pytest.mark.usefixtures("overlays")
@pytest.mark.parametrize("overlay", OVERLAYS)
def test_no_secret_has_a_default(overlay):
    bare = kustomize(OVERLAYS[overlay])

    assert not any(secret.get("data") for secret in of_kind(bare, "Secret").values())
    with pytest.raises(KeyError):
        from_kubernetes(bare)


def test_a_service_leads_to_a_port_on_which_its_pods_listen(manifests):
    containers, services = from_kubernetes(manifests), of_kind(manifests, "Service")
    for name, service in services.items():
        assert selected(manifests, {"matchLabels": service["spec"]["selector"]}) == {name}
        (spec,) = templates(manifests)[name]["spec"]["containers"]
        declared = {port["name"]: port["containerPort"] for port in spec["ports"]}
        assert declared == listening(containers[name])
        # A headless service translates no port.
        assert all(
            port["port"] == declared[port["targetPort"]] for port in service["spec"]["ports"]
        )
    for container in containers.values():
        for host, port in addresses(container):
            assert port in [offered["port"] for offered in services[host]["spec"]["ports"]]
    assert all(services[name]["spec"]["clusterIP"] == "None" for name in SERVICES)


def test_probes_ask_the_health_port_and_liveness_outlasts_a_drain(manifests):
    containers = from_kubernetes(manifests)
    for name in SERVICES:
        (spec,) = templates(manifests)[name]["spec"]["containers"]
        port = listening(containers[name])["health"]
        assert spec["startupProbe"]["grpc"] == spec["readinessProbe"]["grpc"] == {"port": port}
        assert spec["livenessProbe"]["grpc"] == {"port": port, "service": "liveness"}
    for name in ("explorer", "prefect", "worker"):
        ports = [urlsplit(probe[-1]).port for probe in containers[name].probes]
        assert ports == 3 * list(listening(containers[name]).values())


def test_every_service_scales_and_has_a_disruption_budget(manifests):
    deployments = of_kind(manifests, "Deployment")
    for name in SERVICES:
        scaler = of_kind(manifests, "HorizontalPodAutoscaler")[name]["spec"]
        assert scaler["scaleTargetRef"]["name"] == name
        # Every apply would undo the autoscaler's work.
        assert "replicas" not in deployments[name]["spec"]
        assert name in of_kind(manifests, "PodDisruptionBudget")
    for name, budget in of_kind(manifests, "PodDisruptionBudget").items():
        assert selected(manifests, budget["spec"]["selector"]) == {name}


def test_every_container_has_requests_limits_and_a_read_only_root(manifests):
    for template in templates(manifests).values():
        for spec in template["spec"]["containers"] + template["spec"].get("initContainers", []):
            assert spec["securityContext"]["readOnlyRootFilesystem"]
            for bound in ("requests", "limits"):
                assert {"cpu", "memory"} <= set(spec["resources"][bound])


def test_volumes_that_pods_share_are_read_write_many(manifests):
    claims = of_kind(manifests, "PersistentVolumeClaim")
    shared = {name for name in claims if claims[name]["spec"]["accessModes"] == ["ReadWriteMany"]}
    assert shared == {"store", "models", "work"}
    database = of_kind(manifests, "Deployment")["prefect"]["spec"]
    assert (database["replicas"], database["strategy"]["type"]) == (1, "Recreate")


def test_a_gpu_comes_with_the_cuda_image_and_the_flag(overlays):
    for overlay, manifests in overlays.items():
        for name, template in templates(manifests).items():
            (spec,) = template["spec"]["containers"]
            wanted = overlay == "gpu" and name in ("embedder", "generator")
            assert ("nvidia.com/gpu" in spec["resources"]["limits"]) == wanted
            assert spec["image"].startswith("polyseme-cuda:") == wanted
            assert ("--device=cuda" in spec["args"]) == wanted
