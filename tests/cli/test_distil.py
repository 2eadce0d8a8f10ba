"""The presets that learn from an engine's labels."""

import json

import chess
import pytest
from safetensors import safe_open

SMALL = ["model.width=16", "model.heads=2", "model.depth=1", "train.batch=16", "train.log_steps=20"]
SMALL += ["train.adam_lr=0.01", "train.muon_lr=0.01", "train.warmup_steps=5"]


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


def weights(folder):
    with safe_open(folder / "model.safetensors", "numpy") as file:
        return {name: file.get_tensor(name).tobytes() for name in file.keys()}


@pytest.fixture(scope="module")
def labels(hunch, pgn, stockfish, tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels") / "set"
    flags = ["--positions", 300, "--depth", 1, "--all-moves", *stockfish]
    hunch.run("data", "label", pgn, "-o", folder, *flags)
    return folder


@pytest.mark.parametrize(
    "preset, losses",
    [
        ("athena", ["action_value"]),
        ("athena-small", ["action_value"]),
        ("recurrent", ["from", "to"]),
        ("scaling-large", ["pair", "promotion"]),
        ("hunch-strong", ["policy", "action_value"]),
    ],
)
def test_each_preset_learns_plays_and_is_measured(hunch, labels, tmp_path, preset, losses):
    run = tmp_path / "run"
    train = ["train", "--preset", preset, "--data", labels, "-o", run, "--steps", 100]
    hunch.run(*train, "--set", *SMALL, "train.patience=0")
    first, *_, last = metrics(run)
    assert all(last[f"{name}_loss"] < first[f"{name}_loss"] for name in losses)

    fen = "1n2k3/P7/8/8/8/8/8/4K2R w K - 0 1"
    moves = hunch.json("predict", "--model", run, "--fen", fen)["moves"]
    assert {move["uci"] for move in moves} == {move.uci() for move in chess.Board(fen).legal_moves}
    assert sum(move["p"] for move in moves) == pytest.approx(1)
    answers = hunch.run("uci", "--model", run, stdin=f"position fen {fen}\n" + "go\n" * 5).stdout
    assert answers.count(f"bestmove {moves[0]['uci']}\n") == 5
    assert hunch.json("eval", "moves", labels, "--model", run)["all"]["chance_lost"] >= 0


@pytest.mark.parametrize(
    "preset, settings",
    [("scaling-small", []), ("hunch-strong", ["model.position_value=true", "train.ema=0"])],
)
def test_the_value_is_the_movers(hunch, tmp_path, preset, settings):
    board = "4k3/8/8/8/8/8/8/3QK3"
    lines = [{"fen": f"{board} w - -", "cp": 400}, {"fen": f"{board} b - -", "cp": -400}]
    (tmp_path / "two.jsonl").write_text("\n".join(map(json.dumps, lines)))
    run = tmp_path / "run"
    train = ["train", "--preset", preset, "--data", tmp_path / "two.jsonl", "-o", run]
    hunch.run(*train, "--steps", 150, "--set", *SMALL, *settings, "data.validation=0")
    for line, chance in zip(lines, [0.8135, 0.1865], strict=True):
        wdl = hunch.json("predict", "--model", run, "--fen", line["fen"])["wdl"]
        assert wdl["win"] == pytest.approx(chance, abs=0.01)


def test_early_stopping_keeps_the_best_weights(hunch, labels, tmp_path):
    run = tmp_path / "run"
    train = ["train", "--preset", "hunch-strong", "--data", labels, "-o", run, "--steps", 2000]
    train += ["--set", *SMALL, "train.patience=2", "train.validations=100"]
    train += ["data.split=hash", "data.validation=0.5"]
    summary = hunch.json(*train)
    seen = [line["validation"]["loss"] for line in metrics(run) if "validation" in line]
    assert summary["stopped_early"] and summary["steps"] < 2000
    assert summary["validation"]["loss"] == min(seen) == seen[-3]

    kept = weights(run)
    assert hunch.json(*train)["steps"] == summary["steps"]
    assert weights(run) == kept
    with safe_open(run / "checkpoint.safetensors", "numpy") as checkpoint:
        name = "policy.score.weight"
        assert checkpoint.get_tensor(f"best/{name}").tobytes() == kept[name]
        assert checkpoint.get_tensor(f"average/{name}").tobytes() != kept[name]


def test_weights_mix_the_data_and_puzzles_are_logged(hunch, tmp_path):
    for name, move in [("a", "a2a3"), ("h", "h2h3")]:
        line = {"fen": chess.STARTING_FEN, "move": move}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(line))
    puzzles = tmp_path / "puzzles.csv"
    puzzles.write_text("x,k7/8/8/8/8/8/1r5r/K7 b - - 0 1,b2a2 a1b1,900")
    run = tmp_path / "run"
    data = ["--data", tmp_path / "a.jsonl", tmp_path / "h.jsonl"]
    train = ["train", "--preset", "hunch-strong", *data, "-o", run, "--steps", 300, "--set", *SMALL]
    assert "for each of the 2 paths" in hunch.error(*train, "--weights", 1)
    hunch.run(*train, "data.validation=0", "--weights", "3,1", "--puzzles", puzzles)
    moves = hunch.json("predict", "--model", run)["moves"][:2]
    assert {m["uci"]: m["p"] for m in moves} == pytest.approx(
        {"a2a3": 0.75, "h2h3": 0.25}, abs=0.02
    )
    assert metrics(run)[-1]["validation"] == {"puzzle_accuracy": 1}
    assert hunch.json("train", "-o", run, "--steps", 301)["steps"] == 301
    assert str(tmp_path) not in json.dumps(hunch.json("model", "info", "--model", run)["training"])


