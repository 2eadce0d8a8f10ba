import json
import os
import signal
import subprocess
import time

GAMES = [
    f'[White "Player {number}"]\n\n1. {first} e5 2. Nf3 Qg5 3. Nxg5 1-0\n\n'
    for number, first in enumerate(["e4", "e3", "c4", "a3"])
]


def searches(log):
    return log.read_text().count("go ")


def test_a_run_that_is_stopped_keeps_its_games_and_the_next_goes_on(hunch, fake_engine, tmp_path):
    path, log = tmp_path / "games.pgn", tmp_path / "log"
    path.write_text("".join(GAMES))
    flags = ["review", path, "--engine", fake_engine, "--threads", 1]
    environment = {"HOME": str(tmp_path), "FAKE_LOG": str(log)}

    def count(*more):
        log.write_text("")
        answer = hunch.json(*flags, *more, env=environment)
        return answer, searches(log)

    whole, all_searches = count("--cache", "none")
    _, of_two = count("--cache", "none", "--max-games", 2)
    assert not (tmp_path / ".cache").exists()

    # The engine hangs on the third game, until the signal ends it too.
    log.write_text("")
    with subprocess.Popen(
        hunch.command(*flags),
        env={**environment, "FAKE_HANG": str(of_two + 1)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        shown = (line for line in process.stdout if line.startswith("Game "))
        assert [next(shown)[:6], next(shown)[:6]] == ["Game 1", "Game 2"]
        while searches(log) <= of_two:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGTERM)
        errors = process.communicate(timeout=300)[1]
    assert process.returncode == 1 and "stopped after 2 of 4 games; those are kept" in errors

    again, more_searches = count()
    assert again == whole and 0 < more_searches < all_searches
    assert count() == (whole, 0)
    # Other settings make other reviews, and a damaged one is made again.
    assert count("--elo", 900)[0]["games"][0]["white"]["elo"] == 900
    for kept in (tmp_path / ".cache/hunch/reviews").iterdir():
        kept.write_bytes(kept.read_bytes()[:-9])
    assert count() == (whole, all_searches)


def test_a_folder_that_cannot_be_written_costs_no_review(hunch, tmp_path):
    (tmp_path / "file").write_text("")
    flags = ["review", "-", "--no-engine", "--json", "--cache", tmp_path / "file"]
    done = hunch.run(*flags, stdin=GAMES[0])
    assert len(json.loads(done.stdout)["games"]) == 1 and "will not be kept" in done.stderr
