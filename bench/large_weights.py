"""Runs opfit on a model of over 2 GB under a cap on private memory, and prints a Markdown table.

The temporary folder needs room for the model twice.
"""

import argparse
import random
import struct
import tempfile
from pathlib import Path

from processes import add_program_option, run

CAP_BYTES = 200_000_000
CHANNELS = 2048
WEIGHT_BYTES = CHANNELS * CHANNELS * 4
LAYERS_PER_PIECE = 20
TARGET = "kv260"


def write_model(folder: Path, layers: int) -> Path:
    """A row of Convs, split now and then by an Erf, which the target lacks."""
    generator = random.Random(0)
    weights, nodes = [], []
    with (folder / "weights.bin").open("wb") as file:
        for at in range(layers):
            place = f'"location": "weights.bin", "offset": "{file.tell()}"'
            weights.append(
                f'float[{CHANNELS},{CHANNELS},1,1] w{at} = [{place}, "length": "{WEIGHT_BYTES}"]'
            )
            row = (generator.random() * 2 / CHANNELS for _ in range(CHANNELS))
            file.writelines([struct.pack(f"<{CHANNELS}f", *row)] * CHANNELS)
            activation = "Relu" if (at + 1) % LAYERS_PER_PIECE else "Erf"
            nodes.append(f"c{at} = Conv(t{at}, w{at}) t{at + 1} = {activation}(c{at})")
    tensor = f"float[1,{CHANNELS},2,2]"
    model = folder / "model.onnxtxt"
    model.write_text(
        f'<ir_version: 8, opset_import: ["" : 17]> g ({tensor} t0) => ({tensor} t{layers}) '
        f"<{', '.join(weights)}> {{ {' '.join(nodes)} }}"
    )
    return model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_program_option(parser)
    parser.add_argument("--layers", type=int, default=160, help="of 17 MB each; default: 160")
    arguments = parser.parse_args()
    # This limit counts the heap and the stacks, but no file that is mapped to be read.
    capped = ["prlimit", f"--data={CAP_BYTES}", arguments.opfit]
    print("| Command | CPU, s | Peak with the mapped weights, MB |\n|-|-:|-:|")
    with tempfile.TemporaryDirectory() as folder:
        model = write_model(Path(folder), arguments.layers)
        for command, output in (("inspect", "report.json"), ("partition", "plan")):
            cost = run(*capped, command, model, "-t", TARGET, "-o", Path(folder, output))
            print(f"| {command} | {cost.cpu_seconds:.2f} | {cost.peak_bytes / 1e6:.0f} |")
        data_files = len(list(Path(folder, "plan").glob("*.data")))
    print(
        f"\n{arguments.layers * WEIGHT_BYTES / 1e9:.1f} GB of weights went to {data_files} files."
    )
    print(f"Both commands ran under a cap of {CAP_BYTES / 1e6:.0f} MB on private memory.")


if __name__ == "__main__":
    main()
