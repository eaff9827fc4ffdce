"""Starts `takt serve`, and talks to it. TAKT names the program."""

import http.client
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

import websocket

TAKT = os.environ["TAKT"]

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


# For a client that leaves what it does not read with the server.
SMALL_BUFFER = (SOL_SOCKET, SO_RCVBUF, 4096)


def takt(arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([TAKT, *arguments.split()], text=True, capture_output=True, timeout=60)


def wait_until(holds: Callable[[], Any]) -> Any:
    give_up = time.monotonic() + 60
    while not (result := holds()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, arguments: str, port: int = 0, program: str = TAKT, data: str = "data",
                 **env: str) -> None:
        command = [program, "serve", *arguments.split(), "--port", str(port), "--data", data]
        with open("log", "a") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log,
                                            env={**os.environ, **env}, text=True)
        assert self.process.stdout is not None
        with self.process.stdout as out:
            greeting = out.readline()
        assert greeting.startswith("listening on http://127.0.0.1:"), Path("log").read_text()
        self.url = greeting.split()[-1]
        self.port = int(self.url.split(":")[-1].strip("/"))

    def stop(self, how: int = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(60)

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def ask(self, path: str, body: Any = None, token: str = "", **headers: str) -> tuple[int, Any]:
        """GET, or with a body POST."""
        if token:
            headers["Authorization"] = "Bearer " + token
        text = json.dumps(body) if isinstance(body, dict) else body
        connection = self.connect()
        try:
            connection.request("GET" if body is None else "POST", path, text, headers)
            reply = connection.getresponse()
            is_json = reply.headers["Content-Type"] == "application/json"
            return reply.status, json.load(reply) if is_json else reply.read()
        finally:
            connection.close()

    def metric(self, name: str) -> int:
        lines = self.ask("/metrics")[1].decode().splitlines()
        return int(dict(line.split() for line in lines if line[0] != "#")["takt_" + name])


class Match:
    """Follows its test's server through restarts."""

    def __init__(self, test: "ServerTest", made: Any = None, **request: Any) -> None:
        status, made = (200, made) if made else test.server.ask("/v1/matches", request)
        assert status == 200, made
        self.test, self.id, self.tokens = test, made["id"], made["players"]
        self.path = "/v1/matches/" + self.id

    def send(self, seat: str, **action: Any) -> tuple[int, Any]:
        return self.test.server.ask(self.path + "/actions", action, self.tokens[seat])

    def act(self, seat: str = "player", **action: Any) -> Any:
        status, receipt = self.send(seat, **action)
        assert status == 200, receipt
        return receipt

    def drop(self, columns: str) -> None:
        for column in columns:
            assert self.act(self.view()["to_act"][0], column=int(column))["accepted"]

    def view(self, seat: str = "") -> Any:
        status, view = self.test.server.ask(self.path, token=self.tokens.get(seat, ""))
        assert status == 200, view
        return view

    def stream(self, seat: str = "", query: str = "", **options: Any) -> websocket.WebSocket:
        header = ["Authorization: Bearer " + self.tokens[seat]] if seat else []
        url = f"ws://127.0.0.1:{self.test.server.port}{self.path}/stream{query}"
        stream = websocket.create_connection(url, 60, header=header, skip_utf8_validation=True,
                                             http_no_proxy=["127.0.0.1"], **options)
        self.test.addCleanup(stream.shutdown)
        return stream

    def verify(self, query: str = "", program: str = TAKT, **env: str) -> str:
        status, replay = self.test.server.ask(self.path + "/replay" + query)
        assert status == 200, replay
        Path("match.takt").write_bytes(replay)
        done = subprocess.run([program, "verify", "match.takt"], capture_output=True, text=True,
                              env={**os.environ, **env})
        return done.stdout + done.stderr


def read_until(stream: websocket.WebSocket, kind: str, tick: Optional[int] = None) -> list[Any]:
    messages = [json.loads(stream.recv())]
    while messages[-1]["type"] != kind or tick not in (None, messages[-1].get("tick")):
        messages.append(json.loads(stream.recv()))
    return messages


class ServerTest(unittest.TestCase):
    server: Server

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("tally.lua").write_text(TALLY)
        self.addCleanup(self.stop)
        signal.signal(signal.SIGALRM, lambda *_: self.fail("this test has hung"))
        signal.alarm(int(os.environ.get("TAKT_PATIENCE", 300)))

    def start(self, arguments: str, **options: Any) -> None:
        self.stop()
        self.server = Server(arguments, **options)

    def stop(self) -> None:
        if hasattr(self, "server") and self.server.process.returncode is None:
            self.assertEqual(self.server.stop(), 0, Path("log").read_text(errors="replace"))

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
