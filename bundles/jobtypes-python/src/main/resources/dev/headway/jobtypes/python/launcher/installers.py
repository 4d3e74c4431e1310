"""Makes a virtual environment with uv, or with venv and pip, out of reach of the jobs of other projects."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Dict, List, Optional

from joblog import LaunchError, log

SYSTEM_PIP_CONFIGS = ["/etc/xdg/pip/pip.conf", "/etc/pip.conf"]
SYSTEM_UV_CONFIG = "/etc/uv/uv.toml"
USER_CONFIGS = [".config/pip/pip.conf", ".pip/pip.conf", ".config/uv/uv.toml"]

# These variables would install somewhere else, or lead to folders that all projects share.
DROPPED = re.compile(r"XDG_\w+_HOME|PYTHON(PATH|HOME|USERBASE)|VIRTUAL_ENV|PIP_(USER|TARGET|PREFIX|ROOT|PYTHON|SRC)"
                     r"|UV_(SYSTEM_PYTHON|PYTHON|MANAGED_PYTHON|PYTHON_PREFERENCE|LINK_MODE)")

# These are the options that name files or folders, with the variables through which uv takes them.
UV_VARIABLES = {"index-url": "UV_INDEX_URL", "extra-index-url": "UV_EXTRA_INDEX_URL", "find-links": "UV_FIND_LINKS",
                "constraint": "UV_CONSTRAINT"}


def pip_settings() -> Dict[str, str]:
    """Returns what pip's system-wide files and its variables set."""
    own_file = os.environ.get("PIP_CONFIG_FILE", "")
    files = configparser.RawConfigParser()
    try:
        files.read([] if own_file == os.devnull else [*SYSTEM_PIP_CONFIGS, own_file], "utf-8")
    except (configparser.Error, UnicodeError) as error:
        raise LaunchError(f"pip's configuration cannot be read: {error}")
    settings = [item for name in ("global", "install") if files.has_section(name) for item in files.items(name)]
    settings += [(name[len("PIP_"):], value) for name, value in os.environ.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value for name, value in settings if value}


class Installer:
    """uv if the job asks for it or the PATH has it, and otherwise pip."""

    def __init__(self, wanted: Optional[str]) -> None:
        self._uv = None if wanted == "pip" else shutil.which("uv")
        if wanted == "uv" and not self._uv:
            raise LaunchError("'installer' is uv, but there is no program uv on the job's PATH.")
        self.name = "uv" if self._uv else "pip"
        self._pip_settings = pip_settings()
        self._variables = {name: value for name, value in os.environ.items() if not DROPPED.fullmatch(name)}
        self._uv_options: List[str] = []
        if self._uv:
            self._configure_uv()

    def _configure_uv(self) -> None:
        if os.path.exists(SYSTEM_UV_CONFIG):
            self._variables.setdefault("UV_CONFIG_FILE", SYSTEM_UV_CONFIG)
        if "UV_CONFIG_FILE" in self._variables:
            return
        # uv would otherwise read a uv.toml in any folder above the run's, such as /tmp.
        self._variables["UV_NO_CONFIG"] = "1"
        # uv ignores pip's settings, and would take a site's private packages from the public index.
        for option, variable in UV_VARIABLES.items():
            if option in self._pip_settings and (option != "index-url" or "UV_DEFAULT_INDEX" not in self._variables):
                separator = "," if option == "find-links" else " "
                self._variables.setdefault(variable, separator.join(self._pip_settings[option].split()))
        if self._pip_settings.get("no-index", "").lower() in ("1", "true", "yes", "on"):
            self._uv_options.append("--no-index")
        if "cert" in self._pip_settings:
            self._variables.setdefault("SSL_CERT_FILE", self._pip_settings["cert"])

    def settings(self) -> List[str]:
        """Returns the settings that can change what is installed."""
        found = {name: value for name, value in self._variables.items() if name.startswith("UV_") and self._uv}
        file = found.get("UV_CONFIG_FILE", "")
        return [self.name, *(f"{name}={value}" for name, value in sorted({**self._pip_settings, **found}.items())),
                Path(file).read_text("utf-8", "replace") if os.path.isfile(file) else ""]

    def option_lines(self) -> List[str]:
        """Returns the settings that may name local files, as they would be written in a requirements file."""
        return [f"--{option} {shlex.quote(value)}" for option, variable in UV_VARIABLES.items()
                for value in (self._variables.get(variable, "").replace(",", " ") if self._uv
                              else self._pip_settings.get(option, "")).split()]

    def install(self, environment: Path, arguments: List[str], private: Path, lock: int) -> None:
        """
        Makes the environment, and installs into it.

        The folder private replaces the account's home, caches and /tmp, all of which other projects can change. The
        installer inherits the lock, so no other job starts to build while it runs, even if this process is killed.
        """
        self._warn_about_user_configs()
        variables = {**self._variables, "HOME": str(private), "TMPDIR": str(private),
                     "UV_CACHE_DIR": str(private / "uv"), "UV_PYTHON_DOWNLOADS": "never", "UV_NO_PROGRESS": "1",
                     "PIP_CACHE_DIR": str(private / "pip"), "PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_INPUT": "1",
                     "PYTHONNOUSERSITE": "1", "NO_COLOR": "1"}
        python = str(environment / "bin" / "python")
        if self._uv:
            create = [self._uv, "venv", "--quiet", "--no-project", "--python", sys.executable, str(environment)]
            install = [self._uv, "pip", "install", "--python", python, *self._uv_options]
        else:
            create = [sys.executable, "-I", "-m", "venv", str(environment)]
            install = [python, "-I", "-u", "-m", "pip", "install", "--progress-bar=off"]
        run(create, variables, lock, f"{'uv' if self._uv else 'venv'} could not make an environment")
        run([*install, *arguments], variables, lock, f"{self.name} could not install the requirements")

    def _warn_about_user_configs(self) -> None:
        if "PIP_CONFIG_FILE" not in os.environ and "UV_CONFIG_FILE" not in os.environ:
            for name in USER_CONFIGS:
                if os.path.exists(os.path.expanduser("~/" + name)):
                    log("WARN", f"~/{name} is ignored, because the jobs of any project can change it. Name a file"
                                " in PIP_CONFIG_FILE or UV_CONFIG_FILE instead.")


def run(command: List[str], variables: Dict[str, str], lock: int, failure: str) -> None:
    """Runs a command with its output in the job's log, and raises its error if it fails."""
    lines = []
    with subprocess.Popen(command, env=variables, pass_fds=[lock],
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        for line in process.stdout or []:
            sys.stderr.buffer.write(line)
            sys.stderr.buffer.flush()
            lines.append(line.decode("utf-8", "replace").strip())
    if process.returncode != 0:
        raise LaunchError(f"{failure}: {error_in(lines) or f'it exited with {process.returncode}.'}")


def error_in(lines: List[str]) -> str:
    """Returns the lines from the first that starts an error. The worker shortens a reason that is too long."""
    start = next((index for index, line in enumerate(lines) if re.match("(?i)error:|\u00d7", line)), 0)
    parts = (re.sub("(?i)^(error:|[\u00d7\u2500-\u25b6]+)", "", line).strip() for line in lines[start:start + 12])
    return " ".join(part for part in parts if part)
