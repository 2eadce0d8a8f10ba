"""A stand-in for Lichess on loopback. It enforces legality and clocks, and fails on request."""

import collections
import itertools
import json
import queue
import random
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import chess

TOKEN = "lip_S3cretS3cretS3cret"
BOT = {"id": "hunchbot", "name": "HunchBot", "title": "BOT", "rating": 1500}
CLOSE = object()


class Stream:
    def __init__(self):
        self.lines = queue.Queue()
        self.silent = False
        self.open = True

    def send(self, event):
        self.lines.put(event)


class Game:
    """`opponent` picks a move on a board, or None to leave moving to the test."""

    def __init__(self, server, id, color=chess.WHITE, fen="startpos", clock=(60, 0), **options):
        self.server, self.id, self.color, self.fen, self.clock = server, id, color, fen, clock
        self.board = chess.Board() if fen == "startpos" else chess.Board(fen)
        self.player = options.get("player", {"id": "sam", "name": "Sam", "rating": 1100})
        self.opponent = options.get("opponent", self.random_move)
        self.rated = options.get("rated", False)
        self.variant = options.get("variant", "standard")
        self.refused = options.get("refused", False)
        self.longest = options.get("longest", 30)
        self.king_takes_rook = options.get("king_takes_rook", True)
        self.times = [float(clock[0] if clock else 2147483.647)] * 2
        self.status, self.winner = "started", None
        self.moves, self.chat, self.streams, self.history = [], [], [], []
        self.flags = {}
        self.since = time.monotonic()
        self.thinks = []
        self.opened = 0

    def random_move(self, board):
        return self.server.random.choice(list(board.legal_moves))

    def left(self, color):
        running = self.clock and color == self.board.turn and len(self.moves) >= 2
        return self.times[color] - (time.monotonic() - self.since if running else 0)

    def state(self):
        increment = 1000 * self.clock[1] if self.clock else 0
        state = {"type": "gameState", "moves": " ".join(self.moves), "status": self.status}
        state |= {"wtime": int(1000 * self.left(chess.WHITE)), "winc": increment}
        state |= {"btime": int(1000 * self.left(chess.BLACK)), "binc": increment}
        if self.winner is not None:
            state["winner"] = chess.COLOR_NAMES[self.winner]
        return state | self.flags

    def full(self):
        full = {"type": "gameFull", "id": self.id, "variant": {"key": self.variant}}
        full |= {"rated": self.rated, "initialFen": self.fen, "createdAt": 1_800_000_000_000}
        full |= {chess.COLOR_NAMES[self.color]: BOT, chess.COLOR_NAMES[not self.color]: self.player}
        if self.clock:
            full["clock"] = {"initial": 1000 * self.clock[0], "increment": 1000 * self.clock[1]}
        return full | {"state": self.state(), "aFieldFromTheFuture": [1]}

    def summary(self, kind):
        return {"type": kind, "game": {"gameId": self.id, "fullId": self.id + "abcd"}}

    def tell(self, event):
        self.streams = [stream for stream in self.streams if stream.open]
        for stream in self.streams:
            stream.send(event)

    def publish(self):
        self.history.append(self.state())
        self.tell(self.history[-1])

    def end(self, status, winner=None):
        self.status, self.winner = status, winner
        self.publish()
        self.tell(CLOSE)
        self.server.tell(self.summary("gameFinish"))

    def play(self, move):
        mover = self.board.turn
        self.times[mover] = self.left(mover) + (self.clock[1] if self.clock else 0)
        if mover == self.color:
            self.thinks.append(time.monotonic() - self.since)
        self.moves.append(self.board.uci(move, chess960=self.king_takes_rook))
        self.board.push(move)
        self.since, self.flags = time.monotonic(), {}
        if self.board.is_checkmate():
            self.end("mate", mover)
        elif self.board.is_game_over() or len(self.moves) >= self.longest:
            self.end("draw")
        else:
            self.publish()

    def offer(self, what):
        self.flags = {chess.COLOR_NAMES[not self.color][0] + what: True}
        self.publish()

    def take_back(self):
        for _ in range(1 if self.board.turn == self.color else 2):
            self.moves.pop()
            self.board.pop()
        self.since, self.flags = time.monotonic(), {}
        self.publish()

    def tick(self):
        turn = self.board.turn
        if self.left(turn) < 0:
            self.end("outoftime", not turn)
        elif self.clock and len(self.moves) < 2 and time.monotonic() - self.since > 30:
            self.end("noStart", not turn)
        elif turn != self.color and self.opponent and not self.flags:
            self.play(self.opponent(self.board))

    def act(self, action, form):
        """Returns whether the action is allowed."""
        name, _, argument = action.partition("/")
        if name == "chat":
            self.chat.append(form["text"])
            self.tell({"type": "chatLine", "username": BOT["name"], **form})
            return len(form["text"]) <= 140
        if self.status != "started" or (name == "abort" and len(self.moves) >= 2):
            return False
        if name == "move":
            return self.take_move(argument)
        if name in ["draw", "takeback"]:
            offered = any(flag.endswith(name) for flag in self.flags)
            if offered and argument == "yes":
                self.end("draw") if name == "draw" else self.take_back()
            elif offered:
                self.flags = {}
                self.publish()
            return True
        endings = {"resign": ("resign", not self.color), "abort": ("aborted",)}
        self.end(*endings.get(name, ("timeout", self.color)))
        return True

    def take_move(self, uci):
        if self.board.turn != self.color:
            self.server.faults.append(f"{self.id}: {uci} out of turn")
        elif uci not in map(chess.Move.uci, self.board.legal_moves):
            self.server.faults.append(f"{self.id}: {uci} is illegal")
        else:
            self.play(chess.Move.from_uci(uci))
            return True
        return False


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def handle(self):
        try:
            super().handle()
        except OSError:
            self.close_connection = True

    def reply(self, status, body, headers=()):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in [("Content-Length", len(data)), *headers]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        with server.lock:
            server.requests.append((time.monotonic(), path, body, self.headers["User-Agent"]))
            fault = server.next_fault(path)
            answer = None
            if self.headers["Authorization"] != f"Bearer {server.token}":
                fault = 401
            elif fault in [None, "lost answer", "late 502"]:
                answer = server.route(path, body)
        if isinstance(answer, Stream):
            self.stream(answer)
        elif fault in ["lost answer", "lost request", "hang"]:
            time.sleep(2 if fault == "hang" else 0)
            self.close_connection = True
        elif isinstance(fault, tuple):
            self.reply(*fault)
        elif fault:
            status = 502 if fault == "late 502" else fault
            self.reply(status, f"<html>{status} for {self.headers['Authorization']}</html>")
        else:
            self.reply(*answer)

    do_POST = do_GET

    def stream(self, stream):
        self.close_connection = True
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        try:
            while stream.open:
                self.send_events(stream)
        finally:
            stream.open = False

    def send_events(self, stream):
        events = []
        try:
            events.append(stream.lines.get(timeout=self.server.keep_alive))
            while True:
                events.append(stream.lines.get_nowait())
        except queue.Empty:
            pass
        if stream.silent:
            stream.open = self.server.running and CLOSE not in events
            return
        # Lines that are waiting are joined, and the whole is split at random.
        lines = [
            json.dumps(event) for event in itertools.takewhile(lambda e: e is not CLOSE, events)
        ]
        data = ("\n".join(lines) + "\n").encode()
        cut = self.server.random.randrange(len(data))
        for piece in [data[:cut], data[cut:]]:
            if piece and stream.open:
                self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        if CLOSE in events:
            self.wfile.write(b"0\r\n\r\n")
            stream.open = False


