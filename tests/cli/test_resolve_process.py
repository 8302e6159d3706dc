"""`resolve` as an operating-system process: signals and redirection."""

import json
import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Uses POSIX signals and devices.")

COMMAND = [sys.executable, "-m", "spacy_arhybrid", "resolve"]
RECORD = json.dumps({"text": "Daniel parked his van. " * 40}) + "\n"
TIMEOUT_SECONDS = 180


@pytest.mark.parametrize(
    ("signal_name", "expected_status"), [("SIGTERM", 143), ("SIGINT", 130), ("SIGKILL", -9)]
)
def test_a_signal_stops_the_workers_and_leaves_no_file(tmp_path, signal_name, expected_status):
    input_path, temporary_directory = tmp_path / "in.jsonl", tmp_path / "tmp"
    temporary_directory.mkdir()
    # The failure is reported once the workers are running and the output file is open.
    input_path.write_text(RECORD + '{"text": null}\n' + RECORD * 20_000)
    with subprocess.Popen(
        [*COMMAND, input_path, "-o", tmp_path / "out.jsonl", "--n-process", "2"],
        env={**os.environ, "TMPDIR": str(temporary_directory)},
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
        # A shell starts background jobs with SIGINT ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any("must be a string" in line for line in process.stderr)
        process.send_signal(getattr(signal, signal_name))
        try:
            # The workers inherit stderr, so it reaches EOF only after all of them have exited.
            _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert process.returncode == expected_status
    assert "Traceback" not in stderr
    assert set(tmp_path.rglob("*")) == {input_path, temporary_directory}


def test_redirected_output_is_not_read_as_input(tmp_path):
    (tmp_path / "a.jsonl").write_text(RECORD)
    output_path = tmp_path / "out.jsonl"
    with output_path.open("wb") as stdout:
        result = subprocess.run(
            [*COMMAND, tmp_path], stdout=stdout, stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS
        )
    assert (result.returncode, len(output_path.read_text().splitlines())) == (0, 1)
    assert b"out.jsonl" in result.stderr


def test_sigterm_during_worker_startup_prints_nothing(tmp_path):
    (tmp_path / "a.jsonl").write_text(RECORD)
    # Python imports this module before a worker reads its arguments.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, sys, time\n"
        "if '--multiprocessing-fork' in sys.orig_argv:\n"
        "    time.sleep(1)\n"
        "    os.kill(os.getppid(), signal.SIGTERM)\n"
    )
    result = subprocess.run(
        [*COMMAND, tmp_path / "a.jsonl", "--n-process", "2"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
        capture_output=True,
        timeout=TIMEOUT_SECONDS,
    )
    assert (result.returncode, result.stderr) == (143, b"")
