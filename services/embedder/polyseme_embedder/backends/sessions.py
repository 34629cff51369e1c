"""Run a graph with ONNX Runtime."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import metadata, util
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from polyseme.errors import InputError

Arrays = Mapping[str, NDArray[Any]]

_BUILDS = ("onnxruntime", "onnxruntime-gpu")
_CUDA = "CUDAExecutionProvider"
_WEIGHTS_FOLDER = "session.model_external_initializers_file_folder_path"


def require_onnx() -> None:
    if not all(map(util.find_spec, ("onnxruntime", "onnx", "onnxscript"))):
        raise InputError(
            "ONNX Runtime is not installed: install polyseme with its extra `onnx`, or `onnx-gpu`"
        )
    if all(any(metadata.distributions(name=build)) for build in _BUILDS):
        raise InputError(
            f"{' and '.join(_BUILDS)} are both installed, and overwrite each other's files. "
            "Uninstall both, and install polyseme with one of its extras `onnx` and `onnx-gpu`"
        )


@cache
def _share_an_arena() -> None:
    """With a session for each block, each would keep its own room for the same work."""
    import onnxruntime as ort

    host = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(host, ort.OrtArenaCfg(0, -1, -1, -1))


def _lacking(built_for: str | None) -> str:
    own, torchs = ((one or "").partition(".")[0] for one in (built_for, torch.version.cuda))
    if own and torchs and own != torchs:
        return (
            f"It is built for CUDA {own}, and torch for CUDA {torchs}: install a build of either "
            "for the other's version, or use --backend torch"
        )
    return "That takes a GPU, its CUDA libraries and polyseme's extra `onnx-gpu`"


class Session:
    """Its results come back to the host, wherever they were computed."""

    def __init__(
        self, graph: bytes, device: torch.device, threads: int, weights: Path | Arrays
    ) -> None:
        """``weights`` are those that the graph does not hold itself, or their folder."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Batches differ in shape, so a plan for one's memory would be of no use to the next.
        options.enable_mem_pattern = False
        if isinstance(weights, Path):
            options.add_session_config_entry(_WEIGHTS_FOLDER, str(weights))
        else:
            # It may read them for as long as it lives.
            self._weights = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, weights.values()))
            options.add_external_initializers(list(weights), self._weights)
            _share_an_arena()
            options.add_session_config_entry("session.use_env_allocators", "1")
            options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # Its idle threads would spin while torch's pool the vectors.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        providers: list[object] = ["CPUExecutionProvider"]
        if device.type == "cuda" and _CUDA in onnxruntime.get_available_providers():
            # It may be built for another CUDA than torch, whose libraries then do not serve it.
            onnxruntime.preload_dlls()
            # TF32, its default, keeps only three digits of each factor.
            providers.insert(0, (_CUDA, {"device_id": device.index or 0, "use_tf32": 0}))
        # On a CPU, that operator takes six times as long as the two that it replaces.
        unfused = ["SkipLayerNormFusion"] if device.type == "cpu" else []
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=providers, disabled_optimizers=unfused
        )
        self._session.disable_fallback()
        # The GPU build lists CUDA even without a GPU, and then silently gives the CPU.
        if device.type == "cuda" and _CUDA not in self._session.get_providers():
            raise InputError(
                f"{device} was asked for, but ONNX Runtime {onnxruntime.__version__} did not get "
                f"it. {_lacking(onnxruntime.cuda_version)}. Or use --device cpu"
            )

    def run(self, arrays: Arrays) -> list[Tensor]:
        feed = {given.name: arrays[given.name] for given in self._session.get_inputs()}
        try:
            return [torch.from_numpy(state) for state in self._session.run(None, feed)]
        except Exception as error:
            # Its errors have no common class, and none for this.
            if "Failed to allocate memory" in str(error):
                raise torch.OutOfMemoryError(str(error)) from error
            raise


class OnnxRuntime:
    """An exported model, with an output for each layer. For one thread at a time.

    A session runs its whole graph, so it is made anew from one that ends at the layer asked for.
    After that it only grows, or callers who want different layers would have it made for each.
    """

    device = torch.device("cpu")

    def __init__(self, export: Callable[[], Path], depth: int, device: torch.device) -> None:
        """``export`` is asked for each session, since the store may have been emptied meanwhile."""
        self._export, self._device, self._was_cut = export, device, False
        self._open(depth)

    def hidden_states(self, tensors: dict[str, Tensor], deepest: int) -> Sequence[Tensor]:
        if deepest > self._deepest or (deepest < self._deepest and not self._was_cut):
            self._open(deepest)
            self._was_cut = True
        return self._session.run({name: own.numpy() for name, own in tensors.items()})

    def _open(self, deepest: int) -> None:
        import onnx

        with torch.inference_mode(False):
            path = self._export()
        cut = onnx.load(path, load_external_data=False)
        del cut.graph.output[deepest + 1 :]
        wanted, nodes = {output.name for output in cut.graph.output}, cut.graph.node
        # A node comes after all that it reads.
        del nodes[1 + max(n for n, node in enumerate(nodes) if wanted & set(node.output)) :]
        threads = torch.get_num_threads()
        self._session = Session(cut.SerializeToString(), self._device, threads, path.parent)
        self._deepest = deepest
