"""From an argv to what CreateProcess is given, with nothing for cmd.exe to expand on the way.

npm installs a program as a batch file that only passes its arguments on. Such a shim is read, and its target
is started directly. Any other batch file needs cmd.exe, and gets only arguments that cmd.exe leaves alone.
"""

import errno
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PureWindowsPath

BATCH = (".bat", ".cmd")
STARTABLE = (".com", ".exe", *BATCH)
_LONGEST_SHIM = 8192
_HERE = r"(?:%dp0%|%~dp0)\\"
# The last line of a shim by npm, pnpm or yarn: an interpreter with its options if any, the target, and `%*`.
_FORWARDING = re.compile(
    rf'(?:^|& )[ @]*(?:(?P<program>"%_prog%"|[\w.-]+) +(?P<options>(?:-[\w=.,:-]+ +)*))?'
    rf'"{_HERE}(?P<target>[^"%]+)" +%\*$',
    re.MULTILINE,
)
_INTERPRETER = re.compile(r'SET "_prog=([\w.-]+)"')
_SETTING = re.compile(r'^[ @]*SET +"?(?!dp0=|_prog=|PATHEXT=)(\w+)=(.*?)"?$', re.MULTILINE | re.IGNORECASE)
# The lines that a shim is made of. A file with any other line does more than forward.
_SHIM_LINE = re.compile(
    r"[ @]*(?:|:\w+|\)(?: ELSE \()?|ECHO off|GOTO start|SETLOCAL|SET [^/].*|EXIT /b|CALL :find_dp0"
    r"|IF (?:EXIST|NOT DEFINED) .*\(|.*%\*)",
    re.IGNORECASE,
)


def resolve(
    argv: Sequence[str], env: Mapping[str, str] | None, folder: Path | None
) -> tuple[list[str] | str, dict[str, str]]:
    """The command line and the environment. Names of variables have no letter case on Windows."""
    variables = {name.upper(): value for name, value in (os.environ if env is None else env).items()}
    # The folder may be a stranger's checkout, so the child must not take `node` or `git` from it either.
    variables["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # We read and write UTF-8, where a Python child would use the legacy code page for its pipes.
    variables.setdefault("PYTHONIOENCODING", "utf-8")
    program = _found(argv[0], variables, folder)
    if program.suffix.lower() not in BATCH:
        return [str(program), *argv[1:]], variables
    if shim := _unwrap(program, variables):
        return [*shim[0], *argv[1:]], variables | shim[1]
    if str(program).count("%") > 1:
        raise _refusal(program, "%", "its path")
    words = " ".join([f'"{program}"', *(_for_cmd(program, word) for word in argv[1:])])
    cmd = PureWindowsPath(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{cmd}" /d /v:off /s /c "{words}"', variables


def find(name: str, path: str, folder: Path | None = None) -> Path | None:
    """A bare name is looked for on `path` alone, never in the current folder."""
    if PureWindowsPath(name).name != name:
        places = [(folder or Path()).absolute()]
    else:
        places = [place for entry in path.split(";") if (place := Path(entry.strip('"'))).is_absolute()]
    names = [name] if name.lower().endswith(STARTABLE) else [name + suffix for suffix in STARTABLE]
    candidates = (place / file for place in places for file in names)
    # Unlike Path.is_file, this passes over a folder on PATH that may not be read.
    return next(filter(os.path.isfile, candidates), None)


def _found(name: str, variables: Mapping[str, str], folder: Path | None = None) -> Path:
    if program := find(name, variables.get("PATH", ""), folder):
        return program
    raise FileNotFoundError(errno.ENOENT, "No such program (.exe, .cmd, .bat or .com)", name)


def _unwrap(shim: Path, variables: Mapping[str, str]) -> tuple[list[str], dict[str, str]] | None:
    """What the shim would start, and the variables that it would set."""
    with shim.open(encoding="utf-8", errors="replace") as file:
        text = file.read(_LONGEST_SHIM)
    line = _FORWARDING.search(text)
    if not line or len(text) == _LONGEST_SHIM or not all(map(_SHIM_LINE.fullmatch, text.splitlines())):
        return None
    target = Path(os.path.normpath(shim.parent.joinpath(*line["target"].split("\\"))))
    settings = {
        name.upper(): re.sub(r"%(\w+)%", lambda used: variables.get(used[1].upper(), ""), value).rstrip(";")
        for name, value in _SETTING.findall(text)
    }
    if not target.is_file() or any("%~" in value for value in settings.values()):
        return None
    if not line["program"]:
        return ([str(target)], settings) if target.suffix.lower() in (".exe", ".com") else None
    name = named[1] if (named := _INTERPRETER.search(text)) else line["program"]
    beside = shim.with_name(f"{name}.exe")
    interpreter = beside if beside.is_file() else _found(name, variables)
    if interpreter.suffix.lower() in BATCH:
        return None
    return [str(interpreter), *line["options"].split(), str(target)], settings


def _for_cmd(program: Path, word: str) -> str:
    if unsafe := re.search(r'["%!^\x00-\x1f]', word):
        raise _refusal(program, unsafe[0], "an argument")
    if re.fullmatch(r"[\w.:/\\@+-]+", word, re.ASCII):
        return word
    # The program at the far end would read a backslash before the closing quote as an escape.
    return '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'


def _refusal(program: Path, mark: str, place: str) -> OSError:
    cause = f"it is a batch file, and cmd.exe would change the {mark!r} in {place}"
    return OSError(errno.EINVAL, f"{cause}; name the .exe, or the interpreter and its script", str(program))
