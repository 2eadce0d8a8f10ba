import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import chess
import chess.pgn
import pytest

from fake_engine import score


def exported(hunch, folder):
    text = hunch.run("data", "export", folder, "-o", "-").stdout
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture
def label(games, stockfish, tmp_path):
    """Arguments that label eight games, of which the first is there twice."""
    path = tmp_path / "few.pgn"
    path.write_text("".join(f"{game}\n\n" for game in [games[0], *games[:7]]), encoding="utf-8")
    return lambda name, *more: ["data", "label", path, "-o", tmp_path / name, *stockfish, *more]


@pytest.fixture
def fake(fake_engine, tmp_path):
    """Arguments and an environment for an engine whose scores show what it remembers. The second
    of the three games leaves the first after 16 plies, and the third after 4."""
    boards = []
    for shared in (30, 16, 4):
        board = chess.Board()
        for ply in range(30):
            moves = sorted(board.legal_moves, key=chess.Move.uci)
            board.push(moves[(7 * ply + (ply == shared)) % len(moves)])
        boards.append(board)
    path = tmp_path / "three.pgn"
    path.write_text("".join(f"{chess.pgn.Game.from_board(board)}\n\n" for board in boards))
    flags = ["--engine", fake_engine, "--threads", 1]
    env = {"FAKE_LOG": str(tmp_path / "log"), "FAKE_REMEMBERS": "1"}
    (tmp_path / "log").touch()
    return lambda name, *more: ["data", "label", path, "-o", tmp_path / name, *flags, *more], env


def kill_in_search(hunch, arguments, env, number):
    log = Path(env["FAKE_LOG"])
    log.write_text("")
    env = {**env, "FAKE_HANG": str(number)}
    with subprocess.Popen(hunch.command(*arguments), env=env, start_new_session=True) as job:
        while log.read_text().count("go ") < number and job.poll() is None:
            time.sleep(0.02)
        os.killpg(job.pid, 9)
    log.write_text("")


def remembered(line):
    """How many searches the fake engine had in its memory when it made this label."""
    return line["cp"] - score(chess.Board(line["fen"]), chess.Move.from_uci(line["move"]))


def ply_of(line):
    return chess.Board(line["fen"]).ply()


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
    hunch.run(*label("glances", "--depth", 1, "--all-moves", "--cold"))
    hunch.run(*label("top", "--depth", 5, "--top", 2, "--cold"))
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


@pytest.mark.parametrize("memory", [[], ["--cold"]])
def test_shards_share_the_positions_out(hunch, label, tmp_path, memory):
    hunch.run(*label("whole", "--depth", 3, *memory))
    parts = []
    for number in (1, 2):
        hunch.run(*label(f"part{number}", "--depth", 3, "--shard", f"{number}/2", *memory))
        parts += exported(hunch, tmp_path / f"part{number}")
    whole = exported(hunch, tmp_path / "whole")
    assert sorted(map(json.dumps, parts)) == sorted(map(json.dumps, whole))
    assert "from 1 to N" in hunch.error(*label("bad", "--shard", "0/3"))


def test_a_killed_job_resumes_to_the_same_labels(hunch, pgn, fake_engine, tmp_path):
    def label(name, *more):
        flags = ["--positions", 60, "--engine", fake_engine, "--threads", 1, "--all-moves"]
        return ["data", "label", pgn, "-o", tmp_path / name, *flags, *more]

    log = tmp_path / "log"
    env = {"FAKE_LOG": str(log)}
    kill_in_search(hunch, label("killed"), env, 30)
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


def test_a_search_builds_on_its_neighbours_whether_they_are_new_or_not(hunch, fake, tmp_path):
    label, env = fake
    hunch.run(*label("set"), env=env)
    lines = exported(hunch, tmp_path / "set")
    assert [remembered(line) for line in lines] == [
        11 - ply if ply < 12 else ply - 12 for ply in map(ply_of, lines)
    ]
    assert [ply_of(line) for line in lines[29:31]] == [29, 17]
    # The second game's opening and the start of the third's are known, and nothing builds on them.
    assert (tmp_path / "log").read_text().count("go ") == 30 + 18 + 25


