"""Any step of a flow may reach any replica, and every limit holds across them.

These tests choose each request's replica themselves, so that no two steps meet by chance."""

import collections
import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from cluster import (
    ALLOWANCE,
    DAILY_LIMIT,
    OPENING,
    ORDER,
    Cluster,
    applicant,
    order_for,
    wait_until,
)

MEMBER_LIMIT, ORG_LIMIT = 25, 40
DAILY_BUDGET = 90
INTERVIEW_PRICE = 20
REDIRECT = "https://agent.example.com/callback"
# The example of RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(
            stack,
            tmp_path_factory.mktemp("cluster"),
            JOBWIRE_MEMBER_RATE_LIMIT=str(MEMBER_LIMIT),
            JOBWIRE_ORG_RATE_LIMIT=str(ORG_LIMIT),
            JOBWIRE_DAILY_BUDGET=str(DAILY_BUDGET),
        )


class Rotation:
    """A client that sends each request to the next replica."""

    def __init__(self, cluster):
        self.replicas = itertools.cycle(cluster.replicas)
        self.client = httpx2.Client(headers={"Host": cluster.url.split("/")[2]}, timeout=60)

    def send(self, method, path, **options):
        return self.client.request(method, next(self.replicas).url + path, **options)

    def call(self, key, tool, **arguments):
        headers = {"Authorization": f"Bearer {key}"}
        return self.send("POST", f"/api/v1/{tool}", headers=headers, json=arguments)

    def result(self, key, tool, **arguments):
        return self.call(key, tool, **arguments).raise_for_status().json()

    def statuses(self, key):
        """What the three replicas make of a key."""
        return {self.call(key, "get_preferences").status_code for _ in range(3)}

    def race(self, key, tool, each):
        with ThreadPoolExecutor(9) as pool:
            return list(pool.map(lambda arguments: self.call(key, tool, **arguments), each))


@pytest.fixture
def web(cluster):
    return Rotation(cluster)


def outcomes(replies):
    return collections.Counter("ok" if one.is_success else one.json()["code"] for one in replies)


def jobs_of(cluster):
    shared = cluster.postgres.rows("SELECT id FROM job WHERE account_id IS NULL")
    return [{"jobId": job} for (job,) in shared]


def authorize(cluster, web, user):
    """From registration to consent. Gives the form that trades the code for tokens."""
    metadata = {"client_name": "Quill", "redirect_uris": [REDIRECT]}
    client = {"client_id": web.send("POST", "/oauth/register", json=metadata).json()["client_id"]}
    query = client | {
        "response_type": "code",
        "redirect_uri": REDIRECT,
        "code_challenge": CHALLENGE,
        "code_challenge_method": "S256",
        "resource": cluster.url,
    }
    web.send("GET", web.send("GET", "/oauth/authorize", params=query).headers["location"])
    link = cluster.run("login", "--user", user).removeprefix(cluster.url)
    consent = web.send("GET", link).headers["location"]
    assert "Quill" in web.send("GET", consent).text
    approval = web.send("POST", consent, data={"decision": "approve", "scope": "read"})
    code = httpx2.URL(approval.headers["location"]).params["code"]
    return client | {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}


@pytest.mark.parametrize("ending", ["revocation", "replayed code", "replayed refresh token"])
def test_each_step_of_oauth_reaches_another_replica(cluster, web, ending):
    exchange = authorize(cluster, web, "mira@example.com")
    client = {"client_id": exchange["client_id"]}
    first = web.send("POST", "/oauth/token", data=exchange).json()
    assert web.statuses(first["access_token"]) == {200}
    refresh = client | {"grant_type": "refresh_token", "refresh_token": first["refresh_token"]}
    second = web.send("POST", "/oauth/token", data=refresh).json()
    assert web.statuses(second["access_token"]) == {200}

    path, form, status = {
        "revocation": ("/oauth/revoke", client | {"token": second["refresh_token"]}, 200),
        "replayed code": ("/oauth/token", exchange, 400),
        "replayed refresh token": ("/oauth/token", refresh, 400),
    }[ending]
    assert web.send("POST", path, data=form).status_code == status
    assert web.statuses(second["access_token"]) == {401}


