"""Chooses the interpreter and the environment of a job, and then replaces this process with the job's code."""

import argparse
import os
import sys
from pathlib import Path

import environments
import interpreters
from installers import Installer
from joblog import LaunchError, log
from requirement_files import Requirements

HERE = Path(__file__).parent


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument("--run-directory", type=Path, required=True)
    parser.add_argument("--source", choices=["script", "file"], required=True)
    parser.add_argument("--requires-python")
    parser.add_argument("--search-path", action="store_true")
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--installer", choices=["uv", "pip"])
    parser.add_argument("--requirements", type=Path)
    parser.add_argument("--requirements-file")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    return parser.parse_args()


def launch(options: argparse.Namespace) -> None:
    python = sys.executable
    if options.requires_python:
        python = interpreters.choose(options.requires_python, options.search_path)
        if python != sys.executable:
            os.execv(python, [python, "-EsB", str(HERE), *sys.argv[1:]])
    if options.cache:
        requirements = Requirements(options.requirements, options.requirements_file, options.run_directory)
        environment = environments.acquire(options.cache, requirements, Installer(options.installer))
        python = str(environment / "bin" / "python")
        os.environ["VIRTUAL_ENV"] = str(environment)
        os.environ["PATH"] = str(environment / "bin") + os.pathsep + os.environ.get("PATH", os.defpath)
    os.environ.setdefault("PYTHONUNBUFFERED", "1")
    os.environ.setdefault("PYTHONIOENCODING", "utf-8:backslashreplace")
    # The jobs of every project can write to the account's user site.
    os.environ.setdefault("PYTHONNOUSERSITE", "1")
    runner = [str(HERE / "run_main.py"), str(options.run_directory), options.source]
    os.execv(python, [python, "-u", *runner, *options.command])


def main() -> None:
    try:
        launch(parse_arguments())
    except LaunchError as error:
        log("ERROR", str(error))
        sys.exit(1)
    except OSError as error:
        log("ERROR", f"The job's Python environment could not be prepared: {error}")
        sys.exit(1)
