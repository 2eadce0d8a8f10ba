"""Runs clang-tidy on the files given, for tools/lint.sh. Most of its time would go into the same
libraries' templates again, so the files that the build joins into one unit are checked as one too.
Their text is joined rather than included, because some checks look only at the main file."""

import bisect
import collections
import functools
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path("build/lint").resolve()
# These set a library's macros before they include it, so they cannot follow another file.
APART = re.compile(r"/(kernels/|listener\.cpp|util/toml\.cpp|cli/main\.cpp)")


@functools.cache
def toolchain() -> list[str]:
    """clang must read the standard library that the compiler uses, not this machine's."""
    libgcc = subprocess.check_output([os.environ["CXX"], "-print-libgcc-file-name"], text=True)
    sysroot = os.environ["CONDA_BUILD_SYSROOT"]
    return [f"--sysroot={sysroot}", f"--gcc-install-dir={Path(libgcc.strip()).parent}"]


def join(files: list[Path], unit: Path) -> list[int]:
    """Writes the files into `unit`, and returns how many lines come before each."""
    lines: list[str] = []
    starts = []
    for file in files:
        # An include that an earlier file has too would be reported as a duplicate.
        earlier = {line for line in lines if line.startswith("#include")}
        starts.append(len(lines))
        lines += ["" if line in earlier else line for line in file.read_text().splitlines()]
    unit.write_text("\n".join(lines) + "\n")
    return starts


def check(name: str, files: list[Path], flags: tuple[str, ...]) -> bool:
    unit = files[0] if len(files) == 1 else BUILD / f"{name}.cpp"
    starts = [0] if len(files) == 1 else join(files, unit)

    def place(match: re.Match[str]) -> str:
        line = int(match[1])
        index = bisect.bisect_left(starts, line) - 1
        return f"{files[index]}:{line - starts[index]}"

    command = ["clang-tidy", "--quiet", str(unit), "--", *flags, *toolchain()]
    command.append(f"-iquote{files[0].parent}")
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        print(
            re.sub(rf"{re.escape(str(unit))}:(\d+)", place, done.stdout + done.stderr), flush=True
        )
    return done.returncode == 0


def main() -> None:
    units = collections.defaultdict(list)
    wanted = {Path(file).resolve() for file in sys.argv[1:]}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file in wanted:
            wanted.remove(file)
            words = shlex.split(entry["command"])
            target = re.findall(r"([^/]+)\.dir/", entry["output"])[0]
            name = file.stem if APART.search(str(file)) else target
            units[name, tuple(words[1 : words.index("-o")])].append(file)
    if wanted:
        sys.exit(f"no target compiles {', '.join(map(str, sorted(wanted)))}")

    largest_first = sorted(units.items(), key=lambda unit: -len(unit[1]))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        checks = [
            pool.submit(check, f"{name}-{number}", files, flags)
            for number, ((name, flags), files) in enumerate(largest_first)
        ]
    sys.exit(0 if all(each.result() for each in checks) else 1)


if __name__ == "__main__":
    main()
