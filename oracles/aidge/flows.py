"""The ways in which a user can lead a model through Aidge's importer and its C++ export."""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import aidge_backend_cpu  # noqa: F401 - it registers the kernels that fold constants
import aidge_core
import aidge_export_cpp
import aidge_onnx
import jinja2
import onnx
from aidge_core import export_utils, mem_info
from aidge_core.export_utils.config import ExportConfig
from numpy.typing import NDArray

# That of Aidge's tutorials, and then those that differ from it in one setting.
FLOWS = ("tutorial", "channels-first", "legacy", "simplified", "untested")
CHANNELS_FIRST = {3: "ncw", 4: "nchw"}


class NotImportedError(Exception):
    """The importer left placeholders, which no flow exports."""


def hasten() -> None:
    """Drops the charts of memory, and compiles each template once instead of at every use."""
    mem_info.log_meminfo = mem_info.log_meminfo_text = lambda *_, **__: None

    @functools.cache
    def environment(folder: str) -> jinja2.Environment:
        loader = jinja2.FileSystemLoader(folder)
        made = jinja2.Environment(
            loader=loader, undefined=jinja2.StrictUndefined, keep_trailing_newline=True
        )
        made.filters["c_literal"] = export_utils.code_generation.value_to_c_literal
        return made

    export_utils.code_generation.Environment = lambda loader, **_: environment(*loader.searchpath)
    for package in (export_utils, aidge_export_cpp):
        for template in Path(package.__file__).parent.glob("templates/**/*.jinja"):
            for name in (template.name, f"./{template.name}"):
                environment(str(template.parent)).get_template(name)


def export(
    model: onnx.ModelProto, feeds: Mapping[str, NDArray[Any]], flow: str, folder: Path
) -> None:
    graph = aidge_onnx.convert_onnx_to_aidge(model)
    placeholders = {
        node.type()
        for node in graph.get_nodes()
        if isinstance(node.get_operator(), aidge_core.GenericOperatorOp)
    }
    if placeholders:
        raise NotImportedError(", ".join(sorted(placeholders)))

    tensors = [aidge_core.Tensor(values) for values in feeds.values()]
    for tensor in tensors:
        layout = CHANNELS_FIRST.get(len(tensor.dims), "default")
        tensor.set_data_format(getattr(aidge_core.dformat, layout))
    graph.set_backend("cpu")
    aidge_core.remove_flatten(graph)
    aidge_core.fuse_batchnorm(graph)
    if flow == "simplified":
        shapes = {name: [list(values.shape)] for name, values in feeds.items()}
        aidge_onnx.onnx_cleaner.simplify_graph(graph, shapes, training_safe=False)
    config = ExportConfig(
        export_folder=str(folder),
        cuda=False,
        compile=False,
        dformat=CHANNELS_FIRST.get(len(tensors[0].dims)) if flow == "channels-first" else None,
        legacy=flow == "legacy",
    )
    export_utils.export(graph, config, tensors, nb_test=0 if flow == "untested" else 1)
