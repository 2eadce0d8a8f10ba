import pytest

from serving import serving
from statements import candidate, check_review

OPERA = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5+ "
    "Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8#"
)
EVANS = "e4 e5 Nf3 Nc6 Bc4 Bc5 b4 Bxb4 c3 Ba5 d4 exd4 O-O"
EVERGREEN = (
    f"{EVANS} d3 Qb3 Qf6 e5 Qg6 Re1 Nge7 Ba3 b5 Qxb5 Rb8 Qa4 Bb6 Nbd2 Bb7 Ne4 Qf5 Bxd3 Qh5 "
    "Nf6+ gxf6 exf6 Rg8 Rad1 Qxf3 Rxe7+ Nxe7 Qxd7+ Kxd7 Bf5+ Ke8 Bd7+ Kf8 Bxe7#"
)


@pytest.fixture(params=["engine", "model"])
def judge(request):
    if request.param == "model":
        return ["--no-engine"]
    return [*request.getfixturevalue("stockfish"), "--nodes", 5000]


def review(hunch, flags, moves, fen=None, tags=""):
    text = tags + (f'[FEN "{fen}"]\n' if fen else "") + f"\n{moves}\n"
    (game,) = hunch.json("review", "-", *flags, "--elo", 1500, stdin=text)["games"]
    check_review(game)
    return game


def said(move):
    return " ".join(reason["text"] for reason in move["reasons"])


def test_every_statement_holds_in_real_games(hunch, stockfish, real_data):
    path = real_data / "games/validation-recent.pgn.zst"
    answer = hunch.json("review", path, *stockfish, "--nodes", 2500, "--max-games", 6)
    kinds = set().union(*map(check_review, answer["games"]))
    assert {"allows_hanging_piece", "misses_hanging_piece", "allows_mate"} <= kinds


def test_a_sacrifice_that_mates_is_no_error_and_the_mate_is_the_result(hunch, judge):
    game = review(hunch, judge, OPERA)
    assert [move["judgement"] for move in game["moves"][28::2]] == [None] * 3
    assert game["result"] == "1-0"
    assert [position["objective"] for position in game["positions"][-4:]] == [1] * 4
    assert game["opening"] == {"eco": "C41", "name": "Philidor Defense", "book_plies": 7}


def test_marks_are_confirmed_before_they_are_shown(hunch, stockfish, real_data):
    # A flat search of 50,000 nodes marks both of the last moves, and calls 19. Rad1 a blunder.
    gambit = review(hunch, stockfish, f"{EVANS} Nge7")
    assert [move["judgement"] for move in gambit["moves"][-2:]] == [None, None]
    rook, capture = review(hunch, stockfish, EVERGREEN)["moves"][36:38]
    assert (rook["san"], capture["san"], capture["judgement"]) == ("Rad1", "Qxf3", "blunder")
    assert rook["judgement"] != "blunder"


@pytest.mark.parametrize(
    ("fen", "moves", "sentence"),
    [
        (None, "e4 e5 Nf3 Qg5", "It allows Nxg5, which takes the hanging queen on g5."),
        (None, "e4 e5 Nf3 Qg5 d3", "It misses Nxg5, which takes the hanging queen on g5."),
        (
            "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K3 b - - 0 1",
            "h6",
            "It allows Nc7+, which forks the king on e8 and the rook on a8.",
        ),
        (
            "r3k3/pp3ppp/8/3q4/8/5N2/PP3PPP/2B2RK1 b - - 0 1",
            "Qe6",
            "It allows Re1, which pins the queen on e6 to the king.",
        ),
    ],
)
def test_a_tactic_is_named(hunch, stockfish, fen, moves, sentence):
    assert said(review(hunch, [*stockfish, "--nodes", 5000], moves, fen)["moves"][-1]) == sentence


def test_an_error_with_no_plain_cause_gets_no_reason(hunch, stockfish):
    move = review(hunch, [*stockfish, "--nodes", 5000], "e4 e5 Ke2")["moves"][-1]
    assert move["judgement"] and not move["reasons"]


def test_mates_are_named_and_certain(hunch, judge):
    game = review(hunch, judge, "f3 e5 g4 d6")
    assert [said(move) for move in game["moves"][2:]] == [
        "It allows mate in 1.",
        "It misses mate in 1.",
    ]
    assert game["positions"][3]["objective"] == 0
    text = hunch.run("review", "-", *judge, stdin="f3 e5 g4 d6 *").stdout
    assert "Black mates in 1" in text and "It allows mate in 1." in text


def test_a_decided_game_has_no_marks(hunch, judge):
    game = review(hunch, judge, "a8=Q Kg6 Qa6+ Kf5 Rh2", "8/P6k/8/8/8/8/1R6/K7 w - - 0 1")
    assert not any(move["judgement"] for move in game["moves"])


def test_two_knights_do_not_win(hunch, judge):
    game = review(hunch, judge, "Nc3 Kd4 Nf3+", "8/8/8/4k3/8/8/8/1N2K1N1 w - - 0 1")
    assert {(each["objective"], each["practical"]) for each in game["positions"][:3]} == {
        (0.5, 0.5)
    }


