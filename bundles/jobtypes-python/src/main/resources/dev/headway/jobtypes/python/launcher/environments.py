"""
Keeps a project's virtual environments, each in a folder that is named after the hash of its content.

A job holds a shared lock on use.lock for as long as it runs, which keeps the folder from being deleted. The job that
builds the environment also holds build.lock, and creates the file complete as its last step. The kernel releases the
locks of a job that is killed, and the next job starts the build again.
"""

import contextlib
import fcntl
import os
import shutil
import subprocess
import sys
import uuid
from pathlib import Path

from installers import Installer
from joblog import log
from requirement_files import Requirements

MAX_ENVIRONMENTS = 20
DELETED = "deleted-"


def acquire(cache: Path, requirements: Requirements, installer: Installer) -> Path:
    """Returns the environment for the requirements, after building it if necessary. It stays locked across exec."""
    interpreter = Path(sys.executable).resolve()
    # The path is encoded so that an interpreter in one run's directory is not taken for that of another run.
    identity = [bytes(interpreter).hex(), sys.version, str(interpreter.stat().st_mtime_ns)]
    folder = cache / requirements.fingerprint([*identity, *installer.settings()], installer.option_lines())
    hold(folder)
    if is_complete(folder):
        log("DEBUG", f"Using the environment {folder.name}.")
        return folder / "venv"
    with open(folder / "build.lock", "ab") as lock:
        if not try_lock(lock.fileno()):
            log("DEBUG", "Waiting for another job, which is building the same environment.")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if is_complete(folder):
            log("DEBUG", f"Using the environment {folder.name}.")
        else:
            log("DEBUG", f"Building the environment {folder.name} with {installer.name}.")
            build(folder, requirements, installer, lock.fileno())
            delete_least_recently_used(cache)
    return folder / "venv"


def is_complete(folder: Path) -> bool:
    return (folder / "complete").exists() and (folder / "venv" / "bin" / "python").exists()


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return True
    except BlockingIOError:
        return False


def hold(folder: Path) -> None:
    """Creates the folder if necessary, and locks it. It tries again if another job deletes the folder meanwhile."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileNotFoundError):
            lock = os.open(folder / "use.lock", os.O_RDWR | os.O_CREAT, 0o666)
            fcntl.flock(lock, fcntl.LOCK_SH)
            if os.path.samestat(os.fstat(lock), os.stat(folder / "use.lock")):
                os.set_inheritable(lock, True)
                os.utime(folder)
                return


def build(folder: Path, requirements: Requirements, installer: Installer, lock: int) -> None:
    environment, private = folder / "venv", folder / "tmp"
    (folder / "complete").unlink(missing_ok=True)
    for leftover in (environment, private):
        if leftover.exists():
            shutil.rmtree(leftover)
    private.mkdir()
    try:
        installer.install(environment, requirements.installer_arguments(private), private, lock)
    except BaseException:
        shutil.rmtree(environment, ignore_errors=True)
        raise
    finally:
        shutil.rmtree(private, ignore_errors=True)
    # After a power failure the disk could otherwise hold the marker without the packages.
    subprocess.run([shutil.which("sync", path=os.defpath) or "sync", "-f", str(folder)], capture_output=True)
    (folder / "complete").touch()


def delete_least_recently_used(cache: Path) -> None:
    """Deletes the environments beyond the limit and those that were never finished, unless a job holds them."""
    last_used = {}
    for folder in cache.iterdir():
        with contextlib.suppress(OSError):
            if not folder.name.startswith(DELETED) and is_complete(folder):
                last_used[folder] = folder.stat().st_mtime_ns
    kept = sorted(last_used, key=lambda folder: -last_used[folder])[:MAX_ENVIRONMENTS]
    for folder in set(cache.iterdir()).difference(kept):
        # Another job may be deleting the same folder, and a failure here is no reason to fail this job.
        with contextlib.suppress(OSError), open(folder / "use.lock", "ab") as lock:
            if try_lock(lock.fileno()) and os.path.samestat(os.fstat(lock.fileno()), os.stat(folder / "use.lock")):
                shutil.rmtree(folder.rename(cache / (DELETED + uuid.uuid4().hex)))
