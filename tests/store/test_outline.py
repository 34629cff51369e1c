"""Files that are written around their arrays, read back by plain h5py."""

import io

import h5py
import numpy as np
import pytest

from polyseme.store.outline import file_parts


@pytest.mark.parametrize("seed", range(30))
def test_arrays_that_are_filled_at_the_last_moment_are_read_back(seed):
    draw = np.random.default_rng(seed)
    expected = {
        f"group{draw.integers(3)}/{number}": draw.normal(
            size=draw.choice([0, 1, 2, 7, 40], draw.integers(1, 4))
        ).astype(draw.choice(["float32", "float64"]))
        for number in range(draw.choice([0, 1, 13, 200]))
    }
    arrays = {name: np.zeros_like(values) for name, values in expected.items()}
    small = np.arange(draw.choice([0, 3, 5000]))

    def describe(file):
        file.attrs["seed"], file["small"] = seed, small

    parts = file_parts(describe, arrays, lambda name: np.copyto(arrays[name], expected[name]))
    with h5py.File(io.BytesIO(b"".join(map(bytes, parts)))) as file:
        assert file.attrs["seed"] == seed
        for name, values in {**expected, "small": small}.items():
            np.testing.assert_array_equal(file[name][:], values, strict=True)


def test_large_arrays_come_in_their_order_uncopied_and_with_little_around_them():
    arrays = {f"layers/{layer}": np.ones((300, 768), np.float32) for layer in range(25)}
    asked = []
    parts = list(file_parts(lambda _: None, arrays, asked.append))
    assert asked == list(arrays)
    around = [p for p in parts if not any(np.shares_memory(p, a) for a in arrays.values())]
    assert sum(map(len, around)) < 50_000
