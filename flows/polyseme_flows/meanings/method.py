"""The study has two methods: one tests the senses that it is given, and one finds senses."""

from polyseme_flows.meanings.settings import MeaningsSettings
from polyseme_flows.services import Services
from polyseme_flows.study import Outcome, deferred


def prepare(settings: MeaningsSettings, services: Services) -> object:
    return deferred(f"{_package(settings)}.method:prepare")(settings, services)


def method(settings: MeaningsSettings, services: Services) -> Outcome:
    outcome: Outcome = deferred(f"{_package(settings)}.method:method")(settings, services)
    return outcome


def _package(settings: MeaningsSettings) -> str:
    return f"{__package__}.{'given' if settings.sense else 'induced'}"
