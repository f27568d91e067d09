"""Tell when a tool call may show a file of secrets, whose values no pattern could be trusted to find."""

from __future__ import annotations

from collections.abc import Iterator

_NAMES = (".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials")
_STARTS = (".env.", ".env-", ".env_", ".env*", ".dev.vars", "id_rsa", "id_ecdsa", "id_ed25519", "id_dsa", "kubeconfig")
_ENDS = ("env", "pem", "key", "p12", "pfx", "jks", "tfvars", "tfstate", "kubeconfig")
_PATHS = (".aws/credentials", ".kube/config", ".docker/config.json", "/environ")
_STEMS, _DATA = ("secrets", ".secrets", "credentials", ".credentials"), ("json", "yml", "yaml", "toml", "ini")
_HARMLESS_ENDS = (".example", ".sample", ".template", ".pub", "process.env", "meta.env")
_BREAKS = str.maketrans({**dict.fromkeys(";|&`", "\n"), **dict.fromkeys("\"'<>()=,", " ")})
# These use a file, or name it, without printing it.
_ONLY_USING = {"source", ".", "ls", "cp", "mv", "rm", "touch", "chmod", "test", "[", "dotenv", "ssh", "scp"}
_USING_WORDS = {"--env-file", "venv", "add", "check-ignore"}
_SHOWING = ("cat", "head", "tail")


def is_secret_file(path: str) -> bool:
    plain = path.lower().replace("\\", "/")
    name = plain.rpartition("/")[2]
    stem, _, end = name.rpartition(".")
    if name.endswith(_HARMLESS_ENDS):
        return False
    if name in _NAMES or (stem in _STEMS and end in _DATA) or (stem and end in _ENDS):
        return True
    return name.startswith(_STARTS) or plain.endswith(_PATHS)


def _steps(command: str) -> list[list[str]]:
    """Of a commit, the message is only text."""
    before, _, message = (part.translate(_BREAKS).split("\n") for part in command.partition("git commit"))
    after = [words for words in map(str.split, message) if words and words[0] in _SHOWING]
    return [*filter(None, map(str.split, before)), *after]


def touched_by(command: str) -> str | None:
    """A file of secrets that the command may print or write."""
    prints_variables = "echo" in command and "$" in command
    for words in _steps(command):
        only_uses = (words[0] in _ONLY_USING or _USING_WORDS.intersection(words)) and not set(_SHOWING) & set(words)
        if (prints_variables or not only_uses) and (found := next(filter(is_secret_file, words), None)):
            return found
    return None


def prints_environment(command: str) -> bool:
    return any(
        "printenv" in words
        or words[-1] == "env"
        or words in (["set"], ["export"], ["export", "-p"])
        or ("config" in words and {"compose", "docker-compose"} & set(words))
        for words in _steps(command)
    )


def outside_them(output: str) -> Iterator[str]:
    """A search or a diff can show the lines of a file that the command does not name."""
    inside = False
    for line in output.split("\n"):
        head = line.partition(":")[0].partition("=")[0]
        if line.startswith(("diff --git ", "File: ")) or (line.endswith(":") and head.count(" ") <= 1):
            inside = is_secret_file(line.rstrip(":").rpartition(" ")[2])
        elif inside or (head != line and " " not in head and is_secret_file(head)):
            continue
        yield line
