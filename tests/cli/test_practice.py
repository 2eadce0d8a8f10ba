"""The calls behind Practice: repertoires, traps, sparring, and moves held to a list."""

import collections
import io
import json
import random

import chess
import chess.pgn
import pytest

from serving import exporting, serving


@pytest.fixture(scope="module")
def server(hunch):
    with serving(hunch) as started:
        yield started


def board_after(moves):
    board = chess.Board()
    for move in moves.split() if isinstance(moves, str) else moves:
        board.push_san(move)
    return board


def share(server, moves, reply, elo=1500):
    answer = server.ask("predict", {"moves": moves, "elo": elo})
    return next(move["p"] for move in answer["moves"] if move["san"] == reply)


def book_of(answer):
    return {row["position"]: {move["uci"] for move in row["moves"]} for row in answer["book"]}


def test_a_move_is_held_to_a_list_and_drawn_by_its_weights(server):
    def draws(**request):
        answers = [server.ask("move", {**request, "seed": seed}) for seed in range(120)]
        return collections.Counter(answer["move"]["san"] for answer in answers)

    assert set(draws(searchmoves=["Na3", "h2h4"], model="strong")) < {"Na3", "h4"}
    by_model = draws(searchmoves=["e4", "c4"])
    assert by_model["e4"] > 3 * by_model["c4"] > 0 and len(by_model) == 2
    for model in ["human", "strong"]:
        weighted = draws(searchmoves=["e4", "h4", "a4"], weights=[1, 3, 0], model=model)
        assert 75 < weighted["h4"] < 105 and set(weighted) == {"e4", "h4"}
    for request, reason in [
        ({"searchmoves": ["e5"]}, "illegal"),
        ({"searchmoves": []}, "one or more"),
        ({"weights": [1]}, "for each"),
        ({"searchmoves": ["e4"], "weights": [0]}, "above 0"),
        ({"searchmoves": ["e4"], "weights": [-1]}, "weight"),
    ]:
        assert reason in server.refusal("move", request)


def test_moves_may_be_given_as_movetext(server):
    def played(text):
        return [move["san"] for move in server.ask("position", {"moves": text})["moves"]]

    text = "1. e4 { [%clk 0:03:00] } 1... e5 $1 {Solid, as ever} (1... c5 2. c3) 2. Nf3 ! 1-0"
    assert played(text) == played("e4 [%clk 0:03:00] e5, Nf3") == ["e4", "e5", "Nf3"]
    for text in ["e4 {e5", "e4 (d4", "e4 e5)", "(e4 e5)", "[e4 e5]", "e4; e5", "e4 -- d4"]:
        assert server.refusal("position", {"moves": text})


def test_a_gap_is_as_likely_as_all_the_ways_to_it(server):
    pgn = "1. d4 d5 (1... e6 2. c4 Nf6 3. Nc3) (1... Nf6 2. c4) 2. c4 *"
    answer = server.ask("repertoire", {"pgn": pgn, "elo": 1900})
    assert answer["color"] == "white"
    chances = [gap["chance"] for gap in answer["gaps"]]
    assert chances == sorted(chances, reverse=True) and 0.5 < sum(chances) <= 1
    gaps = {board_after(gap["moves"]).epd(): gap["chance"] for gap in answer["gaps"]}
    assert len(gaps) == len(chances)

    def way(first, second):
        return share(server, "d4", first, 1900) * share(server, f"d4 {first} c4", second, 1900)

    assert gaps[board_after("d4 c5").epd()] == pytest.approx(share(server, "d4", "c5", 1900))
    declined = gaps[board_after("d4 d5 c4 e6").epd()]
    assert declined == pytest.approx(way("d5", "e6") + way("e6", "d5"))
    # 1... Nf6 2. c4 e6 is not in the text, but leads into a line that is.
    assert board_after("d4 Nf6 c4 e6").epd() not in gaps
    assert book_of(answer)[board_after("d4 Nf6 c4").epd()] == {"e7e6"}


