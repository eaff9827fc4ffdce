"""Runs the load test, and times pages of the list of matches, on SQLite and on PostgreSQL.

usage: stores.py TAKT TAKT_LOAD [MATCHES [CONNECTIONS]]
"""

import http.client
import json
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from postgres import Postgres

TAKT, TAKT_LOAD, *LOAD_ARGUMENTS = sys.argv[1:]
SIZES = 1000, 1_000_000

# Of each ten matches, one is open, one is being played and eight are over. The first hundred are
# of another model, so a page of that model lies behind all the others.
FILL = """
WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < {count})
INSERT INTO matches SELECT n, 'match' || n, CASE WHEN n <= 100 THEN 'kuhn' ELSE 'connect4' END,
    n, 1, '', '', 1, 0, 0, '{{}}', CASE WHEN n % 10 > 0 THEN n END, CASE WHEN n % 10 > 1 THEN n END,
    0, '', '', '' FROM counted;
INSERT INTO seats SELECT number, 0, 'red', '', '', 2, 'Ann', '', '' FROM matches;
INSERT INTO seats SELECT number, 1, 'yellow', '', '', 0, '', '', '' FROM matches;
INSERT INTO listings SELECT number, {admin},
    CASE WHEN number % 10 > 1 THEN 2 ELSE number % 10 END, model FROM matches;
INSERT INTO listings SELECT number, {public}, 0, model FROM matches WHERE number % 10 = 0;
"""

QUERIES: dict[str, tuple[str, dict[str, str]]] = {
    "the lobby": ("", {}),
    "the admin's first page": ("", {"Takt-Token": "admin"}),
    "a rare model's finished matches": ("model=kuhn&state=over", {"Takt-Token": "admin"}),
    "the oldest page": ("after=51", {"Takt-Token": "admin"}),
}


@contextmanager
def serving(store: list[str]) -> Iterator[http.client.HTTPConnection]:
    with tempfile.NamedTemporaryFile("w") as admin:
        print("admin", file=admin, flush=True)
        command = [TAKT, "serve", "connect4", "--port=0", "--rate=1000000", "--idle=3600", *store]
        with subprocess.Popen([*command, "--admin-token-file", admin.name], text=True,
                              stdout=subprocess.PIPE) as server:
            assert server.stdout
            try:
                yield http.client.HTTPConnection(server.stdout.readline().split("/")[2])
            finally:
                server.terminate()


def filled_sqlite(folder: str, count: int) -> list[str]:
    store = ["--data", f"{folder}/{count}"]
    with serving(store):
        pass
    with closing(sqlite3.connect(Path(store[1], "matches.db"))) as database:
        database.executescript(FILL.format(count=count, admin="CAST('admin' AS BLOB)",
                                           public="CAST('public' AS BLOB)"))
    return store


def filled_postgres(postgres: Postgres, count: int) -> list[str]:
    store = ["--database", postgres.new_database()]
    with serving(store):
        pass
    postgres.sql(store[1], "SET search_path = takt;"
                 + FILL.format(count=count, admin="'admin'", public="'public'"))
    postgres.sql(store[1], "VACUUM ANALYZE")
    return store


def seconds_for(server: http.client.HTTPConnection, query: str, headers: dict[str, str]) -> float:
    began = time.perf_counter()
    server.request("GET", "/v1/matches?" + query, headers=headers)
    page = server.getresponse().read()
    seconds = time.perf_counter() - began
    assert len(json.loads(page)["matches"]) == 50, page
    return seconds


def time_lists(name: str, filled: Callable[[int], list[str]]) -> None:
    print(f"\na page of 50 matches on {name}, among 1,000 and among 1,000,000")
    with ExitStack() as stack:
        servers = [stack.enter_context(serving(filled(count))) for count in SIZES]
        for label, request in QUERIES.items():
            turns = [[seconds_for(server, *request) for server in servers] for _ in range(300)]
            few, many = (1000 * statistics.median(times) for times in zip(*turns))
            print(f"  {label}: {few:.2f} ms and {many:.2f} ms, {many / few:.2f}x", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory(dir=Path(TAKT).parent) as folder, \
            closing(Postgres()) as postgres:
        for store in folder, postgres.new_database():
            subprocess.run([TAKT_LOAD, TAKT, store, *LOAD_ARGUMENTS], check=True)
        time_lists("SQLite", lambda count: filled_sqlite(folder, count))
        time_lists("PostgreSQL", lambda count: filled_postgres(postgres, count))


if __name__ == "__main__":
    main()
