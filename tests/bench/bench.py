"""Usage: bench.py [NAME]...   Runs the named benchmarks, or all. Their files go under TMPDIR."""

import pathlib
import sys
import tempfile

import commands
import page_cpu
import quota_use
import scale
import steps

BENCHMARKS = {"quota": quota_use.run, "idle": quota_use.idle, "pages": page_cpu.pages, "steps": steps.run,
              "lists": scale.long_lists, "commands": commands.run, "large": scale.large}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(BENCHMARKS):
        sys.exit("The benchmarks are " + ", ".join(BENCHMARKS))
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n== {name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="saunter-bench-") as folder:
            BENCHMARKS[name](pathlib.Path(folder))
