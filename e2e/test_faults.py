"""Under load, replicas are killed, PostgreSQL restarts and SQLite's disk fills. Afterwards nothing
acknowledged is lost, nothing is counted or charged twice, and no change lacks its record."""

import collections
import contextlib
import os
import random
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from cluster import (
    ALLOWANCE,
    DAILY_LIMIT,
    OPENING,
    ORDER,
    Cluster,
    Installation,
    Replica,
    applicant,
    order_for,
    output_of,
    start_board,
    wait_until,
)

SEED = int(os.environ.get("JOBWIRE_TEST_SEED", "1"))
FAULTS = int(os.environ.get("JOBWIRE_TEST_FAULTS", "6"))
USERS = [f"user{number}@example.com" for number in range(3)]
ANALYSIS_PRICE = 2
# A prepared transaction keeps its lock when the sessions end, so the search cannot slip through.
HOLD_SEARCHES = "BEGIN; LOCK job_search; PREPARE TRANSACTION 'held'"
# No budget or rate limit may end the spending before the faults do.
UNLIMITED = {
    "JOBWIRE_DAILY_BUDGET": str(ALLOWANCE * 100),
    "JOBWIRE_MEMBER_RATE_LIMIT": "0",
    "JOBWIRE_ORG_RATE_LIMIT": "0",
}


class Agent:
    """Acts at random, remembers what the server acknowledged, and checks the database by that."""

    def __init__(self, endpoint, key):
        self.endpoint = endpoint
        self.client = httpx2.Client(headers={"Authorization": f"Bearer {key}"}, timeout=60)
        self.failures = 0

    def call(self, tool, **arguments):
        """The result, or None where it failed or its fate is unknown."""
        params = {"name": tool, "arguments": arguments}
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        try:
            result = self.client.post(self.endpoint, json=body).json()["result"]
        except (httpx2.TransportError, ValueError, KeyError):
            self.failures += 1
            return None
        return result.get("structuredContent")


class Seeker(Agent):
    def __init__(self, url, key, user, jobs):
        super().__init__(f"{url}/api/mcp", key)
        self.user, self.jobs = user, jobs
        self.notes, self.applied, self.queued = set(), set(), set()
        self.scored, self.tasks = set(), set()

    def steps(self):
        return len(self.notes) // 4

    def act(self, chance):
        job, note = chance.choice(self.jobs), f"note {chance.getrandbits(64)}"
        match chance.choices(["note", "queue", "fit", "apply", "collect"], [6, 2, 3, 1, 1])[0]:
            case "note" if self.call("log_note", message=note):
                self.notes.add(note)
            case "queue" if self.call("add_to_queue", jobId=job):
                self.queued.add(job)
            case "apply" if self.call("report_application", jobId=job, status="applied"):
                self.applied.add(job)
            case "fit" if self.call("check_fit", jobId=job):
                self.scored.add(job)
            case "collect" if estimate := self.call("collect_estimate", **ORDER):
                order = order_for(estimate)
                replies = [self.call("collect_search_jobs", **order) for _ in range(2)]
                created = {reply["task"]["taskId"] for reply in replies if reply}
                assert len(created) <= 1
                self.tasks |= created

    def check(self, rows):
        wait_until(lambda: not rows("SELECT id FROM task WHERE status IN ('queued', 'running')"))

        def column(query):
            own = f"account_id = (SELECT id FROM account WHERE email = '{self.user}')"
            return counts(rows(f"{query} AND {own}"))

        notes = column("SELECT summary FROM activity WHERE kind = 'note'")
        assert self.notes <= notes.keys() and set(notes.values()) == {1}
        applied = column("SELECT job_id FROM board_event WHERE stage = 'applied'")
        assert self.applied <= applied.keys() and set(applied.values()) <= {1}
        assert len(applied) <= DAILY_LIMIT
        assert applied == column("SELECT job_id FROM board_entry WHERE stage = 'applied'")
        assert applied == column("SELECT target FROM activity WHERE kind = 'applied'")
        queued = column("SELECT job_id FROM board_event WHERE stage = 'queued'")
        assert self.queued <= queued.keys() | applied.keys()
        assert queued == column("SELECT target FROM activity WHERE kind = 'queue'")
        scored = column("SELECT job_id FROM computed WHERE kind = 'fit'")
        assert self.scored <= scored.keys()
        assert len(scored) == column("SELECT kind FROM budget_use WHERE TRUE").total() <= 40
        tasks = column("SELECT id FROM task WHERE TRUE")
        assert self.tasks <= tasks.keys()
        assert tasks == column("SELECT task_id FROM command_receipt WHERE outcome = 'accepted'")
        assert tasks == column(
            "SELECT target FROM activity WHERE kind = 'task' AND actor = 'agent'"
        )
        delivered = column("SELECT id FROM task JOIN task_result ON task_id = id WHERE TRUE")
        balance = self.call("collect_get_usage")["balance"]
        assert (balance["available"], balance["reserved"]) == (ALLOWANCE - delivered.total(), 0)


