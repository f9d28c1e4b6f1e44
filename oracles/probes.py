"""Probes: small models in the notation of the specs' tests, which opfit reads too."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import onnx
import yaml
from numpy.typing import NDArray

SPECS = Path(__file__).parents[1] / "target_specs"
MODEL_KEYS = ("ir", "opset", "imports", "inputs", "outputs", "constants", "nodes")
CONSTANT = re.compile(r"(\w+)\s*\[([\d,\s]*)\]\s*(\w+)\s*(?:=\s*(\{[^}]*\}|[^,\s]+))?")

# Gives other values for a constant that the probe leaves as ones.
Filler = Callable[[NDArray[Any]], NDArray[Any]]


@dataclass(frozen=True)
class Probe:
    """One model, or one for each text in `each`, which stands in for $each."""

    name: str
    inputs: str
    nodes: str
    constants: str = ""
    outputs: str = "y"
    opset: str = "17"
    ir: str = "10"
    imports: str = '"com.microsoft" : 1'
    each: tuple[str, ...] = ()

    def cases(self) -> list["Probe"]:
        named = (replace(self, name=f"{self.name}[{each}]", each=()) for each in self.each)
        cases = [case.filled({"each": each}) for case, each in zip(named, self.each, strict=True)]
        return cases or [self]

    def filled(self, values: Mapping[str, str]) -> "Probe":
        parts: dict[str, Any] = {
            key: Template(getattr(self, key)).safe_substitute(values) for key in MODEL_KEYS
        }
        return replace(self, **parts)

    def model(self, filler: Filler | None = None) -> onnx.ModelProto:
        """With the types that ONNX can infer, and only the domains that it uses."""
        imports = f'"" : {self.opset}' + (f", {self.imports}" if self.imports else "")
        model = onnx.parser.parse_model(
            f"<ir_version: {self.ir}, opset_import: [{imports}]>"
            f" probe ({self.inputs}) => ({self.outputs}) {{ {self.nodes} }}"
        )
        for index in reversed(range(1, len(model.opset_import))):
            if f"{model.opset_import[index].domain}." not in self.nodes:
                del model.opset_import[index]
        for node in model.graph.node:
            node.name = node.name or next(iter(node.output), "")
        for entry in CONSTANT.finditer(self.constants):
            model.graph.initializer.append(_constant(entry, filler))
        return onnx.shape_inference.infer_shapes(model)


def _constant(entry: re.Match[str], filler: Filler | None) -> onnx.TensorProto:
    kind, dims, name, value = entry.groups()
    shape = [int(extent) for extent in re.findall(r"\d+", dims)]
    items = (value or "1").strip("{}")
    count = len(items.split(",")) if items.strip() else 0
    holder = onnx.parser.parse_graph(f"g () => () <{kind}[{count}] c = {{{items}}}> {{}}")
    array = np.resize(onnx.numpy_helper.to_array(holder.initializer[0]), shape)
    return onnx.numpy_helper.from_array(filler(array) if filler and not value else array, name)


def _read(path: Path) -> Any:  # noqa: ANN401
    return yaml.load(path.read_text(), yaml.BaseLoader)  # keeps numbers as they are typed


def _probe(name: str, entry: Mapping[str, Any]) -> Probe:
    parts: dict[str, Any] = {key: entry[key] for key in MODEL_KEYS if key in entry}
    return Probe(name, each=tuple(entry.get("each", ())), **parts)


def listed_probes(path: Path) -> list[Probe]:
    """From a YAML map of names to probes."""
    return [_probe(name, entry) for name, entry in _read(path).items()]


def limit_probes(tests: Path) -> Iterator[Probe]:
    """The models just inside and just outside each limit, from a spec's file of tests."""
    counts: dict[str, int] = {}
    for test in _read(tests)["tests"]:
        rule = test["rule"]
        counts[rule] = counts.get(rule, 0) + 1
        name = rule if counts[rule] == 1 else f"{rule} {counts[rule]}"
        for side in ("inside", "outside"):
            yield _probe(f"{name} {side}", test).filled(test[side])
