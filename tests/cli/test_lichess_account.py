"""The bot's start, its challenges and its end."""

import signal

import pytest

from bots import until
from stand_in import BOT, TOKEN

pytest_plugins = ["bots"]


def test_without_a_token_it_says_how_to_get_one_and_never_connects(bots, server):
    message = bots.error(token=None)
    assert "account/oauth/token" in message and "LICHESS_TOKEN" in message
    assert "more than a token" in bots.error(token="Bearer " + TOKEN)
    assert TOKEN not in bots.error(flags=["--token-file", TOKEN])
    assert server.requests == []


def test_bad_settings_are_named_before_connecting(bots, server):
    for setting, cause in [
        ("challenges.speed=['blitz']", "did you mean"),
        ("challenges.speeds=['ultrabullet']", "unknown speed"),
        ("matchmaking.time_controls=['3+2']", "in seconds"),
        ("concurrency=0", "concurrency"),
    ]:
        assert cause in bots.error(setting)
    assert server.requests == []


def test_the_token_and_the_settings_come_from_files(bots, server, tmp_path):
    server.token = "lip_" + "x" * 600
    (tmp_path / "token").write_text(server.token + "\r\n", encoding="utf-16")
    (tmp_path / "bot.toml").write_text("[challenges]\nhumans = false\n")
    bots.start(flags=["--token-file", tmp_path / "token", "--config", tmp_path / "bot.toml"])
    id = server.challenge()
    assert until(lambda: server.declined) == {id: "onlyBot"}
    assert server.requests[-1][3].endswith("user:HunchBot")


def test_the_token_its_scope_and_the_server_are_checked(bots, server):
    assert "refuses the token" in bots.error(token="lip_wrong")
    server.scopes = "challenge:read,board:play"
    assert "lacks the scope bot:play" in bots.error()
    server.close()
    assert "cannot reach" in bots.error()


def test_upgrading_takes_a_flag_and_the_accounts_name(bots, server):
    server.is_bot = False
    assert "--upgrade" in bots.error(stdin="HunchBot\n")
    for answer in ["", "yes\n"]:
        assert "nothing was changed" in bots.error(flags=["--upgrade"], stdin=answer)
    assert server.times_of("upgrade") == []
    bots.start(flags=["--upgrade"], stdin="hunchbot\n")
    assert server.is_bot and server.event_streams == 1


def test_a_busy_server_is_waited_for_at_the_start(bots, server):
    server.fail("/api/account", 503, 429)
    server.fail("/stream/event", 500, 429)
    assert bots.start().poll() is None
    for times in [server.times_of("/api/account"), server.times_of("/stream/event")]:
        assert times[2] - times[1] >= 1


def test_a_401_ends_it(bots, server):
    process = bots.start()
    with server.lock:
        server.token = "another"
        server.events.open = False
    assert process.wait(30) == 1
    assert "no longer takes the token" in bots.log()


def test_declines_carry_the_right_reason(bots, server):
    bots.start(
        "challenges={speeds=['blitz','classical'], bots=false, max_rating=2000, block=['TROLL']}",
        flags=["--mirror"],
    )
    chess960 = "rk2r3/pppppppp/8/8/8/8/PPPPPPPP/RK2R3 w KQkq - 0 1"
    cases = [
        ("tooFast", {"speed": "ultraBullet"}),
        ("tooFast", {"speed": "bullet"}),
        ("timeControl", {"speed": "rapid"}),
        ("tooSlow", {"speed": "correspondence", "timeControl": {"type": "unlimited"}}),
        ("variant", {"variant": {"key": "atomic"}}),
        ("variant", {"variant": {"key": "fromPosition"}, "initialFen": chess960}),
        ("variant", {"variant": {"key": "fromPosition"}, "initialFen": "8/8/8/8/8/8/8/K7 w - -"}),
        ("casual", {"rated": True}),
        ("noBot", {"challenger": {"id": "other", "title": "BOT", "rating": 1500}}),
        ("generic", {"challenger": {"id": "troll", "rating": 1500}}),
        ("generic", {"challenger": {"id": "master", "rating": 2400}}),
    ]
    expected = {server.challenge(**changes): reason for reason, changes in cases}
    until(lambda: len(server.declined) == len(cases))
    assert server.declined == expected
    wanted = server.challenge(
        variant={"key": "fromPosition"}, initialFen="4k3/8/8/8/8/8/8/R3K3 w Q -"
    )
    until(lambda: wanted in server.games)


def test_rated_games_can_be_the_only_ones(bots, server):
    bots.start("challenges.modes=['rated']", flags=["--mirror"])
    casual, rated = server.challenge(), server.challenge(rated=True)
    until(lambda: rated in server.games)
    assert server.declined == {casual: "rated"}


def test_a_burst_of_challenges_does_not_beat_the_limit(bots, server):
    bots.start("concurrency=2")
    with server.lock:
        ids = [server.challenge({"opponent": None}) for _ in range(7)]
    until(lambda: not server.challenges)
    assert list(server.games) == ids[:2]
    assert server.declined == dict.fromkeys(ids[2:], "later")


