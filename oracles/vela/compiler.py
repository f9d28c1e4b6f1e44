"""Runs Vela on a TFLite file, with no flag but the accelerator's name."""

import csv
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ai_edge_litert import schema_py_generated as schema
from ethosu.vela import vela

COMPILED = "ethos-u"
BUILTINS = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}


@dataclass(frozen=True)
class Operator:
    op: str
    result: str  # the name of its first output


@dataclass(frozen=True)
class Compiled:
    left: list[Operator]  # to the CPU
    subgraphs: int
    ms: float  # Vela's estimate, which leaves the CPU out


class VelaError(Exception):
    """Vela wrote no file."""


def _operator(model: Any, operator: Any) -> Operator:  # noqa: ANN401
    code = model.OperatorCodes(operator.OpcodeIndex())
    builtin = BUILTINS[max(code.BuiltinCode(), code.DeprecatedBuiltinCode())]
    tensors = model.Subgraphs(0).Tensors
    result = tensors(operator.Outputs(0)).Name() if operator.OutputsLength() else None
    op = code.CustomCode().decode() if builtin == "CUSTOM" else builtin
    return Operator(op, (result or b"").decode())


def operators(path: Path) -> list[Operator]:
    """Those of the first subgraph."""
    model = schema.Model.GetRootAs(path.read_bytes())
    graph = model.Subgraphs(0)
    return [_operator(model, graph.Operators(at)) for at in range(graph.OperatorsLength())]


def run(arguments: list[str], log: Path) -> bool:
    """In a child, which spares Python's start and survives Vela's aborts."""
    sys.stdout.flush()
    child = os.fork()
    if child == 0:
        status = 1
        try:
            with log.open("w") as stream:
                os.dup2(stream.fileno(), sys.stdout.fileno())
                os.dup2(stream.fileno(), sys.stderr.fileno())
            status = vela.main(arguments)
        except Exception as error:
            print(f"Error: {error}")
        finally:
            sys.stdout.flush()
            os._exit(status)
    return os.waitpid(child, 0)[1] == 0


def compile_file(path: Path, target: str) -> Compiled:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        log = folder / "log"
        if not run([str(path), "--accelerator-config", target, "--output-dir", name], log):
            raise VelaError(log.read_text(errors="replace").partition("Error: ")[2])
        (summary,) = csv.DictReader(next(folder.glob("*_summary_*")).read_text().splitlines())
        kept = operators(next(folder.glob("*_vela.tflite")))
    left = [operator for operator in kept if operator.op != COMPILED]
    return Compiled(left, len(kept) - len(left), float(summary["inference_time"]) * 1000)
