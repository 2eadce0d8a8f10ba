"""Makes dist/hunch-gpu-kit.tar.gz: gpu_kit.py HUNCH PREFIX. It has the sources, their libraries
from the conda environment PREFIX, and games and labels that the program HUNCH makes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import notices

ROOT = Path(__file__).resolve().parents[1]
KIT = ROOT / "build/hunch-gpu-kit"
SOURCES = """CHANGELOG.md CMakeLists.txt LICENSE README.md cmake docs include models openings
    presets pyproject.toml python recipes src tests/device tests/kernel_check.cpp tests/samples
    web/dist""".split()
HEADERS = """CLI bzlib.h fmt httplib.h hwy indicators nlohmann parallel_hashmap toml++ xxhash.h
    zconf.h zlib.h zstd.h zstd_errors.h""".split()
GAMES = 200


def output_of(*command: str | Path, given: str = "") -> str:
    return subprocess.check_output(command, input=given, text=True)


def copy(source: Path, names: list[str], target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if (source / name).is_dir():
            shutil.copytree(source / name, target / name, ignore=shutil.ignore_patterns("__py*"))
        else:
            shutil.copy(source / name, target / name)


def parts_of_boost(include: Path) -> list[str]:
    """Each that the sources include, however indirectly. They are whole, since another compiler
    reads other files of them."""
    texts = (
        file.read_text() for file in (ROOT / "src").rglob("*") if file.suffix in (".cpp", ".h")
    )
    lines = {line for text in texts for line in re.findall(r"#include <boost/.*>", text)}
    command = [os.environ["CXX"], "-std=c++20", "-M", f"-I{include}", "-xc++", "-"]
    read = output_of(*command, given="\n".join(lines))
    return sorted({"boost/version.hpp", *re.findall(r"/include/(boost/[^/\s]+)", read)})


def make_data(hunch: Path, folder: Path) -> None:
    """`human` plays itself, and `strong` gives a value to each move of some of the positions."""
    folder.mkdir()
    games = folder / "games.pgn"
    output_of(hunch, "eval", "match", "--opponent", "human", "--games", str(GAMES), "--pgn", games)
    ratings = '[WhiteElo "1500"]\n[BlackElo "1500"]\n'
    games.write_text(games.read_text().replace("[Result ", f"{ratings}[Result "))
    rows = output_of(hunch, "data", "export", games, "-o", "-").splitlines()[::10]
    fens = [json.loads(row)["fen"] for row in rows]
    questions = "".join(json.dumps({"fen": fen}) + "\n" for fen in fens)
    answers = output_of(hunch, "predict", "--model", "strong", "--batch", given=questions)
    with (folder / "labels.jsonl").open("w") as labels:
        for fen, answer in zip(fens, answers.splitlines(), strict=True):
            moves = json.loads(answer)["moves"]
            scores = [{"move": move["uci"], "win_probability": move["value"]} for move in moves]
            print(json.dumps({"fen": fen, **scores[0], "scores": scores}), file=labels)


def main(hunch: Path, prefix: Path) -> None:
    shutil.rmtree(KIT, ignore_errors=True)
    copy(ROOT, SOURCES, KIT / "source")
    copy(ROOT / "tools/gpu_kit", ["check.py", "plain_pytorch.py"], KIT)
    include = prefix / "include"
    copy(include, HEADERS + parts_of_boost(include), KIT / "libraries/include")
    copy(prefix / "lib", ["libbz2.a", "libz.a", "libzstd.a"], KIT / "libraries/lib")
    used = notices.IN_THE_LIBRARY + notices.WITH_FILES + notices.IN_THE_PROGRAM
    notices.write(KIT / "NOTICES", notices.named(prefix, used))
    make_data(hunch, KIT / "data")
    (ROOT / "dist").mkdir(exist_ok=True)
    archive = str(ROOT / "dist" / KIT.name)
    print(shutil.make_archive(archive, "gztar", KIT.parent, KIT.name, owner="root", group="root"))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
