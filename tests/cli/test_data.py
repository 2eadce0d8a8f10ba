import bz2
import gzip
import subprocess
import time

import pytest


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


PACKERS = [zstd, gzip.compress, bz2.compress]


def test_check_counts_what_python_chess_wrote(hunch, games, pgn):
    report = hunch.json("data", "check", pgn)
    assert report["games"] == len(games)
    assert report["plies"] == sum(game.end().ply() for game in games)
    assert report["speeds"] == {"blitz": 120, "bullet": 30}
    assert report["skipped"] == {}


@pytest.mark.parametrize("pack", PACKERS)
def test_archives_are_known_by_content_and_may_be_joined(hunch, pgn, tmp_path, pack):
    text = pgn.read_bytes()
    packed = pack(text[:5000]) + pack(text[5000:])
    (tmp_path / "games.txt").write_bytes(packed)
    plain = hunch.json("data", "check", pgn)
    assert hunch.json("data", "check", tmp_path / "games.txt") == plain
    assert hunch.json("data", "check", "-", stdin=packed) == plain


def test_zstd_may_open_with_a_skippable_frame(hunch, pgn):
    packed = b"\x50\x2a\x4d\x18\x04\0\0\0size" + zstd(pgn.read_bytes())
    assert hunch.json("data", "check", "-", stdin=packed)["games"] == 150


@pytest.mark.parametrize("pack", PACKERS)
def test_a_cut_off_archive_gives_the_games_before_the_cut(hunch, pgn, tmp_path, pack):
    text = pgn.read_bytes()
    middle = text.index(b"10. ", len(text) // 2)
    cut = pack(text[:middle]) + pack(text[middle:])[:12]
    done = hunch.run("data", "build", "-", "-o", tmp_path / "set", stdin=cut)
    assert "is cut off" in done.stderr
    assert "cut_off: 1" in done.stdout
    assert (
        hunch.json("data", "info", tmp_path / "set")["games"] == text[:middle].count(b"[Event") - 1
    )


@pytest.mark.parametrize("pack", PACKERS)
def test_a_damaged_archive_is_an_error(hunch, pgn, pack):
    packed = bytearray(pack(pgn.read_bytes()))
    packed[len(packed) // 2] ^= 0x55
    assert "is damaged" in hunch.error("data", "check", "-", stdin=bytes(packed))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "latin-1"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_text_is_read_however_it_was_saved(hunch, pgn, tmp_path, encoding, newline):
    saved = pgn.read_text(encoding="utf-8").replace("\n", newline).encode(encoding)
    report = hunch.json(
        "data", "build", "-", "-o", tmp_path / "set", "--player", "Zoë", stdin=saved
    )
    assert (report["games"], report["skipped"]) == (50, {"player": 100})


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "is empty"),
        (b"name,rating\nAnn,1500\n", "is not PGN"),
        (b'{"games": ["e4", {"a": 1}]}', "looks like JSON Lines, but"),
        (b"<html><body>404 Not Found</body></html>", "is not PGN"),
        (b"1. Buy milk\n2. Walk the dog\n", "is not PGN"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"PK\3\4\x14\0\0\0", "zip archive"),
    ],
)
def test_other_files_are_errors(hunch, tmp_path, content, cause):
    assert cause in hunch.error("data", "check", "-", stdin=content)
    assert cause in hunch.error("data", "build", "-", "-o", tmp_path / "set", stdin=content)
    assert not (tmp_path / "set").exists()


def test_the_first_few_bad_games_are_named(hunch, tmp_path):
    (tmp_path / "bad.pgn").write_text('[Event "a"]\n\n1. e4 Ke7 *\n\n' * 10)
    done = hunch.run("data", "check", tmp_path / "bad.pgn")
    assert "bad.pgn:7: 'Ke7' is illegal for Black at move 1" in done.stderr
    assert len(done.stderr.splitlines()) == 3
    assert "illegal_move: 10" in done.stdout


def test_filters_work_when_building_and_afterwards(hunch, pgn, tmp_path):
    filters = ["--speed", "bullet,rapid", "--min-elo", 1100, "--no-bots"]
    built = hunch.json("data", "build", *filters, pgn, "-o", tmp_path / "some")
    assert (built["games"], built["skipped"]) == (26, {"rating": 20, "speed": 104})
    hunch.run(
        "data", "build", pgn.parent, "-o", tmp_path / "all", "--split", "time", "--validation", 0.2
    )
    assert hunch.json("data", "info", tmp_path / "all", *filters)["positions"] == built["positions"]
    assert hunch.json("data", "info", tmp_path / "all")["validation_games"] == 30


def test_a_killed_build_leaves_nothing_that_looks_finished(hunch, pgn, tmp_path):
    folder = tmp_path / "set"
    with subprocess.Popen(
        hunch.command("data", "build", "-", "-o", folder), stdin=subprocess.PIPE
    ) as build:
        build.stdin.write(pgn.read_bytes() * 5)
        while not (folder / "build.unfinished").exists():
            time.sleep(0.01)
        build.kill()
    assert "did not finish" in hunch.error("data", "info", folder)
    assert hunch.json("data", "build", pgn, "-o", folder)["games"] == 150
