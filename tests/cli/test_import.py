"""Labels in other people's formats, read in and written out again."""

import gzip
import io
import json
import struct

import chess
import chess.pgn
import pytest

START = chess.STARTING_FEN
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq - 0 1"
BACK_RANK = "6k1/5ppp/8/8/8/8/r7/1R2R1K1 b - - 0 1"
HEADER = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"
# Black's move leaves two mates in one, of which Re8 is listed.
MATE = f"a,{BACK_RANK},a2a3 e1e8,700,80,90,100,mate mateIn1,,"
QUIET = f"b,{START},e2e4 a7a5 d2d4 h7h5,2300,80,90,100,opening,,"
# The keys of a row, but for those that say which game it is from.
CONTENT = {"fen", "move", "cp", "mate", "win_probability", "depth", "scores"}


@pytest.fixture
def read(hunch, tmp_path):
    """Builds a dataset from a file's content. Gives the report and the exported lines."""

    def run(name, content, *flags):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        report = hunch.json("data", "build", path, "-o", tmp_path / "set", "--overwrite")
        text = hunch.run("data", "export", tmp_path / "set", "-o", "-", *flags).stdout
        rows = [json.loads(line) for line in text.splitlines()]
        return report, [{key: row[key] for key in row if key in CONTENT} for row in rows]

    return run


def scores(line):
    return {each["move"]: each.get("cp", f"#{each.get('mate')}") for each in line["scores"]}


def test_fen_and_move_lines_with_bad_ones_among_them(read, hunch, tmp_path):
    lines = [
        json.dumps({"fen": START, "move": "e2e4"}),
        "",
        json.dumps({"fen": START, "move": "e2e5"}),
        json.dumps({"fen": "8/8/8/8/8/8/8/8 w - -", "move": "e2e4"}),
        '{"fen": ',
        json.dumps({"FEN": CASTLING, "uci": "O-O"}),
        json.dumps({"fen": START, "move": "e2e4"}),
    ]
    report, found = read("moves.jsonl", "\ufeff" + "\r\n".join(lines))
    assert found == [{"fen": START, "move": "e2e4"}, {"fen": CASTLING, "move": "e8g8"}]
    assert report["skipped"] == {"illegal_move": 1, "bad_fen": 1, "bad_record": 1, "duplicate": 1}
    assert "moves.jsonl:3:" in report["problems"][0]
    text = hunch.run("data", "export", tmp_path / "set", "-o", "-", "--format", "pgn").stdout
    assert "1. e4 *" in text and "1... O-O *" in text


def test_lichess_evaluations_are_the_deepest_and_from_the_movers_side(read):
    deep = [{"mate": -4, "line": "e8h8 e1c1"}, {"cp": 30, "line": "a8a1"}]
    evals = [{"depth": 9, "pvs": [{"cp": 5, "line": "e8d8"}]}, {"depth": 30, "pvs": deep}]
    _, (line,) = read("evals", json.dumps({"fen": CASTLING[:-4], "evals": evals}))
    assert (line["move"], line["mate"], line["depth"]) == ("e8g8", 4, 30)
    assert scores(line) == {"e8g8": "#4", "a8a1": -30}
    assert read("again.jsonl.gz", gzip.compress(json.dumps(line).encode()))[1] == [line]


def test_the_real_evaluation_database(hunch, real_data):
    path = real_data / "labels/lichess-eval-sample.jsonl"
    lines = hunch.run("data", "export", path, "-o", "-").stdout.splitlines()
    first = json.loads(lines[0])
    assert (len(lines), first["move"], first["cp"], first["depth"]) == (6, "f7g7", -69, 46)


def test_eval_comments(read, hunch, tmp_path):
    game = "1. f3 {[%eval -0.7]} e5 {[%eval -0.65]} 2. g4 {[%eval #-1]} Qh4# 0-1"
    report, lines = read("game.pgn", game, "--labelled")
    assert (report["positions"], report["labels"]) == (4, 4)
    assert [line.get("cp", line.get("mate")) for line in lines] == [None, 70, -65, 1]
    assert [scores(line) for line in lines[:3]] == [{"f2f3": -70}, {"e7e5": 65}, {"g2g4": "#-1"}]
    text = hunch.run("data", "export", tmp_path / "set", "-o", "-", "--format", "pgn").stdout
    evals = [node.eval() for node in chess.pgn.read_game(io.StringIO(text)).mainline()]
    assert [str(score.white()) for score in evals[:3]] == ["-70", "-65", "#-1"]


def text(value):
    return bytes([len(value)]) + value.encode()


def bag(*records):
    ends = [sum(map(len, records[: i + 1])) for i in range(len(records))]
    return b"".join(records) + struct.pack(f"<{len(ends)}Q", *ends)


def test_chessbench_bags(read):
    def action(move, chance, mate=b""):
        return text(START) + text(move) + struct.pack(">d", chance) + mate

    minus_two = b"\xfe" + b"\xff" * 8 + b"\x01"
    records = bag(
        action("e2e4", 0.6),
        action("d2d4", 1, b"\0\3"),
        action("a2a3", 0, b"\0" + minus_two),
        action("h2h3", 0.5, b"\1-"),
        text(CASTLING) + struct.pack(">d", 0.25),
        text(BACK_RANK) + b"a2a1",
    )
    _, (actions, state, cloned) = read("data.bag", records)
    assert actions["scores"][0]["win_probability"] == 0.6
    assert list(scores(actions).values())[1:] == ["#4", "#-2", 0]
    assert "move" not in actions, "four of twenty moves do not say which is best"
    assert state["win_probability"] == 0.25
    assert cloned == {"fen": BACK_RANK, "move": "a2a1"}

    whole = bag(*[action(m.uci(), m.from_square / 64) for m in chess.Board().legal_moves])
    assert read("whole.bag", whole)[1][0]["move"] in ("h2h3", "h2h4")


