"""Loads and runs a model as on Arm, in a process that may crash."""

import multiprocessing
import re
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any

import numpy as np
import onnx
import onnxruntime as ort
from numpy.typing import NDArray

from oracles.probes import Probe
from oracles.record import Answer

CPU = "CPUExecutionProvider"
TOOL = "onnxruntime " + ".".join(ort.__version__.split(".")[:2])
OPEN_EXTENT = 4
# What its messages hold besides the cause: codes, the node, and the place in its source.
PADDING = re.compile(
    r"\[ONNXRuntimeError\] : \d+ : \w+ : |.*Status Message: |Exception during \w+: "
    r"|This is an invalid model\. |\S+\.(cc|h):\d+ (.*?\(.*?\)( const)?( \[with .*?\])?|\w+) "
    r"|Node \(\w+\) Op \(\w+\) | for \S+\(\d+\) node with name.*|In Node, .*\) , "
    r"|, inferred types: .*"  # whose order changes from run to run
)

ort.set_default_logger_severity(4)


def options() -> Any:  # noqa: ANN401
    settings = ort.SessionOptions()
    settings.intra_op_num_threads = 1
    settings.log_severity_level = 4
    settings.add_session_config_entry("session.qdqisint8allowed", "1")  # the default on Arm
    return settings


def ones(model: onnx.ModelProto) -> dict[str, NDArray[Any]] | None:
    """A value for each input; None if NumPy lacks a type of the model's inputs or outputs."""
    for item in [*model.graph.input, *model.graph.output]:
        if item.type.tensor_type.elem_type >= onnx.TensorProto.COMPLEX64:
            return None
    feeds = {}
    for item in model.graph.input:
        tensor = item.type.tensor_type
        if not tensor.elem_type:
            return None
        shape = [dim.dim_value or OPEN_EXTENT for dim in tensor.shape.dim]
        value = "1" if tensor.elem_type == onnx.TensorProto.STRING else 1
        feeds[item.name] = np.full(
            shape, value, onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        )
    return feeds


def started(model: onnx.ModelProto, settings: Any, providers: list[str]) -> Any:  # noqa: ANN401
    """A session that has run once, if its inputs can be made."""
    data = model.SerializeToString()
    session = ort.InferenceSession(data, settings, providers, enable_fallback=0)
    session.disable_fallback()
    if (feeds := ones(model)) is not None:
        session.run(None, feeds)
    return session


def failure(error: Exception) -> Answer:
    return Answer("fails", words=PADDING.sub("", " ".join(str(error).split())))


class Apart:
    """Asks in another process, and starts a new one after a crash."""

    def __init__(self, ask: Callable[[Probe], Answer]) -> None:
        self._ask = ask
        self._pool = self._new_pool()

    def __call__(self, probe: Probe) -> list[Answer]:
        try:
            return [self._pool.submit(self._ask, probe).result()]
        except BrokenProcessPool:
            self._pool = self._new_pool()
            return [Answer("fails", words="the process dies")]

    @staticmethod
    def _new_pool() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, multiprocessing.get_context("fork"))
