"""The bot's games, under each fault that a client meets."""

import time

import chess
import pytest

from bots import until
from stand_in import CLOSE

pytest_plugins = ["bots"]

LOST = "1q1qk3/8/8/8/8/7P/6P1/7K w - - 0 40"


def reply(server, game, uci=None):
    """Waits for the bot's move, and answers it."""
    until(lambda: game.board.turn != game.color)
    with server.lock:
        game.play(chess.Move.from_uci(uci) if uci else game.random_move(game.board))


def say(game, text, name="Sam"):
    count = len(game.chat)
    game.tell({"type": "chatLine", "room": "player", "username": name, "text": text})
    return until(lambda: game.chat[count:])[0]


@pytest.mark.parametrize("color", chess.COLORS)
def test_a_whole_game_is_played_and_saved(bots, server, color):
    bots.start(flags=["--elo", 1900])
    game = server.start(color=color, longest=400, clock=(60, 1))
    pgn = bots.finish(game)
    assert (game.status, game.winner) == ("mate", color) or pgn.headers["Result"] == "1/2-1/2"
    assert pgn.headers["Result"] == game.board.result(claim_draw=True).replace("*", "1/2-1/2")
    assert pgn.headers["White" if color else "Black"] == "HunchBot"
    assert (pgn.headers["TimeControl"], pgn.headers["Date"]) == ("60+1", "2027.01.15")
    assert pgn.end().clock() > 60
    assert game.chat == ["Hello Sam! I play like a 1900. Type !help for commands."]


@pytest.mark.parametrize("king_takes_rook", [True, False])
def test_black_to_move_from_a_fen_and_both_spellings_of_castling(bots, server, king_takes_rook):
    bots.start()
    fen = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 1"
    game = server.start(fen=fen, opponent=None, king_takes_rook=king_takes_rook)
    reply(server, game, "e8c8")
    assert game.moves[0] == ("e8a8" if king_takes_rook else "e8c8")
    game.opponent = game.random_move
    assert bots.finish(game).headers["FEN"] == fen


def test_the_lichess_ai_and_no_clock(bots, server):
    bots.start(flags=["--mirror"])
    headers = bots.finish(server.start(player={"aiLevel": 3}, clock=None)).headers
    assert (headers["Black"], headers["TimeControl"]) == ("lichess AI level 3", "-")


def test_it_mirrors_and_takes_a_rating_from_the_chat(bots, server):
    bots.start("concurrency=2", flags=["--mirror"])
    game, rated = server.start(opponent=None), server.start(opponent=None, rated=True)
    assert "like a 1100" in until(lambda: game.chat)[0]
    assert "!rating" in say(game, "!help")
    assert "from 600 to 2800" in say(game, "!rating 9000")
    assert "Only my opponent" in say(game, "!rating 800", "Spectator")
    until(lambda: rated.chat)
    assert "only in a casual game" in say(rated, "!rating 800")
    assert say(game, "!RATING 2000") == "I now play like a 2000."
    game.opponent = game.random_move
    assert bots.finish(game).headers["HunchElo"] == "2000"


def test_the_strong_model_plays_its_best_move(hunch, bots, server):
    bots.start(flags=["--model", "strong"])
    game = server.start(opponent=None)
    assert (
        until(lambda: game.moves)[0]
        == hunch.json("predict", "--model", "strong")["moves"][0]["uci"]
    )
    until(lambda: game.chat)
    assert "only one strength" in say(game, "!rating 900")


def test_it_takes_time_but_never_the_last_of_it(bots, server):
    bots.start("play.max_wait=0.3", "concurrency=2")
    slow, short = server.start(clock=(900, 0), longest=8), server.start(clock=(6, 0), longest=80)
    bots.finish(slow)
    bots.finish(short)
    assert min(slow.thinks) > 0.15


def test_it_can_be_set_to_lose_on_time(bots, server):
    bots.start("play.lose_on_time=true", flags=["--elo", 600])
    # With no wait at all, only that setting can use up its clock.
    game = server.start(
        clock=(0.5, 0), longest=200, opponent=lambda board: next(iter(board.legal_moves))
    )
    bots.saved(game)
    assert (game.status, game.winner) == ("outoftime", chess.BLACK)


@pytest.mark.parametrize(
    "fault", ["drop", "close", "silence", "repeat", "old states", "old gameFull"]
)
def test_a_game_stream_may_fail(bots, server, fault):
    bots.start("play.max_wait=0.05")
    game = server.start(opponent=None, longest=12)
    first = game.full()
    for _ in range(3):
        reply(server, game)
        stream = until(lambda: [each for each in game.streams if each.open])[-1]
        with server.lock:
            stream.open &= fault != "drop"
            stream.silent = fault == "silence"
            replays = {"close": [CLOSE], "repeat": [game.state()] * 3, "old gameFull": [first]}
            for event in (replays | {"old states": game.history}).get(fault, []):
                game.tell(event)
    game.opponent = game.random_move
    bots.finish(game)
    assert len(server.times_of("/move/")) == len(game.thinks)


@pytest.mark.parametrize(
    "fault", [400, 429, 500, "late 502", "lost answer", "lost request", "hang"]
)
def test_a_move_may_fail_and_is_never_played_twice(bots, server, fault):
    bots.start()
    server.fail("/move/", None, fault, None, fault, fault)
    bots.finish(server.start(longest=12))
    if fault == 429:
        times = server.times_of("/move/")
        assert times[2] - times[1] >= 1


