"""The tests use the installed package, and compare it with its own command."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "warcouncil"


@pytest.fixture
def root():
    return Path(__file__).parents[3]


@pytest.fixture
def run(tmp_path):
    def run(*words):
        environment = {**os.environ, "LC_ALL": "C"}
        return subprocess.run(
            [COMMAND, *words], check=False, capture_output=True, encoding="utf-8", cwd=tmp_path, env=environment
        )

    return run


@pytest.fixture
def printed(run):
    return lambda *words: json.loads(run(*words, "--json").stdout)
