"""Probes on one line each, for the two oracles that ask onnxruntime.

    name @opset: y = Conv(float[1,2,5,5], float[3,2,$each,$each]=1) | 5 | 6

An operand stands where it is used: with a value it is a constant, and otherwise an input. The
file's `operands` name some that recur. The results y, y2, y3... are the outputs. After the nodes
come the texts for $each. The opset is optional, and may be followed by other domains' versions, or
by `ir`, as in `@17 ai.onnx.ml=5 ir=11`. Q, DQ and ms. are short for QuantizeLinear,
DequantizeLinear and com.microsoft.
"""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from oracles.probes import Probe

OPERAND = re.compile(r"([$\w]+)\[([^\]]*)\](?:=(\{[^}]*\}|[^,)\s]+))?")
IN_PLACE = re.compile(rf"(?<=[(,])( ?){OPERAND.pattern}(?=[,)])")
SHORT_NAMES = {
    r"\bQ(?=[(<])": "QuantizeLinear",
    r"\bDQ(?=[(<])": "DequantizeLinear",
    r"\bms\.": "com.microsoft.",
}


def written_out(heading: str, line: str, operands: Mapping[str, str]) -> Probe:
    for short, name in SHORT_NAMES.items():
        line = re.sub(short, name, line)
    nodes, *each = (part.strip() for part in line.split("|"))
    used = re.findall(r"(?<=[(,]) ?(\w+)(?=[,)])", " ".join([nodes, *(f"({one})" for one in each)]))
    made = re.findall(r"(\w+)(?:, \w*)* = ", nodes)
    declared = {name: operands[name] for name in used if name in operands and name not in made}

    def hoisted(operand: re.Match[str]) -> str:
        name = f"v{len(declared)}"
        declared[name] = operand[0].strip()
        return operand[1] + name

    nodes = IN_PLACE.sub(hoisted, nodes)
    opset, *words = (heading.partition(" @")[2] or "17").split()
    versions = dict(word.split("=") for word in words)
    ir = versions.pop("ir", "10")
    imports = ", ".join(f'"{domain}" : {version}' for domain, version in versions.items())
    return Probe(
        heading,
        inputs=", ".join(_typed(*item) for item in declared.items() if "=" not in item[1]),
        constants=", ".join(_typed(*item) for item in declared.items() if "=" in item[1]),
        nodes=nodes,
        outputs=", ".join(dict.fromkeys(re.findall(r"\by\d?\b", nodes))),
        opset=opset,
        ir=ir,
        imports=imports or Probe.imports,
        each=tuple(each),
    )


def _typed(name: str, operand: str) -> str:
    kind, _, value = operand.partition("=")
    if not value:
        return f"{kind.removesuffix('[]')} {name}"
    return f"{kind} {name}" if value == "1" else f"{kind} {name} = {value}"


def read_lines(path: Path) -> list[Probe]:
    lines = yaml.load(path.read_text(), yaml.BaseLoader)
    operands = lines.pop("operands", {})
    return [written_out(heading, line, operands) for heading, line in lines.items()]