def test_a_slot_is_freed_when_the_challenge_is_gone(bots, server):
    bots.start()
    server.fail("/accept", 404)
    server.challenge()
    until(lambda: "accept failed" in bots.log())
    while not server.games:
        id = server.challenge()
        until(lambda id=id: id not in server.challenges)
        assert len(server.declined) < 5


def test_its_own_challenge_is_left_alone(bots, server):
    bots.start()
    own, other = server.challenge(challenger=BOT), server.challenge()
    until(lambda: other in server.games)
    assert list(server.challenges) == [own]


@pytest.mark.parametrize("fault", [500, 429, "lost answer", "lost request", "hang"])
def test_accepting_survives(bots, server, fault):
    bots.start()
    server.fail("/accept", fault)
    id = server.challenge()
    bots.finish(until(lambda: server.games.get(id)))


def test_a_silent_event_stream_is_opened_again_and_a_live_one_is_not(bots, server):
    bots.start("connection.silence_seconds=2")
    bots.finish(server.start(opponent=lambda board: next(iter(board.legal_moves)), longest=300))
    assert server.event_streams == 1
    server.events.silent = True
    id = server.challenge()
    until(lambda: id in server.games)
    assert server.event_streams == 2


def test_a_game_whose_start_is_never_told_is_still_played(bots, server):
    bots.start("connection.silence_seconds=100")
    server.fail("/accept", 500)
    id = server.challenge()
    until(lambda: server.times_of("/accept"))
    server.events.silent = True
    bots.finish(until(lambda: server.games.get(id)))


def test_replayed_events_change_nothing(bots, server):
    bots.start("concurrency=3")
    id = server.challenge({"opponent": None})
    event = {
        "type": "challenge",
        "challenge": {"id": id, "challenger": {"id": "sam"}, "speed": "blitz"},
    }
    game = until(lambda: server.games.get(id))
    until(lambda: game.moves)
    for replay in [
        event,
        game.summary("gameStart"),
        {"type": "gameStart", "game": {"gameId": "../x"}},
    ]:
        server.tell(replay)
    game.opponent = game.random_move
    bots.finish(game)
    assert len(server.times_of("/accept")) == 1 and len(game.chat) == 1
    assert server.times_of("/x") == []


def test_matchmaking(bots, server):
    def bot(id, rating):
        return {"id": id, "perfs": {"blitz": {"rating": rating}}}

    server.online = [bot(BOT["id"], 1500), bot("strong", 2500), bot("blocked", 1500)]
    server.online += [bot(f"peer{i}", 1600) for i in range(3)]
    limit = {"ratelimit": {"key": "bot.vsBot.day", "seconds": 2}}
    server.fail("/challenge/peer", (429, limit))
    bots.start("matchmaking={enabled=true, idle_seconds=0.1}", "challenges.block=['blocked']")

    def sent():
        until(lambda: server.challenges)
        with server.lock:
            return server.challenges.popitem()[1][0]["challenge"]

    first = sent()
    assert first["form"]["clock.limit"] == "180" and first["form"]["rated"] == "false"
    times = server.times_of("/challenge/peer")
    assert times[1] - times[0] >= 2
    server.tell({"type": "challengeDeclined", "challenge": first})
    second = sent()
    assert second["destUser"] != first["destUser"]
    bots.finish(server.start(second["id"]))
    assert [server.times_of(name) for name in ["strong", "blocked", "/hunchbot"]] == [[], [], []]


def test_the_first_interrupt_finishes_the_games(bots, server):
    process = bots.start("concurrency=2")
    game = server.start(opponent=None)
    until(lambda: game.moves)
    process.send_signal(signal.SIGINT)
    until(lambda: "finishing" in bots.log())
    id = server.challenge()
    assert until(lambda: server.declined) == {id: "later"}
    game.opponent = game.random_move
    bots.finish(game)
    assert process.wait(30) == 0


def test_the_second_leaves_and_a_restart_picks_the_game_up(bots, server):
    process = bots.start()
    game = server.start(opponent=None)
    until(lambda: game.moves)
    game.tell({"type": "chatLine", "room": "player", "username": "Sam", "text": "!rating 900"})
    until(lambda: list(bots.folder.glob("games/.*.rating")))
    process.send_signal(signal.SIGINT)
    until(lambda: "finishing" in bots.log())
    process.send_signal(signal.SIGINT)
    assert process.wait(30) != 0 and game.status == "started"

    game.opponent = game.random_move
    bots.start()
    assert bots.finish(game).headers["HunchElo"] == "900"
    assert sum("Hello" in line for line in game.chat) == 1
    until(lambda: [path.name for path in bots.folder.glob("games/*")] == [f"{game.id}.pgn"])


def test_the_limit_on_games_between_bots_leaves_people_welcome(bots, server):
    bots.start()
    server.bot_games_used_up = True
    for _ in range(2):
        id = server.challenge(challenger={"id": "peer", "title": "BOT", "rating": 1500})
        assert until(lambda id=id: server.declined.get(id)) == "later"
    assert len(server.times_of("/accept")) == 1
    id = server.challenge({"longest": 4})
    bots.finish(until(lambda: server.games.get(id)))
