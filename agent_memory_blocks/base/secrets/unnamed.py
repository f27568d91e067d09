"""Find the secrets that only their position marks: in a URL, a command, a cookie or a Kubernetes secret."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from agent_memory_blocks.base.secrets import names, values
from agent_memory_blocks.base.secrets.values import Found


def _is_url_password(value: str) -> bool:
    return not values.is_placeholder(value) and not re.match(r"\$[A-Z_]|x-oauth-basic$", value)


def _is_password(value: str) -> bool:
    """Whether an argument of a command is a password, and not a port mapping, an image or a module."""
    return values.is_password(value) and not re.search(r"^\d[\d.:]+(?:/\w+)?$|^[\w./-]+:[\w.-]+$|^-", value)


def _is_any_password(value: str) -> bool:
    return values.is_password(value, is_set=True)


def _is_password_or_phrase(value: str) -> bool:
    return _is_any_password(value) or values.is_passphrase(value)


def _is_cookie(value: str) -> bool:
    return len(value) >= 16 and values.is_key(value, is_set=True) and not re.match(r"G[AS]\d\.", value)


_ARGUMENT = r"""(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'|(?P<value>[^\s"'`]{1,500}+))"""
# The rest of one command, up to a flag.
_UP_TO = r"\b(?:[^\n|;&]|(?<=\\)\n){0,200}? "
_Row = tuple[str, str, Callable[[str], bool], str]
# Each row has the cues that every match contains in lower case, with `|` for "or" and `&` for "and" between such
# groups; the pattern; a test of the value; and its kind.
_ROWS: tuple[_Row, ...] = (
    (
        "://&@",
        r"://(?P<user>[^\s:/@]{0,100}+):(?!(?P=user)@)(?P<value>[^\s/]{1,200})@(?=[\w\[])",
        _is_url_password,
        "password in a URL",
    ),
    (
        "://&@",
        r"://[\w.-]{1,100}+:(?!\d+/)(?P<value>[^\s/@]{1,100}+/[^\s@]{1,100}+)@(?=\w)",
        values.is_password,
        "password in a URL",
    ),
    (":$", r"(?m)^[\w.-]+:(?P<value>\$\w{1,5}\$[\w$./=,]{20,})(?::|$)", bool, "password hash"),
    ("://&@", r"://(?P<value>[\w.~%-]{16,200}+)(?::[\w-]{0,20})?@(?=[\w\[])", values.is_key, "token in a URL"),
    ("@tcp(|@unix(", r"\w:(?P<value>[^\s:\"']{1,100})@(?:tcp|unix)\(", _is_any_password, names.PASSWORD),
    (
        "sqlplus|expdp|impdp|rman |oracle:",
        r"(?:\b(?:sqlplus|expdp|impdp|rman)\b[^\n]{0,40}? [\"']?|oracle:\w+:)\w{1,40}/(?P<value>[^\s/@]{1,60})",
        _is_password,
        names.PASSWORD,
    ),
    (":5432:", r"(?m)^[\w.*-]+:5432:[\w*-]+:[\w-]+:(?P<value>\S+)", _is_any_password, names.PASSWORD),
    ("cookie", r"(?i)(?:cookie[^\n]{0,300}?[\s;:\"'])[\w.-]{1,60}=(?P<value>[\w%.+/:|=-]{16,}+)", _is_cookie, "cookie"),
    ("curl& -b ", rf"\bcurl{_UP_TO}-b +[\"']?[\w.-]{{1,60}}=(?P<value>[\w%.+/:|=-]{{16,}}+)", _is_cookie, "cookie"),
    ("/user:", rf"/user:\S+ +(?!/){_ARGUMENT}", values.is_likely_password, names.PASSWORD),
    ("\ttrue\t|\tfalse\t", r"\t(?:TRUE|FALSE)\t\d+\t\S+\t(?P<value>\S+)", _is_cookie, "cookie"),
    (
        " x-|\nx-|\"x-|'x-|=x-",
        r"(?i)(?<![\w-])x-(?![\w-]{0,40}(?:id|trace|hash|sha|md5|sum|tag|nonce|span|version|ref))"
        r"[\w-]{3,40}[:=] ?(?P<value>[\w+/=-]{20,}+)",
        values.is_unmistakable_key,
        names.KEY,
    ),
    ("identified", rf"(?i)\bidentified (?:with \S+ )?(?:by|as) {_ARGUMENT}", _is_password, names.PASSWORD),
    ("pragma", rf"(?i)\bpragma (?:re)?key *= *{_ARGUMENT}", _is_password_or_phrase, names.PASSWORD),
    (
        "mysql|mariadb|7z& -p",
        rf"\b(?:mysql\w*|mariadb[\w-]*|7za?){_UP_TO}-p{_ARGUMENT}",
        _is_any_password,
        names.PASSWORD,
    ),
    (
        "login|sshpass|mongo|twine|signtool|keychain|influx& -p| /p",
        rf"(?:\blogin|\bsshpass|\bmongo\w*|\btwine|\bsigntool|-keychain|\binflux){_UP_TO}[-/]p[ =]*{_ARGUMENT}",
        _is_password,
        names.PASSWORD,
    ),
    (
        "sqlcmd|bcp|isql|mosquitto|ipmitool|zip|security& -p",
        rf"\b(?:sqlcmd|bcp|isql|mosquitto_\w+|ipmitool|(?:un)?zip|security){_UP_TO}-P *{_ARGUMENT}",
        _is_password,
        names.PASSWORD,
    ),
    (
        "redis-cli|valkey-cli",
        rf"\b(?:redis|valkey)-cli{_UP_TO}(?:-a|(?i:auth)) +{_ARGUMENT}",
        _is_password,
        names.PASSWORD,
    ),
    (
        "ldap|security& -w ",
        rf"\b(?:ldap[a-z]+|security add-[\w-]+){_UP_TO}-w +{_ARGUMENT}",
        _is_password,
        names.PASSWORD,
    ),
    ("nuget|openssl", rf"\b(?:nuget|openssl){_UP_TO}(?:-k +|-pass\w* +pass:){_ARGUMENT}", _is_password, names.PASSWORD),
    # After a user's name: `-u name -p value`, `-u name:value`, and a call such as `login("name", "value")`.
    (
        "-u |--user& -p ",
        rf"(?<!\S)(?:-[uU]|--user(?:name)?)[ =]\S+ +-[pP] +{_ARGUMENT}",
        values.is_likely_password,
        names.PASSWORD,
    ),
    (
        " -u | -a |-user|--auth|creds&:|%",
        r"""(?<!\S)(?:-[uUa]|--user|--auth|--proxy-user|--[a-z-]*creds)[ =]"""
        r"""["']?[\w.@/\\-]{0,80}[:%](?!//)(?P<value>[^\s"'`]+)""",
        _is_password,
        names.PASSWORD,
    ),
    (" -u |--user&:", r"""(?<!\S)(?:-u|--user) ["']?(?P<value>[\w-]{16,}+):(?![^\s"'])""", values.is_key, names.KEY),
    (
        "login|auth|connect|credential|basic&\")|')|\"]|']|\",|',",
        r"""(?i)(?:login|auth\w{0,12}|connect\w{0,6}|credentials?|basic)(?:\(|\s?[=:]\s?[(\[])"""
        r"""[^\n()]{0,150}?, *["'](?=[^"'\n]{0,99}\d)(?P<value>[^"'\n]{6,100})["'] *[)\],]""",
        values.is_likely_password,
        names.PASSWORD,
    ),
    (
        "login|log in|signin|sign in|creds|credentials|account&/",
        r"(?i)\b(?:log ?in|sign ?in|creds|credentials|account)\b"
        r"[^\n]{0,80}?[\w.@] ?/ ?(?P<value>[^\s/]{6,60}?)[.,]?(?!\S)",
        values.is_likely_password,
        names.PASSWORD,
    ),
    # As an argument without a flag.
    (
        "net user|add_user|change_password|htpasswd|securestring|vault ",
        r"(?:\bnet user \S+|\b(?:add_user|change_password) \S+|\bhtpasswd -\w*b\w*(?: [^\s-]\S*){1,2}"
        rf"|(?i:ConvertTo-SecureString(?: -String)?)|\bvault (?:operator unseal|login)) +{_ARGUMENT}",
        _is_password,
        names.PASSWORD,
    ),
    (
        "echo|printf&passw|passp|secret|sudo -s|login",
        rf"\b(?:echo|printf)(?: -n| ['\"]?%s['\"]?)? +(?:[\"']?\w+:)?{_ARGUMENT}"
        r"[\"']? *\| *[^\n|]{0,150}?(?:passw|passp|secret|sudo -S|login)",
        _is_password,
        names.PASSWORD,
    ),
)
# The lines that are indented below `data:` or `stringData:` in YAML, or that object in JSON.
_SECRET_DATA = r"""(?m)^( *)(?:- )?(?:data|stringData):[ \r]*\n(?:\1 +\S.*\n?)+|"(?:data|stringData)\\*": ?\{[^{}]*"""
_FIELD_VALUE = (
    r"""(?m)(?<!ata):(?:[ \t]+|(?=\\*"))\\*["']?(?P<value>[^\s"'{|>\\][^"'\r\n\\]*)|^ +(?P<line>[^\s:]+)\r?$"""
)


