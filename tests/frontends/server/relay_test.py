"""`takt serve --relay`. TAKT_PEER names the program that conformance/peer.c makes."""

import os
import subprocess

import websocket
from harness import ServerTest, takt
from lossy import LossyLink, join_room


class WithPeers(ServerTest):
    def start_peer(self, command: list[str], player: int, is_bridged: bool) -> subprocess.Popen:
        """Starts one of three peers, who play 400 ticks."""
        link = LossyLink(self.server.port, player, "rink" if is_bridged else None)
        self.addCleanup(link.close)
        arguments = [str(player), "3", "400", str(link.port), "rink"]
        peer = subprocess.Popen(command + arguments, stdout=subprocess.PIPE, text=True)
        self.addCleanup(peer.stdout.close)
        self.addCleanup(peer.wait)
        self.addCleanup(peer.kill)
        return peer


class RelayTest(WithPeers):
    def join(self, room: str) -> websocket.WebSocket:
        member = join_room(self.server.port, room)
        self.addCleanup(member.shutdown)
        member.ping()
        member.recv_data_frame(control_frame=True)
        return member

    def test_a_message_reaches_the_others_in_its_room_alone(self) -> None:
        self.start("--relay")
        ann, bob, cy, stranger, other = map(self.join, ["a", "a", "a", "b", "b"])
        ann.send_binary(b"\xff\x00" * 30_000)
        self.assertEqual([bob.recv(), cy.recv()], [b"\xff\x00" * 30_000] * 2)
        bob.send_binary(b"from bob")
        other.send_binary(b"elsewhere")
        self.assertEqual([ann.recv(), stranger.recv()], [b"from bob", b"elsewhere"])

    def test_refusals(self) -> None:
        self.assertIn("--relay", takt("serve").stderr)
        for arguments, room, status in ("connect4", "a", "404"), ("--relay", "a.b", "400"):
            self.start(arguments)
            with self.assertRaisesRegex(websocket.WebSocketBadStatusException, status):
                self.join(room)
        for _ in range(64):
            self.join("full")
        late = join_room(self.server.port, "full")
        self.addCleanup(late.shutdown)
        self.assertIn(b"the room is full", late.recv_data()[1])

    def test_peers_agree_over_lossy_udp_when_one_is_killed(self) -> None:
        self.start("--relay")
        peers = [self.start_peer([os.environ["TAKT_PEER"]], each, False) for each in range(3)]
        self.assertEqual(peers[1].stdout.readline(), "agreed 100\n")
        peers[1].kill()
        first, second = (peers[each].stdout.read() for each in (0, 2))
        self.assertRegex(first, r"agreed 400\nhash \w{16} players 2\n$")
        self.assertEqual(first, second)
