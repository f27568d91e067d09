"""What a fact is worth in a full block, by its kind and its use."""

from __future__ import annotations

import math
import re
from datetime import timedelta

from agent_memory_blocks.base import dates
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.upkeep.usage import LAUNCHERS, paths_in

# The worth of each kind of fact, if no session has used it.
_STATUS, _PLAIN, _REFERENCE, _PRACTICE = range(4)
# Each doubling of the sessions that used a fact adds this much. One recent session lifts a path over an unused command.
_USE_WEIGHT = 1.5
# A fact this new has had little chance to be used.
_NEW_AGE = timedelta(days=7)
_NEW_WORTH = 0.5

_INSTRUCTION = re.compile(
    r"\b(?:always|never|must|do not|don['’]t|immer|nie(?:mals)?|muss|toujours|jamais|doit|siempre|nunca|debe|sempre"
    r"|deve|altijd|nooit|zawsze|nigdy|всегда|никогда|нельзя|завжди|ніколи)\b"
    r"|必[须須ず]|禁止|不要|[总總]是|[绝絕絶][对對対]|ないで|항상|절대|반드시",
    re.IGNORECASE,
)
# How things are done here: an order at the start of a clause, or a word for a habit or a preference.
_CONVENTION = re.compile(
    r"(?:^|[.:;,] )(?:run|use|build|test|deploy|start|install|format|lint|release|name|put|keep|write|call|add|avoid"
    r"|ask|answer|reply|check|wrap|follow|make sure|only|no)\b(?! (?:is|was|are|were|has|took|failed|passed)\b)"
    r"|\b(?:prefer\w*|should|conventions?|instead of|rather than|we (?:use|follow|write)|uses|go(?:es)? in|lives? in"
    r"|are (?:named|written|run|stored|kept)|wants|likes|dislikes|hates|requires?"
    r"|verwende\w*|benutze\w*|nutze\w*|ausführen|starte\w*|bevorzug\w*|soll\w*|statt|konvention\w*"
    r"|utilis\w+|lance[rz]?|exécute[rz]?|préf[éè]r\w+|plutôt que|us[ae]r?|usamos|ejecut\w+|prefier\w+"
    r"|en (?:vez|lugar) de|execut[ae]r?|rod[ae]r?|em vez de|convenç\w+|convención|esegui\w*|invece di|gebruik\w*"
    r"|używa\w+|uruchom\w*|использ\w+|запуск\w+|предпочит\w+|вместо|следует|використ\w+)\b"
    r"|使用|[运運]行|[执執]行|命令|指令|[约約]定|[规規][范範]|[优優]先|偏好|喜[欢歡]|[统統]一|一律|[应應][该該]|命名|放在"
    r"|用.{1,30}跑|要[先用加放写寫]|実行|使[ういっ]|規約|コマンド|すること|사용|실행|규칙|선호|명령",
    re.IGNORECASE,
)
# How things stood at one moment.
_STATUS_WORDS = re.compile(
    r"\b(?:today|yesterday|this (?:morning|week)|last (?:night|week)|right now|at the moment|so far"
    r"|(?:is|are|was|were) (?:now |all |still )?(?:green|red|passing|merged|done|finished)|passed|took \d+"
    r"|heute|gestern|aujourd['’]hui|hoy|ayer|hoje|ontem|oggi|ieri|vandaag|gisteren|dzisiaj|wczoraj|сегодня|вчера)\b"
    r"|今天|昨天|[刚剛]才|已完成|已合[并併]|今日|昨日|오늘|어제",
    re.IGNORECASE,
)
_TOOLS = r"pytest|tox|nox|ruff|mypy|jest|vitest|eslint|prettier|tsc|rspec|phpunit|cmake|ctest|bazel|playwright"
# Several launchers are everyday words too, so those count only before a word that a command would have.
_EVERYDAY_WORDS = {"go", "make", "just", "task", "mix", "bundle", "swift", "node", "python", "rails", "rake", "git"}
_COMMAND = re.compile(
    rf"`(?:[a-z.][\w./-]* [^`]+|{'|'.join(sorted(LAUNCHERS))})`|(?<![\w-])--[a-z]{{2}}|(?<![\w.])\./\w|\b(?:{_TOOLS})\b"
    rf"|\b(?:{'|'.join(sorted(LAUNCHERS - _EVERYDAY_WORDS))}) (?!(?:is|was|and|or|has)\b)[a-z-]"
    rf"|\b(?:{'|'.join(sorted(_EVERYDAY_WORDS))}) (?:-\w|(?:test|build|run|lint|check|dev|fmt|vet|install|deploy)\b)",
    re.ASCII,
)
# Where something is: code, an address, a variable or a port.
_REFERENCE_SIGN = re.compile(r"`|://|\b[A-Z]+_[A-Z_]+\b|\w@\w|[a-z]:\d{2,5}\b|\b[Pp]ort \d|\w\(\)", re.ASCII)


def is_instruction(text: str) -> bool:
    """Whether a fact orders or forbids something outright, so that it has to stay in the prompt."""
    return bool(_INSTRUCTION.search(text))


def _kind(text: str) -> int:
    if _STATUS_WORDS.search(text) and not _CONVENTION.search(text):
        return _STATUS
    if _COMMAND.search(text) or _CONVENTION.search(text):
        return _PRACTICE
    return _REFERENCE if paths_in(text) or _REFERENCE_SIGN.search(text) else _PLAIN


def worth(fact: str, use_count: float) -> float:
    """Higher for a fact that should stay longer. That pytest passed yesterday gains nothing from each run of pytest."""
    kind = _kind(facts.strip_prefix(fact))
    written = dates.parse_time(facts.day_of(fact))
    is_new = written is not None and dates.now() - written < _NEW_AGE
    use = 0 if kind == _STATUS else _USE_WEIGHT * math.log2(1 + use_count)
    return kind + use + _NEW_WORTH * is_new
