"""Asks onnxruntime's XNNPACK provider, and writes the table of kernels and the record."""

import json
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort

from oracles.onnxruntime.session import CPU, TOOL, Apart, failure, ones, options, started
from oracles.onnxruntime.shorthand import read_lines
from oracles.onnxruntime.sweeps import sweeps
from oracles.probes import SPECS, Probe, limit_probes
from oracles.record import Answer, Record

FOLDER = SPECS / "arm"
XNNPACK = "XnnpackExecutionProvider"
NEWEST_OPSET = 22
CONVERSIONS = ("QuantizeLinear", "DequantizeLinear")
# A kernel of the provider's is one of these, with whatever was folded into it.
HOSTS = ("Conv", "ConvTranspose", "MaxPool", "AveragePool", "Softmax", "Resize", "Gemm", "MatMul")
# The optimizer replaces these by their definitions, whose nodes have other names.
EXPANDED = ("HardSwish", "Mish", "GroupNormalization")
# Debian's onnx runs onnxruntime's inference, which spoils these probes before they are asked.
MISTYPED = ("SimplifiedLayerNormalization", "com.microsoft.QLinearConcat")


def kernels_by_provider(model: onnx.ModelProto) -> dict[str, set[str]]:
    """The nodes that each ran. The basic level comes before the providers, and keeps names."""
    with tempfile.TemporaryDirectory() as folder:
        settings = options()
        settings.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        settings.enable_profiling, settings.profile_file_prefix = True, f"{folder}/profile"
        profile = Path(started(model, settings, [XNNPACK, CPU]).end_profiling())
        events = json.loads(profile.read_text())
    ran: dict[str, set[str]] = {XNNPACK: set(), CPU: set()}
    for event in events:
        if provider := event["args"].get("provider"):
            ran[provider].add(re.split(r"/|_token|_kernel_time", event["name"])[0])
    return ran


def working_nodes(graph: onnx.GraphProto) -> list[onnx.NodeProto]:
    """Those that opfit gives a place of their own: no constants, and none that only pass on."""
    inputs = {item.name for item in graph.input}
    is_static = not any(
        dim.dim_param for item in graph.input for dim in item.type.tensor_type.shape.dim
    )
    live = set(inputs)
    nodes = []
    for node in graph.node:
        has_body = any(attribute.HasField("g") for attribute in node.attribute)
        if (is_static and node.op_type in ("Shape", "Size")) or not (
            has_body or live.intersection(node.input)
        ):
            continue
        live.update(node.output)
        if node.op_type not in ("Identity", "Dropout") or node.input[0] in inputs:
            nodes.append(node)
    return nodes


def left_to_cpu(graph: onnx.GraphProto, ran: dict[str, set[str]]) -> list[str]:
    producers = {output: node for node in graph.node for output in node.output}

    def is_left(node: onnx.NodeProto) -> bool:
        """A node that the optimizer removed goes with the neighbour that took its work."""
        if node.op_type not in CONVERSIONS and (node.name in ran[CPU] or node.op_type in EXPANDED):
            return True
        if node.op_type in HOSTS or node.op_type == "Transpose":
            return False
        if node.op_type == "Pad":
            return any(is_left(one) for one in graph.node if node.output[0] in one.input)
        before = [producers[name] for name in node.input if name in producers]
        return not before or is_left(before[0])

    nodes = [node for node in working_nodes(graph) if node.op_type not in CONVERSIONS]
    return [node.output[0] for node in nodes if not ran[XNNPACK] or is_left(node)]


def differs_from_cpu(model: onnx.ModelProto) -> bool:
    """On a ramp, and by more than two steps or a hundredth of the largest result."""
    feeds = ones(model) or {}
    for values in feeds.values():
        if values.ndim > 1 and values.dtype.kind in "fiu":
            values.flat = np.arange(values.size) % 5
    data = model.SerializeToString()
    own = ort.InferenceSession(data, options(), [XNNPACK, CPU]).run(None, feeds)[0]
    try:
        usual = ort.InferenceSession(data, options(), [CPU]).run(None, feeds)[0]
    except Exception:  # the model is invalid, and only the CPU provider sees that
        return True
    tolerance = 0.01 * np.abs(usual).max() if usual.dtype.kind == "f" else 2
    return own.shape != usual.shape or bool(np.abs(own.astype(float) - usual).max() > tolerance)


def ask(probe: Probe) -> Answer:
    try:
        model = probe.model()  # Debian's onnx shares onnxruntime's schemas, and may object for it
        started(model, options(), [XNNPACK, CPU])
        ran = kernels_by_provider(model)
    except Exception as error:  # its errors share no narrower base
        return failure(error)
    if ran[XNNPACK] and differs_from_cpu(model):
        return Answer("doubt", words="its results are not the CPU provider's")
    left = left_to_cpu(model.graph, ran)
    return Answer("split", tuple(left)) if left else Answer("fits")


def without_halves(probe: Probe) -> list[Probe]:
    """The provider has float16 kernels only on Arm."""
    cases = [case for case in probe.cases() if "float16" not in case.inputs.replace("bfloat", "")]
    if not probe.each:
        return cases
    each = tuple(one for one in probe.each if one != "float16")
    return [replace(probe, each=each)] if cases else []


def write_kernel_table_of_wheel(spec: Path) -> None:
    prefix = Path(sys.prefix).parents[1]  # as install.sh lays it out
    command = [
        str(prefix / "bin/python"),
        "-B",
        "-m",
        "oracles.onnxruntime.kernel_table",
        str(spec),
    ]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(prefix / "wheel")}, check=True)


def main() -> None:
    write_kernel_table_of_wheel(FOLDER / "xnnpack-kernels.yaml")
    probes = [
        *limit_probes(FOLDER / "xnnpack.tests.yaml"),
        *limit_probes(FOLDER / "onnxruntime-arm-limits.tests.yaml"),
        *read_lines(Path(__file__).with_name("probes.yaml")),
        *(
            one
            for one in sweeps(NEWEST_OPSET, newest_only=True)
            if not one.name.startswith(MISTYPED)
        ),
    ]
    how = "Debian 13's build on x86-64, with session.qdqisint8allowed; the providers in its profile"
    record = Record(FOLDER / "xnnpack.record.json", TOOL, how, ["rpi5-xnnpack"])
    record.write((kept for probe in probes for kept in without_halves(probe)), Apart(ask))


if __name__ == "__main__":
    main()
