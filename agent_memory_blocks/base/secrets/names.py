"""Tell from a name, such as `DB_PASSWORD` or `x-api-key`, whether its value is a secret."""

from __future__ import annotations

import functools
import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PASSWORD = "password"
"""The name of a password, which a person may have chosen."""
KEY = "key or token"
"""The name of a key or a token, which is long or random."""
VAGUE = "key"
"""A name such as `key`, whose value is a secret only in a URL, a flag or a variable."""
IN_URL = "session or signature"
"""A name such as `session`, whose value is a secret only in a URL. Elsewhere it is most often a harmless id."""

CUES = (
    "pass",
    "pw",
    "psk",
    "secret",
    "token",
    "cred",
    "key",
    "auth",
    "bearer",
    "sess",
    "sid",
    "sig",
    "senha",
    "_pat",
    ".login",
    "encrypt",
    "totp",
    "mnemonic",
    "contrase",
)
"""Every name that `kind_of` accepts contains one of these."""
OTHER_SCRIPTS = ("密码", "密碼", "口令", "密钥", "密鑰", "令牌", "パスワード", "비밀번호", "пароль", "токен")
"""Words for a password or a token that are not in Latin letters."""

_PASSWORD_ENDINGS = ("password", "passwords", "passwd", "passphrase", "passcode", "passwort", "pwd", "contraseña")
_PASSWORD_WORDS = _words(
    "pass pw psk senha passe storepass keypass requirepass masterauth sshpass rootpw bindpw dbpass"
)
_KEY_ENDINGS = ("secret", "token", "apikey", "accesskey", "secretkey", "authkey", "sessionid", "sessid")
_KEY_WORDS = _words("credential credentials creds auth authorization bearer secrets pat totp mnemonic")
_VAGUE_WORDS = _words("key keys login encrypt")
_URL_WORDS = _words("session sess sid sig signature")
# Words at the end of a name that do not change what it names.
_SUFFIXES = _words("base value data b64 base64 hex raw plain text str string prod production dev staging test old new")
# Before `key`, these make it a credential.
_KEY_QUALIFIERS = _words(
    "api access secret private auth account signing encryption master license licence app client subscription service"
    " admin deploy consumer functions shared preshared storage webhook hmac jwt aes crypto session write ingest server"
    " application integration recovery unseal root role sdk"
)
# Before the last word of a name, these make it something else than a credential.
_OTHER_MEANINGS = _words(
    "public pub publishable site cache idempotency partition sort primary foreign project issue object s3 dedup"
    " dedupe lock row shard hash range unique group message lookup index map gpg host recv translation bucket file"
    " page next continuation pagination sync cursor resume cancellation pad bos eos unk design request change"
    " render compiler first second last proxy fastcgi shadow llvm opt optimization low high band multi single forward"
    " backward existing by"
)


def _words_of(name: str) -> list[str]:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-zñ]+(?:64)?|\d+", name.replace("S3", "s3_"))
    return [word.lower() for word in words]


def has_other_meaning(name: str) -> bool:
    """Whether a name says that a random value is no credential, as `nextPage` and `key` do."""
    return name.lower() == "key" or not _OTHER_MEANINGS.isdisjoint(_words_of(name))


@functools.lru_cache(maxsize=4096)
def kind_of(name: str) -> str:
    """`PASSWORD`, `KEY`, `VAGUE` or `IN_URL`, or an empty string for any other name."""
    words = _words_of(name)
    while len(words) > 1 and (words[-1] in _SUFFIXES or words[-1].isdigit()):
        words.pop()
    *before, last = words or [""]
    qualifier = before[-1] if before else ""
    if last.endswith(_PASSWORD_ENDINGS):
        return PASSWORD
    if last in _PASSWORD_WORDS:
        return "" if qualifier in _OTHER_MEANINGS else PASSWORD
    if (qualifier in _OTHER_MEANINGS and qualifier != "proxy") or "public" in before[-2:]:
        return ""
    if last in ("key", "keys") and before:
        return KEY if qualifier in _KEY_QUALIFIERS or (name.isupper() and last == "key") else VAGUE
    if last.endswith(_KEY_ENDINGS) or last in _KEY_WORDS:
        return KEY
    if last in _URL_WORDS or (qualifier, last) == ("session", "id"):
        return IN_URL
    return VAGUE if last in _VAGUE_WORDS else ""
