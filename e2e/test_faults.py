"""Under load, replicas are killed, PostgreSQL restarts and SQLite's disk fills. Afterwards nothing
acknowledged is lost, nothing is counted or charged twice, and no change lacks its record."""

import collections
import contextlib
import json
import os
import random
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
import pytest
from conftest import PROGRAM, ROOT

SEED = int(os.environ.get("JOBWIRE_TEST_SEED", "1"))
FAULTS = int(os.environ.get("JOBWIRE_TEST_FAULTS", "6"))
USERS = [f"user{number}@example.com" for number in range(3)]
DAILY_LIMIT = 7
JOBS = 60
ALLOWANCE = 10_000
ORDER = {"productId": "job-search", "input": {"boards": ["job-boards.greenhouse.io/norvale"]}}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def wait_until(condition):
    deadline = time.monotonic() + 90
    while time.monotonic() < deadline:
        with contextlib.suppress(httpx2.TransportError):
            if condition():
                return
        time.sleep(0.1)
    raise TimeoutError(condition)


class Postgres:
    def __init__(self, stack):
        self.folder = stack.enter_context(tempfile.TemporaryDirectory())
        self.programs = Path(output_of("pg_config", "--bindir").strip())
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)
        port = free_port()
        self.url = f"postgres://postgres@127.0.0.1:{port}/postgres"
        self.run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "data")
        self.control("start", "-o", f"-p {port} -k {self.folder} -c listen_addresses=127.0.0.1")
        stack.callback(self.control, "stop")

    def run(self, program, *arguments):
        return output_of(self.programs / program, *arguments, cwd=self.folder, user=self.user)

    def control(self, *arguments):
        """Stopping is immediate, which is a crash as far as its data is concerned."""
        self.run("pg_ctl", "-D", "data", "-l", "log", "-m", "immediate", *arguments)

    def rows(self, query):
        wrapped = f"SELECT coalesce(json_agg(found), '[]') FROM ({query}) AS found"
        rows = json.loads(self.run("psql", self.url, "-XAtc", wrapped))
        return [tuple(row.values()) for row in rows]


class Replica:
    def __init__(self, stack, env):
        self.url = f"http://127.0.0.1:{free_port()}"
        self.env = env | {"JOBWIRE_LISTEN": self.url.removeprefix("http://"), "JOBWIRE_LOG": "off"}
        self.start()
        stack.callback(self.kill)

    def start(self):
        self.process = subprocess.Popen([PROGRAM, "serve"], env=self.env, stdout=subprocess.DEVNULL)
        wait_until(self.is_ready)

    def is_ready(self):
        return httpx2.get(f"{self.url}/readyz").is_success

    def kill(self):
        self.process.kill()
        self.process.wait()


class Board(BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(0.2)
        job = {"company_name": "Norvale", "location": {"name": "Berlin"}, "content": "Pumps."}
        links = {n: f"https://norvale.example.com/{n}" for n in range(3)}
        jobs = [job | {"id": n, "title": f"Fitter {n}", "absolute_url": links[n]} for n in links]
        with contextlib.suppress(ConnectionError):
            self.send_response(404 if "robots" in self.path else 200)
            self.end_headers()
            self.wfile.write(json.dumps({"jobs": jobs}).encode())


def start_board(stack):
    """Gives the settings that lead to it."""
    board = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Board))
    threading.Thread(target=board.serve_forever).start()
    stack.callback(board.shutdown)
    address = f"http://127.0.0.1:{board.server_port}"
    return {"JOBWIRE_BOARD_URLS": f"io={address}/{{host}}", "JOBWIRE_BOARD_PACE_MS": "0"}


def start_proxy(stack, folder, port, replicas):
    """The nginx configuration that we ship, pointed at loopback."""
    servers = " ".join(f"server {one.env['JOBWIRE_LISTEN']} max_fails=0;" for one in replicas)
    text = (ROOT / "deploy/nginx.conf").read_text()
    text = text.replace("server jobwire:3104 max_fails=0;", servers)
    text = text.replace("listen 3104;", f"listen 127.0.0.1:{port};")
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    text = text.replace("http {", "http {" + "".join(f" {k}_temp_path {k};" for k in kinds))
    (folder / "nginx.conf").write_text(text)
    flags = ["-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid nginx.pid;"]
    proxy = stack.enter_context(subprocess.Popen(["nginx", *flags]))
    stack.callback(proxy.terminate)
    wait_until(lambda: httpx2.get(f"http://127.0.0.1:{port}/readyz").is_success)


