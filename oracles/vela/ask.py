"""Converts each probe with opfit, asks Vela about it, and writes the Ethos-U's record."""

import subprocess
import tempfile
from importlib.metadata import version
from pathlib import Path

import onnx

from oracles.probes import SPECS, Probe
from oracles.record import Answer, Record
from oracles.vela.compiler import VelaError, compile_file
from oracles.vela.shorthand import quantized_probes

PROGRAM = SPECS.parent / "build" / "opfit"
# Vela has one list of limits for all sizes of a family.
TARGETS = ("ethos-u55-128", "ethos-u65-256", "ethos-u85-256")


def answer(model: Path, target: str) -> Answer:
    try:
        left = {operator.op for operator in compile_file(model, target).left}
    except VelaError as error:
        words = str(error).partition("Semantics.")[2] or str(error)
        return (
            Answer("fails", words=words.strip(" -\n").partition("\n")[0])
            if words
            else Answer("crash")
        )
    return Answer("split", tuple(sorted(left))) if left else Answer("fits")


def ask(probe: Probe) -> list[Answer]:
    with tempfile.TemporaryDirectory() as folder:
        written, converted = Path(folder, "probe.onnx"), Path(folder, "probe.tflite")
        onnx.save(probe.model(), written)
        command = [str(PROGRAM), "convert", str(written), "-o", str(converted)]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
        if finished.returncode != 0:
            raise SystemExit(f"{probe.name}: {finished.stderr}")
        return [answer(converted, target) for target in TARGETS]


def main() -> None:
    record = Record(
        SPECS / "ethos-u" / "ethos-u.record.json",
        f"Vela {version('ethos-u-vela')}",
        "with no flag but the accelerator's name, on what opfit convert writes",
        TARGETS,
    )
    record.write(quantized_probes(Path(__file__).with_name("probes.yaml")), ask)


if __name__ == "__main__":
    main()
