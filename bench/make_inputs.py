"""Usage: make_inputs.py MODEL FOLDER

Writes the model's inputs as input_N.npy. A model in the text format, which onnxruntime cannot
read, is also written as model.onnx.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray


def random_input(value: onnx.ValueInfoProto, generator: np.random.Generator) -> NDArray[np.generic]:
    tensor = value.type.tensor_type
    shape = [dimension.dim_value for dimension in tensor.shape.dim]
    if not tensor.HasField("shape") or any(extent <= 0 for extent in shape):
        sys.exit(
            f"The input {value.name!r} has no fixed size. "
            "Put input_N.pb files in a test_data_set_0 folder beside the model."
        )
    dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
    if dtype.kind == "f":
        return np.asarray(generator.random(shape)).astype(dtype)
    # Wider integers are often indices, so they stay small.
    limit = 256 if dtype in (np.int8, np.uint8) else 2
    return np.asarray(generator.integers(0, limit, shape)).astype(dtype)


def stored_input(file: Path) -> NDArray[np.generic]:
    if not file.is_file():
        sys.exit(f"{file} is missing. The folder needs one file for each of the model's inputs.")
    return onnx.numpy_helper.to_array(onnx.load_tensor(file))


def load(path: Path) -> onnx.ModelProto:
    warnings.filterwarnings("ignore", "The onnxtxt format is experimental")
    try:
        return onnx.load(path, load_external_data=False)
    except Exception as error:  # onnx's readers share no narrower base
        sys.exit(f"{path} is not an ONNX model: {error}")


def main(path: Path, folder: Path) -> None:
    model = load(path)
    if path.suffix == ".onnxtxt":
        onnx.save(model, folder / "model.onnx")
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in weights]
    stored = path.parent / "test_data_set_0"
    generator = np.random.default_rng(0)
    for index, value in enumerate(inputs):
        file = stored / f"input_{index}.pb"
        array = stored_input(file) if stored.is_dir() else random_input(value, generator)
        np.save(folder / f"input_{index}.npy", array)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
