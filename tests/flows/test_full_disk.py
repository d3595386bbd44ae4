"""On a real file system: a small tmpfs that only these commands see."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from operating import BIN, background, configure, write_corpus

from kotovec.errors import DISK_FULL
from kotovec.storage.workspace import MIN_FREE_BYTES

pytestmark = pytest.mark.slow


class Disk:
    def __init__(self, holder, folder):
        self.prefix = ["nsenter", "--target", str(holder), "-U", "-m", "--preserve-credentials"]
        self.folder = folder
        self.seen_from_outside = Path(f"/proc/{holder}/root{folder}")

    def kotovec(self, *arguments):
        command = [*self.prefix, BIN / "kotovec", "--workspace", self.folder, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    def leave_free(self, size):
        filler = self.seen_from_outside / "filler"
        filler.write_bytes(b"")
        filler.write_bytes(bytes(max(0, shutil.disk_usage(filler).free - size)))


@pytest.fixture
def disk(tmp_path):
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs util-linux")
    folder = configure(tmp_path / "disk").root
    script = 'mount -t tmpfs -o size=200m tmpfs "$0" && echo mounted && cat'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with background("unshare", "-rm", "sh", "-c", script, folder, **pipes) as holder:
        if not holder.stdout.readline():
            pytest.skip("mounting is not allowed here")
        disk = Disk(holder.pid, folder)
        shutil.copy(folder / "kotovec.yaml", disk.seen_from_outside)
        yield disk


def test_a_full_disk_fails_clearly_and_loses_nothing(disk, tmp_path):
    def fails_clearly(*arguments):
        result = disk.kotovec(*arguments)
        assert (result.returncode, result.stderr.splitlines()[-1]) == (1, f"Error: {DISK_FULL}")
        assert "Traceback" not in result.stderr
        assert disk.kotovec("similar", "cat", "--json").stdout == neighbours
        assert not list(disk.seen_from_outside.rglob(".unfinished-*"))

    assert disk.kotovec("ingest", write_corpus(tmp_path / "a.jsonl")).returncode == 0
    assert disk.kotovec("train").returncode == 0
    neighbours = disk.kotovec("similar", "cat", "--json").stdout
    assert json.loads(neighbours)

    disk.leave_free(0)
    fails_clearly("ingest", write_corpus(tmp_path / "b.jsonl", [99]))
    assert DISK_FULL in disk.kotovec("status").stdout

    disk.leave_free(100 << 20)
    words = " ".join(f"w{number}{'.' * (number % 10 == 0)}" for number in range(15_000))
    (tmp_path / "words.txt").write_text(words)
    assert disk.kotovec("ingest", tmp_path / "words.txt").returncode == 0

    # With these words a run starts, but cannot store a version or a checkpoint.
    retrain = ("--set", "train.min_count=1", "--set", "train.epochs=2", "train", "--full")
    disk.leave_free(MIN_FREE_BYTES + 1_000_000)
    fails_clearly(*retrain)
    fails_clearly("--set", "train.checkpoint_seconds=0.0001", *retrain)

    disk.leave_free(100 << 20)
    disk.kotovec(*retrain)
    assert json.loads(disk.kotovec("similar", "w5", "--model", "v0002", "--json").stdout)
