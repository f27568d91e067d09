"""What a fact is worth in a full block, by its kind and its use."""

from __future__ import annotations

import math
import re
from datetime import timedelta

from agent_memory_blocks.base import dates
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.upkeep.usage import LAUNCHERS, paths_in

# The worth of each kind of fact, if no session has used it.
_STATUS, _PLAIN, _REFERENCE, _PRACTICE, _RISK = range(5)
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
# These words tell how things are, or were, and order nothing.
_DESCRIPTION = re.compile(
    r"\b(?:(?:it|that|this|they) (?:always|never) (?:does|do|has)(?= *(?:$|[.,;)]|on\b|when\b))|as always"
    r"|(?:always|never) (?:(?:is|are)(?= *(?:$|[.,;)]|(?:on|at|when|after)\b))|was|were|been"
    r"|fails|failed|breaks|broke|happens|happened|took|seems?|passes"
    r"|passed|worked|red|green|slow|flaky|late|down|broken)|must (?:have been|be (?:flaky|down|broken))"
    r"|(?:i|we) (?:still )?(?:do not|don['’]t) (?:know|understand|see)"
    r"|wie immer|immer noch|noch (?:immer|nie)|immer (?:rot|langsam|wieder)|comme toujours|toujours (?:pas|rouge)"
    r"|como si?empre|come sempre|zoals altijd|jak zawsze|как всегда)\b|[总總]是(?:失[败敗]|很慢|[红紅])",
    re.IGNORECASE,
)
# What can do harm that is hard to make good.
_RISK_WORDS = re.compile(
    r"\b(?:irreversibl\w+|irrecoverabl\w+|unrecoverabl\w+|destructive|danger\w*|risky|unsafe|beware|be careful|caution"
    r"|(?:careful|warning|important)(?=[:!,])|(?:no|without(?: a)?) (?:backups?|undo|rollback|way back)|not backed up"
    r"|(?:cannot|can['’]t|can not) be (?:undone|reverted|restored|recovered|rolled back)|data loss|loses? data"
    r"|wipes|destroys|corrupts|overwrites|permanently|(?:real|live) (?:money|customers?|cards|users|payments)"
    r"|(?:hits|touches|writes to|points (?:at|to)|shared with|takes down|breaks) (?:the )?prod(?:uction)?"
    r"|vorsicht|achtung|gefährlich|unwiderruflich|datenverlust|keine? (?:backups?|sicherung\w*)|nicht rückgängig"
    r"|irréversibles?|perte de données|(?:pas de|aucune|sans) sauvegardes?|cuidado|peligros\w+|perigos\w+|pericolos\w+"
    r"|irrevers[ií]v\w+|irreversibil\w+|(?:sin|no tiene|no hay) copias? de seguridad|sem backups?|attenzione|gevaarlijk"
    r"|onomkeerba\w+|nieodwracaln\w+|niebezpieczn\w+|осторожно|опасн\w+|необратим\w*|нет (?:бэкап|резервн)\w+"
    r"|небезпечн\w+|незворотн\w+)\b"
    r"|危[险險険]|不可逆|[没沒]有[备備]份|[无無]法(?:恢[复復]|撤[销銷]|回[滚滾])|小心|元に戻せ|バックアップ[がは](?:ない|あり)"
    r"|위험|되돌릴 수 없|백업이? 없",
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
    r"|(?:is|are|was|were) (?:now |all |still |always )?(?:green|red|passing|failing|broken|down|merged|done|finished)"
    r"|passed|took \d+|this (?:afternoon|evening|sprint)|tonight|tomorrow|just now|in progress|wip|halfway through"
    r"|(?:^|(?<=\bam )|(?<=\bare )|(?<=\bis )|(?<=['’]m )|(?<=['’]re )|(?<=currently )|(?<=still ))"
    r"(?:debugging|investigating|working on|looking into|waiting (?:for|on)|trying to|fixing|refactoring|blocked)"
    r"(?! (?:is|needs|requires|takes|works|tips?)\b)"
    r"|gerade|im moment|diese woche|en ce moment|en cours|en train d|ce matin|ahora mismo|en este momento|esta mañana"
    r"|neste momento|in questo momento|op dit moment|w tej chwili|сейчас|зараз"
    r"|heute|gestern|aujourd['’]hui|hoy|ayer|hoje|ontem|oggi|ieri|vandaag|gisteren|dzisiaj|wczoraj|сегодня|вчера)\b"
    r"|今天|昨天|[刚剛]才|已完成|已合[并併]|今日|昨日|오늘|어제|正在|今朝|(?:作業|調査|対応|デバッグ)中|지금",
    re.IGNORECASE,
)
# These words mark a passing state too, unless the fact says where something is or how it is done.
_FOR_NOW = re.compile(
    r"\b(?:currently|for now|temporarily|momentan|derzeit|zurzeit|aktuell|actuellement|actualmente|atualmente"
    r"|attualmente|momenteel|obecnie)\b|目前|[暂暫][时時]|現在|현재",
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
    return bool(_INSTRUCTION.search(text if _RISK_WORDS.search(text) else _DESCRIPTION.sub("", text)))


def _kind(text: str) -> int:
    if _RISK_WORDS.search(text):
        return _RISK
    if _STATUS_WORDS.search(text) and not _CONVENTION.search(text):
        return _STATUS
    if _COMMAND.search(text) or _CONVENTION.search(text):
        return _PRACTICE
    if paths_in(text) or _REFERENCE_SIGN.search(text):
        return _REFERENCE
    return _STATUS if _FOR_NOW.search(text) else _PLAIN


def worth(fact: str, use_count: float) -> float:
    """Higher for a fact that should stay longer. That pytest passed yesterday gains nothing from each run of pytest."""
    kind = _kind(facts.strip_prefix(fact))
    written = dates.parse_time(facts.day_of(fact))
    is_new = written is not None and dates.now() - written < _NEW_AGE
    use = 0 if kind == _STATUS else _USE_WEIGHT * math.log2(1 + use_count)
    return kind + use + _NEW_WORTH * is_new
