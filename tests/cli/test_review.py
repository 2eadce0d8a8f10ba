import html.parser
import io
import json
import math
import os
import pty
import statistics
import subprocess

import chess
import chess.pgn
import pytest

from serving import exporting, serving
from statements import check_review, score_of

# Black gives the queen away without a thought, and then runs short of time.
GAME = """[White "Ann"]
[Black "Bob"]
[WhiteElo "1300"]
[BlackElo "1100"]
[TimeControl "600+0"]

1. e4 {[%clk 0:10:00]} e5 {[%clk 0:10:00]} 2. Nf3 {[%clk 0:09:58]} d6 {[%clk 0:09:57]}
3. Bc4 {[%clk 0:08:00]} Qg5 {[%clk 0:09:57]} 4. Nxg5 {[%clk 0:07:58]} h6 {[%clk 0:04:00]}
5. Nxf7 {[%clk 0:07:50]} Rh7 {[%clk 0:00:50]} 6. Qh5 {[%clk 0:07:45]} Nc6 {[%clk 0:00:45]} 1-0

"""
BARE = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n"
# A review rounds to four decimals. Besides, two runs of the network differ by the rounding of fp32,
# whose sums may be taken in another order in a batch: some ten times 1.2e-7.
ROUNDING = 0.5e-4 + 2e-6
BROKEN = '[White "Cy"]\n\n1. e4 e5\n2. Ke3 *\n\n'


def reviews(hunch, text, *flags):
    judge = [] if "--engine" in flags else ["--no-engine"]
    return hunch.json("review", "-", *judge, *flags, stdin=text)


def review(hunch, text, *flags):
    (game,) = reviews(hunch, text, *flags)["games"]
    return game


