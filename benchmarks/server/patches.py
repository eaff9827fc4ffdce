"""Times a move that changes one row of a large world, with no stream, with patches and with views.

usage: patches.py TAKT
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import websocket

CROWD = """
local turns = takt.use("turns")
takt.param("size", 1, "")
takt.component("Purse", { coins = "i64" })
takt.record("Earn", {})
takt.setup(function(world)
  for _ = 2, world.params.size do world:spawn({ Purse = { coins = 10 } }) end
  world:apply(turns.Begin, { players = { world:spawn("ann", { Purse = {} }) } })
end)
takt.action("earn", "Earn", function(staged, _, player) staged:add(player, "Purse", "coins", 1) end)
"""


def time_moves(url: str, size: int, query: str | None) -> str:
    """Each move is timed until a spectator has the result, or with no query until its receipt."""
    opener = build_opener(ProxyHandler({}))
    request = json.dumps({"parameters": {"size": size}}).encode()
    made = json.load(opener.open(url + "v1/matches", request))
    path = f"v1/matches/{made['id']}"
    opener.addheaders = [("Takt-Token", made["players"]["ann"])]
    stream = (
        None
        if query is None
        else websocket.create_connection(
            f"ws{url[4:]}{path}/stream{query}",
            skip_utf8_validation=True,
            http_no_proxy=["127.0.0.1"],
        )
    )
    message = stream.recv_data()[1] if stream else b""
    times = []
    for _ in range(41):
        began = time.perf_counter()
        assert json.load(opener.open(url + path + "/actions", b"{}"))["accepted"]
        message = stream.recv_data()[1] if stream else b""
        times.append(time.perf_counter() - began)
    return f"{1000 * statistics.median(times):.2f} ms, {len(message):,} bytes"


def main() -> None:
    takt = Path(sys.argv[1]).resolve()
    print("\na move that changes one row")
    with tempfile.TemporaryDirectory(dir=takt.parent) as folder:
        Path(folder, "crowd.lua").write_text(CROWD)
        with subprocess.Popen(
            [takt, "serve", "crowd.lua", "--port=0"], cwd=folder, text=True, stdout=subprocess.PIPE
        ) as server:
            assert server.stdout
            try:
                url = server.stdout.readline().split()[-1]
                for size in 1000, 100_000:
                    for name, query in (
                        ("no stream", None),
                        ("patches", "?patches=true"),
                        ("views", ""),
                    ):
                        print(f"  {size:,} entities, {name}: {time_moves(url, size, query)}")
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
