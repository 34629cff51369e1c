"""A new flag takes no abbreviation from an older one."""

import pytest

from polyseme.cli.parser import Parser


def parsed(line):
    parser = Parser()
    parser.add_commands("COMMAND", line.split()[:1])
    return {
        name: own for name, own in vars(parser.parse_args(line.split())).items() if name[0] != "_"
    }


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("probe c --lab=x --wh --b onnx", "probe c --label x --whiten --backend onnx"),
        ("probe c --label x --whe y=1", "probe c --label x --where y=1"),
        ("embed c --w 64", "embed c --window 64"),
        ("senses c --w d --g a:1", "senses c --wordnet d --generator a:1"),
        ("paraphrase c --judge m --se 1 --o d", "paraphrase c --judge-model m --seed 1 --out d"),
        ("judge c --la x", "judge c --label x"),
    ],
)
def test_an_abbreviation_keeps_its_meaning(short, full):
    assert parsed(short) == parsed(full)


def test_one_that_was_ambiguous_still_is(capsys):
    with pytest.raises(SystemExit):
        parsed("probe c --la x")
    assert "ambiguous option" in capsys.readouterr().err
