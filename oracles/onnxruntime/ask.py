"""Asks onnxruntime's CPU provider, and writes its table of kernels and its record."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort

from oracles.onnxruntime.kernel_table import write_kernel_table
from oracles.onnxruntime.session import CPU, TOOL, Apart, failure, ones, options, started
from oracles.onnxruntime.shorthand import read_lines
from oracles.onnxruntime.sweeps import sweeps
from oracles.probes import SPECS, Probe, limit_probes
from oracles.record import Answer, Record

FOLDER = SPECS / "arm"
NEWEST_OPSET = 25
CONVERSIONS = ("QuantizeLinear", "DequantizeLinear")


def optimized(model: onnx.ModelProto) -> onnx.GraphProto:
    """At the highest level that does not depend on the processor."""
    with tempfile.TemporaryDirectory() as folder:
        settings = options()
        settings.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        settings.optimized_model_filepath = f"{folder}/model.onnx"
        ort.InferenceSession(model.SerializeToString(), settings, [CPU])
        return onnx.load(settings.optimized_model_filepath).graph


def left_in_float(graph: onnx.GraphProto) -> list[str]:
    """The nodes that read dequantized values, and whose floats are quantized again."""
    dequantized = {node.output[0] for node in graph.node if node.op_type == "DequantizeLinear"}
    quantized = {node.input[0] for node in graph.node if node.op_type == "QuantizeLinear"}
    for node in reversed(graph.node):
        if node.op_type in ("Relu", "Clip") and node.output[0] in quantized:
            quantized.add(node.input[0])
    return [
        node.name
        for node in graph.node
        if node.op_type not in CONVERSIONS
        and dequantized.intersection(node.input)
        and node.output[0] in quantized
    ]


def loses_its_peak(model: onnx.ModelProto) -> bool:
    """Whether a QLinearSoftmax gives its largest input anything but the largest result."""
    ((name, scores),) = (ones(model) or {}).items()
    scores.fill(np.iinfo(scores.dtype).min)
    scores.flat[1] = np.iinfo(scores.dtype).max
    return bool(started(model, options(), [CPU]).run(None, {name: scores})[0].argmax() != 1)


def ask(probe: Probe) -> Answer:
    model = probe.model()
    try:
        started(model, options(), [CPU])
    except Exception as error:  # its errors share no narrower base
        return failure(error)
    if not probe.name.startswith("int8"):
        return Answer("fits")
    if model.graph.node[0].op_type == "QLinearSoftmax" and loses_its_peak(model):
        return Answer("doubt", ("y",), "the largest input does not give the largest result")
    floats = left_in_float(optimized(model))
    return Answer("doubt", tuple(floats), "in float") if floats else Answer("fits")


def main() -> None:
    write_kernel_table(FOLDER / "onnxruntime-arm-kernels.yaml")
    probes = [
        *limit_probes(FOLDER / "onnxruntime-arm.tests.yaml"),
        *limit_probes(FOLDER / "onnxruntime-arm-limits.tests.yaml"),
        *read_lines(Path(__file__).with_name("probes.yaml")),
        *read_lines(Path(__file__).with_name("int8.yaml")),
        *sweeps(NEWEST_OPSET),
    ]
    how = f"{ort.__version__} on x86-64, with session.qdqisint8allowed; run on ones, or only loaded"
    record = Record(FOLDER / "onnxruntime-arm.record.json", TOOL, how, ["rpi5"])
    record.write(probes, Apart(ask))


if __name__ == "__main__":
    main()