class Seeker:
    """An agent that remembers what the server acknowledged."""

    def __init__(self, url, key):
        self.key = key
        self.client = httpx2.Client(base_url=url, headers={"Authorization": f"Bearer {key}"})
        self.notes, self.applied, self.queued, self.tasks = set(), set(), set(), set()
        self.failures = 0

    def call(self, tool, **arguments):
        """The result, or None where it failed or its fate is unknown."""
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        try:
            result = self.client.post("/api/mcp", json=body, timeout=60).json()["result"]
        except (httpx2.TransportError, ValueError, KeyError):
            self.failures += 1
            return None
        return result.get("structuredContent")

    def act(self, chance, jobs):
        job, note = chance.choice(jobs), f"note {chance.getrandbits(64)}"
        match chance.choices(["note", "queue", "fit", "apply", "collect"], [6, 2, 3, 1, 1])[0]:
            case "note" if self.call("log_note", message=note):
                self.notes.add(note)
            case "queue" if self.call("add_to_queue", jobId=job):
                self.queued.add(job)
            case "apply" if self.call("report_application", jobId=job, status="applied"):
                self.applied.add(job)
            case "fit":
                self.call("check_fit", jobId=job)
            case "collect" if estimate := self.call("collect_estimate", **ORDER):
                key, version = estimate["commandKey"], estimate["pricingVersion"]
                order = ORDER | {"commandKey": key, "expectedPricingVersion": version}
                replies = [self.call("collect_search_jobs", **order) for _ in range(2)]
                created = {reply["task"]["taskId"] for reply in replies if reply}
                assert len(created) <= 1
                self.tasks |= created


def prepare(env, folder):
    """Imports jobs, and gives each user's key."""

    def run(*arguments):
        return output_of(PROGRAM, *arguments, env=env).strip()

    job = {"company": "Larkspur Pay", "description": "Requirements\n- Python"}
    jobs = [job | {"title": f"Job {n}", "url": f"https://example.com/{n}"} for n in range(JOBS)]
    (folder / "jobs.json").write_text(json.dumps(jobs))
    run("import", "jobs", folder / "jobs.json")
    for user in USERS:
        run("import", "resume", ROOT / "src/demo/imani-castellan.md", "--user", user)
        run("profile", "set", "--daily-limit", str(DAILY_LIMIT), "--user", user)
    return {user: run("key", "create", "--user", user) for user in USERS}


@contextlib.contextmanager
def load(seekers, rows):
    """Three threads for each seeker, until the block ends."""
    jobs = [job for (job,) in rows("SELECT id FROM job ORDER BY id")]
    done = threading.Event()

    def work(seeker, seed):
        chance = random.Random(seed)
        while not done.wait(0.02):
            seeker.act(chance, jobs)

    agents = list(seekers.values()) * 3
    with ThreadPoolExecutor(len(agents)) as pool:
        threads = [pool.submit(work, one, f"{SEED}/{n}") for n, one in enumerate(agents)]
        try:
            yield
        finally:
            done.set()
    for thread in threads:
        thread.result()


def wait_for_progress(seekers):
    before = {seeker: len(seeker.notes) for seeker in seekers.values()}
    wait_until(lambda: all(len(seeker.notes) >= count + 8 for seeker, count in before.items()))


