import json
import math
import subprocess

import chess
import pytest
from safetensors import safe_open


def test_every_legal_move_is_named_as_python_chess_names_it(hunch, games):
    boards = [node.board() for game in games[:8] for node in game.mainline()]
    lines = [json.dumps({"moves": [move.uci() for move in board.move_stack]}) for board in boards]
    answers = hunch.run("predict", "--batch", stdin="\n".join(lines)).stdout.splitlines()
    for board, answer in zip(boards, map(json.loads, answers), strict=True):
        assert answer["fen"] == board.fen()
        assert {m["uci"]: m["san"] for m in answer["moves"]} == {
            m.uci(): board.san(m) for m in board.legal_moves
        }


def test_flags_and_batch_lines_agree_and_each_one_matters(hunch):
    request = {
        "moves": ["e4", "e7e5"],
        "elo": 1200,
        "opponent_elo": 1300,
        "time_control": "180+2",
        "clock": 0,
        "opponent_clock": 100,
    }
    flags = [
        f"--{key.replace('_', '-')}={value}"
        for key, value in {**request, "moves": "1. e4 e5"}.items()
    ]
    shorter = [{k: v for k, v in request.items() if k != left_out} for left_out in request]
    lines = hunch.run("predict", "--batch", stdin="\n".join(map(json.dumps, [request, *shorter])))
    whole, *others = (json.loads(line)["moves"] for line in lines.stdout.splitlines())
    assert hunch.json("predict", *flags)["moves"] == whole
    assert whole not in others


