"""Asks Aidge to export each probe as C++, runs that, and writes the record of the Aidge targets.

A probe `fits` if some flow gives the right values, unless the tutorials' flow silently gives wrong
ones. That, and wrong values in every flow that runs, is a `doubt`. It `fails` if no program runs.
"""

import multiprocessing
import os
import re
import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray

from oracles.aidge import flows, program
from oracles.probes import SPECS, Probe, limit_probes, listed_probes
from oracles.record import Answer, Record

PATIENCE_S = 30
OPEN_EXTENT = 2


class Outcome(NamedTuple):
    kind: Literal["not imported", "stops", "wrong", "right"]
    words: str = ""


def _drawn(like: NDArray[Any], random: np.random.Generator) -> NDArray[Any]:
    """Values that show a mixed-up axis. Those of int64 are sizes and axes, and stay."""
    if like.dtype == np.int64:
        return like
    if like.dtype.kind in "iub":
        return np.asarray(random.integers(0, 4, like.shape)).astype(like.dtype)
    return np.asarray(random.uniform(-1, 1, like.shape)).astype(like.dtype)


def _feeds(model: onnx.ModelProto) -> dict[str, NDArray[Any]]:
    random = np.random.default_rng(1)
    feeds = {}
    for value in model.graph.input:
        tensor = value.type.tensor_type
        shape = [extent.dim_value or OPEN_EXTENT for extent in tensor.shape.dim]
        ones = np.ones(shape, onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type))
        feeds[value.name] = _drawn(ones, random)
    return feeds


def model_of(probe: Probe) -> onnx.ModelProto:
    random = np.random.default_rng(0)
    return probe.model(lambda ones: _drawn(ones, random))


def _follow(model: onnx.ModelProto, flow: str, folder: Path, header: Path) -> Outcome:
    feeds = _feeds(model)
    try:
        flows.export(model, feeds, flow, folder / "export")
        printed = program.run(folder / "export", header)
    except flows.NotImportedError as error:
        return Outcome("not imported", str(error))
    except Exception as error:  # Aidge raises errors of every class
        words = re.sub(r"\x1b\[[\d;]*m", "", str(error)) or type(error).__name__
        return Outcome("stops", words)
    right = all(program.is_among(wanted, printed) for wanted in program.expected(model, feeds))
    return Outcome("right" if right else "wrong")


def _child(model: onnx.ModelProto, flow: str, folder: Path, header: Path, pipe: Connection) -> None:
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    try:
        pipe.send(_follow(model, flow, folder, header))
    except Exception as error:  # the parent reports it
        pipe.send(RuntimeError(f"onnxruntime gives nothing to compare with: {error}"))


def attempt(model: onnx.ModelProto, flow: str, header: Path) -> Outcome:
    """In a fork, since Aidge may crash or hang."""
    answers, pipe = multiprocessing.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder, answers:
        arguments = (model, flow, Path(folder), header, pipe)
        child = multiprocessing.get_context("fork").Process(target=_child, args=arguments)
        child.start()
        pipe.close()
        try:
            outcome = answers.recv() if answers.poll(PATIENCE_S) else Outcome("stops", "it hangs")
        except EOFError:
            outcome = Outcome("stops", "it crashes")
        child.kill()
        child.join()
    if not isinstance(outcome, Outcome):
        raise outcome
    return outcome


def outcomes_of(model: onnx.ModelProto, header: Path) -> dict[str, Outcome]:
    """By flow, up to the first that settles the matter."""
    outcomes = {}
    for flow in flows.FLOWS:
        outcomes[flow] = attempt(model, flow, header)
        if outcomes[flow].kind in ("right", "not imported"):
            break
    return outcomes


def answer_of(outcomes: Mapping[str, Outcome]) -> Answer:
    first = outcomes["tutorial"]
    flow, last = list(outcomes.items())[-1]
    if first.kind == "right":
        return Answer("fits")
    if last.kind == "right":
        return Answer(
            "doubt" if first.kind == "wrong" else "fits", words=f"right in the {flow} flow"
        )
    if any(outcome.kind == "wrong" for outcome in outcomes.values()):
        return Answer("doubt", words="right in no flow")
    return Answer("fails", words="not imported" if first.kind == "not imported" else first.words)


def main() -> None:
    record = Record(
        SPECS / "arm/aidge.record.json",
        tool=f"Aidge {version('aidge_export_cpp')}",
        how=f"float32 on x86-64, built with g++ and run; flows: {', '.join(flows.FLOWS)}",
        targets=["rpi5-aidge"],
    )
    probes = [
        *limit_probes(SPECS / "arm/aidge.tests.yaml"),
        *listed_probes(Path(__file__).with_name("probes.yaml")),
    ]
    flows.hasten()
    with tempfile.TemporaryDirectory() as folder:
        header = program.precompile(Path(folder))
        record.write(probes, lambda probe: [answer_of(outcomes_of(model_of(probe), header))])


if __name__ == "__main__":
    main()
