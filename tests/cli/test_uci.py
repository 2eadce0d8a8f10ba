import chess
import chess.engine
import pytest

INSTANT = chess.engine.Limit(nodes=1)


@pytest.fixture
def engine(hunch):
    with chess.engine.SimpleEngine.popen_uci(hunch.command(), timeout=60) as opened:
        yield opened


def talk(hunch, *lines):
    return hunch.run("uci", stdin="\r\n".join(lines)).stdout.splitlines()


def best_moves(hunch, *lines):
    return [line.split()[1] for line in talk(hunch, *lines) if line.startswith("bestmove")]


def probabilities(hunch, *lines):
    line = next(line for line in talk(hunch, *lines, "go") if line.startswith("info string p "))
    return {move: float(p) for move, p in (pair.split("=") for pair in line.split()[3:])}


def test_a_real_client_plays_whole_games(engine):
    for seed, ponder in enumerate([False, True]):
        engine.configure({"UCI_Elo": 1100, "Seed": seed})
        board = chess.Board()
        while not board.is_game_over():
            played = engine.play(
                board, INSTANT, ponder=ponder, info=chess.engine.INFO_ALL, game=seed
            )
            assert played.info["pv"] == [played.move] and "score" in played.info
            board.push(played.move)
        assert board.ply() > 6


def test_a_real_client_analyses(engine, hunch):
    engine.configure({"UCI_ShowWDL": True})
    lines = engine.analyse(chess.Board(), INSTANT, multipv=5)
    expected = hunch.json("predict")
    assert [line["pv"][0].uci() for line in lines] == [m["uci"] for m in expected["moves"][:5]]
    wdl = lines[0]["wdl"].relative
    reply = hunch.json("predict", "--moves", lines[0]["pv"][0].uci())
    assert wdl.total() == 1000 and wdl.wins == round(1000 * reply["wdl"]["loss"])

    with engine.analysis(chess.Board("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1")) as analysis:
        info = next(info for info in analysis if "score" in info)
    assert info["score"].relative == chess.engine.Mate(1)


def test_it_samples_afresh_unless_seeded(hunch):
    fresh = [best_moves(hunch, *["go"] * 60) for _ in range(2)]
    assert fresh[0] != fresh[1]
    seeded = [best_moves(hunch, "setoption name Seed value 0", *["go"] * 60) for _ in range(2)]
    assert seeded[0] == seeded[1] and len(set(seeded[0])) > 1


@pytest.mark.parametrize(
    "option", ["Temperature value 0", "TopP value 0.1", "UCI_LimitStrength value false"]
)
def test_sampling_can_be_turned_off(hunch, option):
    assert len(set(best_moves(hunch, f"setoption name {option}", *["go"] * 40))) == 1


def test_ratings_reach_the_model(hunch):
    heard = probabilities(
        hunch,
        "setoption name uci_elo value 1200",
        "setoption name UCI_Opponent value GM 1700 human A B",
    )
    expected = hunch.json("predict", "--elo", 1200, "--opponent-elo", 1700)["moves"]
    assert heard == pytest.approx({m["uci"]: m["p"] for m in expected}, abs=1e-4)
    assert heard != probabilities(hunch)


def test_a_model_path_keeps_its_spaces(hunch, tmp_path):
    path = tmp_path / "two  spaces.safetensors"
    hunch.run("model", "init", "--preset", "hunch", "-o", path)
    assert set(probabilities(hunch, f"setoption name Model value {path}").values()) == {0.05}


@pytest.mark.parametrize(
    "option",
    ["Model value /nowhere", "UCI_Elo value high", "Temperature value -1", "Hush value 16"],
)
def test_a_bad_option_is_reported_and_changes_nothing(hunch, option):
    assert talk(hunch, f"setoption name {option}")[0].startswith("info string error")
    assert probabilities(hunch, f"setoption name {option}") == probabilities(hunch)


@pytest.mark.parametrize(
    "limits",
    [
        "",
        "depth 30",
        "nodes 1",
        "movetime 600000",
        "mate 1",
        "wtime -20 btime 1000",
        "depth",
        "wtime x",
        "wtime 60000 btime 60000 winc 1000 binc 1000 movestogo 40",
        "searchmoves z9z9",
    ],
)
def test_every_form_of_go_gives_a_score_and_a_move(hunch, limits):
    *_, info, best = talk(hunch, "position startpos", f"go {limits}")
    assert " score cp " in info
    assert chess.Move.from_uci(best.split()[1]) in chess.Board().legal_moves


def test_searchmoves_and_perft(hunch):
    assert set(best_moves(hunch, *["go searchmoves a2a3 h2h3 depth 1"] * 20)) <= {"a2a3", "h2h3"}
    assert talk(hunch, "go perft 3") == ["Nodes searched: 8902"]


@pytest.mark.parametrize(
    "go, release", [("infinite", "stop"), ("ponder", "ponderhit"), ("ponder", "stop")]
)
def test_some_answers_wait(hunch, go, release):
    lines = talk(hunch, f"go {go}", "isready", release, "stop", "isready")
    words = [line.split()[0] for line in lines if not line.startswith("info")]
    assert words == ["readyok", "bestmove", "readyok"]


