"""Run the suites and print their tables, as they stand in docs/performance.md."""

import argparse
import inspect
import pkgutil
import re
import time
from importlib import import_module
from pathlib import Path

from benchmarks import measure, suites

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
HEAD = ["| Work | netmine | Peer | Result | Target | Met |", "|---|---|---|---|---|---|"]


def main():
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public datasets")
    parser.add_argument("--suite", nargs="+", choices=names, default=names)
    parser.add_argument("--only", default="", help="run the functions with this in their name")
    parser.add_argument("--cpu-time", action="store_true", help="steadier on a busy machine")
    parser.add_argument("--write", action="store_true", help="put the tables in the docs")
    options = parser.parse_args()
    if options.write and (options.only or options.cpu_time):
        parser.error("--write takes whole suites, timed by the wall clock")
    if options.cpu_time:
        measure.clock = time.process_time
    for name in options.suite:
        lines = []
        for line in section(import_module(f"{suites.__name__}.{name}"), options):
            print(line, flush=True)
            lines.append(line)
        if options.write:
            write(lines)


def section(suite, options):
    title, _, method = inspect.getdoc(suite).partition("\n\n")
    yield from [f"## {title.rstrip('.')}", "", method, "", *HEAD]
    for name, function in list(vars(suite).items()):
        if name.startswith("bench_") and options.only in name:
            for row in function(options.data.resolve()):
                met = "" if row.met is None else "yes" if row.met else "**no**"
                yield f"| {' | '.join([*row[:-1], met])} |"
    yield ""


def write(lines):
    text = "\n".join(lines) + "\n"
    old_section = re.compile(rf"^{re.escape(lines[0])}\n.*?(?=^## |\Z)", re.M | re.S)
    page, replaced = old_section.subn(lambda _: text, PAGE.read_text(encoding="utf-8"))
    PAGE.write_text(page if replaced else page + text, encoding="utf-8")


if __name__ == "__main__":
    main()
