"""Runs harnesses against the ideal model and records their requests: FOLDER HARNESS...

It must run where there is no network but a loopback, as run.sh sees to. A rival's scenario that has a record is skipped.
"""
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from adapters import HARNESSES
from mock import Mock
from scenarios import SCENARIOS, WORKSPACE

RIVALS = Path(os.environ["DROVER_RIVALS"]).resolve()
TIME_LIMIT = 120  # seconds for a turn


def launch(harness, command):
    """Runs a command with a clean environment and a scratch home, and returns what it printed."""
    env = {"PATH": os.environ["PATH"], "HOME": str(harness.home), "PWD": str(harness.work), "LANG": "C.UTF-8", "DO_NOT_TRACK": "1", **harness.env()}
    with subprocess.Popen(list(map(str, command)), cwd=harness.work, env=env, text=True, start_new_session=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            printed, complaints = child.communicate(timeout=TIME_LIMIT)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode:
        raise subprocess.SubprocessError(f"exit {child.returncode}: {complaints[-500:]}")
    return printed


def prepare(harness):
    """The paths are always the same, since some harnesses put them into their prompts."""
    for folder in (harness.home, harness.work):
        shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(WORKSPACE, harness.work)
    git = ["git", "-C", harness.work, "-c", "user.name=dev", "-c", "user.email=dev@example.invalid"]
    dates = {"GIT_AUTHOR_DATE": "2025-01-01T00:00Z", "GIT_COMMITTER_DATE": "2025-01-01T00:00Z"}
    for words in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-q", "-m", "Start"]):
        subprocess.run(git + words, check=True, env={**os.environ, **dates})
    for name, content in harness.files().items():
        path = harness.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content, indent=1))


def record(name, scenario):
    """The requests that a harness makes. It is an error if it leaves out a report or an answer, or uses the wrong model."""
    mock = Mock()
    harness = mock.harness = HARNESSES[name](RIVALS, RIVALS / "home", RIVALS / "work", mock.url, scenario.agents)
    prepare(harness)
    printed = None
    try:
        for turn in scenario.turns:
            mock.turn, mock.waiting, first = turn, True, len(mock.log)
            printed = launch(harness, harness.command(turn.prompt, printed))
            mock.waiting = False
            check(turn, mock.log[first:])
            time.sleep(harness.pause)
    finally:
        if harness.stop():
            launch(harness, harness.stop())
        mock.shutdown()
    return mock.log


def check(turn, requests):
    reports = [r for r in requests if r["step"] == "report"]
    is_whole = len(reports) == len(turn.jobs) and (turn.jobs or any(r["step"] == "answer" for r in requests))
    for job in turn.jobs:
        is_whole = is_whole and any(job.report in r["text"] + str(r["calls"]).replace("\\'", "'") and job.agent.model in r["model"] for r in reports)
    if not is_whole:
        raise subprocess.SubprocessError(f"{turn.prompt!r} went wrong: {[(r['step'], r['model']) for r in requests]}")


def main(folder, *names):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names:
        for key, scenario in SCENARIOS.items():
            path = Path(folder) / f"{name}.{key}.json"
            if name != "drover" and path.exists():
                continue
            try:
                requests = record(name, scenario)
            except subprocess.SubprocessError as error:
                if name == "drover":
                    raise
                print(name, key, "is left out:", error, flush=True)
                continue
            path.write_text(json.dumps(requests))
            print(name, key, *(r["step"] for r in requests if r["step"] != "warm"), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
