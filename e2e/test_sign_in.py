"""Codes through a real SMTP server, and sign-in through a loopback OpenID provider."""

import base64
import email
import email.policy
import hashlib
import json
import re
import socket
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl

import httpx2
import jwt
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography.hazmat.primitives.asymmetric import rsa

KEY, OTHER_KEY = (rsa.generate_private_key(65537, 2048) for _ in range(2))


def account(browser):
    """The signed-in account's row, if there is one."""
    export = browser.get("/api/account/export")
    return export.json()["tables"]["account"][0] if export.is_success else None


def test_a_code_arrives_by_smtp_and_a_failure_is_told(start):
    received, greetings = [], []

    class Inbox:
        async def handle_DATA(self, _server, session, envelope):
            greetings.append(session.host_name)
            received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    smtp = Controller(
        Inbox(),
        hostname="127.0.0.1",
        port=port,
        auth_require_tls=False,
        authenticator=lambda *given: AuthResult(success=tuple(given[-1]) == (b"jobs", b"p@ss")),
    )
    smtp.start()
    site = start(
        JOBWIRE_SIGNUP="open",
        JOBWIRE_SMTP_URL=f"smtp://jobs:p%40ss@127.0.0.1:{port}",
        JOBWIRE_MAIL_FROM="Jobwire <jobs@example.com>",
    )
    browser, form = httpx2.Client(base_url=site.url), {"email": "noor@example.com"}
    assert browser.post("/sign-in", data=form).status_code == 200
    smuggled = {"email": "noor@example.com\r\nBcc: other@example.com"}
    assert browser.post("/sign-in", data=smuggled).status_code == 400
    smtp.stop()

    (mail,) = received
    assert (mail["To"], mail["From"]) == (form["email"], "Jobwire <jobs@example.com>")
    assert (mail["MIME-Version"], greetings) == ("1.0", ["example.com"])
    code = re.search(r"\d{6}", mail.get_content()).group()
    browser.post("/sign-in/code", data=form | {"code": code})
    assert account(browser)["email"] == form["email"]
    assert "could not be sent" in browser.post("/sign-in", data=form).text


class Provider(BaseHTTPRequestHandler):
    """Google at /google. Microsoft at /common, whose issuer is a template. A code is its token."""

    def do_GET(self):
        base = f"http://{self.headers['Host']}"
        if self.path == "/keys":
            key = jwt.algorithms.RSAAlgorithm.to_jwk(KEY.public_key(), as_dict=True)
            return self.reply(200, {"keys": [key | {"kid": "1"}]})
        issuer = "google" if self.path.startswith("/google/") else "{tenantid}"
        paths = {"authorization_endpoint": "ask", "token_endpoint": "token", "jwks_uri": "keys"}
        paths["issuer"] = issuer
        return self.reply(200, {name: f"{base}/{path}" for name, path in paths.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge, token = form["code"].split(":")
        digest = hashlib.sha256(form["code_verifier"].encode()).digest()
        is_proved = base64.urlsafe_b64encode(digest).decode().rstrip("=") == challenge
        is_client = form["client_secret"] == "secret"
        self.reply(200 if is_proved and is_client else 400, {"id_token": token})

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture(scope="module")
def provider():
    server = HTTPServer(("127.0.0.1", 0), Provider)
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


def start_with(start, provider, signup):
    settings = {"JOBWIRE_SIGNUP": signup}
    for name, path in [("GOOGLE", "google"), ("MICROSOFT", "common")]:
        values = {"ISSUER": f"{provider}/{path}", "CLIENT_ID": "jobwire", "CLIENT_SECRET": "secret"}
        settings |= {f"JOBWIRE_{name}_{key}": value for key, value in values.items()}
    return start(**settings)


@pytest.fixture(scope="module")
def site(start, provider):
    return start_with(start, provider, "open")


def sign_in(site, provider, name="google", key=KEY, state=None, **claims):
    """The account that a browser is in, once the provider has vouched for `claims`."""
    browser = httpx2.Client(base_url=site.url)
    assert f"/sign-in/with/{name}" in browser.get("/sign-in").text
    asked = httpx2.URL(browser.get(f"/sign-in/with/{name}").headers["location"]).params
    now = int(time.time())
    sound = {"iss": f"{provider}/{claims.get('tid', 'google')}", "aud": asked["client_id"]}
    sound |= {"sub": "1", "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
    token = jwt.encode(sound | claims, key, "RS256", {"kid": "1"})
    answer = {"code": f"{asked['code_challenge']}:{token}", "state": state or asked["state"]}
    browser.get(asked["redirect_uri"], params=answer)
    return account(browser)


def test_only_a_verified_address_links_accounts(site, provider):
    address = {"email": "Rosa@example.com"}
    first = sign_in(site, provider, sub="rosa", email_verified=True, **address)
    assert first["email"] == "rosa@example.com"
    assert sign_in(site, provider, sub="rosa", email="renamed@example.com") == first
    assert sign_in(site, provider, "microsoft", tid="a", xms_edov=True, **address) == first
    for unverified in [{"sub": "2", "email_verified": False}, {"name": "microsoft", "tid": "b"}]:
        apart = sign_in(site, provider, **unverified, **address)
        assert apart["id"] != first["id"]
        assert apart["email"] is None


@pytest.mark.parametrize(
    "fault",
    [
        {"key": OTHER_KEY},
        {"state": "00"},
        {"nonce": "another"},
        {"aud": "another"},
        {"iss": "https://other.example.com"},
        {"exp": 1},
    ],
)
def test_a_faulty_answer_signs_nobody_in(site, provider, fault):
    assert sign_in(site, provider, **fault) is None


def test_closed_sign_up_admits_only_a_verified_address_that_was_added(start, provider):
    site = start_with(start, provider, "closed")
    address = {"email": "rosa@example.com"}
    assert sign_in(site, provider, email_verified=True, **address) is None
    site.run("login", "--user", address["email"])
    assert sign_in(site, provider, **address) is None
    assert sign_in(site, provider, email_verified=True, **address)["email"] == address["email"]
