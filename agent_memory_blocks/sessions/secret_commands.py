"""Detect shell commands that may print secrets.

Every command passes through here, so one is parsed only if its words show that it could.
"""

from __future__ import annotations

import re

from agent_memory_blocks.base.secrets import values
from agent_memory_blocks.base.secrets.files import is_secret_file
from agent_memory_blocks.base.secrets.names import KEY, PASSWORD, kind_of
from agent_memory_blocks.shell.words import possible_words

_PUNCTUATION_AS_SPACES = str.maketrans(dict.fromkeys(";|&`\"'<>()=,", " "))
_VARIABLE_LISTERS = ("set", "export", "declare", "typeset")
_LISTING = r"""(?i)\b(?:env|set|export|declare|typeset)(?:[ \t]+-p?x?)*[ \t\r]*(?:$|[;|&)>'"`\n]|\d>)"""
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


def _words_by_program(command: str) -> list[list[str]]:
    """The words of each program, both as written and as expanded, and of each statement of a script that it is given.

    A commit's message is left out.
    """
    from agent_memory_blocks.shell.reader import read_command

    line = read_command(command)
    commits = [each for each in line.programs if (each.name, each.subcommand) == ("git", "commit")]
    texts = list(line.unparsed)
    for program in line.programs:
        if program in commits:
            continue
        texts += [program.text, " ".join([*program.words, *program.redirected_from, *program.redirected_to])]
        if program.piped_from and program.piped_from.words[:1] == ["echo"]:  # a value that starts a PowerShell pipeline
            texts.append(" ".join(program.piped_from.words))
        if not any(program.text_input.strip() in " ".join(commit.words) for commit in commits):
            texts.append(program.text_input)
    statements = (statement for text in texts for statement in re.split(r"[;|&`\n]", text))
    return [words for statement in statements if (words := statement.translate(_PUNCTUATION_AS_SPACES).split())]


def secret_file_in(command: str) -> str | None:
    """The first file of secrets that the command may print or write, or None."""
    if not any(map(is_secret_file, possible_words(command))):
        return None
    prints_variables = "echo" in command and "$" in command
    for words in _words_by_program(command):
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
        or (lowercase[0] in _VARIABLE_LISTERS and set(words[1:]) <= {"-p", "-x", "-px"})
        or (is_printing and any(kind_of(variable) in (PASSWORD, KEY) for variable in variables))
        or any(map(set(lowercase).issuperset, map(str.split, _SECRET_PRINTERS)))
    )


def _has_variable(words: list[str]) -> bool:
    return any("$" in word or "%" in word or word.lower().startswith("env:") for word in words)


def prints_secrets(command: str) -> bool:
    """Whether the command may print the environment, a variable that holds a secret, or a secret from a vault."""
    words = command.translate(_PUNCTUATION_AS_SPACES).split()
    lists_variables = any(word.lower() in ("env", *_VARIABLE_LISTERS) for word in words) and re.search(
        _LISTING, command
    )
    if not (lists_variables or _prints_secrets(["echo", *words])):
        return False
    return any(map(_prints_secrets, _words_by_program(command)))


def is_answer_with_secret(command: str, output: str) -> bool:
    """Whether the command names a secret and printed a single value, as `terraform output -raw db_password` does."""
    value = output.strip().strip("\"'")
    is_one_value = len(value.split(maxsplit=1)) == 1 and values.is_password(value[:128], is_set=True)
    return is_one_value and any(kind_of(name) in (PASSWORD, KEY) for name in re.findall(r"[\w-]+", command))
