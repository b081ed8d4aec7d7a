"""A scratch installation of the real program."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("JOBWIRE_BIN", ROOT / "target/debug/jobwire")).resolve()


class Site:
    """`jobwire serve` on a free port. Settings are environment variables."""

    def __init__(self, folder, settings):
        self.folder = folder
        self.env = {"JOBWIRE_DATA_DIR": str(folder), "JOBWIRE_RATE_LIMIT": "0", **settings}
        self.server = subprocess.Popen(
            [PROGRAM, "serve"],
            env={"JOBWIRE_LISTEN": "127.0.0.1:0", **self.env},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.url = re.search(r"http\S+", self.server.stdout.readline()).group()

    def run(self, *arguments):
        """The standard output of a command that must succeed."""
        done = subprocess.run([PROGRAM, *arguments], env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    """Starts a Site, which stops after the module's last test."""
    sites = []

    def start_one(**settings):
        sites.append(Site(tmp_path_factory.mktemp("jobwire"), settings))
        return sites[-1]

    yield start_one
    for site in sites:
        site.server.terminate()
        site.server.communicate()


@pytest.fixture(scope="session")
def data():
    """Real postings and resumes, where there are any."""
    if not os.environ.get("JOBWIRE_TEST_DATA"):
        pytest.skip("JOBWIRE_TEST_DATA is not set")
    return Path(os.environ["JOBWIRE_TEST_DATA"])
