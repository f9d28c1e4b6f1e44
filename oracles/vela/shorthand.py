"""Spells out the quantizers that probes.yaml leaves implied.

A capital letter is a tensor of integers, and the small letter its real values. So `Y = Relu(x)`
dequantizes the input X, and quantizes the result to the probe's type.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from oracles.probes import Probe

IMPORTS = '"tflite" : 1, "tflite.custom" : 1'
INTEGERS = re.compile(r"(?<![\w.\"])[A-Z](?![\w(<\"])")


def _dequantizers(declared: str, readers: str) -> Iterator[str]:
    for name in INTEGERS.findall(declared):
        if re.search(rf"\b{name.lower()}\b", readers):
            yield f"{name.lower()} = DequantizeLinear({name}, s)"


def _spelled_out(statement: str, readers: str) -> Iterator[str]:
    results, equals, call = statement.partition("=")
    yield INTEGERS.sub(lambda name: f"{name[0].lower()}_", results) + equals + call
    for name in INTEGERS.findall(results):
        yield f"{name} = QuantizeLinear({name.lower()}_, s, z)"
    yield from _dequantizers(results, readers)


def _probe(name: str, kind: str, entry: dict[str, str]) -> Probe:
    each = tuple(entry.get("each", ()))
    inputs, constants = entry["inputs"], entry.get("constants", "")
    readers = " ".join([entry["nodes"], *each])
    nodes = list(_dequantizers(f"{inputs} {constants}", readers))
    for statement in entry["nodes"].split(";"):
        nodes += _spelled_out(statement.strip(), readers)
    constants = ", ".join(filter(None, ["float[] s = 0.125, $type[] z = 0", constants]))
    imports = IMPORTS if "tflite." in readers else Probe.imports
    outputs = entry.get("outputs", "Y")
    probe = Probe(
        name, inputs, " ".join(nodes), constants, outputs, "21", imports=imports, each=each
    )
    return probe.filled({"type": kind})


def quantized_probes(path: Path) -> Iterator[Probe]:
    """One for each of an entry's `types`, which stands in for $type and is int8 by default."""
    for name, entry in yaml.load(path.read_text(), yaml.BaseLoader).items():
        for kind in entry.get("types", ["int8"]):
            yield _probe(f"{name} {kind}" if "types" in entry else name, kind, entry)