def check(seekers, rows):
    assert any(seeker.failures for seeker in seekers.values()), "no fault was felt"
    wait_until(lambda: not rows("SELECT id FROM task WHERE status IN ('queued', 'running')"))
    for user, seeker in seekers.items():

        def column(query, user=user):
            own = f"account_id = (SELECT id FROM account WHERE email = '{user}')"
            return collections.Counter(value for (value,) in rows(f"{query} AND {own}"))

        notes = column("SELECT summary FROM activity WHERE kind = 'note'")
        assert seeker.notes <= notes.keys() and set(notes.values()) == {1}
        applied = column("SELECT job_id FROM board_event WHERE stage = 'applied'")
        assert seeker.applied <= applied.keys() and set(applied.values()) == {1}
        assert len(applied) <= DAILY_LIMIT
        assert applied == column("SELECT job_id FROM board_entry WHERE stage = 'applied'")
        assert applied == column("SELECT target FROM activity WHERE kind = 'applied'")
        queued = column("SELECT job_id FROM board_event WHERE stage = 'queued'")
        assert seeker.queued <= queued.keys() | applied.keys()
        assert queued == column("SELECT target FROM activity WHERE kind = 'queue'")
        scored = column("SELECT kind FROM computed WHERE TRUE")
        assert scored == column("SELECT kind FROM budget_use WHERE TRUE") and scored["fit"] <= 40
        tasks = column("SELECT id FROM task WHERE TRUE")
        assert seeker.tasks <= tasks.keys()
        assert tasks == column("SELECT task_id FROM command_receipt WHERE outcome = 'accepted'")
        delivered = column(
            "SELECT id FROM task JOIN task_result ON task_id = id WHERE TRUE"
        ).total()
        balance = seeker.call("collect_get_usage")["balance"]
        assert (balance["available"], balance["reserved"]) == (ALLOWANCE - delivered, 0)
    assert rows("SELECT task_id FROM task_result")


def test_three_replicas_outlive_kills_and_a_database_restart(tmp_path):
    chance = random.Random(SEED)
    with contextlib.ExitStack() as stack:
        postgres, port = Postgres(stack), free_port()
        env = start_board(stack) | {
            "DATABASE_URL": postgres.url,
            "JOBWIRE_DATA_DIR": str(tmp_path / "data"),
            "JOBWIRE_PUBLIC_URL": f"http://127.0.0.1:{port}",
            "JOBWIRE_RATE_LIMIT": "0",
            "JOBWIRE_SECRET_KEY": "a key for tests, which is long enough",
        }
        replicas = [Replica(stack, env) for _ in range(3)]
        start_proxy(stack, tmp_path, port, replicas)
        keys = prepare(env, tmp_path)
        seekers = {user: Seeker(env["JOBWIRE_PUBLIC_URL"], key) for user, key in keys.items()}
        with load(seekers, postgres.rows):
            for fault in range(FAULTS):
                wait_for_progress(seekers)
                if fault % 3 == 1:
                    postgres.control("restart")
                else:
                    victim = chance.choice(replicas)
                    victim.kill()
                    victim.start()
            wait_for_progress(seekers)
        check(seekers, postgres.rows)

        direct = [Seeker(replica.url, keys[USERS[0]]) for replica in replicas]
        assert all(seeker.call("get_preferences") for seeker in direct)
        output_of(PROGRAM, "key", "revoke", keys[USERS[0]], "--user", USERS[0], env=env)
        assert not any(seeker.call("get_preferences") for seeker in direct)


def test_sqlite_outlives_a_full_disk_and_a_kill(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    with contextlib.ExitStack() as stack:
        stack.callback(output_of, "umount", disk)

        def rows(query):
            with contextlib.closing(sqlite3.connect(disk / "jobwire.db")) as database:
                return database.execute(query).fetchall()

        env = start_board(stack) | {"JOBWIRE_DATA_DIR": str(disk), "JOBWIRE_RATE_LIMIT": "0"}
        keys = prepare(env, tmp_path)
        server = Replica(stack, env)
        seekers = {user: Seeker(server.url, key) for user, key in keys.items()}
        with load(seekers, rows):
            wait_for_progress(seekers)
            with contextlib.suppress(OSError):
                (disk / "ballast").write_bytes(bytes(32 << 20))
            wait_until(lambda: all(seeker.failures > 5 for seeker in seekers.values()))
            (disk / "ballast").unlink()
            wait_for_progress(seekers)
            server.kill()
            server.start()
            wait_for_progress(seekers)
        check(seekers, rows)