def test_a_compressed_bag(read):
    record = text(BACK_RANK) + b"a2a1"
    # A zstd frame of one raw block.
    block = (len(record) << 3 | 1).to_bytes(3, "little")
    frame = b"\x28\xb5\x2f\xfd\x20" + bytes([len(record)]) + block + record
    report, lines = read("data.bagz", bag(b"not zstd", frame))
    assert (lines, report["skipped"]) == ([{"fen": BACK_RANK, "move": "a2a1"}], {"bad_record": 1})


def test_a_damaged_bag_is_refused(hunch, tmp_path):
    path = tmp_path / "cut.bag"
    path.write_bytes(bag(text(START) + b"e2e4")[:-3])
    assert "cut off" in hunch.error("data", "build", path, "-o", tmp_path / "set")
    assert not (tmp_path / "set").exists()


@pytest.mark.parametrize(
    "table",
    [
        f"{HEADER}\n{MATE}\n{QUIET}\n",
        f"{MATE[:-1]}\r\n\r\n{QUIET[:-1]}",
        f"\ufeff{HEADER.lower()}\n{MATE}\n{QUIET}\n".replace(",", ";"),
        f"{HEADER}\n{MATE}\n{QUIET}\n".encode("utf-16"),
        "PuzzleId,Rating,PGN,Solution,FEN,Moves\n"
        f'a,700,"1. e4 e5,\n2. Nf3",Re8#,{BACK_RANK},a2a3 e1e8\n'
        f"b,2300,,a5 d4 h5,{START},e2e4 a7a5 d2d4 h7h5\n",
    ],
)
def test_puzzle_tables(read, table):
    report, lines = read("puzzles.csv", table)
    assert (report["games"], report["positions"], report["skipped"]) == (2, 3, {})
    assert [(line["move"], line.get("mate")) for line in lines] == [
        ("e1e8", 1),
        ("a7a5", None),
        ("h7h5", None),
    ]


def test_a_title_does_not_hide_the_format(read):
    report, lines = read("puzzles.csv", f"My puzzles\n\n{HEADER} \n{MATE}\n")
    assert (len(lines), report["skipped"]) == (1, {"bad_record": 1})


@pytest.mark.parametrize(
    "moves, accuracy, first_move",
    [("e1e8 a7a5 h7h5", 1, 1), ("b1b8 a7a5 h7h6", 0.5, 1), ("e1e7 h7h5", 0, 0)],
)
def test_the_puzzle_rule(hunch, tmp_path, outside_model, moves, accuracy, first_move):
    path = tmp_path / "puzzles.csv"
    path.write_text(f"{MATE}\n{QUIET}\n")
    page = tmp_path / "page.html"
    report = hunch.json("eval", "puzzles", path, "--model", outside_model(moves), "--report", page)
    assert (report["puzzles"], report["accuracy"]) == (2, accuracy)
    assert report["all"]["first_move"] == first_move
    assert report["by_theme"]["mateIn1"]["accuracy"] == first_move
    assert report["by_rating"]["2200-2599"]["accuracy"] == int(accuracy)
    assert "<svg" in page.read_text()


def test_agreement_with_labels(hunch, tmp_path, outside_model):
    entries = [{"move": "e2e4", "cp": 20}, {"move": "d2d4", "cp": 20}, {"move": "a2a3", "cp": 0}]
    lines = [
        {"fen": START, "move": "e2e4", "cp": 20, "scores": entries},
        {"fen": CASTLING, "move": "a8a1", "mate": 5},
    ]
    path = tmp_path / "labels.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))
    whole = hunch.json("eval", "moves", path, "--model", outside_model("d2d4 e8d8"))
    assert "maia_protocol" not in whole
    report = whole["all"]
    assert (report["positions"], report["top1"]) == (2, 0.5)
    # The outside model always gives an even game.
    assert report["value_error"] == pytest.approx((0.0184 + 0.5) / 2, abs=1e-4)


def test_commands_say_what_kind_of_input_they_need(hunch, pgn, tmp_path):
    path = tmp_path / "puzzles.csv"
    path.write_text(MATE)
    assert "not puzzles" in hunch.error("eval", "puzzles", pgn)
    assert "needs games" in hunch.error("eval", "time", path)
    assert "measure them apart" in hunch.error("eval", "moves", path, pgn)
    assert "data export" in hunch.error("data", "sample", path, "-o", tmp_path / "set.pgn")
    assert "--format" in hunch.error("data", "export", path, "-o", tmp_path / "out.txt")


def test_exported_games_build_the_same_dataset(hunch, pgn, tmp_path):
    hunch.run("data", "build", pgn, "-o", tmp_path / "first")
    hunch.run("data", "export", tmp_path / "first", "-o", tmp_path / "out.pgn")
    hunch.run("data", "build", tmp_path / "out.pgn", "-o", tmp_path / "second")
    first, second = (next((tmp_path / name).glob("*.shard")) for name in ("first", "second"))
    assert first.read_bytes() == second.read_bytes()
