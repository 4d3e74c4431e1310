"""Writes lines that the worker recognises as Headway's own in a job's log."""

import sys


class LaunchError(Exception):
    """The job cannot start. The message becomes the reason for its failure."""


def log(level: str, message: str) -> None:
    line = " ".join(part.strip() for part in message.splitlines())
    sys.stderr.buffer.write(f"\036headway {level} {line}\n".encode("utf-8", "backslashreplace"))
    sys.stderr.buffer.flush()
