"""Compiles and runs the C++ that Aidge exported, and compares what it prints with onnxruntime."""

import itertools
import json
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray

COMPILER = ("g++", "-std=c++17", "-O0", "-w", "-pipe", "-fuse-ld=gold")
# Those that every export includes, so that no missing #include is hidden.
HEADERS = "cassert cmath cstddef cstdint cstdio limits type_traits"
# Every export includes <complex> too, which doubles the compile time, and few use it.
WITHOUT_COMPLEX = "#define _GLIBCXX_COMPLEX\nnamespace std::complex_literals {}\n"
TOLERANCE = 0.02  # of the largest value, which lets a quantizer round the other way


class BrokenProgramError(Exception):
    """It does not compile, or does not run to its end."""


def precompile(folder: Path) -> Path:
    """The standard headers are most of a small program's compile time."""
    header = folder / "standard.h"
    header.write_text("".join(f"#include <{name}>\n" for name in HEADERS.split()) + WITHOUT_COMPLEX)
    subprocess.run([*COMPILER, "-x", "c++-header", header], check=True)
    return header


def run(export: Path, header: Path) -> list[NDArray[Any]]:
    """The values of each output."""
    main = (export / "main.cpp").read_text()
    for output in json.loads((export / ".aidge-export.json").read_text())["outputs"]:
        # It would print only the first hundred.
        loop = rf'({output["name"]}:\\n"\);\s+for \(int o = 0; o < )\d+'
        main = re.sub(loop, rf"\g<1>{output['size']}", main)
    parts = [*export.glob("data/*.cpp"), *export.glob("dnn/src/**/*.cpp")]
    source = "".join(f'#include "{part}"\n' for part in parts) + main
    folders = [f"-I{export / folder}" for folder in (".", "dnn", "dnn/include")]
    for shortcut in ([f"-include{header}"], []):
        command = [*COMPILER, *folders, *shortcut, "-xc++", "-", f"-o{export}/program"]
        built = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
        if built.returncode == 0:
            break
    else:
        raise BrokenProgramError(built.stderr.partition("error: ")[2].partition("\n")[0])
    ran = subprocess.run([export / "program"], capture_output=True, text=True, check=False)
    if ran.returncode != 0:
        raise BrokenProgramError(f"the program ends with status {ran.returncode}")
    lines = re.findall(r"_output_\d+:\n([^O\n]*)", ran.stdout)
    return [np.array(line.split(), dtype=float) for line in lines]


def expected(model: onnx.ModelProto, feeds: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return [np.asarray(result, dtype=float) for result in session.run(None, dict(feeds))]


def is_among(wanted: NDArray[Any], printed: Sequence[NDArray[Any]]) -> bool:
    """With its axes in any order, as the export chooses the layout and the order of its outputs."""
    margin = TOLERANCE * np.abs(wanted[np.isfinite(wanted)]).max(initial=1e-4)
    return any(
        np.allclose(values, wanted.transpose(axes).ravel(), rtol=0, atol=margin, equal_nan=True)
        for values in printed
        if values.size == wanted.size
        for axes in itertools.permutations(range(wanted.ndim))
    )
