"""The official Python client goes from a bare 401 to a tool call, a refresh and a disconnection."""

import asyncio
import json
import re
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import httpx2
import pytest
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

METADATA = {"client_name": "Quill", "redirect_uris": ["http://localhost:8787/callback"]}


class Storage:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    """The URL of a client's metadata document on a loopback host, and that host's certificate."""
    folder = tmp_path_factory.mktemp("host")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=host"
        " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)

    class Host(BaseHTTPRequestHandler):
        def do_GET(self):
            body = json.dumps(METADATA | {"client_id": url}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    server = HTTPServer(("127.0.0.1", 0), Host)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    url = f"https://127.0.0.1:{server.server_port}/quill.json"
    Thread(target=server.serve_forever, daemon=True).start()
    yield url, str(folder / "cert.pem")
    server.shutdown()


@pytest.mark.parametrize("has_document", [False, True])
def test_an_agent_connects_refreshes_and_is_disconnected(start, document, has_document):
    url, certificate = document
    site = start(JOBWIRE_ALLOW_HOSTS=url.split("/")[2], SSL_CERT_FILE=certificate)
    person, storage, answers = httpx2.Client(base_url=site.url), Storage(), []
    person.get(site.run("login"))

    async def consent(address):
        assert ("Verified domain" in person.get(address).text) == has_document
        approval = person.post(address, data={"decision": "approve", "scope": "write"})
        answers.append(httpx2.URL(approval.headers["location"]).params)

    async def answer():
        return AuthorizationCodeResult(**answers[-1])

    endpoint = f"{site.url}/api/mcp"
    metadata, named = OAuthClientMetadata(**METADATA), url if has_document else None
    auth = OAuthClientProvider(endpoint, metadata, storage, consent, answer, named)

    async def run():
        async with (
            httpx2.AsyncClient(auth=auth) as http,
            Client(streamable_http_client(endpoint, http_client=http)) as client,
        ):
            assert not (await client.call_tool("log_note", {"message": "Connected"})).is_error
            first = storage.tokens.refresh_token
            auth.context.token_expiry_time = 1
            assert not (await client.call_tool("agent_briefing")).is_error
            assert storage.tokens.refresh_token != first
            assert len(answers) == 1

            path = re.search(r"/api/connections/[\w-]+", person.get("/agent").text).group()
            person.request("DELETE", path, json={}).raise_for_status()
            await client.call_tool("agent_briefing")
            assert len(answers) == 2, "it had to ask the person again"

    asyncio.run(run())
    assert (storage.client.client_id == url) == has_document