class Recruiter(Agent):
    def __init__(self, url, key):
        super().__init__(f"{url}/api/mcp/hiring", key)
        self.job = self.call("hiring_save_job", **OPENING)["job_id"]
        self.added, self.confirmed = set(), set()

    def steps(self):
        return len(self.confirmed)

    def act(self, chance):
        if not (added := self.call("hiring_add_candidate", **applicant(chance.getrandbits(64)))):
            return
        self.added.add(candidate := added["candidate_id"])
        asked = {"job_id": self.job, "candidate_ids": [candidate]}
        if quote := self.call("hiring_analyze_resumes", **asked):
            asked["confirmation_token"] = quote["confirmation_token"]
            replies = [self.call("hiring_analyze_resumes", **asked) for _ in range(2)]
            handles = {reply["handle"] for reply in replies if reply}
            assert len(handles) <= 1
            if handles:
                self.confirmed.add(candidate)

    def check(self, rows):
        wait_until(lambda: not rows("SELECT id FROM hiring_task WHERE finished_at IS NULL"))
        recorded = "SELECT target FROM activity WHERE kind = 'hiring' AND action ="
        added = counts(rows("SELECT id FROM candidate"))
        assert (
            self.added <= added.keys() == counts(rows(f"{recorded} 'hiring_add_candidate'")).keys()
        )
        analysed = counts(rows("SELECT candidate_id FROM report WHERE fit IS NOT NULL"))
        assert self.confirmed <= analysed.keys()
        started = counts(rows("SELECT job_id FROM hiring_task"))
        assert started == counts(rows(f"{recorded} 'hiring_analyze_resumes'"))
        balance = self.call("hiring_overview")["credit_balance"]
        assert balance == ALLOWANCE - ANALYSIS_PRICE * len(analysed)


def counts(rows):
    return collections.Counter(value for (value,) in rows)


def agents_of(installation, url, rows):
    jobs = [job for (job,) in rows("SELECT id FROM job ORDER BY id")]
    seekers = [Seeker(url, installation.seeker_key(user), user, jobs) for user in USERS]
    return [*seekers, Recruiter(url, installation.admin_key("acme"))]


@contextlib.contextmanager
def load(agents):
    """Three threads for each agent, until the block ends."""
    done = threading.Event()

    def work(agent, seed):
        chance = random.Random(seed)
        while not done.wait(0.02):
            agent.act(chance)

    with ThreadPoolExecutor(len(agents) * 3) as pool:
        threads = [pool.submit(work, one, f"{SEED}/{n}") for n, one in enumerate(agents * 3)]
        try:
            yield
        finally:
            done.set()
    for thread in threads:
        thread.result()


def wait_for_progress(agents):
    before = {agent: agent.steps() for agent in agents}
    wait_until(lambda: all(agent.steps() >= steps + 2 for agent, steps in before.items()))


def check(agents, rows):
    assert any(agent.failures for agent in agents), "no fault was felt"
    for agent in agents:
        agent.check(rows)
    for done in ["task_result", "computed", "board_event WHERE stage = 'applied'"]:
        assert rows(f"SELECT job_id FROM {done}"), f"the load left nothing in {done}"


def test_three_replicas_outlive_kills_and_a_database_restart(tmp_path):
    chance = random.Random(SEED)
    with contextlib.ExitStack() as stack:
        cluster = Cluster(stack, tmp_path, **UNLIMITED)
        agents = agents_of(cluster, cluster.url, cluster.postgres.rows)
        with load(agents):
            for fault in range(FAULTS):
                wait_for_progress(agents)
                if fault % 3 == 1:
                    cluster.postgres.control("restart")
                else:
                    victim = chance.choice(cluster.replicas)
                    victim.kill()
                    wait_for_progress(agents)
                    victim.start()
            wait_for_progress(agents)
        check(agents, cluster.postgres.rows)


def test_a_replica_without_its_database_is_alive_but_not_ready_and_still_stops(tmp_path):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(stack, tmp_path)
        cluster.postgres.control("stop")
        stack.callback(cluster.postgres.control, "restart")
        replica = cluster.replicas[0]
        assert httpx2.get(f"{replica.url}/healthz").status_code == 200
        assert httpx2.get(f"{replica.url}/readyz", timeout=60).status_code == 503
        replica.process.terminate()
        assert replica.process.wait() == 0


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_a_request_that_loses_its_database_is_told_to_come_back(tmp_path, mode):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(stack, tmp_path)
        postgres, url = cluster.postgres, f"{cluster.url}/api/v1/search_jobs"
        headers = {"Authorization": f"Bearer {cluster.seeker_key(USERS[0])}"}
        pool = stack.enter_context(ThreadPoolExecutor())
        locks = "SELECT granted FROM pg_locks WHERE relation = 'job_search'::regclass"
        postgres.run("psql", postgres.url, "-c", HOLD_SEARCHES)
        searching = pool.submit(httpx2.post, url, json={}, headers=headers, timeout=60)
        wait_until(lambda: postgres.rows(f"{locks} AND mode = 'AccessShareLock' AND NOT granted"))
        postgres.control("restart", "-m", mode)
        reply = searching.result()
        assert (reply.status_code, reply.headers.get("retry-after")) == (503, "5"), reply.text
        postgres.run("psql", postgres.url, "-c", "ROLLBACK PREPARED 'held'")
        wait_until(lambda: httpx2.post(url, json={}, headers=headers).is_success)


def test_sqlite_outlives_a_full_disk_and_a_kill(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]).returncode:
        pytest.skip("a small disk cannot be mounted here")
    with contextlib.ExitStack() as stack:
        stack.callback(output_of, "umount", disk)

        def rows(query):
            with contextlib.closing(sqlite3.connect(disk / "data/jobwire.db")) as database:
                return database.execute(query).fetchall()

        installation = Installation(disk, start_board(stack) | UNLIMITED)
        server = Replica(stack, installation.env)
        agents = agents_of(installation, server.url, rows)
        with load(agents):
            wait_for_progress(agents)
            with contextlib.suppress(OSError):
                (disk / "ballast").write_bytes(bytes(32 << 20))
            wait_until(lambda: all(agent.failures > 5 for agent in agents))
            (disk / "ballast").unlink()
            wait_for_progress(agents)
            server.kill()
            server.start()
            wait_for_progress(agents)
        check(agents, rows)
