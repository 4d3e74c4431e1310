"""Reads a job's requirements, to find everything on this machine that decides what they install."""

import codecs
import hashlib
import os
import re
import shlex
from pathlib import Path
from typing import Iterator, List, Optional, Set, Tuple
from urllib.parse import unquote, urlsplit

from joblog import LaunchError

SHORT_OPTIONS = {"-r": "--requirement", "-c": "--constraint", "-f": "--find-links", "-i": "--index-url"}
INCLUDES = ("--requirement", "--constraint")
INDEXES = ("--index-url", "--extra-index-url")
WITH_VALUE = (*SHORT_OPTIONS.values(), "--extra-index-url", "--trusted-host", "--no-binary", "--only-binary",
              "--use-feature", "--all-releases", "--only-final")
EDITABLE = re.compile(r"(?:-e|--editable)[\s=]*(.*?)(?:;|\s--|$)")
ARCHIVE = re.compile(r"\.(whl|zip|tgz|tar(\.\w+)?)$")


def read_lines(file: Path) -> List[str]:
    """Returns the logical lines of a requirements file, without comments and with its variables expanded."""
    try:
        data = file.read_bytes()
    except OSError as error:
        raise LaunchError(f"The requirements file {os.path.relpath(file)} cannot be read: {error.strerror}.")
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = re.sub(r"\r\n?", "\n", data.decode("utf-16" if is_utf16 else "utf-8-sig", "surrogateescape"))
    text = re.sub(r"(?m)(^|[ \t])#.*", "", text).replace("\\\n", "")
    text = re.sub(r"\$\{([A-Z0-9_]+)}", lambda variable: os.environ.get(variable[1], variable[0]), text)
    return [line.strip() for line in text.split("\n") if line.strip()]


def options_in(line: str) -> Iterator[Tuple[str, str]]:
    """Yields the long name and the value of each option in a line that starts with a hyphen."""
    try:
        words = iter(shlex.split(line))
    except ValueError:
        raise LaunchError(f"The requirements have a {line.split()[0]} line with a quote that is not closed.")
    for word in words:
        if not word.startswith("-"):
            raise LaunchError(f"The requirements have '{word}' after an option. Give each package a line of its own.")
        name, _, value = word.partition("=") if word.startswith("--") else (word[:2], "", word[2:])
        name = SHORT_OPTIONS.get(name, name)
        yield name, value or (next(words, "") if name in WITH_VALUE else "")


def local_path(location: str) -> Optional[Path]:
    """Returns the path in a location, or None if it is the URL of another machine."""
    if re.match(r"(\w+\+)?file:", location):
        url = urlsplit(location)
        return Path(unquote((url.netloc if url.netloc != "localhost" else "") + url.path))
    return Path(location) if location and "://" not in location else None


def package_path(requirement: str) -> Optional[Path]:
    """Returns the archive or folder that a requirement names, or None if it names a package in an index."""
    location = re.split(r"\s--|;", requirement)[0].strip()
    location = re.sub(r"\[[^\]]*]$", "", re.sub(r"^[\w.-]+\s*(\[[^\]]*])?\s*@\s*", "", location))
    is_path = "/" in location or location.startswith((".", "file:")) or ARCHIVE.search(location) or "@" in requirement
    return local_path(location) if is_path else None


class Requirements:
    """The requirements of one job: the lines that it gives itself, and its requirements file."""

    def __init__(self, own_lines: Optional[Path], file: Optional[str], run_directory: Path) -> None:
        self._run_directory = run_directory
        self._lines = read_lines(own_lines) if own_lines else []
        if file:
            self._lines.append("--requirement " + shlex.quote(file))
        self._digest = hashlib.sha256()
        self._visited: Set[Path] = set()

    def installer_arguments(self, folder: Path) -> List[str]:
        """
        Returns the options with which pip or uv installs the requirements, and writes a file for them to the folder.

        A path in an option is relative to the file that holds it, so such options go on the command line instead.
        The other lines stay in the file, because a URL may hold a password.
        """
        arguments = []
        lines = []
        for line in self._lines:
            if not line.startswith("-") or EDITABLE.match(line):
                lines.append(line)
                continue
            for name, value in options_in(line):
                if name in (*INCLUDES, "--find-links") and local_path(value):
                    arguments.append(f"{name}={value}")
                else:
                    lines.append(f"{name} {value}")
        file = folder / "requirements.txt"
        file.write_text("".join(line + "\n" for line in lines), "utf-8", "surrogateescape")
        has_other_file = any(argument.startswith("--requirement=") for argument in arguments)
        return arguments if has_other_file and not lines else [*arguments, f"--requirement={file}"]

    def fingerprint(self, settings: List[str], option_lines: List[str]) -> str:
        """Returns a hash of the settings, the lines, the files that they include and the local packages they name."""
        self._digest = hashlib.sha256()
        self._visited = set()
        for setting in settings:
            self._add_text(setting)
        self._add_lines([*option_lines, *self._lines], Path.cwd())
        return self._digest.hexdigest()[:32]

    def _add_text(self, text: str) -> None:
        # Each run has another directory, which would otherwise give each run another environment.
        self._digest.update(os.fsencode(text.replace(str(self._run_directory), "<run>")) + b"\0")

    def _add_lines(self, lines: List[str], folder: Path) -> None:
        for line in lines:
            self._add_text(line)
            if not line.startswith("-"):
                self._add_content(package_path(line))
                continue
            editable = EDITABLE.match(line)
            for name, value in [("--editable", editable[1].strip("\"' "))] if editable else options_in(line):
                self._add_option(name, value, folder)

    def _add_option(self, name: str, value: str, folder: Path) -> None:
        path = local_path(re.sub(r"\[[^\]]*]$", "", value))
        if path is None:
            return
        if name in INCLUDES:
            file = folder / path
            if file.resolve() not in self._visited:
                self._visited.add(file.resolve())
                self._add_lines(read_lines(file), file.parent)
        elif name == "--editable":
            # An editable package is imported from where it is, so its environment suits only this copy of it.
            self._digest.update(os.fsencode(path.resolve()))
            self._add_content(path)
        elif name in ("--find-links", *INDEXES):
            # The installers look beside the file, and then in the working directory.
            for place in dict.fromkeys([folder / path, Path.cwd() / path]):
                self._add_content(place, only_archives=True)

    def _add_content(self, path: Optional[Path], only_archives: bool = False) -> None:
        if path is not None and path.is_file():
            self._add_file(path)
        elif path is not None:
            for file in source_files(path):
                if not only_archives or ARCHIVE.search(file.name) or file.suffix == ".html":
                    self._add_text(str(file.relative_to(path)))
                    self._add_file(file)

    def _add_file(self, file: Path) -> None:
        if self._run_directory.resolve() not in file.resolve().parents:
            # A site's folder of wheels is too large to read for each job. Unlike a run's files, its files keep their
            # times.
            status = file.stat()
            self._add_text(f"{status.st_size} {status.st_mtime_ns}")
            return
        self._add_text(str(file.stat().st_size))
        with file.open("rb") as content:
            while block := content.read(1 << 20):
                self._digest.update(block)


def source_files(root: Path) -> Iterator[Path]:
    """Yields the files below a folder in a fixed order, without those that building or importing a package leaves."""
    seen = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        seen.add(os.path.realpath(folder))
        subfolders[:] = sorted(
            name for name in subfolders
            if name not in ("__pycache__", ".git") and not name.endswith(".egg-info")
            and Path(folder, name) != root / "build" and os.path.realpath(Path(folder, name)) not in seen)
        yield from (Path(folder, name) for name in sorted(names) if Path(folder, name).is_file())
