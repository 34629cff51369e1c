"""A block of the BERT family as an ONNX graph, for texts whose tokens lie end to end.

It is written out here, since an exporter could only trace the model's own code, which pads.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, TensorProto
from onnx.helper import make_graph, make_model, make_node, make_opsetid
from onnx.helper import make_tensor_sequence_value_info as tensors
from onnx.helper import make_tensor_value_info as tensor
from onnx.numpy_helper import from_array

from polyseme_embedder.backends.sessions import Arrays

_FLOAT, _INTEGER, _TRUTH = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL
#: The domain of ONNX Runtime's own operators.
_FUSED = "com.microsoft"


def plan_runs(asking: Sequence[Sequence[int]], lengths: Sequence[int]) -> Arrays:
    """A block's inputs but for ``states``, from the positions that each text needs computed.

    A run is so many neighbouring texts with equally many queries and keys.
    """
    shapes = groupby(zip(map(len, asking), lengths, strict=True))
    texts, queries, keys = np.array([(len(list(run)), *shape) for shape, run in shapes]).T
    starts = np.cumsum([0, *lengths[:-1]])
    return {
        "asking": np.concatenate([start + own for start, own in zip(starts, asking, strict=True)]),
        "texts": texts[:, None].copy(),
        "query_rows": texts * queries,
        "key_rows": texts * keys,
    }


def block_graph(weights: Arrays, heads: int, epsilon: float) -> ModelProto:
    """From all ``states``, (rows, width), to the next states of the rows that are ``asking``.

    ``weights`` has ``NAME.weight`` and ``NAME.bias``, as torch holds them, of each part below.
    The graph has only their shapes.
    """
    width = len(weights["merge.bias"])
    nodes = [
        make_node("Gather", ["states", "asking"], ["asked"]),
        _linear("query", "asked"),
        _linear("key", "states"),
        _linear("value", "states"),
        make_node("SplitToSequence", ["query", "query_rows"], ["query.runs"]),
        make_node("SplitToSequence", ["key", "key_rows"], ["key.runs"]),
        make_node("SplitToSequence", ["value", "key_rows"], ["value.runs"]),
        make_node("SequenceLength", ["query.runs"], ["runs"]),
        make_node("SequenceEmpty", [], ["none"]),
        make_node("Loop", ["runs", "", "none"], ["mixed.runs"], body=_attention(heads)),
        make_node("ConcatFromSequence", ["mixed.runs"], ["mixed"], axis=0),
        _linear("merge", "mixed"),
        *_add_and_norm("first_norm", "merge", "asked", epsilon),
        make_node("Gemm", ["first_norm", "expand.weight"], ["expand"], transB=1),
        make_node("BiasGelu", ["expand", "expand.bias"], ["active"], domain=_FUSED),
        _linear("contract", "active"),
        *_add_and_norm("second_norm", "contract", "first_norm", epsilon),
    ]
    inputs = [
        tensor("states", _FLOAT, [None, width]),
        tensor("asking", _INTEGER, [None]),
        tensor("texts", _INTEGER, [None, 1]),
        tensor("query_rows", _INTEGER, [None]),
        tensor("key_rows", _INTEGER, [None]),
    ]
    constants = [_elsewhere(name, values.shape) for name, values in weights.items()]
    constants.append(from_array(np.array([-1, width]), "rows_by_width"))
    outputs = [tensor("second_norm", _FLOAT, [None, width])]
    graph = make_graph(nodes, "block", inputs, outputs, constants)
    versions = [make_opsetid("", 17), make_opsetid(_FUSED, 1)]
    return make_model(graph, ir_version=8, opset_imports=versions)


def _elsewhere(name: str, shape: Sequence[int]) -> TensorProto:
    absent = TensorProto(
        name=name, data_type=_FLOAT, dims=shape, data_location=TensorProto.EXTERNAL
    )
    absent.external_data.add(key="location", value=name)
    return absent


def _linear(name: str, rows: str) -> NodeProto:
    return make_node("Gemm", [rows, f"{name}.weight", f"{name}.bias"], [name], transB=1)


def _add_and_norm(name: str, change: str, states: str, epsilon: float) -> list[NodeProto]:
    """On a CPU, SkipLayerNormalization takes six times as long as these two."""
    given = [f"{name}.sum", f"{name}.weight", f"{name}.bias"]
    return [
        make_node("Add", [change, states], given[:1]),
        make_node("LayerNormalization", given, [name], epsilon=epsilon),
    ]


def _attention(heads: int) -> GraphProto:
    """The loop's body. A run's texts are a batch that needs neither padding nor a mask."""
    parts = ("query", "key", "value")
    nodes = [
        make_node("Gather", ["texts", "run"], ["count"]),
        make_node("Concat", ["count", "rows_by_width"], ["shape"], axis=0),
        *(make_node("SequenceAt", [f"{part}.runs", "run"], [f"{part}.run"]) for part in parts),
        *(make_node("Reshape", [f"{part}.run", "shape"], [f"{part}.texts"]) for part in parts),
        make_node(
            "MultiHeadAttention",
            [f"{part}.texts" for part in parts],
            ["mixed.texts"],
            domain=_FUSED,
            num_heads=heads,
        ),
        make_node("Reshape", ["mixed.texts", "rows_by_width"], ["mixed.run"]),
        make_node("SequenceInsert", ["before", "mixed.run"], ["after"]),
        make_node("Identity", ["go"], ["go_on"]),
    ]
    inputs = [
        tensor("run", _INTEGER, []),
        tensor("go", _TRUTH, []),
        tensors("before", _FLOAT, None),
    ]
    outputs = [tensor("go_on", _TRUTH, []), tensors("after", _FLOAT, None)]
    return make_graph(nodes, "attention", inputs, outputs)
