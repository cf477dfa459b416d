"""Run the benchmarks: python -m benchmarks [SECTION ...]."""

import sys
from importlib import import_module

USUAL = ["accuracy", "speed", "scaling", "likelihoods", "own_data"]
SLOW = ["grading"]  # run only when named


def main(sections: list[str]) -> None:
    if unknown := [name for name in sections if name not in USUAL + SLOW]:
        sys.exit(f"No section called {unknown[0]!r}. Choose from: {', '.join(USUAL + SLOW)}")
    for name in sections or USUAL:
        print(f"\n## {name.replace('_', ' ').capitalize()}", flush=True)
        import_module(f"benchmarks.{name}").main()


if __name__ == "__main__":
    main(sys.argv[1:])