def test_a_daily_game_is_not_in_time_trouble(hunch):
    tags = '[Site "Chess.com"]\n[TimeControl "1/259200"]\n'
    moves = "d4 {[%clk 0:15:12.4]} Nf6 {[%clk 0:50:55]} c4 {[%clk 0:00:44.1]} e6 {[%clk 0:00:07]}"
    game = review(hunch, ["--no-engine"], moves, tags=tags)
    assert all(0.3 < position["practical"] < 0.7 for position in game["positions"])
    assert not any(move["time"] or move["clock_band"] for move in game["moves"])


def test_an_opening_is_known_by_its_position(hunch):
    def opening(moves, fen=None):
        return review(hunch, ["--no-engine"], moves, fen)["opening"]

    direct, transposed = opening("d4 Nf6 c4 e6 Nc3 Bb4 Kd2"), opening("c4 e6 Nc3 Bb4 d4 Nf6 Kd2")
    assert direct == transposed == {"eco": "E20", "name": "Nimzo-Indian Defense", "book_plies": 6}
    assert opening("Ra2", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1") is None
    text = hunch.run("review", "-", "--no-engine", stdin="d4 Nf6 c4 e6 Nc3 Bb4 Kd2").stdout
    assert "Nimzo-Indian Defense (E20). The game left the book with 4. Kd2." in text


def test_the_scores_of_a_file_are_used(hunch, judge):
    # They are made up, so that no search would find them.
    moves = "e4 {[%eval 0.2]} a6 {[%eval 4.0]} d4 {[%eval 4.1]} b5 {[%eval 4.2]}"
    game = review(hunch, judge, moves)
    assert [each["eval"]["cp"] for each in game["positions"][1:]] == [20, 400, 410, 420]
    assert [move["judgement"] for move in game["moves"]] == [None, "blunder", None, None]
    assert game["scores_from_file"] and game["black"]["accuracy"] < game["white"]["accuracy"]
    own = review(hunch, judge, moves, tags='[Annotator "Hunch, with strong"]\n')
    assert not own["scores_from_file"] and own["positions"][2]["eval"]["cp"] < 200


def test_without_an_engine_only_plain_blunders_are_marked(hunch, games):
    text = "\n\n".join(map(str, games[:2]))
    answer = hunch.json("review", "-", "--no-engine", stdin=text)
    marks = {move["judgement"] for game in answer["games"] for move in game["moves"]}
    assert marks == {None, "blunder"}
    assert answer["summary"]["accuracy"] is answer["games"][0]["white"]["accuracy"] is None
    lines = hunch.run("review", "-", "--no-engine", stdin=text).stdout.splitlines()
    (line,) = (line for line in lines if "accura" in line.lower())
    assert "install Stockfish" in line
    assert "%eval" not in hunch.run("review", "-", "--no-engine", "--pgn", "-", stdin=text).stdout


def test_a_move_has_one_value_on_every_screen(hunch, judge):
    line = "e4 e5 Nf3 Nc6 Bc4 Nd4 Nxe5 Qg5 Nxf7".split()
    with serving(hunch, *judge) as server:
        (game,) = server.ask("review", {"pgn": " ".join(line) + " Qxg2"})["games"]
        assert game["moves"][8]["judgement"] == "blunder"
        for ply in (2, 8):
            position = game["positions"][ply]
            listed = [{"uci": each["uci"], "eval": each["eval"]} for each in position["candidates"]]
            for each in position["candidates"]:
                question = {"moves": [*line[:ply], each["uci"]], "known": listed}
                # An error's position has had the close look that exploring gives, so nothing need
                # be known. Nor does the rating matter.
                if ply == 8:
                    question = {"moves": question["moves"], "elo": 700}
                answer = server.ask("explore", question)
                assert candidate(answer["previous"], each["uci"])["chance"] == each["chance"]
                assert answer["position"]["objective"] == each["chance"]
        for bad in ([{"uci": "e2e4"}], [{"uci": "e2e5", "eval": {"cp": 0}}], 3):
            assert server.refusal("explore", {"moves": ["e4"], "known": bad})


def test_a_review_in_parts_grows_into_the_whole(hunch, judge):
    request = {"pgn": EVERGREEN}
    with serving(hunch, *judge) as server:
        parts = []
        while not parts or "progress" in parts[-1]:
            parts += server.ask("review", {**request, "partial": True})["games"]
        assert [parts[-1]] == server.ask("review", request)["games"]
        assert "one game" in server.refusal("review", {"pgn": "1. e4 *\n\n" * 2, "partial": True})
    shares = [part["progress"] for part in parts[:-1]]
    assert len(shares) > 1 and shares == sorted(shares)
    assert all(part["white"]["accuracy"] is None and not part["lessons"] for part in parts[:-1])
    marks = [sum(bool(move["judgement"]) for move in part["moves"]) for part in parts]
    assert 0 < marks[-2] == marks[-1]
