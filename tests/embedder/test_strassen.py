import pytest
import torch
from torch.nn.functional import linear
from torch.utils.flop_counter import FlopCounterMode

from polyseme_embedder.backends import dense
from polyseme_embedder.backends.strassen import Strassen
from tests.support.threads import torch_threads


def drawn(rows, inputs, outputs):
    draw = torch.Generator().manual_seed(rows)
    shapes = [(rows, inputs), (outputs, inputs), (outputs,)]
    return [torch.randn(shape, generator=draw) for shape in shapes]


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 4, 6), (40, 64, 10), (41, 10, 64)])
def test_it_gives_the_usual_product_and_leaves_its_arguments_alone(shape):
    rows, weight, bias = drawn(*shape)
    product = Strassen(weight, bias)
    expected = linear(rows.double(), weight.double(), bias.double())
    for _ in range(2):
        torch.testing.assert_close(product(rows).double(), expected, atol=1e-4, rtol=0)
    assert all(map(torch.equal, (rows, weight, bias), drawn(*shape)))


@pytest.mark.parametrize("size", [1e6, -1e6])
@pytest.mark.parametrize("massive", [3, 29])
def test_a_massive_row_does_not_disturb_the_others(massive, size):
    rows, weight, bias = drawn(41, 16, 8)
    weight = weight.abs()
    others = torch.arange(41) != massive
    rows[massive] = size
    found = Strassen(weight, bias)(rows)
    torch.testing.assert_close(found[others], linear(rows, weight, bias)[others], atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    ("shape", "threads", "eighths"),
    [
        ((400, 512, 2048), 1, 7),
        ((400, 512, 2048), 2, 8),
        ((400, 384, 1536), 1, 8),
        ((400, 513, 2048), 1, 8),
    ],
)
def test_one_thread_saves_an_eighth_of_a_wide_product(shape, threads, eighths, monkeypatch):
    monkeypatch.setattr(dense, "_is_x86", lambda: True)
    monkeypatch.setattr(dense, "_has_avx512", lambda: False)
    rows, weight, bias = drawn(*shape)
    in_place = {torch.ops.aten.addmm_: lambda _, a, b, **__: 2 * a[0] * a[1] * b[1]}
    with torch_threads(threads), FlopCounterMode(display=False, custom_mapping=in_place) as counter:
        found = dense.Dense(weight, bias)(rows)
    assert counter.get_total_flops() == 2 * rows.numel() * len(weight) * eighths // 8
    torch.testing.assert_close(found, linear(rows, weight, bias), atol=1e-3, rtol=0)