def test_games_leave_a_repertoire_where_they_do_not_come_back(server):
    pgn = '[Orientation "black"]\n\n1. d4 Nf6 2. c4 e6 3. Nc3 Bb4 (3... d5) *'
    games = ["e4 e5", "c4 e6 d4 Nf6 Nc3 b6", "e4 c5", "d4 Nf6 c4 e6 Nc3 d5 Bg5", "d4 Nf6"]
    found = server.ask("repertoire", {"pgn": pgn, "games": games})["departures"]
    assert [(each["text"], each["by"], each["prepared"], each["games"]) for each in found] == [
        ("1. c4 e6 2. d4 Nf6 3. Nc3 b6", "player", ["Bb4", "d5"], [1]),
        ("1. e4", "opponent", ["d4"], [0, 2]),
        ("1. d4 Nf6 2. c4 e6 3. Nc3 d5 4. Bg5", "end", [], [3]),
    ]


def branches_of(node, book):
    for child in node.variations:
        book[node.board().epd()].add(child.move.uci())
        branches_of(child, book)
    return book


def test_variations_are_read_as_python_chess_reads_them(server):
    rng = random.Random(3)
    game = chess.pgn.Game()
    nodes = [game]
    while len(nodes) < 300:
        parent = rng.choice(nodes[-20:] if rng.random() < 0.8 else nodes)
        if legal := list(parent.board().legal_moves):
            nodes.append(parent.add_variation(rng.choice(legal), comment="Not (e4)", nags=[5]))
    expected = branches_of(game, collections.defaultdict(set))
    text = str(game)
    moves = text[text.index("1. ") :]
    german = moves.translate(str.maketrans("QRBN", "DTLS"))
    for form in [text, "\ufeff" + text.replace("\n", "\r\n"), german]:
        answer = server.ask("repertoire", {"pgn": form, "color": "white"})
        assert answer["skipped"] == [] and answer["unreached"] == 0
        book = book_of(answer)
        assert all(book[key] >= moves for key, moves in expected.items())
        assert all(book[key] == moves for key, moves in expected.items() if " w " in key)


def test_real_studies(server, real_data):
    for name in ["pychess__lichess-study-1.pgn", "pychess__lichess-study-2.pgn"]:
        text = (real_data / "ordinary-pgn" / name).read_text()
        expected, stream = collections.defaultdict(set), io.StringIO(text)
        while game := chess.pgn.read_game(stream):
            branches_of(game, expected)
        answer = server.ask("repertoire", {"pgn": text})
        assert answer["skipped"] == [] and answer["positions"] > len(expected)
        assert all(moves >= expected[key] for key, moves in book_of(answer).items())


def test_a_repertoire_names_what_it_leaves_out(server):
    pgn = "1. e4 e5\n(1... c5 2. Ke3 (2. c3) d6) (1... e6) 2. Nf3 Nc6 3. Ng1 Nb8 *"
    pgn += '\n\n[FEN "6k1/8/8/8/8/8/8/R3K3 w - - 0 1"]\n\n1. Ra7 *'
    answer = server.ask("repertoire", {"pgn": pgn})
    assert [(each["line"], "Ke3" in each["detail"]) for each in answer["skipped"]] == [(2, True)]
    assert answer["unreached"] == 2
    assert book_of(answer)[board_after("e4").epd()] == {"e7e5", "c7c5", "e7e6"}
    assert "no move" in server.refusal("repertoire", {"pgn": "Dear diary"})
    assert "Ke3" in server.refusal("repertoire", {"pgn": "1. e4 e5 2. Ke3"})


