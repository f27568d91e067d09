"""Detect tool calls that may show a file of secrets, since patterns cannot find every value in such a file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from agent_memory_blocks.base.secrets import values
from agent_memory_blocks.base.secrets.names import KEY, PASSWORD, kind_of

# The names of files that hold secrets, and parts of such names.
_NAMES = (".env", ".envrc", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials")
_FOLDERS = ("/run/secrets/", "/secrets/kubernetes.io/")
_PREFIXES = (
    ".env.",
    ".env-",
    ".env_",
    ".env*",
    ".dev.vars",
    "id_rsa",
    "id_ecdsa",
    "id_ed25519",
    "id_dsa",
    "kubeconfig",
)
_EXTENSIONS = ("env", "pem", "key", "p12", "pfx", "jks", "tfvars", "tfstate", "kubeconfig")
_PATH_ENDINGS = (".aws/credentials", ".kube/config", ".docker/config.json", "/environ")
# A file with one of these stems counts only if it has the extension of a data file.
_STEMS = ("secrets", ".secrets", "credentials", ".credentials")
_DATA_EXTENSIONS = ("json", "yml", "yaml", "toml", "ini")
_HARMLESS_ENDINGS = (".example", ".sample", ".template", ".pub", "process.env", "meta.env")
# Turns what separates commands into line breaks, and what separates words into spaces.
_SHELL_SEPARATORS = str.maketrans({**dict.fromkeys(";|&`", "\n"), **dict.fromkeys("\"'<>()=,", " ")})
# A command with one of these programs or arguments uses or names a file without printing it.
_NON_PRINTING_PROGRAMS = {"source", ".", "ls", "cp", "mv", "rm", "touch", "chmod", "test", "[", "dotenv", "ssh", "scp"}
_NON_PRINTING_ARGUMENTS = {"--env-file", "venv", "add", "check-ignore"}
_PRINTING_PROGRAMS = ("cat", "head", "tail")
_VALUE_PRINTERS = frozenset(("echo", "printf", "write-host", "write-output", "get-item", "gi", "get-childitem", "gci"))
# A command that has all the words of one of these prints secrets.
_SECRET_PRINTERS = (
    "compose config",
    "docker-compose config",
    "gh auth token",
    "kubectl config view --raw",
    "kubectl get secret -o",
    "kubectl get secrets -o",
    "aws get-secret-value",
    "aws get-login-password",
    "aws --with-decryption",
    "gcloud print-access-token",
    "gcloud secrets access",
    "az get-access-token",
    "az keyvault secret show",
    "vault kv get",
    "op read",
    "pass show",
    "security find-generic-password",
    "security find-internet-password",
    "git credential fill",
    "heroku config",
    "sops -d",
    "sops --decrypt",
)


def is_secret_file(path: str) -> bool:
    normalized = path.lower().replace("\\", "/")
    name = normalized.rpartition("/")[2]
    stem, _, extension = name.rpartition(".")
    if name.endswith(_HARMLESS_ENDINGS):
        return False
    if name in _NAMES or (stem in _STEMS and extension in _DATA_EXTENSIONS) or (stem and extension in _EXTENSIONS):
        return True
    if any(folder in normalized for folder in _FOLDERS):
        return True
    return name.startswith(_PREFIXES) or normalized.endswith(_PATH_ENDINGS)


def _split_commands(command: str) -> list[list[str]]:
    """Split a shell command line roughly into its simple commands, each as a list of words.

    What follows `git commit` is taken for the commit message, apart from commands that print a file.
    """
    before, _, message = (part.translate(_SHELL_SEPARATORS).split("\n") for part in command.partition("git commit"))
    after = [words for words in map(str.split, message) if words and words[0] in _PRINTING_PROGRAMS]
    return [*filter(None, map(str.split, before)), *after]


def secret_file_in(command: str) -> str | None:
    """The first file of secrets that the command may print or write, or None."""
    prints_variables = "echo" in command and "$" in command
    for words in _split_commands(command):
        looks_harmless = words[0] in _NON_PRINTING_PROGRAMS or _NON_PRINTING_ARGUMENTS.intersection(words)
        only_uses_file = looks_harmless and not set(_PRINTING_PROGRAMS) & set(words)
        if (prints_variables or not only_uses_file) and (path := next(filter(is_secret_file, words), None)):
            return path
    return None


def _prints_secrets(words: list[str]) -> bool:
    lowercase = [word.lower() for word in words]
    variables = re.findall(r"(?i)(?:\$\{?(?:env:)?|%|env:[\\/]?)(\w+)", " ".join(words)) if _has_variable(words) else []
    is_printing = lowercase[0].startswith("$") or not _VALUE_PRINTERS.isdisjoint(lowercase)
    return (
        "printenv" in words
        or words[-1] == "env"
        or any(word.rstrip("\\/*") == "env:" or word.endswith("getenvironmentvariables") for word in lowercase)
        or (lowercase[0] in ("set", "export", "declare", "typeset") and set(words[1:]) <= {"-p", "-x", "-px"})
        or (is_printing and any(kind_of(variable) in (PASSWORD, KEY) for variable in variables))
        or any(set(command.split()) <= set(lowercase) for command in _SECRET_PRINTERS)
    )


def _has_variable(words: list[str]) -> bool:
    return any("$" in word or "%" in word or word.lower().startswith("env:") for word in words)


def prints_secrets(command: str) -> bool:
    """Whether the command may print the environment, a variable that holds a secret, or a secret from a vault."""
    return any(map(_prints_secrets, _split_commands(command)))


def is_answer_with_secret(command: str, output: str) -> bool:
    """Whether the command names a secret and printed a single value, as `terraform output -raw db_password` does."""
    value = output.strip().strip("\"'")
    is_one_value = len(value.split(maxsplit=1)) == 1 and values.is_password(value[:128], is_set=True)
    return is_one_value and any(kind_of(name) in (PASSWORD, KEY) for name in re.findall(r"[\w-]+", command))


def lines_outside_secret_files(output: str) -> Iterator[str]:
    """Yield the lines of a tool's output, except those that come from a file of secrets.

    A search or a diff can show such lines even though the command does not name the file. They are recognized by a
    heading above them that names the file, or by a `path:` prefix.
    """
    in_secret_file = False
    for line in output.split("\n"):
        prefix = line.partition(":")[0].partition("=")[0]
        if line.startswith(("diff --git ", "File: ")) or (line.endswith(":") and prefix.count(" ") <= 1):
            in_secret_file = is_secret_file(line.rstrip(":").rpartition(" ")[2])
        elif in_secret_file or (prefix != line and " " not in prefix and is_secret_file(prefix)):
            continue
        yield line
