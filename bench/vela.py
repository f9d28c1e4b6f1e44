"""Sets `opfit inspect` beside Vela on .tflite files, and prints a Markdown table.

Each runs as its users run it, in a new process, and the two take turns.
"""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from processes import BenchError, add_program_option, processor, run

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Result:
    cpu_seconds: float
    npu_ms: float  # the tool's estimate for the model


@dataclass(frozen=True)
class Row:
    name: str
    ours: Result
    theirs: Result

    @property
    def speed_ratio(self) -> float:
        return self.theirs.cpu_seconds / self.ours.cpu_seconds


def ask_opfit(program: Path, model: Path, target: str) -> Result:
    finished = run(program, "inspect", model, "-t", target, "--format", "json")
    (result,) = json.loads(finished.output)["results"]
    return Result(finished.cpu_seconds, result["estimate"]["target_ms"])


def ask_vela(program: Path, model: Path, target: str) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--accelerator-config", target, "--output-dir", folder]
        finished = run(program, model, *options, stderr=subprocess.DEVNULL)
        (summary,) = csv.DictReader(next(Path(folder).glob("*_summary_*")).read_text().splitlines())
    return Result(finished.cpu_seconds, float(summary["inference_time"]) * 1000)


def median(results: Sequence[Result]) -> Result:
    return Result(statistics.median(one.cpu_seconds for one in results), results[0].npu_ms)


def measure(arguments: argparse.Namespace, model: Path) -> Row:
    name = model.resolve().parent.name if model.stem == "model" else model.stem
    print(f"Measuring {name}", file=sys.stderr)
    ours, theirs = [], []
    for _ in range(arguments.rounds):
        theirs.append(ask_vela(arguments.vela, model, arguments.target))
        ours.append(ask_opfit(arguments.opfit.absolute(), model, arguments.target))
    return Row(name, median(ours), median(theirs))


def table(rows: Sequence[Row]) -> str:
    lines = [
        "| Model | opfit, ms | Vela, ms | Speed ratio | opfit's estimate, ms | Vela's, ms |",
        "|-|-:|-:|-:|-:|-:|",
    ]
    for row in rows:
        name = row.name.replace("|", "\\|")
        lines.append(
            f"| {name} | {row.ours.cpu_seconds * 1000:.1f} | {row.theirs.cpu_seconds * 1000:.0f} "
            f"| {row.speed_ratio:.0f} | {row.ours.npu_ms:.3g} | {row.theirs.npu_ms:.3g} |"
        )
    mean = statistics.geometric_mean(row.speed_ratio for row in rows)
    return "\n".join([*lines, f"| Geometric mean | | | {mean:.0f} | | |"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path, metavar="MODEL", help=".tflite")
    add_program_option(parser)
    parser.add_argument("--vela", type=Path, default=ROOT / ".deps/oracles/vela/bin/vela")
    parser.add_argument("--target", default="ethos-u55-128", help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=5, help="turns for each; default: 5")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be above zero")
    for file in (arguments.opfit, arguments.vela, *arguments.models):
        if not file.is_file():
            parser.error(f"{file} is not a file")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    rows = []
    for model in arguments.models:
        try:
            rows.append(measure(arguments, model))
        except BenchError as error:
            print(f"{model} is left out: {error}", file=sys.stderr)
    if rows:
        caption = f"{processor()}; {arguments.target}; the median CPU time of {arguments.rounds}."
        print(table(rows), caption, sep="\n\n")
    return int(len(rows) < len(arguments.models))


if __name__ == "__main__":
    sys.exit(main())
