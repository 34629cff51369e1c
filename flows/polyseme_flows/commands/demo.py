"""Run the idiom study on a small built-in corpus."""

from argparse import ArgumentParser

from polyseme.activations import DEFAULT_MODEL
from polyseme_flows.commands.running import define_study
from polyseme_flows.idioms import STUDY
from polyseme_flows.idioms.demo import CORPUS, NOTE
from polyseme_flows.idioms.settings import IdiomSettings
from polyseme_flows.settings import Layers, Models, RepeatText, Seed, StartToken


def define(parser: ArgumentParser) -> None:
    define_study(parser, STUDY, _settings)


def _settings(
    models: Models = (DEFAULT_MODEL,),
    layers: Layers = (),
    start_token: StartToken = True,
    seed: Seed = 0,
    repeat_text: RepeatText = False,
) -> IdiomSettings:
    """Run the idiom study on a small model-written and model-labelled corpus."""
    return IdiomSettings(
        corpus=str(CORPUS),
        models=models,
        layers=layers,
        seed=seed,
        note=NOTE,
        start_token=start_token,
        repeat_text=repeat_text,
    )
