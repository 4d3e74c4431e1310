"""Finds an interpreter that satisfies the requires-python of a script."""

import operator
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, Tuple

from joblog import LaunchError

Version = Tuple[int, ...]

CLAUSE = re.compile(r"\s*(~=|===?|!=|<=|>=|<|>)\s*(\d+(?:\.\d+)*)(\.\*)?\s*")
COMPARISONS = {"==": operator.eq, "===": operator.eq, "!=": operator.ne,
               "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def satisfies(version: Version, specifiers: str) -> bool:
    """Applies PEP 440 to release numbers. The library packaging cannot be used, since nothing is installed yet."""
    return all([satisfies_clause(version, clause) for clause in specifiers.split(",") if clause.strip()])


def satisfies_clause(version: Version, clause: str) -> bool:
    match = CLAUSE.fullmatch(clause)
    if not match or (match[3] and match[1] not in ("==", "!=")) or (match[1] == "~=" and "." not in match[2]):
        raise LaunchError(f"The script's requires-python has '{clause.strip()}'. Write it as in >=3.10 or ==3.12.*.")
    wanted = tuple(int(part) for part in match[2].split("."))
    if match[1] == "~=":
        return version >= wanted and version[:len(wanted) - 1] == wanted[:-1]
    if match[3]:
        return (version[:len(wanted)] == wanted) == (match[1] == "==")
    return bool(COMPARISONS[match[1]](version, wanted + (0,) * (len(version) - len(wanted))))


def on_search_path() -> Iterator[Tuple[str, Version]]:
    """Yields the programs with names such as python3.12 that work, the newest first."""
    found = [(int(program.suffix[1:]), str(program))
             for folder in os.get_exec_path() if os.path.isabs(folder) and os.access(folder, os.R_OK)
             for program in Path(folder).glob("python3.*")
             if re.fullmatch(r"python3\.\d+", program.name) and os.access(program, os.X_OK)]
    for _, program in sorted(found, key=lambda candidate: -candidate[0]):
        probe = subprocess.run([program, "-I", "-c", "import sys; print(*sys.version_info[:3])"], capture_output=True)
        if probe.returncode == 0:
            yield program, tuple(int(part) for part in probe.stdout.split()[-3:])


def choose(specifiers: str, may_search: bool) -> str:
    """Returns this interpreter if it satisfies the specifiers, or else the newest on the PATH that does."""
    if satisfies(sys.version_info[:3], specifiers):
        return sys.executable
    if may_search:
        for program, version in on_search_path():
            if version >= (3, 8) and satisfies(version, specifiers):
                return program
    raise LaunchError(
        f"The script requires Python {specifiers}, but {sys.executable} is {sys.version.split()[0]}"
        f"{' and the PATH has no other that fits' if may_search else ''}. Name an interpreter with the key 'python'.")
