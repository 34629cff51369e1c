import numpy as np
import pytest
import torch

from polyseme_analyzer.linear import solver
from polyseme_analyzer.linear.objective import Targets
from polyseme_analyzer.linear.plain_adam import fit_plainly
from polyseme_analyzer.linear.rows import PrincipalRows
from polyseme_analyzer.whitening import Whitening

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def rows():
    """Classes that lie in the weak directions, and a large mean, as in a transformer's vectors."""
    rng = np.random.default_rng(0)
    codes = rng.integers(8, size=1500)
    vectors = rng.normal(size=(8, 12))[codes] + rng.normal(size=(1500, 12))
    turn = np.linalg.qr(rng.normal(size=(12, 12)))[0]
    return ((vectors * np.geomspace(0.1, 10, 12)) @ turn + 3).astype("f"), codes


def test_it_is_torchs_adam_on_a_linear_layer(rows):
    vectors, codes = rows
    layer = torch.nn.Linear(12, 8)
    torch.nn.init.zeros_(layer.weight), torch.nn.init.zeros_(layer.bias)
    groups = [{"params": [layer.weight], "weight_decay": 0.1}, {"params": [layer.bias]}]
    optimiser = torch.optim.Adam(groups, lr=0.01)
    for number in range(2):
        for batch in np.array_split(np.random.default_rng([5, number]).permutation(1500), 3):
            optimiser.zero_grad()
            logits = layer(torch.from_numpy(vectors[batch]))
            torch.nn.functional.cross_entropy(logits, torch.from_numpy(codes[batch])).backward()
            optimiser.step()
    settings = solver.FitSettings(0.1, passes=2, seed=5)
    fit = fit_plainly(vectors, Targets.of_classes(codes), settings, 0.01, CPU)
    assert fit.coefficients == pytest.approx(layer.weight.detach().numpy(), abs=1e-5)
    assert fit.intercepts == pytest.approx(layer.bias.detach().numpy(), abs=1e-5)


def test_whitening_helps_it_and_not_the_usual_solver(rows):
    (vectors, codes), settings = rows, solver.FitSettings(1e-6, passes=2)
    targets, scores = Targets.of_classes(codes), []
    for own in (vectors, Whitening().fit_transform(vectors)):
        fits = (
            fit_plainly(own, targets, settings, 0.01, CPU),
            solver.fit(PrincipalRows(own, CPU), targets, settings),
        )
        scores.append([np.mean((own @ f[0].T + f[1]).argmax(axis=1) == codes) for f in fits])
    plain, usual = np.subtract(scores[1], scores[0])
    assert plain > 0.2
    assert abs(usual) < 0.01