def _kubernetes_data(text: str) -> Iterator[Found]:
    """Every value of a Kubernetes secret, whatever its name."""
    for manifest in re.finditer(r"(?s)(?:(?!\n---).)+", text):
        if re.search(r"""\bkind\\*"?: ?\\*"?Secret\b|\btype\\*"?: ?\\*"?Opaque\b""", manifest[0]):
            for data in re.compile(_SECRET_DATA).finditer(text, *manifest.span()):
                for field in re.compile(_FIELD_VALUE).finditer(text, *data.span()):
                    group = "value" if field["value"] else "line"
                    if not values.is_placeholder(field[group]):
                        yield *field.span(group), "Kubernetes secret"


def _has_cues(lowercase: str, cues: str) -> bool:
    for group in cues.split("&"):
        for cue in group.split("|"):
            if cue in lowercase:
                break
        else:
            return False
    return True


def unnamed_secrets(text: str, lowercase: str) -> Iterator[Found]:
    """Compiling every pattern would cost a hook more than its other work, so one is used only if the text has a cue."""
    lowercase = f" {lowercase}"
    for cues, pattern, is_secret, kind in _ROWS:
        if _has_cues(lowercase, cues):
            for match in re.finditer(pattern, text):
                group = next(name for name, value in match.groupdict().items() if value and name != "user")
                if is_secret(match[group]):
                    yield *match.span(group), kind
    if "data" in lowercase and ("Secret" in text or "Opaque" in text):
        yield from _kubernetes_data(text)
