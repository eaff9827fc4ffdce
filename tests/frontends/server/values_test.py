"""Values that go to a client and come back, and text that must stay text."""

import json
import random
import unicodedata
from pathlib import Path
from typing import Any

from harness import Match, ServerTest, read_until

# An accepted action is emitted, so its event shows what the rules were given.
OFFERS = """
takt.record("Play", { n = "i64", price = "decimal<2>", x = "f64", who = "entity",
                      others = "vector<entity>", note = "string" })
takt.record("PLAY", {})
takt.resource("Cast", { gone = "entity", hidden = "entity" })
takt.setup(function(world)
  world:spawn("ann", {})
  local hidden, gone = world:spawn({}), world:spawn({})
  world:spawn("#1", {})
  world:set(takt.resource, "Cast", "hidden", hidden)
  world:set(takt.resource, "Cast", "gone", gone)
  world:destroy(gone)
end)
for _, name in ipairs({ "Play", "PLAY" }) do
  takt.action("do " .. name, name, function(staged, action)
    staged:emit(name, action)
    return name, action
  end)
end
takt.candidates("Play", function(world)
  local cast = world:resource("Cast")
  return {
    { n = 9007199254740991, price = "1.50", x = 0.1 + 0.2 },
    { n = -9007199254740993, price = "12345678901234567.89", note = '" 9007199254740993' },
    { who = cast.gone, price = "1.50" },
    { note = "#1", others = { cast.hidden }, who = cast.hidden },
    { x = math.huge },
  }
end)
"""


def through_javascript(value: Any) -> Any:
    return json.loads(json.dumps(value), parse_int=float)


class Values(ServerTest):
    def offers(self) -> Match:
        Path("offers.lua").write_text(OFFERS)
        self.start("offers.lua")
        return Match(self, players=["ann"])

    def test_each_legal_action_comes_back_through_doubles_as_it_was(self) -> None:
        match = self.offers()
        stream = match.stream("ann", "?numbers=exact&since=0")
        legal = read_until(stream, "view")[-1]["legal"]
        self.assertEqual(len(legal), 6)
        for entry in legal:
            stream.send(json.dumps(through_javascript(entry)))
            receipt, events, _ = read_until(stream, "view")
            meant = json.loads(json.dumps(entry["fields"]).replace("#01", "#1"))
            self.assertEqual(events["events"], [{"event": entry["action"], "fields": meant}])
            self.assertTrue(receipt["accepted"])

    def test_numbers_are_strings_only_if_asked_for_and_a_double_would_change_them(self) -> None:
        match = self.offers()

        def numbers(query: str) -> list[Any]:
            view = self.server.ask(match.path + query, token=match.tokens["ann"])[1]
            return [each["fields"][key] for each in view["legal"][1:3]
                    for key in ("n", "price", "x")]

        safe = [2**53 - 1, 1.5, 0.1 + 0.2]
        self.assertEqual(numbers(""), safe + [-2**53 - 1, 12345678901234567.89, 0])
        self.assertEqual(numbers("?numbers=exact"),
                         safe + ["-9007199254740993", "12345678901234567.89", 0])
        self.refused(self.server.ask(match.path + "?numbers=big"), 400, "numbers=exact")
        action = {**match.view("ann")["legal"][1], "id": "a"}
        action["fields"]["n"] = 2**60
        for query, expected in ("?numbers=exact", str(2**60)), ("", 2**60):
            receipt = self.server.ask(match.path + "/actions" + query, action, match.tokens["ann"])
            self.assertEqual(receipt[1]["result"]["n"], expected)

    def test_an_entity_may_be_null_but_not_left_out_or_gone(self) -> None:
        match = self.offers()
        fields = {"n": 7, "price": 0, "x": 0, "others": [None], "note": ""}
        self.assertTrue(match.act("ann", action="Play", who=None, **fields)["accepted"])
        self.refused(match.send("ann", action="Play", **fields), 400, "who: there is nothing")
        self.refused(match.send("ann", action="Play", who="#2", **fields), 400, "no entity")

    def test_a_name_is_found_however_its_marks_are_ordered(self) -> None:
        draws = random.Random(1)
        letters = ("aeoq\u1100\u1161\u11a8\uac00\u1f82\u212b\u0958"
                   "\u0f73\u0344\u0301\u0323\u0327\u0345")
        written = ["".join(draws.choices(letters, k=12)) for _ in range(200)]
        written.append("a" + "\u0301" * 16000 + "\u0323" * 16000)
        # Python's own normalisation is quadratic, so the last is given in its canonical order.
        names = [unicodedata.normalize("NFC", each)
                 for each in written[:-1] + ["a" + "\u0323" * 16000 + "\u0301" * 16000]]
        Path("names.lua").write_text("""
            takt.record("Call", { who = "entity" })
            takt.action("call", "Call", function(_, call)
              return "Call", call
            end)
            takt.setup(function(world)
              for _, name in ipairs({ "%s", "ann" }) do world:spawn(name, {}) end
            end)""" % '", "'.join(names), "utf-8")
        self.start("names.lua")
        match = Match(self, players=["ann"])
        for index, name in enumerate(written):
            reply = self.server.ask(match.path + "/actions", f'{{"who":"{name}"}}'.encode(),
                                    match.tokens["ann"])
            self.assertEqual(reply[1].get("result"), {"who": f"#{index}"}, reply[1])

    def test_text_reaches_replies_as_utf8_and_the_log_on_one_line(self) -> None:
        Path("loud.lua").write_text(r"""
            takt.model("loud", "\xff")
            takt.record("Say", { text = "string", fails = "bool" })
            takt.setup(function(world) world:spawn("ann", {}) world:spawn("b\xc3", {}) end)
            takt.action("say", "Say", function(staged, say)
              local half = say.text:sub(1, -2)
              if say.fails then error(half) end
              staged:require(#half > 1, half)
              staged:emit("Say", { text = half })
            end)""")
        self.start("loud.lua")
        match = Match(self)
        stream = match.stream("ann")
        for text, fails in ("é", False), ("éé", False), ("x\r\nforged: \x1b[2Jé", True):
            stream.send(json.dumps({"text": text, "fails": fails}))
        heard = [stream.recv_data()[1] for _ in range(6)]
        for target in match.path.encode(), b"/v1/models", b"/v1/matches/\xff", b"/?\xc3":
            heard.append(self.socket(b"GET %s HTTP/1.0\r\n\r\n" % target).makefile("rb").read())
        for message in heard:
            self.assertEqual(message.decode(errors="ignore").encode(), message)
        self.assertIn(b'"accepted":false', heard[5])
        (line,) = Path("log").read_text(encoding="utf-8").splitlines()
        self.assertIn(r"x\x0d\x0aforged: \x1b[2J", line)
