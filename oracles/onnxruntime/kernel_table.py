"""Writes a spec's `kernels` from the registry of the installed onnxruntime's CPU provider."""

import itertools
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import onnx
import onnxruntime as ort
from onnxruntime.capi import _pybind_state as registry

from oracles.onnxruntime.session import CPU, TOOL, options

Schema = Any
# The types that some operands may have, such as {"in0,in1": {"float32"}}.
Constraints = dict[str, frozenset[str]]

DOMAINS = ("", "ai.onnx.ml", "com.microsoft")  # the others are internal, or only for x86
OPEN_END = 2**31 - 1
TYPE_NAMES = {"float": "float32", "double": "float64"}
# What the kernels demand as they are made or run, though neither schema nor registry says so.
NEEDED_ATTRIBUTES = {
    "ImageScaler": ["bias"],
    "ParametricSoftplus": ["alpha", "beta"],
    "ScaledTanh": ["alpha", "beta"],
}
TYPED_AS_THE_SCALE = {"QuantizeLinear": "in0", "DequantizeLinear": "out0"}
MIXED_SCALES_OPSET = 23


def full_name(domain: str, op: str) -> str:
    return f"{domain}.{op}" if domain else op


def schema_versions() -> Iterator[tuple[Schema, int]]:
    """Each schema that a model may use, with the last opset that it serves."""
    schemas = [one for one in registry.get_all_operator_schema() if one.domain in DOMAINS]
    schemas.sort(key=lambda one: (one.domain, one.name, one.since_version))
    for _, group in itertools.groupby(schemas, lambda one: (one.domain, one.name)):
        for schema, later in itertools.pairwise([*group, None]):
            if schema and not schema.deprecated:
                yield schema, later.since_version - 1 if later else OPEN_END


def _type_names(types: Any) -> frozenset[str]:  # noqa: ANN401
    names = (one[7:-1] if one.startswith("tensor(") else "container" for one in types)
    return frozenset(TYPE_NAMES.get(name, name) for name in names)


def is_standard(schema: Schema) -> bool:
    """Whether ONNX defines it, so that opfit holds its nodes against that definition."""
    return "onnx/defs/" in schema.file


def _constraints(schema: Schema, kernel: Any) -> Constraints:  # noqa: ANN401
    groups = defaultdict(list)
    for side, operands in (("in", schema.inputs), ("out", schema.outputs)):
        for index, operand in enumerate(operands):
            groups[operand.typeStr].append((f"{side}{index}", operand))
    constraints = {}
    for variable, members in groups.items():
        place, first = members[0]
        allowed = _type_names(first.types)
        stated = kernel.type_constraints.get(variable) or kernel.type_constraints.get(first.name)
        types = allowed & _type_names(stated) if stated else allowed
        if not is_standard(schema):
            shared = [place for place, operand in members if operand.isHomogeneous]
            constraints[",".join(shared) or place] = types
        elif types != allowed:
            constraints[place] = types
    if schema.since_version >= MIXED_SCALES_OPSET and schema.name in TYPED_AS_THE_SCALE:
        floats = TYPED_AS_THE_SCALE[schema.name]
        constraints[f"in1,{floats}"] = constraints.pop(floats, frozenset()) or constraints["in1"]
        del constraints["in1"]
    return constraints


def _merged(kernels: list[Constraints]) -> list[Constraints]:
    """Two kernels that differ in one constraint are one."""
    for one, other in itertools.combinations(kernels, 2):
        if not one or not other:
            return [{}]
        if one.keys() == other.keys() and sum(one[key] != other[key] for key in one) <= 1:
            rest = [kernel for kernel in kernels if kernel not in (one, other)]
            return _merged([{key: one[key] | other[key] for key in one}, *rest])
    return kernels