@pytest.mark.parametrize(
    "flags, limit, warm",
    [
        ([], "depth 9 nodes 4500", True),
        (["--all-moves"], "nodes 4000", True),
        (["--nodes", 8000], "nodes 8000", True),
        (["--cold"], "nodes 8000", False),
        (["--positions", 60], "nodes 8000", False),
        (["--by", "game", "--per-game", 5], "nodes 8000", False),
    ],
)
def test_only_a_warm_search_with_no_limit_given_is_shorter(
    hunch, fake, tmp_path, flags, limit, warm
):
    label, env = fake
    report = hunch.json(*label("set", *flags), env=env)
    searches = {x for x in (tmp_path / "log").read_text().splitlines() if x.startswith("go ")}
    assert searches == {f"go {limit}"} and limit in report["engine"]
    assert any(map(remembered, exported(hunch, tmp_path / "set"))) == warm


def test_labels_do_not_depend_on_threads_or_the_part(hunch, label, stockfish, tmp_path):
    games = tmp_path / "games"
    hunch.run("data", "build", tmp_path / "few.pgn", "-o", games, "--validation", 0.5)

    def labels(name, *more):
        flags = ["-o", tmp_path / name, "--nodes", 200, *stockfish, *more]
        hunch.run("data", "label", games, *flags)
        return {json.dumps(line) for line in exported(hunch, tmp_path / name)}

    whole = labels("one", "--threads", 1)
    assert labels("two", "--threads", 2) == whole
    parts = [labels(part, "--part", part, "--threads", 1) for part in ("train", "validation")]
    # A position that both parts have is labelled in each, with a game of its own.
    assert parts[0] | parts[1] >= whole and all(len(part & whole) > 40 for part in parts)


def test_a_kill_or_a_crash_within_a_game_changes_no_label(hunch, fake, tmp_path):
    label, env = fake
    hunch.run(*label("crashed"), env={**env, "FAKE_CRASH": "20"})
    kill_in_search(hunch, label("killed"), env, 40)
    assert "other positions or settings" in hunch.error(*label("killed", "--cold"), env=env)
    assert hunch.json(*label("killed"), env=env)["resumed"] == 30
    hunch.run(*label("unbroken"), env=env)
    unbroken = exported(hunch, tmp_path / "unbroken")
    assert exported(hunch, tmp_path / "killed") == unbroken
    assert exported(hunch, tmp_path / "crashed") == unbroken


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_a_journal_that_does_not_mention_cold_goes_on_cold(hunch, fake, tmp_path, flags):
    label, env = fake
    (tmp_path / "set").mkdir()
    shutil.copy(Path(__file__).parents[1] / "formats/1/labels.journal", tmp_path / "set")
    report = hunch.json(*label("set", *flags), env=env)
    assert report["resumed"] == 30 < report["labels"]
    assert not any(map(remembered, exported(hunch, tmp_path / "set")))
    assert hunch.json(*label("set"), env=env)["resumed"] == report["labels"]


def test_a_draw_of_games_is_of_whole_games_searched_warm(hunch, fake, tmp_path):
    arguments, env = fake
    hunch.run(*arguments("all"), env=env)
    everything = {line["fen"] for line in exported(hunch, tmp_path / "all")}
    endings = set()
    for seed in range(6):
        hunch.run(*arguments(f"one-{seed}", "--whole-games", 1, "--seed", seed), env=env)
        lines = exported(hunch, tmp_path / f"one-{seed}")
        assert [ply_of(line) for line in lines] == list(range(30))
        assert max(map(remembered, lines)) > 0
        endings.add(lines[-1]["fen"])
    assert len(endings) > 1 and endings < everything
    assert (
        "excludes"
        in hunch.run(*arguments("x", "--whole-games", 1, "--positions", 5), status=2).stderr
    )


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
