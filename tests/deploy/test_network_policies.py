"""The policies, evaluated by Kubernetes' documented rules. No packet is sent."""

from ipaddress import ip_address, ip_network
from itertools import permutations, product
from typing import NamedTuple

from deploy.rehearsal.containers import from_kubernetes
from deploy.rehearsal.manifests import of_kind
from tests.deploy.reading import SERVICES, addresses, listening, matches, templates

NAME = "kubernetes.io/metadata.name"


class Peer(NamedTuple):
    #: Its namespace's labels, or None outside the cluster.
    namespace: dict | None = None
    labels: dict | None = None
    address: str = "10.1.2.3"

    @property
    def ours(self):
        return self.namespace == {NAME: "polyseme"}


OTHERS = {
    "dns": Peer({NAME: "kube-system"}, {"k8s-app": "kube-dns"}),
    "other system pod": Peer({NAME: "kube-system"}, {}),
    "caller": Peer({NAME: "lab", "polyseme/calls": "true"}, {}),
    "prometheus": Peer({NAME: "monitoring", "polyseme/scrapes": "true"}, {}),
    "namesake": Peer({NAME: "other"}, {"app.kubernetes.io/name": "worker", "k8s-app": "kube-dns"}),
    "neighbour": Peer({NAME: "polyseme"}, {}),
    "public host": Peer(address="203.0.113.1"),
    "public IPv6 host": Peer(address="2001:db8::1"),
    "campus host": Peer(address="192.168.0.1"),
    "private IPv6 host": Peer(address="fd00::1"),
    "link-local host": Peer(address="169.254.0.1"),
}


def names(entry, peer):
    if block := entry.get("ipBlock"):
        address = ip_address(peer.address)
        excepted = any(address in ip_network(cidr) for cidr in block.get("except", []))
        return address in ip_network(block["cidr"]) and not excepted
    if peer.namespace is None:
        return False
    namespace = entry.get("namespaceSelector", {"matchLabels": {NAME: "polyseme"}})
    return matches(namespace, peer.namespace) and matches(entry.get("podSelector", {}), peer.labels)


def admits(policies, direction, pod, peer, port):
    ruling = [
        policy
        for policy in policies
        if pod.ours
        and direction in policy["policyTypes"]
        and matches(policy["podSelector"], pod.labels)
    ]
    for rule in (rule for policy in ruling for rule in policy.get(direction.lower(), [])):
        entries = rule.get("from") or rule.get("to")
        ports = [(found["port"], found.get("protocol", "TCP")) for found in rule.get("ports", [])]
        if (not entries or any(names(e, peer) for e in entries)) and (not ports or port in ports):
            return True
    return not ruling


def test_the_policies_admit_exactly_the_flows_that_are_needed(manifests):
    containers = from_kubernetes(manifests)
    policies = [policy["spec"] for policy in of_kind(manifests, "NetworkPolicy").values()]
    peers = OTHERS | {
        name: Peer({NAME: "polyseme"}, template["metadata"]["labels"])
        for name, template in templates(manifests).items()
    }

    def open_ports(name):
        if name in containers:
            return [(port, "TCP") for port in listening(containers[name]).values()]
        return product([22, 53, 80, 443, 4200, 6443, 50051], ["TCP", "UDP"])

    admitted = {
        (source, target, *port)
        for source, target in [*permutations(peers, 2), *((name, name) for name in SERVICES)]
        for port in open_ports(target)
        if (peers[source].ours or peers[target].ours)
        and admits(policies, "Egress", peers[source], peers[target], port)
        and admits(policies, "Ingress", peers[target], peers[source], port)
    }

    called = addresses(containers["worker"]) | addresses(containers["register"])
    downloaders = [name for name in containers if "/models" in containers[name].volumes]
    needed = {("worker", host, port, "TCP") for host, port in called}
    needed |= {("explorer", host, port, "TCP") for host, port in addresses(containers["explorer"])}
    needed |= set(product(["worker", "explorer", *downloaders], ["dns"], [53], ["TCP", "UDP"]))
    needed |= set(product(downloaders, ["public host", "public IPv6 host"], [443], ["TCP"]))
    for name in SERVICES:
        ports = listening(containers[name])
        needed |= {("caller", name, ports["grpc"], "TCP")}
        needed |= {("prometheus", name, ports["metrics"], "TCP")}
    assert len(called) == 4
    assert admitted == needed
