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
# A quoted name with spaces, as in `docs/my guide.md`. A command, as in `cat guide.md`, may look the same.
_SPACED_PATH = (
    r"[`\"“](?:\./)?(\.?(?:\w[\w/()&'-]{0,80}+ (?:[-&] )?\(?){1,6}\w[\w/.()-]{0,80}?(?:\.[A-Za-z]\w{0,7}|/))"
    r"(?::\d+)?(?=[`\"”])"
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
_MOVED = r"mov(?:e|ed|es|ing)|renam\w*|split|merged?"
_REMOVED_ABROAD = (
    r"(?:gelöscht|entfernt|umbenannt|verschoben|ersetzt|supprim|renomm|déplac|remplac|elimin|borr[aóé]|renombr|movid"
    r"|reemplaz|removid|apagad|exclu[ií]d|renome|rimoss|rinominat|verwijderd|hernoemd|usuni[ęe]|przeniesion"
    r"|удал|переимен|перенес|замен|видал|переймен)\w*+"
)
_REMOVED_UNSPACED = (
    r"[删刪削移]除|[删刪]掉|重命名|改名|更名|重新命名|移[到至动動]|取代|廃止|名前を変|リネーム|삭제|제거|이름을? ?변경"
)
_ANY_REMOVAL = (
    rf"(?i)\b(?:delet|remov|replac|(?:{_MOVED}|drop(?:s|ped)?|gone|old|used to)\b|no longer|former|previously|obsolete"
    rf"|legacy|(?:not|n['’]t) exist|{_REMOVED_ABROAD})|{_REMOVED_UNSPACED}"
)
# Words after which a path is the place of something, or the means to it.
_PLACE = (
    r"(?:in|inside|within|from|of|at|on|under|im|aus|von|dans|depuis|de|du|en|desde|em|no|na"
    r"|do|da|nel|uit|w|z|в|из|у)\b"
)
_MEANS = (
    r"(?:to|into|with|by|via|for|through|using|use|call|run|see|edit|open|check|change|update|add|keep|is|are|was|were"
    r"|and|or|but|then|so|when|if|because|after|before|that|which|mit|durch|nach|zu|avec|par|vers|con|com|por|para"
    r"|через|на|с)\b"
)
# In the text around a path, this stands for each other path.
_OTHER_PATH = "\0"
_MARKS = r"[\s`\"'“”*_\[\]()（）:：]*+"
_MORE_PATHS = rf"(?:{_MARKS}(?:\0|[,，、&+和与與及]|(?:and|or|und|et|y|e|и)\b))*+{_MARKS}"
_FILE_WORD = r"(?:files?|folders?|director(?:y|ies)|modules?|scripts?|packages?|Datei|fichier|archivo|arquivo|файл)\b"
# The path is the object: "removed the unused x.py", "moved the rates from x.py", "used to be in x.py".
_REMOVAL_BEFORE = (
    r"(?i)(?:\b(?:delet(?:e|ed|es|ing|ion of)|remov(?:e|ed|es|ing|al of)|drop(?:s|ped|ping)?|replac(?:e|ed|es|ing)"
    rf"|{_MOVED}|rid of|(?:git )?(?:rm|mv)(?: -\w+)*|(?:never|not|n['’]t) (?:re)?(?:create|add)|{_REMOVED_ABROAD})"
    rf"(?:{_MARKS}\b(?!{_PLACE}|{_MEANS})[\w-]++){{0,4}}"
    rf"|\b(?:{_MOVED})\b(?:(?! to | into ).)* (?:from|out of)(?: the)?"
    r"|\b(?:no longer|used to|formerly|previously)(?: [\w-]++){0,3}"
    rf"|\b(?:old|former|obsolete|legacy)(?: {_FILE_WORD})?"
    rf"|(?:{_REMOVED_UNSPACED})(?:了|掉|[旧舊]的?|文件|檔案)*)"
    rf"(?:{_MARKS}\0{_MORE_PATHS}|{_MARKS})$"
)
# The path is the subject: "x.py was removed", "x.py (deleted)", "x.py no longer exists".
_REMOVAL_AFTER = (
    rf"(?i){_MORE_PATHS}(?:{_FILE_WORD}{_MARKS})?(?:[-–—|]{_MARKS})?(?:"
    r"(?:(?:(?:which|that|is|are|was|were|has|have|had|been|be|being|got|gets|will|can|should|must|to|now|also"
    r"|all|both|since|then|just|already|later|\w+ly) )*+)"
    r"(?:(?:deleted|removed|renamed|dropped|moved|replaced|split|merged|delete|remove)\b"
    r"(?=[*_]*+\s*+(?:$|[.,()|→—–-]|(?:to|into|by|with|in|on|from|as|and|because"
    r"|since|after|when|last|yesterday|\w+ly)\b))"
    r"|(?:gone|obsolete|legacy|no longer (?:exist|used|needed|there)|(?:does|do|did)(?: not|n['’]t) exist|used to))"
    r"|(?:(?:wurden?|ist|sind|wird|a|ont|été|est|fue|fueron|ha|sido|se|foi|foram|è|stato|is|werd|został\w*|был\w*"
    rf"|було) )*+{_REMOVED_ABROAD}(?!\s+(?:die|den|das|alle|les?|la|el|los|las|os?|as)\b)"
    rf"|(?:文件|檔案|ファイル|파일|[已经經被也都をはが을를은는이가 ])*+(?:{_REMOVED_UNSPACED}))"
)
_PLACE_BEFORE = rf"(?i)\b{_PLACE}{_MARKS}$"
_PLACE_AFTER = rf"{_MARKS}(?:['’]s\b|[中里裡内內的の]|から|에서)"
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
    """Whether the text itself says that it is deleted, moved or replaced."""
    is_near_removal: bool = False
    """Whether its sentence speaks of deleting, moving or replacing anything."""
    part_of: str = ""
    """The quoted name with spaces that it stands in, if it stands nowhere else."""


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
    spaced = list(re.finditer(_SPACED_PATH, prose))
    wholes = {at: match[1] for match in spaced for at in range(*match.span(1))}
    for match in sorted([*spaced, *re.finditer(_PATH, prose)], key=lambda match: match.start()):
        path = match[1].rstrip(".")
        if ".." in path or not ("/" in path or is_bare_name(path) or re.search(r"\.[A-Za-z]\w{0,7}$", path)):
            continue
        # Other paths are left out, so that the words in their names do not count.
        start, end = match.span()
        before = re.sub(_PATH, _masked, prose[max(0, start - _REMOVAL_REACH) : start + (" " in path)])
        after = re.sub(_PATH, _OTHER_PATH, prose[end : end + _REMOVAL_REACH])
        before, after = re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, match[1][len(path) :] + after)[0]
        whole = "" if " " in path else wholes.get(match.start(1), "")
        earlier = found.get(path, NamedPath(path, is_example=True, part_of=whole))
        found[path] = NamedPath(
            path,
            earlier.is_quoted or before.endswith("`"),
            earlier.is_example and bool(re.search(_EXAMPLE, before[-_EXAMPLE_REACH:].rpartition(")")[2])),
            earlier.is_said_to_be_gone or _is_what_was_removed(before, after),
            earlier.is_near_removal or bool(re.search(_ANY_REMOVAL, f"{before} {after}")),
            whole if earlier.part_of else "",
        )
    return list(found.values())


def _is_what_was_removed(before: str, after: str) -> bool:
    """Whether the words around a path say that it went away itself, and not something in it or by means of it."""
    if re.search(_REMOVAL_BEFORE, before):
        return not re.match(_PLACE_AFTER, after)
    return bool(re.match(_REMOVAL_AFTER, after)) and not re.search(_PLACE_BEFORE, before)


def _masked(match: re.Match[str]) -> str:
    """An abbreviation stays."""
    return match[0] if re.fullmatch(r"(?i)e\.g|i\.e|z\.B|p\.e[xj]", match[0]) else _OTHER_PATH
