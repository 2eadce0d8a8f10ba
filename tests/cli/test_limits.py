"""Past each limit of docs/formats.md comes a refusal that names it. Files are read however they
were saved, and a misspelt name gets the nearest right one."""

import json
import struct

import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "


def answers(hunch, *lines):
    done = hunch.run("predict", "--batch", "--top", 1, stdin=b"\n".join(lines))
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        (" " * (1 << 20) + "{}", "limit of 1 MB"),
        ('{"id":' + "[" * 64 + "]" * 64 + "}", "limit of 64 levels"),
        (json.dumps({"id": dict.fromkeys(range(1001), 0)}), "limit of 1,000 keys"),
        (json.dumps({"moves": SHUFFLE * 5000 + "e4"}), "limit of 20000 plies"),
    ],
    ids=["line", "nesting", "keys", "plies"],
)
def test_a_request(hunch, line, limit):
    refused, after = answers(hunch, line.encode(), b"{}")
    assert limit in refused["error"] and after["moves"]


def test_requests_just_within_the_limits(hunch):
    nested = '{"id":' + "[" * 63 + '"[[:{\\"["' + "]" * 63 + "}"
    wide = json.dumps({"id": [dict.fromkeys(range(1000), 0)] * 2})
    lines = [" " * ((1 << 20) - 2) + "{}", nested, wide, json.dumps({"moves": SHUFFLE * 5000})]
    assert ["moves" in each for each in answers(hunch, *map(str.encode, lines))] == [True] * 4


@pytest.mark.parametrize(("times", "limit"), [(5001, "20000 plies"), (60_000, "1 MB")])
def test_uci(hunch, times, limit):
    lines = f"position startpos moves {SHUFFLE * times}\ngo\nisready\n"
    said = hunch.run("uci", stdin=lines).stdout
    assert f"limit of {limit}" in said and said.endswith("bestmove 0000\nreadyok\n")


@pytest.mark.parametrize(
    ("text", "limit"),
    [(SHUFFLE * 5001, "20000 plies"), ("e4 {" + "a" * (5 << 20) + "}", "4 MB")],
    ids=["plies", "bytes"],
)
def test_pgn(hunch, text, limit):
    deep = "1. e4 " + "(1. d4 " * 100_000 + ")" * 100_000
    games = f'[Event "a"]\n\n{text} *\n\n[Event "b"]\n\n{deep} e5 *\n'
    report = hunch.json("data", "check", "-", stdin=games)
    assert report["plies"] == 2 and f"limit of {limit}" in report["problems"][0]


def test_a_models_header(hunch, tmp_path):
    many = json.dumps(dict.fromkeys(range(100_001), 0)).encode()
    for length, header, limit in [(1 << 40, b"{}", "100 MB"), (len(many), many, "100,000 keys")]:
        (tmp_path / "model").write_bytes(struct.pack("<Q", length) + header)
        assert f"limit of {limit}" in hunch.error("predict", "--model", tmp_path / "model")


def test_a_models_size(hunch, tmp_path):
    init = ["model", "init", "--preset", "hunch", "-o", tmp_path / "model", "--set"]
    assert "from 1 to 8192" in hunch.error(*init, "model.width=8200")
    assert "limit of 4,000,000,000" in hunch.error(*init, "model.width=8192", "model.depth=256")


def test_settings(hunch, tmp_path):
    file = tmp_path / "preset.toml"
    for text, limit in [("a." * 100_000 + "a = 1", "256 levels"), ("#" * (17 << 20), "16 MB")]:
        file.write_text(text)
        assert f"limit of {limit}" in hunch.error("model", "info", "--preset", file)


def test_a_long_line_of_ancestors_stays_readable(hunch, pgn, tmp_path):
    file = tmp_path / "old.safetensors"
    hunch.run("model", "init", "--preset", "hunch", "--set", "model.depth=0", "-o", file)
    with safe_open(file, "numpy") as opened:
        metadata = opened.metadata()
    training = {}
    for _ in range(31):
        training = {"from": {"training": training}}
    del metadata["checksum"]
    save_file(load_file(file), file, {**metadata, "training": json.dumps(training)})
    hunch.run("train", "--from", file, "--data", pgn, "-o", tmp_path / "run", "--steps", 1)
    assert (
        hunch.run("model", "info", "--model", tmp_path / "run", "--json").stdout.count('"from"')
        == 21
    )


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "latin-1"])
def test_settings_however_they_were_saved(hunch, tmp_path, encoding, newline):
    text = '# Zoë\'s\r\n\r\n[model]\r\nwidth = 24\r\nnorm = "RMS"\r\n'
    (tmp_path / "preset.toml").write_bytes(text.replace("\r\n", newline).encode(encoding))
    assert hunch.json("model", "info", "--preset", tmp_path / "preset.toml")["spec"]["width"] == 24


def test_requests_however_they_were_saved(hunch):
    line = '{"id": "Zoë"}\r'
    marked, latin, wide = answers(
        hunch, *[line.encode(name) for name in ["utf-8-sig", "latin-1", "utf-16"]]
    )
    assert marked == latin and latin["id"] == "Zoë" and "UTF-16" in wide["error"]


@pytest.mark.parametrize(
    ("words", "status", "meant"),
    [
        ("predcit", 2, "predict"),
        ("predict --eol 1500", 2, "--elo"),
        ("predict --elp 1500", 2, "--elo"),
        ("predict --precision fp23", 2, "fp32"),
        ("data export games.pgn -o - --format pgm", 2, "pgn"),
        ("eval match --opponent stokfish", 1, "stockfish"),
        ("model info --preset hunch --set width=8", 1, "model.width"),
        ("predict --model strng", 1, "strong"),
        ("model info --preset chesbook", 1, "chessbook"),
        ("model info --preset hunch --set model.widht=8", 1, "model.width"),
        ("model info --preset hunch --set model.trunk=resent", 1, "resnet"),
    ],
)
def test_a_misspelt_name(hunch, words, status, meant):
    assert f"did you mean '{meant}'?" in hunch.error(*words.split(), status=status)


def test_flags_as_people_type_them(hunch, pgn, tmp_path):
    assert hunch.json("predict", "--elo", "01500") == hunch.json("predict", "--elo", 1500)
    assert hunch.run("help", "data", "build").stdout == hunch.run("data", "build", "-h").stdout
    export = ["data", "export", pgn, "-o", "-", "--format", "PGN", "--player", "ZOË"]
    assert hunch.run(*export).stdout.count("[White ") == 50
    assert "600 to 2800" in hunch.error("uci", "--elo", 3500, status=2)
    assert "writes PGN" in hunch.error("data", "sample", pgn, "-o", tmp_path / "set.jsonl")
