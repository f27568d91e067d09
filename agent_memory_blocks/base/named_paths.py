"""Find the paths that a text names, and tell what the wording says about each."""

from __future__ import annotations

import re
from typing import NamedTuple

from agent_memory_blocks.base.text import UNSPACED

# The patterns are compiled on first use, because a hook seldom needs them all.

# A file without an extension, such as `.nvmrc` or `Makefile`.
_BARE_NAME = r"\.[a-z][\w-]{4,}+|(?:Make|Docker|Just|Gem|Rake|Proc|Pip|Jenkins|Vagrant|Brew|Container)file"
# Text that looks like a relative path: it has a slash or a file extension, and is not part of a glob or a template.
_PATH = (
    r"(?<![\w/.:@~$%<>{}*\\-])(?:\./)?((?:\.?[\w-][\w.-]*+/)++[\w.-]*+|\.?[\w-][\w-]*+(?:\.[\w-]++)++"
    rf"|{_BARE_NAME})"
    r"(?![\w/*<{\[$-]|\([^\s)]{0,200}+\))"
)
_URL = r"://[!-~]+"
_NO_SPACE_BETWEEN = f"(?<=[{UNSPACED}])(?=[A-Za-z0-9])|(?<=[A-Za-z0-9])(?=[{UNSPACED}])"
_CLAUSE_END = r"(?<!\be\.g)(?<!\b[zpB])(?<!\be[gxj])[.!?]\s|[;\n。；！？]"
_SOURCE_FILE = (
    r"\.(?:py|pyi|[jt]sx?|[cm][jt]s|vue|svelte|go|rs|java|kts?|scala|rb|php|[ch]|cc|[ch]pp|cs|swift|dart|exs?|lua"
    r"|sh|ps1|sql|proto|tf|html|s?css|md|rst|json|toml|ya?ml|ini|cfg|xml|gradle)$"
)
_PLACEHOLDER = (
    r"(?i)(?:^|[/_.-])(?:x{2,}|y{2,}|z{2,}|n{2,}|mm|dd|foo|bar|baz|qux|foobar|xyz|abc\d*|your|some|something|whatever"
    r"|my|placeholder)(?:$|[/_.-])"
    r"|(?:^|/)(?:path/to|[a-z]|file\d*|filename|name|new[_-]?file|example|(?:my|your|some)(?-i:[A-Z])\w*"
    r"|my(?:file|app|module|script|project))(?:$|\.|/(?<=to/))"
    r"|(?-i:XXX|YYYY|NNN)|\.\.\.|…|[<>{}*$]"
)
_BUILD_OUTPUT = (
    r"(?:^|/)(?:dist|build|out|target|coverage|te?mp|node_modules|vendor|site-packages|\.?venv|__pycache__|\.next"
    r"|\.git|\.cache)/"
)
_EXAMPLE = (
    r"(?i)\b(?:e\.?g\b|for (?:example|instance)|such as|like|example|say|z\. ?B|zum Beispiel|par exemple|p\. ?e[xj]"
    r"|por e[jx]emplo|ad esempio|bijvoorbeeld|bijv|na przykład|например|наприклад)\b"
    r"|例如|比如|譬如|例えば|예를 들어|예:"
)
_REMOVAL = (
    r"(?i)\b(?:delet|remov(?:e|ed|es|ing|al)\b|renam|drop(?:s|ped)?\b|mov(?:e|ed|es|ing)\b|replac|split\b|merged? into"
    r"|gone\b|no longer|used to\b|former|previously|obsolete|legacy|old\b|git (?:rm|mv)\b|(?:not|n['’]t) exist"
    r"|(?:never|not|n['’]t) (?:re)?(?:create|add)\b"
    r"|gelöscht|entfernt|umbenannt|verschoben|ersetzt|supprim|renomm|déplac|remplac|elimin|borr[aóé]|renombr|movid"
    r"|reemplaz|removid|apagad|exclu[ií]d|renome|rimoss|rinominat|verwijderd|hernoemd|usuni[ęe]|przeniesion"
    r"|удал|переимен|перенес|замен|видал|переймен)"
    r"|[删刪削移]除|[删刪]掉|重命名|改名|更名|重新命名|移[到至动動]|取代"
    r"|廃止|名前を変|リネーム|삭제|제거|이름을? ?변경"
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
    return bool(re.search(_SOURCE_FILE, path))


def is_bare_name(path: str) -> bool:
    return bool(re.fullmatch(_BARE_NAME, path))


def is_placeholder(path: str) -> bool:
    """Whether a path looks as if it stood for any file, as `path/to/x.md` and `xxx_test.go` do."""
    return bool(re.search(_PLACEHOLDER, path))


def is_build_output(path: str) -> bool:
    """Whether a path is in a folder that tools usually fill, so that it comes and goes."""
    return bool(re.search(_BUILD_OUTPUT, path))


def named_paths(text: str, root: str = "") -> list[NamedPath]:
    """Whatever may be a relative path, or an absolute one under `root`. `and/or` and `Node.js` are among them."""
    if not re.search(r"[/\\]|\.[A-Za-z]|\Bfile", text):
        return []
    prose = re.sub(r"(?<=[\w.:])\\(?=[\w.])", "/", re.sub(_URL, ": ", text))
    if root:
        prose = prose.replace(root.replace("\\", "/").rstrip("/") + "/", "")
    if not prose.isascii():
        prose = re.sub(_NO_SPACE_BETWEEN, " ", prose)
    found: dict[str, NamedPath] = {}
    for match in re.finditer(_PATH, prose):
        path = match[1].rstrip(".")
        if ".." in path or not ("/" in path or is_bare_name(path) or re.search(r"\.[A-Za-z]\w{0,7}$", path)):
            continue
        # Other paths are left out, so that the words in their names do not count.
        before = re.sub(_PATH, _keep_abbreviation, prose[max(0, match.start() - _REMOVAL_REACH) : match.start()])
        after = re.sub(_PATH, "", prose[match.end() : match.end() + _REMOVAL_REACH])
        before, after = re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, match[1][len(path) :] + after)[0]
        earlier = found.get(path, NamedPath(path, is_example=True))
        found[path] = NamedPath(
            path,
            earlier.is_quoted or before.endswith("`"),
            earlier.is_example and bool(re.search(_EXAMPLE, before[-_EXAMPLE_REACH:].rpartition(")")[2])),
            earlier.is_said_to_be_gone or bool(re.search(_REMOVAL, f"{before} {after}")),
        )
    return list(found.values())


def _keep_abbreviation(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) <= len("p.ej") else ""
