"""The choice of a GPU, on a machine that is made to list three. The first is too old for torch."""

from pathlib import Path

import pytest
import torch

from polyseme.errors import InputError
from polyseme.models import devices
from polyseme.models.devices import choose_device, gpus_beside, native_precisions


@pytest.fixture
def too_old(monkeypatch):
    gpus, ones = {"cuda:0"}, torch.ones

    def on_gpu(size, device):
        if device in gpus:
            raise RuntimeError("CUDA error: no kernel image is available\nCompile with")
        return ones(size)

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)
    monkeypatch.setattr(torch, "ones", on_gpu)
    devices._fault.cache_clear()
    torch.backends.cuda.enable_cudnn_sdp(True)
    yield gpus
    devices._fault.cache_clear()


def test_a_gpu_without_kernels_is_passed_over_or_refused(too_old, caplog):
    assert choose_device("auto") == torch.device("cuda:1")
    assert "GPU 0 is not used" in caplog.text
    with pytest.raises(InputError, match=r"cannot compute on GPU 0 \(.*is available\)\. Install"):
        choose_device("cuda")


def test_without_a_usable_gpu_auto_is_the_cpu(too_old):
    too_old |= {"cuda:1", "cuda:2"}
    assert choose_device("auto") == torch.device("cpu")
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_attention_on_a_gpu_is_kept_from_cudnn(too_old):
    choose_device("cuda:2")
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_model_may_spread_over_usable_gpus_unless_one_was_named(too_old):
    too_old ^= {"cuda:0", "cuda:1"}
    assert gpus_beside(choose_device("auto")) == [torch.device("cuda:2")]
    assert gpus_beside(choose_device("cuda:0")) == gpus_beside(choose_device("cpu")) == []


def test_float32_needs_no_private_part_of_torch(monkeypatch):
    monkeypatch.delattr(torch.cpu, "_is_avx512_bf16_supported")
    monkeypatch.delattr(torch.cpu, "_is_vnni_supported")
    assert native_precisions(torch.device("cpu")) == ("float32",)


def test_onnx_runtime_loads_its_own_cuda_and_names_a_mismatch(monkeypatch):
    onnxruntime = pytest.importorskip("onnxruntime")
    from polyseme_embedder.backends.sessions import Session

    class OnTheCpu:
        def __init__(self, *_, **__):
            steps.append("session")
            self.disable_fallback, self.get_providers = list, list

    steps = []
    monkeypatch.setattr(onnxruntime, "InferenceSession", OnTheCpu)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: steps.append("libraries"))
    monkeypatch.setattr(onnxruntime, "cuda_version", "12.8")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    with pytest.raises(InputError, match="built for CUDA 12, and torch for CUDA 13"):
        Session(b"", torch.device("cuda"), 1, Path())
    assert steps == ["libraries", "session"]