def test_a_revoked_key_ends_on_every_replica(cluster, web):
    key = cluster.run("key", "create")
    assert web.statuses(key) == {200}
    cluster.run("key", "revoke", key)
    assert web.statuses(key) == {401}


def test_a_quote_is_confirmed_on_all_replicas_at_once_and_charged_once(cluster, web):
    key = cluster.admin_key("acme")
    job = web.result(key, "hiring_save_job", **OPENING)["job_id"]
    candidate = web.result(key, "hiring_add_candidate", **applicant(1))["candidate_id"]
    asked = {"job_id": job, "candidate_ids": [candidate]}
    quote = web.result(key, "hiring_analyze_resumes", **asked)
    asked["confirmation_token"] = quote["confirmation_token"]
    replies = web.race(key, "hiring_analyze_resumes", [asked] * 6)
    (handle,) = {reply.json()["handle"] for reply in replies}

    wait_until(lambda: cluster.postgres.rows("SELECT id FROM hiring_task WHERE finished_at > 0"))
    for _ in cluster.replicas:
        progress = web.result(key, "hiring_check_progress", handle=handle)
        assert (progress["status"], progress["charged"]) == ("completed", quote["cost"])
    assert web.result(key, "hiring_overview")["credit_balance"] == ALLOWANCE - quote["cost"]


def test_a_task_is_started_on_all_replicas_at_once_and_charged_once(cluster, web):
    key = cluster.seeker_key("tomas@example.com")
    order = order_for(web.result(key, "collect_estimate", **ORDER))
    replies = web.race(key, "collect_search_jobs", [order] * 6)
    (task,) = {reply.json()["task"]["taskId"] for reply in replies if reply.is_success}

    wait_until(lambda: web.result(key, "collect_get_usage")["balance"]["reserved"] == 0)
    for _ in cluster.replicas:
        assert len(web.result(key, "collect_get_task", taskId=task)["results"]) == 3
    assert web.result(key, "collect_get_usage")["balance"]["available"] == ALLOWANCE - 3


def test_the_daily_limit_and_the_budget_of_fit_checks_are_shared(cluster, web):
    key, jobs = cluster.seeker_key("ines@example.com"), jobs_of(cluster)
    reports = web.race(key, "report_application", [job | {"status": "applied"} for job in jobs])
    assert outcomes(reports) == {"ok": DAILY_LIMIT, "limit_exhausted": len(jobs) - DAILY_LIMIT}
    assert outcomes(web.race(key, "check_fit", jobs)) == {"ok": 40, "rate_limited": len(jobs) - 40}


def test_a_connections_budget_of_credits_is_shared(cluster, web):
    key = cluster.admin_key("brill")
    job = web.result(key, "hiring_save_job", **OPENING)["job_id"]
    confirmed = []
    for number in range(6):
        candidate = web.result(key, "hiring_add_candidate", **applicant(number))["candidate_id"]
        asked = {"job_id": job, "candidate_id": candidate}
        quote = web.result(key, "hiring_invite_to_interview", **asked)
        confirmed.append(asked | {"confirmation_token": quote["confirmation_token"]})
    afforded = DAILY_BUDGET // INTERVIEW_PRICE
    replies = web.race(key, "hiring_invite_to_interview", confirmed)
    assert outcomes(replies) == {"ok": afforded, "daily_budget_exceeded": 6 - afforded}
    balance = web.result(key, "hiring_overview")["credit_balance"]
    assert balance == ALLOWANCE - afforded * INTERVIEW_PRICE


def test_the_rate_limits_of_a_member_and_an_organisation_are_shared(cluster, web):
    admin = cluster.admin_key("cole")
    cluster.run("org", "member", "set", "cole", "sam@example.com", "member")
    member = cluster.run("key", "create", "--org", "cole", "--user", "sam@example.com")
    for key, admitted in [(admin, MEMBER_LIMIT), (member, ORG_LIMIT - MEMBER_LIMIT)]:
        replies = web.race(key, "hiring_overview", [{}] * 30)
        assert outcomes(replies) == {"ok": admitted, "rate_limited": 30 - admitted}