def _objection(node: onnx.NodeProto, opsets: dict[str, int], ir: int = 8) -> str:
    def typed(name: str) -> onnx.ValueInfoProto:
        return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)

    inputs, outputs = [typed(name) for name in node.input], [typed(node.output[0])]
    model = onnx.helper.make_model(
        onnx.helper.make_graph([node], "g", inputs, outputs),
        opset_imports=[onnx.helper.make_opsetid(*item) for item in ({"": 13} | opsets).items()],
        ir_version=ir,
    )
    try:
        ort.InferenceSession(model.SerializeToString(), options(), [CPU], enable_fallback=0)
    except Exception as error:  # its errors share no narrower base
        return str(error)
    return ""


def _checks_attributes(schema: Schema) -> bool:
    inputs = [f"x{index}" for index in range(schema.min_input)]
    outputs = [f"y{index}" for index in range(max(1, schema.min_output))]
    node = onnx.helper.make_node(schema.name, inputs, outputs, domain=schema.domain, unheard_of=1)
    return "Unrecognized attribute" in _objection(node, {schema.domain: schema.since_version})


def _signature(schema: Schema) -> list[str]:
    if is_standard(schema):
        return []
    needs = [f"in{at}" for at, one in enumerate(schema.inputs) if one.option.name != "Optional"]
    needs += sorted(name for name, one in schema.attributes.items() if one.required)
    needs += NEEDED_ATTRIBUTES.get(schema.name, [])
    terms = [f"needs={','.join(needs)}"]
    if _checks_attributes(schema):
        terms.append(f"allows={','.join(sorted(schema.attributes))}")
    return terms


def _serves(kernel: Any, since: int) -> bool:  # noqa: ANN401
    """One with an open end serves only the version that it was written for."""
    first, last = kernel.version_range
    return bool(first == since or first < since <= last < OPEN_END)


def _operators() -> dict[str, list[str]]:
    kernels = defaultdict(list)
    for kernel in registry.get_all_opkernel_def():
        if kernel.provider == CPU:
            kernels[kernel.domain, kernel.op_name].append(kernel)
    spans: dict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for schema, last in schema_versions():
        own = kernels[schema.domain, schema.name]
        found = [_constraints(schema, one) for one in own if _serves(one, schema.since_version)]
        found.sort(key=lambda one: [sorted(types) for types in one.values()])
        for constraints in _merged([one for one in found if all(one.values())]):
            terms = [f"{key}={','.join(sorted(types))}" for key, types in constraints.items()]
            text = " ".join(terms + _signature(schema))
            rows = spans[full_name(schema.domain, schema.name)]
            before = next(
                (row for row in rows if row[1:] == (schema.since_version - 1, text)), None
            )
            if before:
                rows.remove(before)
            rows.append((before[0] if before else schema.since_version, last, text))
    return {op: [_line(*row) for row in sorted(rows)] for op, rows in spans.items()}


def _line(first: int, last: int, text: str) -> str:
    opsets = f"{first}-" if last == OPEN_END else f"{first}-{last}" if last > first else f"{first}"
    return f"{opsets} {text}".strip()


def _newest(known: int, objection: Callable[[int], str]) -> int:
    return next(version for version in itertools.count(known) if objection(version + 1))


def write_kernel_table(spec: Path) -> None:
    relu = onnx.helper.make_node("Relu", ["x"], ["y"])
    ir = _newest(8, lambda version: _objection(relu, {}, version))
    opset = _newest(13, lambda version: _objection(relu, {"": version}))
    ml_opset = _newest(1, lambda version: _objection(relu, {"ai.onnx.ml": version}))
    lines = [
        f"# The kernels of {TOOL}'s CPU provider on x86-64. `make oracles` writes this file.",
        f"schema: 1\nname: {spec.stem}\nabstract: true\nkernels:\n  ir: {ir}",
        f"  opsets: {{ai.onnx: {opset}, ai.onnx.ml: {ml_opset}}}\n  ops:",
    ]
    for op, kernels in _operators().items():
        lines += [f"    {op}: |", *(f"      {kernel}" for kernel in kernels)]
    spec.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    write_kernel_table(Path(sys.argv[1]))
