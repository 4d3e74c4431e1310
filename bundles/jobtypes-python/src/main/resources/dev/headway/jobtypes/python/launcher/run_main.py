"""
Runs a job's code as the module __main__, and reports the exception that ends it as the reason for the job's failure.

It imports only what the interpreter has loaded already, so the code's own modules can have any name. runpy is not
used, because it takes __main__ away again before the code's threads and exit handlers have run.
"""

import os
import sys

MAX_LINES_OF_MESSAGE = 5


class Program:
    """The code of a job. For the key 'script' it is a file outside the project, which has no name for the user."""

    def __init__(self, run_directory: str, source: str, path: str) -> None:
        self._run_directory = os.path.realpath(run_directory) + os.sep
        self._working_directory = os.getcwd()
        self._is_inline = source == "script"
        self._path = path

    def run(self) -> None:
        if not getattr(sys.flags, "safe_path", False):
            sys.path[0] = self._working_directory if self._is_inline else os.path.dirname(os.path.realpath(self._path))
        module = type(sys)("__main__")
        module.__dict__.update(__file__=self._path, __builtins__=sys.modules["builtins"], __cached__=None)
        sys.modules["__main__"] = module
        with open(self._path, "rb") as file:
            text = file.read()
        exec(compile(text, self._path, "exec", dont_inherit=True), module.__dict__)

    def _is_own(self, file: str) -> bool:
        return file == self._path or (
            not file.startswith("<") and "site-packages" not in file
            and os.path.realpath(file).startswith(self._run_directory))

    def place_of(self, error: BaseException) -> str:
        """Returns the last line of the project's own code that the exception passed through."""
        places = []
        trace = error.__traceback__
        while trace:
            places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
            trace = trace.tb_next
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            places.append((error.filename, error.lineno))
        for file, line in reversed([(self._path, 0), *places]):
            if self._is_own(file):
                break
        name = "script" if self._is_inline and file == self._path else os.path.relpath(file, self._working_directory)
        return f"{name}, line {line}" if line else name


def describe(error: BaseException) -> str:
    try:
        message = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        message = ""
    return type(error).__name__ + (": " + message if message.strip() else "")


def report(place: str, text: str) -> None:
    lines = [line.strip() for line in text.splitlines() if line.strip()][:MAX_LINES_OF_MESSAGE]
    # The code may have replaced or closed sys.stderr.
    os.write(2, f"\036headway ERROR {place}: {' '.join(lines)}\n".encode("utf-8", "backslashreplace"))


def hide_own_frames(error: BaseException) -> None:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    error.__traceback__ = trace


def main() -> None:
    program = Program(*sys.argv[1:4])
    del sys.argv[:3]
    pid = os.getpid()
    try:
        program.run()
    except SystemExit as stop:
        code: object = stop.code
        if os.getpid() == pid and code is not None and not isinstance(code, int):
            print(code, file=sys.stderr)
            report(program.place_of(stop), str(code))
            sys.exit(1)
        if isinstance(code, int) and code != 0 and code % 256 == 0:
            # The system keeps only the low byte, so sys.exit(os.system("false")) would count as a success.
            report(program.place_of(stop), f"sys.exit({code})")
            sys.exit(1)
        raise
    except BaseException as error:
        hide_own_frames(error)
        try:
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            if os.getpid() == pid:
                report(program.place_of(error), describe(error))
            sys.exit(1)


if __name__ == "__main__":
    main()