@pytest.mark.parametrize(
    "position",
    [
        "startpos moves f2f3 e7e6 g2g4 d8h4",
        "startpos moves e2e5",
        "fen 8/8/8/8/8/8/8/4K3 w - - 0 1",
        "fen 4k3/8/8/8/8/8/8/K3R3 w - - 0 1",
        "",
    ],
)
def test_no_move_comes_from_a_finished_or_refused_position(hunch, position):
    moves = best_moves(
        hunch, "position startpos", f"position {position}", "go", "position startpos", "go"
    )
    assert moves[0] == "0000" and moves[1] != "0000"


def test_castling(hunch):
    assert "e1g1" not in probabilities(hunch, "position fen 4k3/8/8/8/8/8/8/4K3 w K - 0 1")
    start = "position fen r3k2r/8/8/8/8/8/8/R3K2R w KQkq - moves"
    heard = probabilities(hunch, f"{start} e1h1")
    assert heard == probabilities(hunch, f"{start} e1g1") and "e8c8" in heard


def test_unknown_words_are_passed_over(hunch):
    assert talk(hunch, "", "joho isready", "debug on", "quit", "isready") == ["readyok"]


def test_the_clocks_reach_the_model(hunch):
    lines = talk(
        hunch,
        "position startpos moves e2e4",
        "go wtime 180000 btime 180000 winc 2000 binc 2000",
        "position startpos moves e2e4 e7e5 g1f3",
        "go wtime 100000 btime 5000 winc 2000 binc 2000",
    )
    heard = [line for line in lines if line.startswith("info string p ")][-1]
    flags = [
        "--moves",
        "e4 e5 Nf3",
        "--time-control",
        "180+2",
        "--clock",
        5,
        "--opponent-clock",
        100,
    ]
    expected = hunch.json("predict", *flags)["moves"]
    assert heard.split()[3:] == [f"{m['uci']}={m['p']:.4f}" for m in expected]


@pytest.mark.parametrize(
    "cap, order", [(3600000, ["readyok", "bestmove"]), (0, ["bestmove", "readyok"])]
)
def test_waiting_is_an_option_with_a_cap(hunch, cap, order):
    options = [
        "setoption name Wait value true",
        f"setoption name MaxWait value {cap}",
        "setoption name Seed value 1",
    ]
    go = ["position startpos moves e2e4 e7e5 a2a3 h7h6", "go wtime 900000000 btime 900000000"]
    lines = talk(hunch, *options, *go, "isready", "stop")
    assert [line.split()[0] for line in lines if not line.startswith("info")] == order


def test_a_wait_ends_by_itself(engine):
    engine.configure({"Wait": True, "MaxWait": 20})
    board = chess.Board()
    assert (
        engine.play(board, chess.engine.Limit(white_clock=600, black_clock=600)).move
        in board.legal_moves
    )


def test_it_takes_the_stock_settings_of_lichess_bot(hunch):
    settings = {"Move Overhead": 100, "Threads": 64, "Hash": 512, "SyzygyPath": "./syzygy/"}
    with chess.engine.SimpleEngine.popen_uci(hunch.command()) as engine:
        engine.configure(settings | {"UCI_ShowWDL": True})
        engine.send_opponent_information(opponent=chess.engine.Opponent("Sam", None, 1400, False))
        board = chess.Board()
        for _ in range(6):
            clocks = chess.engine.Limit(white_clock=60, black_clock=60, white_inc=1, black_inc=1)
            played = engine.play(board, clocks, info=chess.engine.INFO_ALL, ponder=True)
            assert "error" not in played.info.get("string", "")
            board.push(played.move)


def test_the_move_overhead_comes_off_a_wait(hunch):
    # With all of the clock taken up by the overhead, the move comes before the next answer.
    lines = ["setoption name Wait value true", "setoption name Move Overhead value 60000"]
    lines += ["position startpos moves e2e4 e7e5", "go wtime 60000 btime 60000", "isready"]
    answer = hunch.run("uci", stdin="\n".join(lines)).stdout
    assert answer.index("bestmove") < answer.index("readyok")


@pytest.mark.parametrize("allowed", ["false", "true"])
def test_losing_on_time_is_an_option(hunch, allowed):
    lines = [f"setoption name LoseOnTime value {allowed}", "setoption name Seed value 1"]
    lines += ["position startpos moves e2e4 e7e5", *["go wtime 500 btime 60000"] * 20]
    thinks = [line.split()[-1] for line in talk(hunch, *lines) if "string think" in line]
    assert len(thinks) == 20
    assert ("0.50" in thinks) == (allowed == "true")


def test_each_line_has_the_score_of_its_own_move(hunch):
    board = chess.Board()
    for move in ["e4", "e5", "Qh5", "Nf6"]:
        board.push_san(move)
    with chess.engine.SimpleEngine.popen_uci(hunch.command()) as engine:
        lines = engine.analyse(board, chess.engine.Limit(depth=1), multipv=50)
    scores = {line["pv"][0].uci(): line["score"].white().score() for line in lines}
    assert scores["h5e5"] > scores["h5d1"] > scores["h5h7"] + 100


def test_in_analysis_the_best_move_is_the_first_line(hunch):
    lines = ["setoption name UCI_AnalyseMode value true", "setoption name MultiPV value 3"]
    lines += ["position startpos moves e2e4 c7c5", *["go movetime 200"] * 12]
    answer = [line.split() for line in hunch.run("uci", stdin="\n".join(lines)).stdout.splitlines()]
    firsts = [words[-1] for words in answer if words[5:7] == ["multipv", "1"]]
    assert [words[1] for words in answer if words[0] == "bestmove"] == firsts == firsts[:1] * 12
