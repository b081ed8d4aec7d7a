"""Replicas on one PostgreSQL behind nginx, all on loopback, and what their tests start with."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx2
from conftest import PROGRAM, ROOT

ALLOWANCE = 10_000
DAILY_LIMIT = 7
JOBS = 60
ORDER = {"productId": "job-search", "input": {"boards": ["job-boards.greenhouse.io/norvale"]}}
OPENING = {"title": "Backend Engineer", "description": "Requirements\n- Python"}
WORK = "Experience\nBackend Engineer, Quillon, 2019 - Present\n- Built services in Python"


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
        settings = "-c listen_addresses=127.0.0.1 -c max_prepared_transactions=1"
        self.control("start", "-o", f"-p {port} -k {self.folder} {settings}")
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


class Installation:
    """The commands of one installation, whose catalog has JOBS jobs."""

    def __init__(self, folder, settings):
        self.env = {"JOBWIRE_DATA_DIR": str(folder / "data"), "JOBWIRE_RATE_LIMIT": "0"} | settings
        job = {"company": "Larkspur Pay", "description": OPENING["description"]}
        jobs = [job | {"title": f"Job {n}", "url": f"https://example.com/{n}"} for n in range(JOBS)]
        (folder / "jobs.json").write_text(json.dumps(jobs))
        self.run("import", "jobs", folder / "jobs.json")

    def run(self, *arguments):
        return output_of(PROGRAM, *arguments, env=self.env).strip()

    def seeker_key(self, user):
        self.run("import", "resume", ROOT / "src/demo/imani-castellan.md", "--user", user)
        self.run("profile", "set", "--daily-limit", str(DAILY_LIMIT), "--user", user)
        return self.run("key", "create", "--user", user)

    def admin_key(self, org):
        """Founds the organisation."""
        admin = f"admin@{org}.example.com"
        self.run("org", "create", org, "--admin", admin)
        return self.run("key", "create", "--org", org, "--user", admin)


class Cluster(Installation):
    def __init__(self, stack, folder, **settings):
        self.postgres, port = Postgres(stack), free_port()
        self.url = f"http://127.0.0.1:{port}"
        shared = {
            "DATABASE_URL": self.postgres.url,
            "JOBWIRE_PUBLIC_URL": self.url,
            "JOBWIRE_SECRET_KEY": "a key for tests, which is long enough",
        }
        super().__init__(folder, start_board(stack) | shared | settings)
        # A folder each, so that only the database is shared.
        own = [{"JOBWIRE_DATA_DIR": str(folder / f"replica{n}")} for n in range(3)]
        self.replicas = [Replica(stack, self.env | one) for one in own]
        start_proxy(stack, folder, port, self.replicas)


def order_for(estimate):
    """The arguments that start the task which `estimate` priced."""
    key, version = estimate["commandKey"], estimate["pricingVersion"]
    return ORDER | {"commandKey": key, "expectedPricingVersion": version}


def applicant(number):
    """The arguments that add a candidate."""
    return {"resume_text": f"Noor Haddad\nnoor{number}@example.com\n\n{WORK}"}
