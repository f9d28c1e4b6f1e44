"""A probe for each version of each operator, with each type that its schema allows."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import onnx
import yaml

from oracles.onnxruntime.kernel_table import Schema, full_name, is_standard, schema_versions
from oracles.onnxruntime.shorthand import written_out
from oracles.probes import Probe

TYPES = (
    *("float", "double", "float16", "bfloat16", "bool", "string"),
    *("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
    *("float8e4m3fn", "int4"),
)
FUNCTIONS = {schema.name for schema in onnx.defs.get_function_ops()}
USUAL_CALL = "(T[2,4])"
OLDEST_OPSET = 6  # the last that onnxruntime does not promise to load


def _calls() -> dict[str, dict[int, str]]:
    """By operator, and by the opset from which it is written so."""
    text = Path(__file__).with_name("operators.yaml").read_text()
    calls = {}
    for names, call in yaml.load(text, yaml.BaseLoader).items():
        for name in names.replace("ms.", "com.microsoft.").split(", "):
            versions = {"1": call} if isinstance(call, str) else call
            calls[name] = {int(opset): line for opset, line in versions.items()}
    return calls


def _sweep(schema: Schema, opset: int, call: str) -> Probe:
    name = full_name(schema.domain, schema.name)
    nodes = call.replace("OP", name) if "OP" in call else f"y = {name}{call}"
    version = f"17 {schema.domain}={opset}" if schema.domain else opset
    probe = written_out(f"{name} @{version}", re.sub(r"\bT\[", "$each[", nodes), {})
    swept = re.findall(r"\$each\S* (\w+)", probe.inputs)
    if not swept:
        return probe
    operands = probe.nodes.rpartition("(")[2].rstrip(")").split(", ")
    index = operands.index(swept[0]) if swept[0] in operands else 0
    allowed = " ".join(schema.inputs[min(index, len(schema.inputs) - 1)].types)
    types = tuple(kind for kind in TYPES if f"tensor({kind})" in allowed)
    is_a_guess = call == USUAL_CALL and not is_standard(schema) and schema.min_input > 1
    return replace(probe, each=types[:1] if opset == OLDEST_OPSET or is_a_guess else types)


def _opsets(schema: Schema, last: int) -> list[int]:
    """Its first, the first that is promised, and both sides of where most definitions lapse."""
    opsets = {schema.since_version}
    if not schema.domain:
        opsets = {max(schema.since_version, opset) for opset in (OLDEST_OPSET, OLDEST_OPSET + 1)}
        if is_standard(schema) and schema.name in FUNCTIONS:
            opsets |= {18, 19}
    return sorted(opset for opset in opsets if schema.since_version <= opset <= last)


def sweeps(newest_opset: int, newest_only: bool = False) -> Iterator[Probe]:
    calls = _calls()
    for schema, last in schema_versions():
        if schema.since_version > newest_opset or (newest_only and last < newest_opset):
            continue
        forms = calls.get(full_name(schema.domain, schema.name), {1: USUAL_CALL})
        for opset in _opsets(schema, last)[-1 if newest_only else 0 :]:
            call = forms[max(since for since in forms if since <= opset)]
            if call != "none":
                yield _sweep(schema, opset, call)
