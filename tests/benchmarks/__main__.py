"""Run persmod beside its peers: `python -m tests.benchmarks [SUITE ...] [--only TEXT]`."""

import argparse
import importlib
import math
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean

from tests.benchmarks.harness import compare


def main():
    suites = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", default=suites, help=", ".join(suites))
    parser.add_argument("--only", default="", help="run the cases whose name holds this text")
    parser.add_argument("--patience", type=float, default=120, help="seconds for a contestant")
    options = parser.parse_args()
    print("case, fastest peer's time / ours, then each best time and peak memory")
    for suite in options.suites:
        ratios = defaultdict(list)
        for case in importlib.import_module(f"tests.benchmarks.bench_{suite}").cases():
            if options.only in case.name:
                ratio = compare(case, options.patience)
                if case.group and not math.isnan(ratio):
                    ratios[case.group].append(ratio)
        for group, values in ratios.items():
            print(
                f"{group}: geometric mean {geometric_mean(values):.3g}x, least {min(values):.3g}x"
            )


if __name__ == "__main__":
    main()
