"""Starts `takt serve`, and talks to it. TAKT names the program.

With TAKT_STORE=postgres, each test has a PostgreSQL database in place of a folder.
"""

import atexit
import functools
import http.client
import itertools
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from socket import SO_RCVBUF, SOL_SOCKET
from socket import socket as Socket
from typing import Any, Callable, Optional

import openapi
import websocket
from postgres import Postgres

TAKT = os.environ["TAKT"]
ON_POSTGRES = os.environ.get("TAKT_STORE") == "postgres"
FORMAT_1 = Path(__file__).parents[3] / "conformance/format1"
ADMIN = "the-admin-token"
WITH_ADMIN = " --admin-token-file admin --may-create anyone"

sqlite_only = unittest.skipIf(ON_POSTGRES, "it is about SQLite's files")

# Each Add counts, so the sum shows an action that is lost or applied twice.
TALLY = """
takt.resource("Tally", { sum = "i64" })
takt.record("Add", { n = "i64", note = "optional<string>" })
takt.action("add", "Add", function(staged, add)
  staged:require(add.n > 0, "only upwards")
  staged:set(takt.resource, "Tally", "sum", staged:resource("Tally").sum + add.n)
  staged:emit("Add", add)
end)
takt.metric("sum", function(world) return world:resource("Tally").sum end)
takt.ends_when(function(world) return world:resource("Tally").sum >= 1000000000 end)
"""

# A deadline passes every `ms`, and `tocks` counts them.
CLOCKED = """
local turns = takt.use("turns")
takt.param("ms", 1, "")
takt.resource("Tocks", { count = "i64" })
takt.record("Pass", {})
takt.setup(function(world)
  world:apply(turns.Begin, { players = { world:spawn("ann", {}), world:spawn("bob", {}) } })
  world:apply(turns.SetDeadline, { name = "tock", milliseconds = world.params.ms })
end)
takt.handle("again", turns.DeadlinePassed, function(_, ctx)
  local set = ctx:propose()
  set:add(takt.resource, "Tocks", "count", 1)
  set:apply(turns.SetDeadline, { name = "tock", milliseconds = ctx.params.ms })
end)
takt.action("pass", "Pass", function(staged)
  staged:apply(turns.RequireTurn, {})
  staged:apply(turns.EndTurn, {})
end)
takt.metric("tocks", function(world) return world:resource("Tocks").count end)
"""

# For a client that leaves what it does not read with the server.
SMALL_BUFFER = (SOL_SOCKET, SO_RCVBUF, 4096)


def takt(arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([TAKT, *arguments.split()], text=True, capture_output=True, timeout=60)


def ok(reply: tuple[int, Any]) -> Any:
    assert reply[0] == 200, reply
    return reply[1]


def wait_until(holds: Callable[[], Any]) -> Any:
    give_up = time.monotonic() + 60
    while not (result := holds()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.02)
    return result


@functools.cache
def postgres() -> Postgres:
    started = Postgres()
    atexit.register(started.close)
    return started


class Server:
    def __init__(
        self, arguments: str, port: int = 0, program: str = TAKT, data: str = "data", **env: str
    ) -> None:
        store = "--database" if data.startswith("postgresql:") else "--data"
        command = [program, "serve", *arguments.split(), "--port", str(port), store, data]
        with open("log", "a") as log:
            self.process = subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=log, env={**os.environ, **env}, text=True
            )
        assert self.process.stdout is not None
        with self.process.stdout as out:
            greeting = out.readline()
        assert greeting.startswith("listening on http://127.0.0.1:"), Path("log").read_text()
        self.url = greeting.split()[-1]
        self.port = int(self.url.split(":")[-1].strip("/"))

    def stop(self, how: int = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        self.process.send_signal(signal.SIGCONT)
        return self.process.wait(60)

    def connect(self, timeout: float = 60) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=timeout)

    def ask(
        self,
        path: str,
        body: Any = None,
        token: str = "",
        method: str = "",
        timeout: float = 60,
        **headers: str,
    ) -> tuple[int, Any]:
        """By default GET, or with a body POST. The reply is checked against the OpenAPI file."""
        if token:
            headers["Authorization"] = "Bearer " + token
        method = method or ("GET" if body is None else "POST")
        text = json.dumps(body) if isinstance(body, dict) else body
        connection = self.connect(timeout)
        try:
            connection.request(method, path, text, headers)
            reply = connection.getresponse()
            is_json = reply.headers["Content-Type"] == "application/json"
            content = json.load(reply) if is_json else reply.read()
        finally:
            connection.close()
        if int(reply.headers["Content-Length"]) < 100_000:
            openapi.check_exchange(method, path, body, reply.status, content)
        return reply.status, content

    def metric(self, name: str) -> int:
        lines = self.ask("/metrics")[1].decode().splitlines()
        return int(dict(line.split() for line in lines if line[0] != "#")["takt_" + name])


