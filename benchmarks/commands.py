"""Lets the benchmarks drive a model that runs in Python.

Each line of input is a command, and gets one number in answer: "reset" starts afresh, "step" runs a
tick, "measure" gives a statistic that all contenders agree on, and "memory" the peak in bytes.
"""

import sys
from pathlib import Path
from typing import Any


def peak_memory() -> int:
    # Unlike getrusage, this does not count the process that started this one.
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


def serve(kinds: dict[str, Any]) -> None:
    make, size = kinds[sys.argv[1]], int(sys.argv[2])
    model = make(size)
    for line in sys.stdin:
        command = line.strip()
        if command == "reset":
            model = make(size)
        elif command == "step":
            model.step()
        answers = {"measure": model.measure, "memory": peak_memory}
        print(answers[command]() if command in answers else 0, flush=True)
