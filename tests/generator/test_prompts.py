"""What a model is shown, and what is read from its answer."""

import pytest

from polyseme.errors import ModelError
from polyseme.models.catalog import Catalog
from polyseme.requests.generator import Decoding, Pair, ParaphraseRequest, Prompt
from polyseme_generator.answers import read_answer
from polyseme_generator.chats import Chat
from polyseme_generator.generating import turns
from polyseme_generator.models import open_model
from polyseme_generator.workbench import Generation, Workbench
from tests.support.writers import END

WORDING = ("Do it.", "Yes.", '1) "{source}"', '2) "{paraphrase}"')
FREE, CONTINUED = Prompt(*WORDING, continued=False), Prompt(*WORDING, continued=True)
OPENING = "<turn>user\nDo it.<end><turn>assistant\nYes.<end>"


@pytest.fixture
def shown(engine, monkeypatch):
    """Runs a request on a model that always says `output`, and gives the prompts and the answer."""

    def run(request, output="x"):
        prompts = []

        def generate(bench, jobs, *options):
            prompts.extend(bench.model.tokenizer.decode(tokens) for tokens, *_ in jobs)
            return [[Generation(output, -1.0, True)] for _ in jobs]

        monkeypatch.setattr(Workbench, "generate", generate)
        return prompts, engine.paraphrase(request).tables["candidates"]

    return run


def test_examples_free_and_continued_go_through_the_chat_template(writer, shown):
    sentence = "Zoë paid €3.50, didn't she? {source}"
    one_shot = Prompt(*WORDING, examples=(Pair("Hi.", "Hello."),), continued=True)
    prompts, _ = shown(ParaphraseRequest(writer("llama"), (sentence,), (FREE, one_shot)))
    request = f'<turn>user\n1) "{sentence}"<end><turn>assistant\n'
    example = '<turn>user\n1) "Hi."<end><turn>assistant\n2) "Hello."<end>'
    assert prompts == [OPENING + request, OPENING + example + request + '2) "']


def test_an_examples_answer_is_never_taken_for_the_models(writer, shown):
    one_shot = Prompt(*WORDING, examples=(Pair("Hi.", "Hello."),), continued=False)
    _, found = shown(ParaphraseRequest(writer("llama"), ("Bees hum.",), (one_shot,)), "I will not.")
    assert (found["text"][0], found["formatted"][0]) == ("", False)


@pytest.mark.parametrize(
    ("family", "prefix", "expected"),
    [
        ("t5", None, "paraphrase: Hi."),
        ("t5", "", "Hi."),
        ("bart", None, "Hi."),
        ("bart", "p ", "p Hi."),
    ],
)
def test_an_encoder_decoder_reads_a_prefix(writer, shown, family, prefix, expected):
    request = ParaphraseRequest(writer(family), ("Hi.",), (FREE, CONTINUED), prefix=prefix)
    prompts, found = shown(request, " Hello. ")
    assert (prompts, list(found["text"])) == ([expected], ["Hello."])


def test_a_special_token_in_a_sentence_is_text(writer):
    model = open_model(Catalog().find(writer("llama")))
    tokens = Chat(model).encode(turns(FREE, "Type <end> then stop."))
    assert tokens.count(END) == 3
    assert "Type <end> then stop." in model.text(tokens)


def test_a_model_without_a_chat_template_is_one_message(writer, engine):
    with pytest.raises(ModelError, match=r"has no chat template.*instruction-tuned"):
        engine.paraphrase(ParaphraseRequest(writer("llama", chat=False), ("Hi.",)))


def test_a_sentence_that_one_prompt_cannot_hold_is_skipped_for_all(writer, engine):
    long = Prompt(*WORDING, examples=(Pair("a" * 400, "b" * 400),))
    sentences = ("c" * 200, "Hi.", " ")
    request = ParaphraseRequest(
        writer("gpt2"), sentences, (FREE, long), (Decoding(max_new_tokens=2),)
    )
    found = engine.paraphrase(request).tables
    assert list(found["candidates"]["sentence"]) == [1, 1]
    assert list(found["skipped"]["sentence"]) == [0, 2]
    assert "holds 1024" in found["skipped"]["reason"][0]


@pytest.mark.parametrize(
    "text",
    [
        'He said "stop" and left.',
        '"Stop," he said.',
        'He said "stop".',
        'He said, "Stop."',
        "He said “stop” and left.",
        'It is a 5" nail.',
        "It happened in 1980",
        "Zoë paid €3.50, didn't she?",
    ],
)
@pytest.mark.parametrize("after", ["", '\n\nI changed "this".', ' (I changed "this".)'])
def test_a_paraphrase_comes_back_whole(text, after):
    assert read_answer(f'Sure:\n2) "{text}"{after}', True, FREE) == (text, True, True)
    assert read_answer(f'{text}"{after}', True, CONTINUED) == (text, True, True)


@pytest.mark.parametrize(
    ("output", "stopped", "expected"),
    [
        ("The ferry leaves before the", False, ("The ferry leaves before the", False, False)),
        ('He said "stop"', False, ('He said "stop"', False, False)),
        ('It left."\nThis is because the', False, ("It left.", True, True)),
        ("It left.", True, ("It left.", False, True)),
        ('"', True, ("", False, True)),
    ],
)
def test_an_answer_that_does_not_close(output, stopped, expected):
    assert read_answer(output, stopped, CONTINUED) == expected


@pytest.mark.parametrize(
    ("answer", "output", "stopped", "expected"),
    [
        ("B: {paraphrase}", "B: It left.\nMore", False, ("It left.", True, True)),
        ("B: {paraphrase}", "B: It", False, ("It", False, False)),
        ("<p>{paraphrase}</p>", "<p>It left.</p> More", True, ("It left.", True, True)),
        ("{paraphrase}", "It left.", True, ("It left.", True, True)),
    ],
)
def test_other_formats(answer, output, stopped, expected):
    assert read_answer(output, stopped, Prompt(answer=answer, continued=False)) == expected