@pytest.mark.parametrize("fault", [429, 503, 404])
def test_a_game_stream_may_not_open(bots, server, fault):
    bots.start()
    server.fail("/game/stream/", fault, fault)
    bots.finish(server.start(longest=6))


def test_a_429_is_not_waited_out_into_a_loss_on_time(bots, server):
    bots.start("connection.rate_limit_seconds=60")
    server.fail("/move/", None, None, 429)
    server.fail("/chat", 429)
    bots.finish(server.start(clock=(10, 0), longest=12))


def test_a_refused_move_is_not_sent_in_a_loop(bots, server):
    bots.start()
    server.fail("/move/", None, *[400] * 50)
    game = server.start(clock=(4, 0))
    bots.saved(game)
    assert game.status == "outoftime" and len(server.times_of("/move/")) <= 5


def test_a_game_that_ends_during_a_wait_gets_no_move(bots, server):
    bots.start("play.max_wait=60")
    game = server.start(color=chess.BLACK, clock=(3600, 0), opponent=None)
    until(lambda: game.chat)
    with server.lock:
        game.play(chess.Move.from_uci("e2e4"))
        game.end("resign", chess.BLACK)
    assert bots.saved(game).headers["Result"] == "0-1"
    assert server.times_of("/move/") == []


def test_takebacks_are_granted_up_to_a_number(bots, server):
    bots.start("play.takebacks=1")
    game = server.start(opponent=None)
    reply(server, game)
    until(lambda: len(game.moves) == 3)
    for answer in ["takeback/yes", "takeback/no"]:
        with server.lock:
            game.offer("takeback")
        until(lambda answer=answer: server.times_of(answer) and not game.flags)
        assert len(game.moves) == 1
    game.opponent = game.random_move
    bots.finish(game)


def test_a_takeback_during_a_wait_drops_the_move(bots, server):
    bots.start("play.max_wait=1")
    game = server.start(opponent=None, clock=(3600, 0), longest=5)
    until(lambda: game.moves)
    with server.lock:
        game.play(chess.Move.from_uci("e7e5"))
        game.offer("takeback")
    until(lambda: len(game.moves) == 1)
    game.opponent = game.random_move
    bots.finish(game)


def test_a_takeback_that_it_missed(bots, server):
    bots.start()
    game = server.start(opponent=None)
    reply(server, game)
    until(lambda: len(game.moves) == 3)
    with server.lock:
        game.take_back()
    game.opponent = game.random_move
    bots.finish(game)


def test_draws_are_taken_when_lost_and_refused_at_the_start(bots, server):
    bots.start("concurrency=2")
    level, lost = server.start(opponent=None), server.start(opponent=None, fen=LOST)
    for game in [level, lost]:
        until(lambda game=game: game.moves)
        with server.lock:
            game.offer("draw")
    assert bots.saved(lost).headers["Result"] == "1/2-1/2"
    until(lambda: not level.flags)
    assert level.status == "started"


def test_it_resigns_a_lost_game(bots, server):
    def waits(board):
        def is_quiet(move):
            after = board.copy()
            after.push(move)
            return not (after.is_check() or after.is_game_over() or after.is_repetition(2))

        quiet = [move for move in board.legal_moves if is_quiet(move)]
        return min(quiet, key=lambda move: chess.square_rank(move.to_square) != 7)

    bots.start("play.resign=true", flags=["--elo", 2500])
    fen = "qq2k3/8/8/p1p1p1p1/P1P1P1P1/8/8/1K6 w - - 0 30"
    master = {"id": "sam", "name": "Sam", "rating": 2500}
    game = server.start(fen=fen, opponent=waits, longest=200, clock=(600, 0), player=master)
    bots.saved(game)
    assert (game.status, game.winner) == ("resign", chess.BLACK)


def test_an_absent_opponent(bots, server):
    bots.start("play.abort_seconds=1", "concurrency=2")
    never, left = server.start(opponent=None), server.start(opponent=None)
    reply(server, left)
    until(lambda: len(left.moves) == 3)
    left.tell({"type": "opponentGone", "gone": True, "claimWinInSeconds": 0})
    assert bots.saved(never).headers["Result"] == "*" and never.status == "aborted"
    assert bots.saved(left).headers["Result"] == "1-0"


def test_a_variant_that_was_started_elsewhere_is_aborted(bots, server):
    bots.start()
    game = server.start(variant="atomic")
    until(lambda: game.status == "aborted")
    assert game.moves == []


def test_a_healthy_stream_is_kept_in_time_trouble(bots, server):
    server.keep_alive = 6
    bots.start("connection.silence_seconds=15")
    game = server.start(clock=(2, 0), opponent=None)
    until(lambda: game.moves)
    time.sleep(6.5)
    assert game.opened == 1


def test_a_refused_stream_is_not_asked_for_again(bots, server):
    bots.start()
    refused = server.start(refused=True)
    until(lambda: "given up" in bots.log())
    asked = refused.opened
    server.tell(refused.summary("gameStart"))
    bots.finish(server.start(longest=12))
    assert refused.opened <= asked + 1
