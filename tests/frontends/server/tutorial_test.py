"""The manual's pages about the JavaScript client, followed as a reader would."""

import os
import re
import signal
import subprocess
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from chromium import open_chromium
from harness import TAKT, ServerTest, postgres, wait_until
from selenium.webdriver.common.by import By

DOCS = Path(__file__).parents[3] / "docs"


def follow(page: str) -> list[str]:
    """Saves each block that starts with its file's name, and returns the blocks of commands."""
    blocks = re.findall(
        r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(), re.DOTALL | re.MULTILINE
    )
    for kind, text in blocks:
        if kind != "sh":
            file = Path(text.split()[1])
            file.parent.mkdir(exist_ok=True)
            file.write_text(text)
    return [text for kind, text in blocks if kind == "sh"]


def answers(port: int) -> bool:
    try:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/"):
            return True
    except OSError:
        return False


class Window:
    def __init__(self, test: ServerTest) -> None:
        self.browser = open_chromium()
        test.addCleanup(self.browser.quit)

    def sign_in(self, name: str, address: str = "http://localhost:5941/") -> None:
        self.browser.get(address)
        self.browser.find_element(By.NAME, "player").send_keys(name + "\n")

    def says(self, text: str) -> None:
        wait_until(lambda: text in self.browser.find_element(By.ID, "status").text)

    def press(self, label: str) -> None:
        wait_until(lambda: self.browser.find_elements(By.XPATH, f"//button[.='{label}']"))[
            0
        ].click()


class Tutorial(ServerTest):
    def run_commands(self, shell: Any, commands: str) -> str:
        print(commands + "echo finished $?", file=shell.stdin, flush=True)
        output = ""
        while not (line := shell.stdout.readline()).startswith("finished"):
            output += line
        self.assertEqual(line, "finished 0\n", output)
        return output

    def test_a_lua_file_becomes_a_web_game_with_a_lobby_and_a_login_on_two_servers(self) -> None:
        run_it, two_servers, results = follow("start-web-game.md")
        shell = self.enterContext(
            subprocess.Popen(
                ["bash"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
                env={
                    **os.environ,
                    "TAKT": str(Path(TAKT).parent),
                    "DATABASE": postgres().new_database(),
                },
            )
        )
        self.addCleanup(os.killpg, shell.pid, signal.SIGKILL)
        self.run_commands(shell, run_it)
        wait_until(lambda: answers(5941) and answers(8941))
        ann, bob = Window(self), Window(self)
        ann.sign_in("Ann")
        ann.press("New match")
        ann.says("Waiting for an opponent.")
        bob.sign_in("Bob")
        bob.press("Join Ann and ?")
        ann.press("Add 3")
        bob.says("The total is 3.")

        self.assertIn("copied 1 match", self.run_commands(shell, two_servers))
        wait_until(lambda: answers(8941) and answers(8942))
        bob.sign_in("Bob", "http://localhost:5941/?port=8942")
        bob.press("Return to Ann and Bob")
        for mover, other, total in (bob, ann, 6), (ann, bob, 9):
            mover.press("Add 3")
            other.says(f"The total is {total}.")
        bob.press("Add 1")
        bob.says("You won.")
        ann.says("You lost.")
        self.assertIn(
            '{"subject":"Ann","won":false}\n{"subject":"Bob","won":true}\n',
            self.run_commands(shell, results),
        )

        # A browser hides both refusals from a page, unless the server and the client tell it.
        bob.browser.get("http://127.0.0.1:5941/")
        told = bob.browser.execute_async_script("""
            import('./takt/index.js').then(async ({ Client }) => {
              const takt = new Client('http://localhost:8941', { patience: 0 });
              const refusal = await takt.models().catch((error) => error.message);
              const live = takt.match('any').watch();
              live.on('error', (error) => arguments[0]([refusal, error.message]));
            });""")
        self.assertIn("--allow-origin http://127.0.0.1:5941", told[0])
        self.assertIn('"http://127.0.0.1:5941" is not one that', told[1])

    def test_the_program_for_node_plays_a_match(self) -> None:
        follow("javascript.md")
        os.mkdir("node_modules")
        os.symlink(Path(TAKT).with_name("js"), "node_modules/takt-client")
        os.symlink("/usr/share/nodejs/ws", "node_modules/ws")
        self.start("connect4")
        printed = subprocess.check_output(["node", "play.mjs", self.server.url], text=True)
        self.assertEqual(
            printed, f"over after {self.server.metric('actions_accepted_total')} moves\n"
        )
