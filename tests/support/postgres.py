"""A PostgreSQL of one's own, in a temporary folder, reached through a socket in that folder."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path


def program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    found = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(found[-1]) if found else name


class Postgres:
    def __init__(self) -> None:
        self.folder = tempfile.mkdtemp(prefix="takt-postgres-")
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        if self.user:
            shutil.chown(self.folder, self.user)
        self.databases = 0
        self.run("initdb", "-D", "data", "-U", "takt", "-A", "trust", "-E", "UTF8", "--no-locale",
                 "--no-sync")
        self.start()

    def run(self, name: str, *arguments: str, check: bool = True) -> str:
        done = subprocess.run([program(name), *arguments], cwd=self.folder, user=self.user,
                              stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if check and done.returncode != 0:
            raise RuntimeError(f"{name} has failed: {done.stderr}")
        return done.stdout

    def start(self) -> None:
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o",
                 f"-k {self.folder} -c listen_addresses=")

    def crash(self) -> None:
        """Stops it without a checkpoint, so that the next start recovers from its log."""
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate", check=False)

    def send_to_all(self, what: signal.Signals) -> None:
        leader = int(Path(self.folder, "data/postmaster.pid").read_text().split()[0])
        os.kill(leader, what)
        subprocess.run(["pkill", f"-{int(what)}", "-P", str(leader)], check=True)

    def close(self) -> None:
        self.crash()
        shutil.rmtree(self.folder)

    def url(self, database: str) -> str:
        return f"postgresql://takt@/{database}?host={self.folder}"

    def new_database(self) -> str:
        """Returns its URL."""
        self.databases += 1
        self.sql(self.url("postgres"), f"CREATE DATABASE test{self.databases}")
        return self.url(f"test{self.databases}")

    def sql(self, url: str, statement: str) -> str:
        return self.run("psql", "-XAtq", "-c", statement, url).strip()
