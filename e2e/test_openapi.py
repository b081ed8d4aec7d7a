"""schemathesis finds no server error, and no reply outside the OpenAPI document."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

RESUME = Path(__file__).resolve().parent.parent / "src/demo/imani-castellan.md"
EXAMPLES = os.environ.get("JOBWIRE_FUZZ_EXAMPLES", "10")
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]
POSTING = {"company": "Larkspur Pay", "title": "Engineer", "description": "Python and SQL."}
# Such a tool fetches whatever address it is given, and a test contacts no other host.
REACHES_OUTSIDE = "/x-annotations/openWorldHint == true"


@pytest.mark.parametrize("tags", ["include", "exclude"], ids=["hiring", "seeker"])
def test_every_reply_is_in_the_document(start, tmp_path, tags):
    site = start(JOBWIRE_MEMBER_RATE_LIMIT="0", JOBWIRE_ORG_RATE_LIMIT="0")
    user, jobs = ["--user", "noor@example.com"], tmp_path / "jobs.jsonl"
    jobs.write_text(json.dumps(POSTING | {"id": "1", "url": "https://example.com/1"}))
    site.run("import", "jobs", jobs)
    site.run("import", "resume", RESUME, *user)
    site.run("org", "create", "alder", "--admin", user[1])
    key = site.run("key", "create", *user, *(["--org", "alder"] if tags == "include" else []))
    command = [Path(sys.executable).with_name("schemathesis"), "run"]
    command += [f"{site.url}/api/v1/openapi.json", "--header", f"Authorization: Bearer {key}"]
    command += [f"--{tags}-tag", "hiring", "--checks", ",".join(CHECKS), "--seed", "1"]
    command += ["--exclude-by", REACHES_OUTSIDE]
    command += ["--phases", "examples,fuzzing", "--max-examples", EXAMPLES]
    command += ["--suppress-health-check", "all"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8000:]
