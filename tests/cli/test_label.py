import json
import os
import subprocess
import time

import chess
import pytest


def exported(hunch, folder):
    text = hunch.run("data", "export", folder, "-o", "-").stdout
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def label(games, stockfish, tmp_path):
    """Arguments that label eight games, of which the first is there twice."""
    path = tmp_path / "few.pgn"
    path.write_text("".join(f"{game}\n\n" for game in [games[0], *games[:7]]), encoding="utf-8")
    return lambda name, *more: ["data", "label", path, "-o", tmp_path / name, *stockfish, *more]


def test_each_distinct_position_gets_every_move_scored(hunch, games, label, tmp_path):
    report = hunch.json(*label("labels", "--depth", 2, "--all-moves"))
    lines = exported(hunch, tmp_path / "labels")
    distinct = {node.parent.board().epd() for game in games[:7] for node in game.mainline()}
    assert sorted(chess.Board(line["fen"]).epd() for line in lines) == sorted(distinct)
    assert report["labels"] == len(distinct) and report["engine"].startswith("Stockfish")
    for line in lines:
        legal = sorted(move.uci() for move in chess.Board(line["fen"]).legal_moves)
        assert sorted(each["move"] for each in line["scores"]) == legal
        assert line["win_probability"] == max(each["win_probability"] for each in line["scores"])
        assert line["depth"] == 2
    assert hunch.json("data", "info", tmp_path / "labels")["label_depths"] == {"2": len(lines)}


@pytest.mark.parametrize("limit", [("--depth", 6), ("--nodes", 5000), ("--movetime", 1)])
def test_the_best_move_and_its_mate(hunch, stockfish, tmp_path, limit):
    fens = "r5k1/5ppp/8/8/8/8/5PPP/6K1 b - -\nk7/8/1K6/8/8/8/8/7R b - - 0 1\n"
    hunch.run("data", "label", "-", "-o", tmp_path / "set", *stockfish, *limit, stdin=fens)
    lines = exported(hunch, tmp_path / "set")
    assert [(line["move"], line["mate"]) for line in lines] == [("a8a1", 1), ("a8b8", -1)]


def test_only_the_top_moves_are_searched(hunch, label, tmp_path):
    hunch.run(*label("glances", "--depth", 1, "--all-moves"))
    hunch.run(*label("top", "--depth", 5, "--top", 2))
    lines = exported(hunch, tmp_path / "top")
    assert {line["depth"] for line in lines} == {5}
    checked = 0
    for line, glanced in zip(lines, exported(hunch, tmp_path / "glances"), strict=True):
        glances = {each["move"]: each.get("cp") for each in glanced["scores"]}
        assert sorted(each["move"] for each in line["scores"]) == sorted(glances)
        if None in glances.values() or any("mate" in each for each in line["scores"]):
            continue
        ranked = sorted(line["scores"], key=lambda each: -each["cp"])
        for each in ranked[2:]:
            assert each["cp"] == min(glances[each["move"]], ranked[1]["cp"] - 40)
            checked += 1
    assert checked > 1000


@pytest.mark.parametrize("limit", [("--depth", 6), ("--nodes", 1)])
def test_a_move_outside_the_top_is_mated_no_later(hunch, stockfish, tmp_path, limit):
    fen = "k7/8/1K6/8/p6p/8/8/2Q3R1 b - -"
    hunch.run(
        "data", "label", "-", "-o", tmp_path / "set", *stockfish, "--top", 1, *limit, stdin=fen
    )
    [line] = exported(hunch, tmp_path / "set")
    assert sorted(each["move"] for each in line["scores"]) == ["a4a3", "a8b8", "h4h3"]
    assert limit[0] == "--nodes" or {each["mate"] for each in line["scores"]} == {-1}


def test_shards_share_the_positions_out(hunch, label, tmp_path):
    hunch.run(*label("whole", "--depth", 1))
    parts = []
    for number in (1, 2, 3):
        hunch.run(*label(f"part{number}", "--depth", 1, "--shard", f"{number}/3"))
        parts += exported(hunch, tmp_path / f"part{number}")
    whole = exported(hunch, tmp_path / "whole")
    assert sorted(map(json.dumps, parts)) == sorted(map(json.dumps, whole))
    assert "from 1 to N" in hunch.error(*label("bad", "--shard", "0/3"))


def test_a_killed_job_resumes_to_the_same_labels(hunch, pgn, fake_engine, tmp_path):
    def label(name, *more):
        flags = ["--positions", 60, "--engine", fake_engine, "--threads", 1, "--all-moves"]
        return ["data", "label", pgn, "-o", tmp_path / name, *flags, *more]

    log = tmp_path / "log"
    log.touch()
    env = {"FAKE_LOG": str(log)}
    command = hunch.command(*label("killed"))
    with subprocess.Popen(command, env={**env, "FAKE_HANG": "30"}, start_new_session=True) as job:
        while log.read_text().count("go ") < 30 and job.poll() is None:
            time.sleep(0.02)
        os.killpg(job.pid, 9)
    with (tmp_path / "killed/labels.journal").open("ab") as journal:
        journal.write(b"half an entry")

    assert "did not finish" in hunch.error("data", "info", tmp_path / "killed")
    assert "other positions or settings" in hunch.error(*label("killed", "--depth", 3), env=env)
    log.write_text("")
    resumed = hunch.json(*label("killed"), env=env)
    assert resumed["resumed"] >= 25
    assert log.read_text().count("go ") == resumed["labels"] - resumed["resumed"]
    hunch.run(*label("unbroken"), env=env)
    assert exported(hunch, tmp_path / "killed") == exported(hunch, tmp_path / "unbroken")

    assert hunch.json(*label("killed"), env=env)["resumed"] == resumed["labels"]
    assert "--overwrite" in hunch.error(*label("killed", "--depth", 3), env=env)


def test_a_dataset_is_not_labelled_over_itself(hunch, pgn, stockfish, tmp_path):
    folder = tmp_path / "set"
    hunch.run("data", "build", pgn, "-o", folder)
    errors = hunch.error("data", "label", folder, "-o", folder, "--overwrite", *stockfish)
    assert "another folder" in errors


def test_endings_are_made_and_solved(hunch, stockfish, tmp_path):
    hunch.run("data", "endings", "KQK,KRRK", "--games", 2, "-o", tmp_path / "endings.pgn")
    flags = ["-o", tmp_path / "set", "--solve-endings", "--depth", 1, *stockfish]
    hunch.run("data", "label", tmp_path / "endings.pgn", *flags)
    lines = exported(hunch, tmp_path / "set")
    assert {(len(chess.Board(x["fen"]).piece_map()), x["depth"]) for x in lines} == {
        (3, 255),
        (4, 1),
    }
