"""Times the explorer's requests on a long replay of many entities, beside `takt verify`.

usage: exploring.py TAKT [TICKS [AGENTS]]
"""

import http.client
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time


def seconds_to_run(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run(arguments, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


class Page:
    """Asks what the page asks when it shows a tick's changed rows."""

    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(url.split("/")[2])
        self.largest = 0

    def seconds_to_show(self, tick: int) -> float:
        start = time.perf_counter()
        for route in "state", "stages", "tick":
            self.connection.request("GET", f"/api/{route}?tick={tick}")
            reply = self.connection.getresponse()
            self.largest = max(self.largest, len(reply.read()))
            if reply.status != 200:
                sys.exit(f"{route} failed at tick {tick}")
        return time.perf_counter() - start


def measure(takt: str, replay: str, ticks: int, agents: int) -> None:
    run = f"run wealth --set agents={agents} --ticks {ticks} --threads 1 --record"
    seconds_to_run(takt, *run.split(), replay)
    summary = subprocess.check_output([takt, "inspect", replay], text=True).split("\n")[0]
    keyframes = json.loads(summary.rstrip(",") + "}")["keyframes"]
    verify = seconds_to_run(takt, "verify", replay, "--threads", "1")
    print(f"{ticks} ticks of {agents} agents, with {len(keyframes)} keyframes")
    print(f"verify: {verify:.1f} s, or {verify / ticks * 1e3:.2f} ms a tick")

    command = [takt, "explore", replay, "--port", "0", "--threads", "1"]
    targets = random.Random(1).sample(range(100, ticks), 12)
    jumps: list[float] = []
    steps: list[float] = []
    largest = 0
    for tick in targets:
        # A new explorer has kept no world from an earlier jump.
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as explorer:
            page = Page(explorer.stdout.readline().split()[-1] if explorer.stdout else "")
            jumps.append(page.seconds_to_show(tick))
            steps += [page.seconds_to_show(tick - back) for back in range(1, 31)]
            largest = max(largest, page.largest)
            explorer.terminate()
    distance = sum(tick - max(each for each in keyframes if each <= tick) for tick in targets)
    print(
        f"a jump: {statistics.mean(jumps):.2f} s for {distance // len(targets)} ticks since a"
        f" keyframe, or {sum(jumps) / distance / (verify / ticks):.2f}x verify's time for those"
    )
    print(f"a step back: {statistics.median(steps) * 1e3:.0f} ms, {max(steps) * 1e3:.0f} at most")
    print(f"the largest answer: {largest} bytes")


if __name__ == "__main__":
    sizes = [int(each) for each in sys.argv[2:]] + [100_000, 100_000]
    with tempfile.TemporaryDirectory() as folder:
        measure(sys.argv[1], folder + "/long.takt", sizes[0], sizes[1])
