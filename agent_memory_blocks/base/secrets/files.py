"""Recognize a file of secrets by its name, since patterns cannot find every value in such a file."""

from __future__ import annotations

import functools
from collections.abc import Iterator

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


@functools.lru_cache(maxsize=1_000)  # it is asked about every word of every command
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