def test_batch_answers_each_line_as_it_comes_and_survives_bad_ones(hunch):
    bad = {
        b"not json": "not valid JSON",
        b"[1]": "object",
        b'{"elo": "high"}': "elo must be",
        b'{"elo": 1e999}': "too large",
        b'{"clock": -1}': "clock must be",
        b'{"moves": ["e5"]}': "'e5' is illegal",
        b'{"moves": [4]}': "text",
        b'{"fen": "8/8/8/8/8/8/8/4K3 w - -"}': "no king",
        b'{"time_control": "blitz"}': "180+2",
        b'{"ello": 1500}': "did you mean 'elo'",
        b'{"fen": "\xff"}': "is not a piece",
        '{"fen": "8/ж"}'.encode(): "'ж' is not a piece",
    }
    with subprocess.Popen(
        hunch.command("predict", "--batch"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        for line, cause in bad.items():
            process.stdin.write(line + b"\n")
            assert cause in json.loads(process.stdout.readline())["error"]
        process.stdin.write(b'\n \r\n{"id": 7, "fen": null}\r\n')
        answer = json.loads(process.stdout.readline())
    assert (answer["id"], len(answer["moves"]), process.returncode) == (7, 20, 0)


def test_a_finished_game_has_no_moves(hunch):
    answer = hunch.json("predict", "--moves", "f3 e6 g4 Qh4")
    assert (answer["moves"], answer["wdl"]) == ([], {"win": 0, "draw": 0, "loss": 1})
    assert "Black wins by checkmate" in hunch.run("predict", "--moves", "f3 e6 g4 Qh4").stdout


def test_the_table_has_bars(hunch):
    rows = [line for line in hunch.run("predict").stdout.splitlines() if line.startswith("  ")]
    assert len(rows) == 20
    assert rows[0].split()[:2] == ["e4", "e2e4"]
    assert rows[0].count("█") > rows[2].count("█")


@pytest.mark.parametrize(("precision", "gap"), [("fp32", 1e-5), ("int8", 0.01)])
def test_the_plainest_kernels_give_the_same_answer(hunch, precision, gap):
    """In int8, the last bit of a sum may round an activation to the next step."""
    plain, usual = (
        {move["uci"]: move["p"] for move in answer["moves"]}
        for env in [{"HUNCH_SIMD": "scalar"}, {}]
        for answer in [hunch.json("predict", "--precision", precision, env=env)]
    )
    assert plain == pytest.approx(usual, abs=gap)


def test_perft(hunch):
    assert [hunch.json("perft", "--depth", depth)["nodes"] for depth in range(4)] == [
        1,
        20,
        400,
        8902,
    ]


def test_the_safetensors_library_reads_a_model(hunch, tmp_path):
    path = tmp_path / "new.safetensors"
    init = ["model", "init", "--preset", "hunch", "--set", "model.width=32", "-o", path]
    hunch.run(*init)
    with safe_open(path, "numpy") as file:
        assert json.loads(file.metadata()["spec"])["width"] == 32
        count = sum(file.get_tensor(name).size for name in file.keys())
    assert hunch.json("model", "info", "--model", path)["parameters"] == count
    assert "--overwrite" in hunch.error(*init)


def test_eval_agrees_with_predict_and_follows_the_protocol(hunch, games, tmp_path):
    requests, played, counted = [], [], []
    for game in games[:15]:
        control = game.headers["TimeControl"]
        elos = [int(game.headers["WhiteElo"]), int(game.headers["BlackElo"])]
        clocks = [int(control.split("+")[0])] * 2
        moves = []
        for ply, node in enumerate(game.mainline()):
            us, them = ply % 2, 1 - ply % 2
            requests.append(
                {
                    "moves": list(moves),
                    "elo": elos[us],
                    "opponent_elo": elos[them],
                    "time_control": control,
                    "clock": clocks[us],
                    "opponent_clock": clocks[them],
                }
            )
            moves.append(node.move.uci())
            played.append(moves[-1])
            counted.append(control != "60+0" and ply >= 10 and min(clocks) >= 30)
            clocks[us] = node.clock()
    answers = hunch.run("predict", "--batch", stdin="\n".join(map(json.dumps, requests))).stdout
    ranked = [
        {m["uci"]: m["p"] for m in json.loads(line)["moves"]} for line in answers.splitlines()
    ]

    (tmp_path / "few.pgn").write_text("\n\n".join(map(str, games[:15])), encoding="utf-8")
    hunch.run("data", "build", tmp_path / "few.pgn", "-o", tmp_path / "set")
    for source in ["few.pgn", "set"]:
        report = hunch.json("eval", "moves", tmp_path / source)
        for key, mask in [("all", [True] * len(played)), ("maia_protocol", counted)]:
            pairs = [(p, move) for p, move, keep in zip(ranked, played, mask, strict=True) if keep]
            expected = {
                "positions": len(pairs),
                "top1": sum(move in list(p)[:1] for p, move in pairs) / len(pairs),
                "top5": sum(move in list(p)[:5] for p, move in pairs) / len(pairs),
                "log_loss": -sum(math.log(p[move]) for p, move in pairs) / len(pairs),
            }
            assert {name: report[key][name] for name in expected} == pytest.approx(expected)


def test_a_terminal_game(hunch):
    typed = "e5\nhint\nmoves\ne4\nundo\nd2d4\nresign\n"
    out = hunch.run("play", "--seed", 1, stdin=typed).stdout
    assert "'e5' is illegal for White" in out
    assert out.count("Hunch plays 1...") == 2
    assert "\n1. d4 " in out and out.endswith(" 0-1\n")


def test_a_terminal_game_with_clocks_draw_offers_and_resignation(hunch):
    timed = hunch.run("play", "--time-control", "180+2", "--max-wait", 0, stdin="e4\ndraw\n").stdout
    assert "You 3m 00s, Hunch 3m 00s" in timed and "Hunch plays on" in timed
    lost = [
        "play",
        "--elo",
        2400,
        "--seed",
        1,
        "--fen",
        "6k1/pp3ppp/8/8/8/8/PP3PPP/R2Q2K1 w - - 0 30",
    ]
    assert "Hunch accepts the draw" in hunch.run(*lost, stdin="draw\n").stdout
    assert (
        "Hunch resigns"
        in hunch.run(*lost, stdin="h3\nKh2\nKg1\n" + "Kh2\nKg1\ng3\nRb1\nRc1\n" * 3).stdout
    )


def test_taking_a_move_back_gives_its_time_back(hunch):
    flags = ["--time-control", "60+30", "--max-wait", 0, "--moves", "e4 e5", "--fen", "startpos"]
    out = hunch.run("play", *flags, stdin="Nf3\nundo\n").stdout
    start, moved, undone = [line for line in out.splitlines() if line.startswith("You 1m")]
    assert undone == start != moved


def test_an_engine_trained_model_does_not_resign(hunch):
    lost = ["--fen", "7k/8/8/8/8/8/RR6/QK6 b - - 0 40", "--moves", "Kg8 Kc1", "--elo", 2800]
    for seed in range(5):
        assert "Hunch plays" in hunch.run("play", "--model", "strong", *lost, "--seed", seed).stdout


def test_a_terminal_game_ends_by_the_rules(hunch):
    mated = hunch.run(
        "play", "--moves", "e4 e5 Bc4 Nc6 Qh5 Nf6", "--color", "black", "--temperature", 0
    ).stdout
    assert "White wins by checkmate" in mated
    drawn = hunch.run(
        "play", "--color", "black", "--moves", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", stdin="Ng8\n"
    )
    assert "Draw by threefold repetition" in drawn.stdout
    assert chess.STARTING_FEN in hunch.run("play", stdin="fen").stdout


def test_a_lone_clock_is_taken_for_both(hunch):
    ask = ["predict", "--moves", "e4 e5 Nf3", "--time-control", "180+2"]
    both = hunch.json(*ask, "--clock", 170, "--opponent-clock", 170)
    assert hunch.json(*ask, "--clock", 170) == both == hunch.json(*ask, "--opponent-clock", 170)


@pytest.mark.parametrize("clock", [0, 0.2, 3])
def test_no_think_time_exceeds_the_clock(hunch, clock):
    answer = hunch.json("predict", "--moves", "e4 e5", "--time-control", "60+30", "--clock", clock)
    for move in answer["moves"]:
        assert max(move["mean_think_seconds"], *move["think_quantiles"].values()) <= clock


def test_a_batch_line_takes_the_keys_of_the_flags(hunch):
    line = {"moves": "e4", "model": "strong", "top": 2, "embedding": True, "elo": [1000, 1500]}
    answered = hunch.run("predict", "--batch", stdin=f"\n{json.dumps(line)}\n \r\n").stdout
    flags = ["--moves", "e4", "--model", "strong", "--top", 2, "--embedding", "--elo", "1000,1500"]
    assert json.loads(answered) == hunch.json("predict", *flags)
    assert [len(each["moves"]) for each in json.loads(answered)["by_elo"]] == [2, 2]
    assert "not one number" in hunch.error("predict", "--opponent-elo", "1000,1500", status=2)
