"""The official Python client runs the loop, and replies fit the schema of each version."""

import asyncio
import json

import httpx2
import jsonschema
import pytest
from mcp import Client

MODERN = "2026-07-28"
VERSIONS = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", MODERN]
POSTINGS = [
    "corpus/postings.jsonl.gz",
    "boards/greenhouse/stripe.json",
    "boards/lever/matchgroup.json",
    "boards/ashby/ramp.json",
]


@pytest.fixture(scope="module")
def connector(start, data):
    site = start()
    site.run("import", "jobs", *(data / "postings" / name for name in POSTINGS))
    site.run("import", "resume", data / "resumes/files/rendercv-classic.pdf")
    site.run("profile", "set", "--right", "US:opt", "--daily-limit", "5")
    return site.run("key", "create", "--url")


async def apply_to_one(client):
    async def call(name, **arguments):
        result = await client.call_tool(name, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    briefing = await call("agent_briefing")
    found = await call("search_jobs", q="machine learning", country="US", sponsor="hide_no_sponsor")
    slug = found["results"][0]["slug"]
    assert (await call("add_to_queue", slug=slug))["status"] == "queued"
    assert (await call("get_job", slug=slug))["sponsorStatus"] != "no_sponsor"
    assert 0 <= (await call("check_fit", slug=slug))["score"] <= 100
    pack = await call("get_apply_pack", slug=slug)
    assert any(answer["source"] == "work_rights" for answer in pack["answers"])
    report = await call("report_application", slug=slug, status="applied")
    assert report["allowance"]["remaining"] == briefing["limits"]["remaining"] - 1


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", MODERN)])
def test_the_loop_runs_in_both_eras(connector, mode, version):
    async def run():
        async with Client(connector, mode=mode) as client:
            assert client.protocol_version == version
            await apply_to_one(client)

    asyncio.run(run())


@pytest.mark.parametrize("version", VERSIONS)
def test_replies_fit_the_official_schema(connector, data, version):
    official = json.loads((data.parent / f"reference/mcp/schema/{version}.json").read_text())
    section = "$defs" if "$defs" in official else "definitions"

    def send(method, params):
        headers = {"MCP-Protocol-Version": version}
        if version == MODERN:
            name = params.get("name") or params.get("uri")
            headers |= {"Mcp-Method": method} | ({"Mcp-Name": name} if name else {})
            meta = {"protocolVersion": version, "clientCapabilities": {}}
            params = params | {"_meta": {f"io.modelcontextprotocol/{k}": meta[k] for k in meta}}
        body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return httpx2.post(connector, headers=headers, json=body).json()

    def check(value, type_name):
        jsonschema.validate(value, official | {"$ref": f"#/{section}/{type_name}"})

    opening = ("initialize", {"protocolVersion": version}, "InitializeResult")
    for method, params, result_type in [
        ("server/discover", {}, "DiscoverResult") if version == MODERN else opening,
        ("tools/list", {}, "ListToolsResult"),
        ("tools/call", {"name": "agent_briefing"}, "CallToolResult"),
        ("tools/call", {"name": "get_job", "arguments": {"slug": "none"}}, "CallToolResult"),
        ("prompts/list", {}, "ListPromptsResult"),
        ("prompts/get", {"name": "find_and_queue"}, "GetPromptResult"),
        ("resources/list", {}, "ListResourcesResult"),
        ("resources/templates/list", {}, "ListResourceTemplatesResult"),
        ("resources/read", {"uri": "imba://profile"}, "ReadResourceResult"),
    ]:
        response = send(method, params)
        check(response, "JSONRPCMessage")
        check(response["result"], result_type)
    refusal = send("tools/call", {"name": "no_such_tool"})
    assert refusal["error"]["code"] == -32602
    check(refusal, "JSONRPCMessage")