class StandIn(ThreadingHTTPServer):
    """Hold `lock` while changing it. `faults` lists what the bot must never do."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.RLock()
        self.random = random.Random(1)
        self.token, self.scopes, self.is_bot = TOKEN, "bot:play", True
        self.keep_alive = 0.1
        self.bot_games_used_up = False
        self.events, self.event_streams = None, 0
        self.games, self.challenges, self.declined = {}, {}, {}
        self.online, self.requests, self.faults = [], [], []
        self.planned = collections.defaultdict(list)
        self.random_fault = lambda path: None
        self.most_games = 0
        self.numbers = itertools.count()
        self.running = True
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        threading.Thread(target=self.run_games, daemon=True).start()

    def close(self):
        self.running = False
        self.shutdown()
        self.server_close()

    def live(self):
        return [game for game in self.games.values() if game.status == "started"]

    def run_games(self):
        while self.running:
            with self.lock:
                for game in self.live():
                    game.tick()
            time.sleep(0.01)

    def fail(self, part, *faults):
        """The next requests whose path has `part` meet these faults in turn."""
        self.planned[part] += faults

    def next_fault(self, path):
        for part, faults in self.planned.items():
            if part in path and faults:
                return faults.pop(0)
        return self.random_fault(path)

    def times_of(self, part):
        return [when for when, path, *_ in self.requests if part in path]

    def tell(self, event):
        if self.events:
            self.events.send(event)

    def start(self, id=None, **options):
        with self.lock:
            id = id or f"game{next(self.numbers):04}"
            self.games[id] = Game(self, id, **options)
            self.most_games = max(self.most_games, len(self.live()))
            self.tell(self.games[id].summary("gameStart"))
            return self.games[id]

    def challenge(self, game=None, **changes):
        id = f"game{next(self.numbers):04}"
        challenge = {"id": id, "challenger": {"id": "sam", "name": "Sam", "rating": 1100}}
        challenge |= {"variant": {"key": "standard"}, "rated": False, "speed": "blitz"}
        challenge |= {"timeControl": {"type": "clock", "limit": 180, "increment": 0}} | changes
        with self.lock:
            self.challenges[id] = ({"type": "challenge", "challenge": challenge}, game or {})
            self.tell(self.challenges[id][0])
        return id

    def route(self, path, body):
        form = {name: values[0] for name, values in parse_qs(body).items()}
        if path == "/api/token/test":
            return 200, {body: {"userId": BOT["id"], "scopes": self.scopes}}
        if path == "/api/account":
            title = {"title": "BOT"} if self.is_bot else {}
            return 200, {"id": BOT["id"], "username": BOT["name"], **title}
        if path == "/api/bot/account/upgrade":
            self.is_bot = True
            return 200, {"ok": True}
        if path == "/api/bot/online":
            return 200, "".join(json.dumps(bot) + "\n" for bot in self.online)
        if path == "/api/stream/event":
            return self.open_events()
        if found := re.fullmatch(r"/api/challenge/(\w+)(?:/(\w+))?", path):
            return self.answer_challenge(*found.groups(), form)
        found = re.fullmatch(r"/api/bot/game/(stream/)?(\w+)/?(.*)", path)
        if not found or found[2] not in self.games:
            return 404, {"error": "Not found"}
        game = self.games[found[2]]
        if not found[1]:
            return (200, {"ok": True}) if game.act(found[3], form) else (400, {"error": "No"})
        game.opened += 1
        if game.refused:
            return 400, {"error": "This game cannot be played with the Bot API."}
        stream = Stream()
        game.streams.append(stream)
        stream.send(game.full())
        if game.status != "started":
            stream.send(CLOSE)
        return stream

    def open_events(self):
        self.tell(CLOSE)
        self.events = Stream()
        self.event_streams += 1
        self.tell({"type": "anEventFromTheFuture"})
        for event, _ in self.challenges.values():
            self.tell(event)
        for game in self.live():
            self.tell(game.summary("gameStart"))
        return self.events

    def answer_challenge(self, id, action, form):
        if not action:
            return 200, {"id": self.challenge(challenger=BOT, destUser={"id": id}, form=form)}
        if id not in self.challenges:
            return 404, {"error": "Not found"}
        from_bot = self.challenges[id][0]["challenge"]["challenger"].get("title") == "BOT"
        if action == "accept" and from_bot and self.bot_games_used_up:
            return 429, {"ratelimit": {"key": "bot.vsBot.day", "seconds": 80_000}}
        event, game = self.challenges.pop(id)
        if action != "cancel" and event["challenge"]["challenger"] == BOT:
            self.faults.append(f"{id}: answered its own challenge")
        if action == "accept":
            self.start(id, **game)
        else:
            self.declined[id] = form.get("reason", action)
        return 200, {"ok": True}
