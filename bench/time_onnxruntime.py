"""Usage: time_onnxruntime.py MODEL INPUTS THREADS SECONDS

Runs the model for SECONDS, and prints as JSON the median time of an inference and the peak memory.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np


def memory_bytes(field: str) -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


def main(model: str, inputs: Path, threads: int, seconds: float) -> None:
    # A C++ program that links onnxruntime pays for the library, but not for Python and numpy.
    interpreter_bytes = memory_bytes("VmRSS")
    import onnxruntime

    def load(exact: bool) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # errors are raised anyway
        # Without this its integer sums saturate on a CPU that lacks VNNI. opfit's never do.
        options.add_session_config_entry("session.x64quantprecision", str(int(exact)))
        return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    try:
        session, exact = load(exact=True), True
    except Exception:  # its errors share no narrower base; this mode fails on shared zero points
        session, exact = load(exact=False), False
    feeds = {
        value.name: np.load(inputs / f"input_{index}.npy")
        for index, value in enumerate(session.get_inputs())
    }

    # It lays out its buffers during the first two runs.
    for _ in range(2):
        session.run(None, feeds)
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < 3:
        session.run(None, feeds)
        times.append(time.perf_counter() - start)

    result = {
        "exact": exact,
        "peak_bytes": memory_bytes("VmHWM") - interpreter_bytes,
        "seconds": statistics.median(times),
        "version": onnxruntime.__version__,
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))