def test_the_best_move_can_be_drawn_more_often(hunch, stockfish, tmp_path):
    (tmp_path / "mate.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1")
    labels = tmp_path / "labels"
    flags = ["--all-moves", "--depth", 1, *stockfish]
    hunch.run("data", "label", tmp_path / "mate.pgn", "-o", labels, *flags)
    train = ["train", "--preset", "athena-small", "--data", labels, "--steps", 1, "--set", *SMALL]
    train += ["data.validation=0", "train.batch=2000", "train.hl_gauss=0"]

    def mates_met(share):
        """The first step's gradient, which is kept as a running mean, counts each class."""
        run = tmp_path / f"run-{share}"
        hunch.run(*train, f"data.best_move_share={share}", "train.clip=0", "-o", run)
        with safe_open(run / "checkpoint.safetensors", "numpy") as checkpoint:
            gradient = 10 * checkpoint.get_tensor("mean/action_values.bins.bias")
        return 1 / len(gradient) - gradient[-1]

    # One of the four positions has a mate, among 30 moves.
    for share in [0, 0.5, 1]:
        assert mates_met(share) == pytest.approx((share + (1 - share) / 30) / 4, abs=0.025)


@pytest.mark.parametrize(
    "preset, settings, message",
    [
        ("hunch-strong", ["train.board_start=true"], "reads the board as plain tokens"),
        ("athena-small", ["train.board_start=true", "model.trunk=mamba"], "for a transformer"),
        ("athena-small", ["train.board_start=true", "model.width=48"], "of at least 64"),
        ("recurrent", ["train.board_start=true", "model.width=32"], "8 for each head"),
        ("recurrent", ["data.best_move_share=0.5"], "a pass for each move"),
    ],
)
def test_a_setting_for_another_kind_of_model_is_refused(
    hunch, labels, tmp_path, preset, settings, message
):
    train = ["train", "--preset", preset, "--data", labels, "-o", tmp_path / "run", "--steps", 1]
    assert message in hunch.error(*train, "--set", *settings)


def test_data_that_a_preset_cannot_learn_from_is_refused(hunch, pgn, tmp_path):
    train = ["train", "--preset", "athena-small", "--steps", 1, "--data"]
    assert "hunch data label" in hunch.error(*train, pgn, "-o", tmp_path / "games")
    moves = tmp_path / "moves.jsonl"
    moves.write_text(json.dumps({"fen": chess.STARTING_FEN, "move": "e4"}))
    assert "--all-moves" in hunch.error(*train, moves, "-o", tmp_path / "moves")
    for change in [
        "policy=moves",
        "square_bias=true",
        "action_values=bins",
        "motifs=true",
        "move_messages=true",
        "attack_messages=8",
        "move_context=true",
    ]:
        errors = hunch.error("model", "info", "--preset", "recurrent", "--set", f"model.{change}")
        assert "does not fit model.encoder = 'board'" in errors