def lichess_accuracy(percents, side):
    size = min(max((len(percents) - 1) // 10, 2), 8)
    windows = [percents[:size]] * (size - 2)
    windows += [percents[i : i + size] for i in range(len(percents) - size + 1)]
    weights = [min(max(statistics.pstdev(window), 0.5), 12) for window in windows][side::2]
    drops = [(a - b) * (1, -1)[side] for a, b in zip(percents, percents[1:], strict=False)][side::2]
    each = [min(max(103.16681 * math.exp(-0.04354415 * d) - 2.16692, 0), 100) for d in drops]
    harmonic = statistics.harmonic_mean([max(accuracy, 1) for accuracy in each])
    return (statistics.fmean(each, weights) + harmonic) / 200


def white_percent(position):
    """Lichess's winning chances. They come from whole centipawns, and so are not rounded."""
    score = position["eval"]
    # "Mate in 0" has no sign, and is against the side to move.
    mate = score.get("mate") or (-1 if " w " in position["fen"] else 1)
    centipawns = min(max(score.get("cp", 1000 * mate), -1000), 1000)
    return 100 / (1 + math.exp(-0.00368208 * centipawns))


def lichess_judgement(before, after):
    """Both are the mover's scores. Unlike Lichess, Hunch marks nothing in a decided game."""
    first, second = (score.score(mate_score=100_000) for score in (before, after))
    if second > 700 or first < -700:
        return None
    if before.is_mate() or after.is_mate():
        return "blunder"
    drop = 2 / (1 + math.exp(-0.00368208 * first)) - 2 / (1 + math.exp(-0.00368208 * second))
    steps = [(0.3, "blunder"), (0.2, "mistake"), (0.1, "inaccuracy")]
    return next((name for least, name in steps if drop >= least), None)


def test_marks_and_accuracy_follow_lichess(hunch, stockfish, games):
    text = "\n\n".join(map(str, games[:4]))
    seen = set()
    for game in reviews(hunch, text, *stockfish, "--nodes", 1500)["games"]:
        assert game["judge"]["engine"] and game["judge"]["name"].startswith("Stockfish")
        positions = game["positions"]
        for ply, move in enumerate(game["moves"]):
            before, after = positions[ply : ply + 2]
            scores = (score_of(each["eval"], ply % 2 == 0) for each in (before, after))
            best = move["uci"] == before["best_line"][0]["uci"]
            assert move["judgement"] == (None if best else lichess_judgement(*scores))
            seen.add((move["judgement"], "mate" in before["eval"] or "mate" in after["eval"]))
        percents = [white_percent(position) for position in positions]
        for position, percent in zip(positions, percents, strict=True):
            expected = percent / 100 if "cp" in position["eval"] else round(percent / 100)
            assert position["objective"] == pytest.approx(expected, abs=ROUNDING)
        check_review(game)
        for side, color in enumerate(["white", "black"]):
            assert game[color]["accuracy"] == pytest.approx(
                lichess_accuracy(percents, side), abs=ROUNDING
            )
    assert {(name, False) for name in ["inaccuracy", "mistake", "blunder"]} <= seen
    assert any(name and mate for name, mate in seen)


@pytest.mark.parametrize("engine", [False, True])
def test_a_lost_queen_is_the_lesson_and_the_review_is_repeatable(hunch, request, engine):
    flags = [*request.getfixturevalue("stockfish"), "--nodes", 10_000] if engine else []
    game = review(hunch, GAME, *flags)
    assert game == review(hunch, GAME, *flags, "--threads", 1)
    assert game["judge"]["engine"] == engine
    assert engine or "apt install stockfish" in game["judge"]["cure"]
    assert game["lessons"][0] == 5
    move = game["moves"][5]
    assert (move["san"], move["judgement"]) == ("Qg5", "blunder")
    assert move["punishment"][0]["san"] == "Nxg5"
    assert [move["judgement"] for move in game["moves"][:3]] == [None] * 3
    assert game["positions"][7]["objective"] > 0.8 < game["positions"][7]["practical"]
    assert not engine or game["white"]["accuracy"] > game["black"]["accuracy"]
    check_review(game)
    for position in game["positions"]:
        best = position["candidates"][0]
        assert position["findable"] == best["uci"] or best["p"] < 0.1001


def test_what_people_play_is_what_predict_says(hunch):
    game = review(hunch, GAME)

    def predicted(elo, opponent, move=""):
        """The chances of the moves and White's expected score, before or after Black's `move`."""
        clock, opponent_clock = (480, 597) if move else (597, 480)
        context = ["--moves", f"e4 e5 Nf3 d6 Bc4 {move}", "--time-control", "600+0"]
        context += ["--clock", clock, "--opponent-clock", opponent_clock]
        answer = hunch.json("predict", *context, "--elo", elo, "--opponent-elo", opponent)
        score = answer["wdl"]["win" if move else "loss"] + answer["wdl"]["draw"] / 2
        return {each["uci"]: each["p"] for each in answer["moves"]}, score

    own, now = predicted(1100, 1300)
    highest, _ = predicted(game["ratings"][-1], game["ratings"][-1])
    position = game["positions"][5]
    # It is the mean of the score now and the score after the likeliest moves. Those are four at
    # most, and end once they add up to 0.8.
    likely = {}
    for uci in sorted(own, key=own.get, reverse=True)[:4]:
        if sum(likely.values()) <= 0.8:
            likely[uci] = own[uci]
    later = statistics.fmean([predicted(1300, 1100, uci)[1] for uci in likely], likely.values())
    assert position["practical"] == pytest.approx((now + later) / 2, abs=ROUNDING)
    outrated = review(hunch, GAME, "--black-elo", 2000)["positions"][5]
    assert outrated["practical"] < position["practical"] - 0.2
    assert outrated["objective"] == position["objective"]
    assert game["moves"][5]["p"] == pytest.approx(own["d8g5"], abs=ROUNDING)
    for candidate in position["candidates"]:
        assert candidate["p"] == pytest.approx(own[candidate["uci"]], abs=ROUNDING)
        assert candidate["by_rating"][-1] == pytest.approx(highest[candidate["uci"]], abs=ROUNDING)


def test_a_mate_that_people_find_counts_as_won(hunch):
    assert review(hunch, BARE, "--elo", 1500)["positions"][-2]["practical"] > 0.85


def test_time_is_judged_only_with_clocks(hunch):
    times = [move["time"] for move in review(hunch, GAME)["moves"]]
    assert times[:2] == [None, None]
    assert [(time["spent"], time["advice"]) for time in times[3:6]] == [
        (3, None),
        (118, "slow"),
        (0, "rushed"),
    ]
    assert all(0 < time["low"] < time["expected"] < time["high"] for time in times[2:])
    bare = review(hunch, BARE)
    assert not any(move["time"] for move in bare["moves"]) and bare["white"]["by_clock"] is None
    assert "Spent" not in hunch.run("review", "-", "--no-engine", stdin=BARE).stdout


def test_ratings_come_from_flags_the_file_or_the_moves(hunch):
    def sources(text, *flags):
        game = review(hunch, text, *flags)
        return [(game[side]["elo"], game[side]["elo_source"]) for side in ("white", "black")]

    assert sources(GAME, "--black-elo", 900) == [(1300, "file"), (900, "given")]
    blitz = '[Site "Chess.com"]\n[BlackElo "1100"]\n[TimeControl "180"]\n\n' + BARE
    assert sources(blitz)[1] == (1490, "chess.com")
    side = review(hunch, BARE)["white"]
    like = side["played_like"]
    assert (
        side["elo_source"] == "estimated"
        and like["low"] < side["elo"] == like["elo"] < like["high"]
    )
    # The estimate owes nothing to the ratings in the file.
    assert review(hunch, BARE, "--elo", 2500)["white"]["played_like"] == like


def test_a_terminal_is_asked_for_missing_ratings(hunch, tmp_path):
    path = tmp_path / "bare.pgn"
    path.write_text(BARE)
    ours, theirs = pty.openpty()
    os.write(ours, b"soon\n1234\n\n")
    command = hunch.command("review", path, "--no-engine")
    out = subprocess.check_output(command, stdin=theirs, stderr=theirs, text=True, timeout=300)
    assert "1234" in out and "Black has no rating" in out and "White has no rating" not in out


def test_the_estimate_tells_strong_players_from_weak(hunch, real_data):
    path = real_data / "games/validation-recent.pgn.zst"
    games = hunch.json("review", path, "--no-engine", "--max-games", 12)["games"]
    sides = [game[color] for game in games for color in ("white", "black")]
    pairs = [(side["elo"], side["played_like"]["elo"]) for side in sides]
    assert statistics.correlation(*zip(*pairs, strict=True)) > 0.3


def test_many_games_are_summed_up_for_their_player(hunch):
    text = GAME + BROKEN + GAME.replace("Ann", "Di")
    done = hunch.run("review", "-", "--no-engine", "--json", stdin=text)
    answer = json.loads(done.stdout)
    assert [game["game"] for game in answer["games"]] == [1, 3]
    assert [(each["game"], each["line"]) for each in answer["skipped"]] == [(2, 14)]
    assert "Game 2 was left out" in done.stderr
    summary = answer["summary"]
    assert (summary["player"], summary["games"]) == ("Bob", 2)
    assert (
        summary["errors"]["blunders"] == 2 * answer["games"][0]["black"]["errors"]["blunders"] > 0
    )
    assert [stage["moves"] for stage in summary["by_stage"].values()] == [12, 0, 0]
    assert [band["moves"] for band in summary["by_clock"].values()] == [8, 2, 0, 2]
    assert reviews(hunch, text, "--player", "di")["summary"]["errors"]["moves"] == 6
    assert review(hunch, GAME, "--player", "bob")["lessons"] == [5]
    assert review(hunch, GAME, "--player", "ann")["lessons"] == []
    assert review(hunch, text, "--game", 3)["white"]["name"] == "Di"


def test_the_server_gives_the_same(hunch):
    with serving(hunch) as server:
        assert server.ask("review", {"pgn": GAME + BARE}) == reviews(hunch, GAME + BARE)


@pytest.mark.parametrize("engine", [False, True])
def test_annotated_pgn_reads_back(hunch, request, engine):
    judge = [*request.getfixturevalue("stockfish"), "--nodes", 2000] if engine else ["--no-engine"]
    from_position = '[FEN "6k1/5ppp/8/8/8/8/5PPP/R5K1 b - - 0 30"]\n\n30... Kh8 31. Ra8# 1-0\n'
    flags = ["review", "-", *judge, "--pgn", "-"]
    text = hunch.run(*flags, stdin=GAME + from_position).stdout
    stream = io.StringIO(text)
    for original in [GAME, from_position]:
        game, source = chess.pgn.read_game(stream), chess.pgn.read_game(io.StringIO(original))
        assert not game.errors and game.headers["Result"] == "1-0"
        assert [(node.move, node.clock()) for node in game.mainline()] == [
            (node.move, node.clock()) for node in source.mainline()
        ]
    blunder = list(chess.pgn.read_game(io.StringIO(text)).mainline())[5]
    assert blunder.nags == {chess.pgn.NAG_BLUNDER} and len(blunder.parent.variations) == 2
    assert "Nxg5" in blunder.comment
    assert blunder.eval().white().score() > 200 if engine else blunder.eval() is None
    assert hunch.run(*flags, stdin=text).stdout == text


def test_text_from_a_pgn_stays_text(hunch, tmp_path):
    name = "<script>alert(1)</script>&amp; } \x1b[2J"
    report = tmp_path / "report.html"
    text = GAME.replace("Ann", name) + BROKEN.replace("Ke3", "<i>x")
    out = hunch.run("review", "-", "--no-engine", "--html", report, stdin=text).stdout
    assert "\x1b" not in out and "<script>" in out

    tags, words = [], []
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = words.append
    parser.feed(report.read_text())
    assert "svg" in tags and not {"script", "i", "src", "href"} & set(tags)
    assert name.replace("\x1b", " ") in words
    assert "--overwrite" in hunch.error("review", "-", "--html", report, stdin=GAME)


@pytest.mark.parametrize(
    ("text", "flags", "status", "reason"),
    [
        (BROKEN, [], 1, "line 4"),
        ("Dear diary", [], 1, "no game"),
        ("", [], 1, "no game"),
        ('[Variant "Atomic"]\n\n1. e4 *', [], 1, "not standard chess"),
        ('[White "Ann"]\n\n*', [], 1, "no moves"),
        (GAME, ["--game", 2], 1, "no game 2"),
        (GAME, ["--player", "Zed"], 1, "'Zed' plays in no game"),
        (GAME, ["--model", "strong"], 1, "human model"),
        (GAME, ["--engine", "/no/such/engine"], 1, "cannot find"),
        (GAME, ["--json", "--pgn", "-"], 2, "place of its own"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_named(hunch, text, flags, status, reason):
    assert reason in hunch.error("review", "-", *flags, stdin=text, status=status)


def test_games_come_from_lichess(hunch):
    answers = {"/api/games/user/Bob": (200, GAME + BARE), "/game/export/abcd1234": (200, BARE)}
    answers["/api/games/user/Cy"] = (502, "<html><h1>Bad Gateway</h1></html>")
    with exporting(answers) as (url, _):
        flags = ["review", "--no-engine", "--lichess-url", url]
        assert len(hunch.json(*flags, "--lichess", "Bob")["games"]) == 2
        assert len(hunch.json(*flags, "https://lichess.org/abcd1234")["games"]) == 1
        capped = hunch.run(*flags, "--lichess", "Bob", "--max-games", 2).stderr
        assert "Only the newest 2 games" in capped
        assert hunch.error(*flags, "--lichess", "Cy").endswith("status 502\n")
        named = {"HUNCH_LICHESS_URL": "nowhere"}
        assert "must start with" in hunch.error(
            "review", "--no-engine", "--lichess", "Bob", env=named
        )


def test_a_player_is_called_unknown_only_if_lichess_says_so(hunch, tmp_path):
    with exporting({"/api/user/Sam": (200, '{"id": "sam"}')}) as (url, _):
        for command in [["review", "--lichess"], ["data", "download", "-o", tmp_path, "--user"]]:
            env = {"HUNCH_LICHESS_URL": url}
            assert "crawler" in hunch.error(*command, "Sam", env=env)
            assert "has no player 'Zed'" in hunch.error(*command, "Zed", env=env)
