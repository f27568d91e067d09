"""Find the paths that a text names, and tell what the wording says about each."""

from __future__ import annotations

import re
from typing import NamedTuple

from agent_memory_blocks.base.text import UNSPACED

# Text that looks like a relative path: it has a slash or a file extension, and is not part of a glob or a template.
_PATH = re.compile(
    r"(?<![\w/.:@~$%<>{}*\\-])(?:\./)?((?:\.?[\w-][\w.-]*+/)++[\w.-]*+|\.?[\w-][\w-]*+(?:\.[\w-]++)++)"
    r"(?![\w/*<{\[$-]|\([^\s)]*\))"
)
_URL = re.compile(r"://[!-~]+")
_NO_SPACE_BETWEEN = re.compile(f"(?<=[{UNSPACED}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{UNSPACED}])")
_CLAUSE_END = re.compile(r"(?<!\be\.g)(?<!\b[zpB])(?<!\be[gxj])[.!?]\s|[;\n。；！？]")
_SOURCE_FILE = re.compile(
    r"\.(?:py|pyi|[jt]sx?|[cm][jt]s|vue|svelte|go|rs|java|kts?|scala|rb|php|[ch]|cc|[ch]pp|cs|swift|dart|exs?|lua"
    r"|sh|ps1|sql|proto|tf|html|s?css|md|rst|json|toml|ya?ml|ini|cfg|xml|gradle)$"
)
_PLACEHOLDER = re.compile(
    r"(?:^|[/_.-])(?:x{2,}|y{2,}|z{2,}|n{2,}|mm|dd|foo|bar|baz|qux|foobar|xyz|abc\d*|your|some|something|whatever"
    r"|my|placeholder)(?:$|[/_.-])"
    r"|(?:^|/)(?:path/to|[a-z]|file\d*|filename|name|new[_-]?file|example|(?:my|your|some)(?-i:[A-Z])\w*"
    r"|my(?:file|app|module|script|project))(?:$|\.|/(?<=to/))"
    r"|(?-i:XXX|YYYY|NNN)|\.\.\.|…|[<>{}*$]",
    re.IGNORECASE,
)
_BUILD_OUTPUT = re.compile(
    r"(?:^|/)(?:dist|build|out|target|coverage|te?mp|node_modules|vendor|site-packages|\.?venv|__pycache__|\.next"
    r"|\.git|\.cache)/"
)
_EXAMPLE = re.compile(
    r"\b(?:e\.?g\b|for (?:example|instance)|such as|like|example|say|z\. ?B|zum Beispiel|par exemple|p\. ?e[xj]"
    r"|por e[jx]emplo|ad esempio|bijvoorbeeld|bijv|na przykład|например|наприклад)\b"
    r"|例如|比如|譬如|例えば|예를 들어|예:",
    re.IGNORECASE,
)
_REMOVAL = re.compile(
    r"\b(?:delet|remov(?:e|ed|es|ing|al)\b|renam|drop(?:s|ped)?\b|mov(?:e|ed|es|ing)\b|replac|split\b|merged? into"
    r"|gone\b|no longer|used to\b|former|previously|obsolete|legacy|old\b|git (?:rm|mv)\b|(?:not|n['’]t) exist"
    r"|(?:never|not|n['’]t) (?:re)?(?:create|add)\b"
    r"|gelöscht|entfernt|umbenannt|verschoben|ersetzt|supprim|renomm|déplac|remplac|elimin|borr[aóé]|renombr|movid"
    r"|reemplaz|removid|apagad|exclu[ií]d|renome|rimoss|rinominat|verwijderd|hernoemd|usuni[ęe]|przeniesion"
    r"|удал|переимен|перенес|замен|видал|переймен)"
    r"|[删刪削移]除|[删刪]掉|重命名|改名|更名|重新命名|移[到至动動]|取代"
    r"|廃止|名前を変|リネーム|삭제|제거|이름을? ?변경",
    re.IGNORECASE,
)
# How far from a path a word may be, to be about it.
_EXAMPLE_REACH = 60
_REMOVAL_REACH = 80


class NamedPath(NamedTuple):
    """A path as a text has it, with forward slashes."""

    path: str
    is_quoted: bool = False
    """Whether it is in backticks."""
    is_example: bool = False
    is_said_to_be_gone: bool = False
    """Whether the text itself speaks of deleting, moving or replacing it."""


def is_source_file(path: str) -> bool:
    return bool(_SOURCE_FILE.search(path))


def is_placeholder(path: str) -> bool:
    """Whether a path looks as if it stood for any file, as `path/to/x.md` and `xxx_test.go` do."""
    return bool(_PLACEHOLDER.search(path))


def is_build_output(path: str) -> bool:
    """Whether a path is in a folder that tools usually fill, so that it comes and goes."""
    return bool(_BUILD_OUTPUT.search(path))


def named_paths(text: str, root: str = "") -> list[NamedPath]:
    """Whatever may be a relative path, or an absolute one under `root`. `and/or` and `Node.js` are among them."""
    prose = re.sub(r"(?<=[\w.:])\\(?=[\w.])", "/", _URL.sub(": ", text))
    if root:
        prose = prose.replace(root.replace("\\", "/").rstrip("/") + "/", "")
    if not prose.isascii():
        prose = _NO_SPACE_BETWEEN.sub(" ", prose)
    found: dict[str, NamedPath] = {}
    for match in _PATH.finditer(prose):
        path = match[1].rstrip(".")
        if ".." in path or not ("/" in path or re.search(r"\.[A-Za-z]\w{0,7}$", path)):
            continue
        # Other paths are left out, so that the words in their names do not count.
        before = _PATH.sub(_keep_abbreviation, prose[max(0, match.start() - _REMOVAL_REACH) : match.start()])
        after = _PATH.sub("", prose[match.end() : match.end() + _REMOVAL_REACH])
        before, after = _CLAUSE_END.split(before)[-1], _CLAUSE_END.split(match[1][len(path) :] + after)[0]
        earlier = found.get(path, NamedPath(path, is_example=True))
        found[path] = NamedPath(
            path,
            earlier.is_quoted or before.endswith("`"),
            earlier.is_example and bool(_EXAMPLE.search(before[-_EXAMPLE_REACH:].rpartition(")")[2])),
            earlier.is_said_to_be_gone or bool(_REMOVAL.search(f"{before} {after}")),
        )
    return list(found.values())


def _keep_abbreviation(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) <= len("p.ej") else ""
