"""A bad network on loopback, between one UDP peer and a relay."""

import heapq
import random
import select
import socket
import threading
import time
from typing import Optional

import websocket


def join_room(port: int, room: str) -> websocket.WebSocket:
    url = f"ws://127.0.0.1:{port}/v1/relay/{room}"
    return websocket.create_connection(url, 60, http_no_proxy=["127.0.0.1"])


class LossyLink:
    """Loses, repeats and delays datagrams. With a `room`, they go on through a WebSocket."""

    def __init__(self, relay: int, seed: int, room: Optional[str] = None) -> None:
        self.random = random.Random(seed)
        self.near = socket.socket(type=socket.SOCK_DGRAM)
        self.near.bind(("127.0.0.1", 0))
        self.port = self.near.getsockname()[1]
        self.stream = join_room(relay, room) if room else None
        self.far = socket.socket(type=socket.SOCK_DGRAM)
        self.far.connect(("127.0.0.1", relay))
        self.is_open = True
        self.thread = threading.Thread(target=self.carry)
        self.thread.start()

    def carry(self) -> None:
        under_way: list[tuple[float, bool, bytes]] = []
        peer = None
        while self.is_open:
            for end in select.select([self.near, self.stream or self.far], [], [], 0.002)[0]:
                if end is self.near:
                    message, peer = end.recvfrom(65536)
                else:
                    message = end.recv() if self.stream else end.recv(65536)
                copies = self.random.choices([0, 1, 2], [15, 75, 10])[0]
                for _ in range(copies):
                    due = time.monotonic() + self.random.uniform(0.005, 0.04)
                    heapq.heappush(under_way, (due, end is self.near, message))
            while under_way and under_way[0][0] <= time.monotonic():
                _, is_outward, message = heapq.heappop(under_way)
                if is_outward:
                    self.stream.send_binary(message) if self.stream else self.far.send(message)
                elif peer:
                    self.near.sendto(message, peer)

    def close(self) -> None:
        self.is_open = False
        self.thread.join()
        self.near.close()
        self.far.close()
        if self.stream:
            self.stream.shutdown()