def test_traps_are_sound_and_their_errors_are_real(hunch, stockfish):
    line = "e4 e5 Qh5 Nc6"
    with serving(hunch, *stockfish, "--nodes", 10_000) as judged:
        traps = judged.ask("traps", {"moves": line, "elo": 700})["moves"]
        assert [trap["goes_wrong"] for trap in traps] == sorted(
            (trap["goes_wrong"] for trap in traps), reverse=True
        )
        by_move = {trap["san"]: trap for trap in traps}
        assert "Qxe5+" not in by_move and "Qxf7+" not in by_move
        errors = {error["san"]: error for error in by_move["Bc4"]["errors"]}
        assert errors["Nf6"]["why"] == "It allows mate in 1." and "g6" not in errors
        assert by_move["Bc4"]["goes_wrong"] == pytest.approx(
            sum(error["p"] for error in errors.values()), abs=1e-3
        )
        # Explore says the same of each move and each reply.
        for trap in traps[:3]:
            assert judged.ask("explore", {"moves": f"{line} {trap['san']}"})["last_move"]["sound"]
            for error in trap["errors"]:
                request = {"moves": f"{line} {trap['san']} {error['san']}", "elo": 700}
                verdict = judged.ask("explore", request)["last_move"]
                assert (verdict["judgement"], verdict["p"]) == (error["judgement"], error["p"])
        stronger = judged.ask("traps", {"moves": line, "opponent_elo": 2200})["moves"]
        scholars = next(trap for trap in stronger if trap["san"] == "Bc4")
        assert scholars["goes_wrong"] < by_move["Bc4"]["goes_wrong"] / 2
        assert judged.ask("traps", {"moves": "f3 e5 g4 Qh4#"})["moves"] == []


def test_an_opponent_has_their_own_moves_and_their_recent_rating(server):
    def game(number, white, black, moves):
        rating = 1000 if number < 20 else 1800
        tags = {"White": white, "Black": black, "Date": f"{2000 + number}.01.01"}
        tags |= {"WhiteElo": rating, "BlackElo": rating}
        return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} *\n\n"

    pgn = "".join(game(n, "Zed", f"P{n}", "1. d4 d5" if n % 3 else "1. c4 e5") for n in range(30))
    answer = server.ask("opponent", {"pgn": pgn + game(30, "Ann", "zed", "1. e4 a6")})
    assert (answer["name"], answer["games"], answer["elo"]) == ("Zed", 31, 1800)
    assert {
        row["position"]: {move["uci"]: move["weight"] for move in row["moves"]}
        for row in answer["book"]
    } == {chess.Board().epd(): {"d2d4": 20, "c2c4": 10}, board_after("e4").epd(): {"a7a6": 1}}
    assert "name the player" in server.refusal("opponent", {"pgn": game(1, "A", "B", "1. e4")})


def test_a_game_has_one_id_however_it_is_exported(server, games):
    def ids(*texts):
        return [game["id"] for game in server.ask("games", {"pgn": "\n\n".join(texts)})["games"]]

    game = next(game for game in games if game.end().ply() == 50)
    bare = chess.pgn.Game.from_board(game.end().board())
    bare.headers.update(White=game.headers["White"].replace("Z", "z"), Date="2024.01.02")
    assert len(set(ids(str(game), str(bare)))) == 1
    short = '[Date "2024.01.0{}"]\n\n1. e4 e5 1/2-1/2'
    assert len(set(ids(short.format(1), short.format(2), short.format(2), str(game)))) == 3


def test_only_a_name_and_a_month_reach_a_site(hunch):
    months = json.dumps({"archives": []})
    answers = {"/pub/player/ann/games/archives": (200, months), "/api/games/user/Ann": (200, "")}
    answers["/pub/player/ann/games/2024/03"] = (429, "")
    with (
        exporting(answers) as (url, asked),
        serving(hunch, "--chess-com-url", url, "--lichess-url", url) as server,
    ):
        ann = {"site": "chess.com", "name": " https://www.chess.com/member/Ann?tab=1"}
        assert server.ask("archive", ann) == {"name": "ann", "text": months}
        assert "pause" in server.refusal("archive", {**ann, "month": "2024/03"}, 502)
        assert server.ask("archive", {"name": "@Ann", "since": 1.7e9})["text"] == ""
        assert asked[-1].endswith("&since=1700000000000")
        for bad in [{"name": "../x"}, {"name": "a?b"}, {"month": "../../1"}, {"site": "other"}]:
            server.refusal("archive", ann | bad)
        assert len(asked) == 3