class Match:
    """Follows its test's server through restarts."""

    def __init__(self, test: "ServerTest", made: Any = None, **request: Any) -> None:
        status, made = (200, made) if made else test.server.ask("/v1/matches", request)
        assert status == 200, made
        self.test, self.id, self.tokens = test, made["id"], made["players"]
        self.owner = made.get("owner")
        self.path = "/v1/matches/" + self.id

    def ask(self, route: str, body: Any = None, by: str = "", method: str = "") -> tuple[int, Any]:
        """`by` is a seat's name or a token."""
        return self.test.server.ask(self.path + route, body, self.tokens.get(by, by), method)

    def join(self, name: str, **request: Any) -> str:
        seated = ok(self.ask("/join", {"name": name, **request}))
        self.tokens[seated["seat"]] = seated["token"]
        return str(seated["seat"])

    def send(self, seat: str, **action: Any) -> tuple[int, Any]:
        return self.test.server.ask(self.path + "/actions", action, self.tokens[seat])

    def act(self, seat: str = "player", **action: Any) -> Any:
        status, receipt = self.send(seat, **action)
        assert status == 200, receipt
        return receipt

    def drop(self, columns: str) -> None:
        for column in columns:
            mover = self.view(next(iter(self.tokens)))["to_act"][0]
            assert self.act(mover, column=int(column))["accepted"]

    def view(self, seat: str = "") -> Any:
        status, view = self.test.server.ask(self.path, token=self.tokens.get(seat, ""))
        assert status == 200, view
        return view

    def stream(self, seat: str = "", query: str = "", **options: Any) -> websocket.WebSocket:
        header = ["Authorization: Bearer " + self.tokens[seat]] if seat else []
        url = f"ws://127.0.0.1:{self.test.server.port}{self.path}/stream{query}"
        stream = websocket.create_connection(
            url,
            60,
            header=header,
            skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"],
            **options,
        )
        self.test.addCleanup(stream.shutdown)
        return stream

    def verify(self, query: str = "", program: str = TAKT, **env: str) -> str:
        status, replay = self.test.server.ask(self.path + "/replay" + query)
        assert status == 200, replay
        Path("match.takt").write_bytes(replay)
        done = subprocess.run(
            [program, "verify", "match.takt"],
            capture_output=True,
            text=True,
            env={**os.environ, **env},
        )
        return done.stdout + done.stderr


def next_message(stream: websocket.WebSocket) -> Any:
    message = json.loads(text := stream.recv())
    if len(text) < 100_000:
        openapi.check_message(message)
    return message


def read_until(stream: websocket.WebSocket, kind: str, tick: Optional[int] = None) -> list[Any]:
    messages = [next_message(stream)]
    while messages[-1]["type"] != kind or tick not in (None, messages[-1].get("tick")):
        messages.append(next_message(stream))
    return messages


class ServerTest(unittest.TestCase):
    # On PostgreSQL, this many servers take the requests in turn.
    nodes_on_postgres = 1

    def setUp(self) -> None:
        self.addCleanup(signal.alarm, 0)
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("tally.lua").write_text(TALLY)
        Path("clocked.lua").write_text(CLOCKED)
        Path("admin").write_text(ADMIN)
        self.data = postgres().new_database() if ON_POSTGRES else "data"
        self.nodes: list[Server] = []
        self.turns = itertools.count()
        self.addCleanup(self.stop)
        signal.signal(signal.SIGALRM, lambda *_: self.fail("this test has hung"))
        signal.alarm(int(os.environ.get("TAKT_PATIENCE", 300)))

    @property
    def server(self) -> Server:
        return self.nodes[next(self.turns) % len(self.nodes)]

    def start(self, arguments: str, **options: Any) -> None:
        self.stop()
        self.nodes = []
        for _ in range(self.nodes_on_postgres if ON_POSTGRES else 1):
            self.nodes.append(Server(arguments, **{"data": self.data, **options}))

    def stop(self) -> None:
        statuses = [node.stop() for node in self.nodes if node.process.returncode is None]
        self.assertFalse(any(statuses), statuses and Path("log").read_text(errors="replace"))

    def socket(self, request: bytes = b"") -> Socket:
        raw = self.enterContext(Socket())
        raw.setsockopt(*SMALL_BUFFER)
        raw.settimeout(60)
        raw.connect(("127.0.0.1", self.server.port))
        raw.sendall(request)
        return raw

    def refusal_to_start(self, arguments: str = "--port 0 --data data") -> str:
        done = takt("serve connect4 " + arguments)
        self.assertEqual(done.returncode, 2)
        return done.stderr

    def refused(self, reply: tuple[int, Any], status: int, part: str) -> None:
        self.assertEqual(reply[0], status, reply[1])
        self.assertIn(part, reply[1]["error"])
