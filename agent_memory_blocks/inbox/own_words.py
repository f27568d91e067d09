"""Find the user's own words in a prompt: what is left without pasted logs, plans, reviews and code."""

from __future__ import annotations

import re
from collections.abc import Iterator

from agent_memory_blocks.context.markers import unframed
from agent_memory_blocks.hosts.messages import typed_text

# People type before and after what they paste. So of a longer prompt, only the first and the last paragraph count.
_TYPED_CHARS = 1_200
_MAX_PARAGRAPH_CHARS = 900
_MAX_TAGS = 20
_BLOCKS = r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|```.*?```|\"\"\".*?\"\"\""
# A line of a log, a terminal, a diff, a table, a quotation or a program.
_PASTED_LINE = r"""(?x)
    ^(?:[ ]{2,}|\t)(?![ \t]*[-*\d])
  | ^\s*(?:[>|$❯⏺⎿●│┃╭╰✓✗✘×⚠{}<] | // | /\* | \*[ ]@ | --[ ] | @@ | [-+]{3} | === | \+ | -(?![- \d]))
  | ^\s*(?:[-*][ ]|\d+\.[ ])?(?:\*\*[^*]+\*\*|\[[ x]\])
  | ^\s*(?:\[?\d{2,4}[-:/]\d\d[-:/]\d\d | \[[\w:. /-]+\][ ] | at[ ]\S+[ ]\( | File[ ]" | [\w./-]+\.\w+[:(]\d+)
  | ^\s*(?:(?:npm[ ])?(?:WARN|INFO|DEBUG|ERROR|FAIL|TODO|FIXME) | (?i:hint|fatal|remote|help):)
  | ^\s*\w*(?i:warning|error|exception): | (?:[{}]|\);|=>|\\)\s*$
  | ^\s*(?:def|func|fn|class|const|let|var|import|return|assert)[ ].*[(=:;]
"""
# The rest of the prompt is someone else's document.
_DOCUMENT_START = r"""(?mx)
    ^\#{2,4}[ ]\S | ^\#[ ]\S.*\n\n?\S | ^[^\w\n]{0,9}(?:High|Medium|Low)[ ]Severity | ^-{3,}[ ]*$
  | ^You[ ]are[ ]an?[ ] | ^你是一[个個名位]
"""
# The words that announce pasted text. They are followed by a colon.
_INTRODUCTION = r"""(?ix)
    (?:\b(?:feedback|comments?|review\w*|findings?|says?|said|wrote|writes|reads?|suggest\w*|output|prints?|logs?
      |errors?|warnings?|message|ticket|issue|spec|plan|report|readme|docs?|translate|proofread|getting|got|seeing
      |following|copilot|coderabbit|bugbot|text|copy|say)\b
      |[说說写寫]|留言|[评評][论論]|意[见見]|[报報][错錯告]|日[志誌]|[输輸]出|需求|如下|翻[译譯]|文案|提示|一句|[计計][划畫])
    [^:：.。!?\n]{0,45}(?::(?=\s)|：)
"""
# Unless it is the user who says it.
_SPEAKS_FOR_SELF = r"""(?ix)
    \b(?:I|we)(?:'ve|[ ]have)?[ ](?:\w+[ ])?(?:say|said|told)\b | \bmy[ ]feedback | \b[a-z]+\.md\b
  | 我再?[说說] | [写寫][到进進入]
"""
_PERSON = r"(?i)\b(?:i|me|my|we|us|our|you|your|please|let's)\b|[我你咱]"
_CODE_NAME = r"[a-z][A-Z]|\w[_/]\w"
_MIN_REVIEW_CHARS = 180
_QUOTATION = r'"[^"\n]{25,}"|“[^”\n]{12,}”|「[^」\n]{12,}」'


def _paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in re.split(r"\n[ \t]*\n", text) if paragraph.strip()]


def _without_introduced_text(paragraphs: list[str]) -> Iterator[str]:
    """Leave out what follows words such as "the reviewer says:". The last paragraph may be the user's again."""
    for index, paragraph in enumerate(paragraphs):
        introduction = re.search(_INTRODUCTION, paragraph + "\n")
        if not introduction or re.search(_SPEAKS_FOR_SELF, paragraph[: introduction.end()]):
            yield paragraph
            continue
        yield paragraph[: introduction.end()]
        later = paragraphs[index + (1 if paragraph[introduction.end() :].strip() else 2) :]
        # A typed remark speaks of someone, or begins carelessly.
        if later and (later[-1][0].islower() or re.search(_PERSON, later[-1])):
            yield later[-1]
        return


def _is_review_comment(paragraph: str) -> bool:
    """Reviewers' comments are pasted with no word of introduction. They are long, name code, and name no person."""
    is_formal = len(paragraph) >= _MIN_REVIEW_CHARS and paragraph[0].isupper() and not re.search(_PERSON, paragraph)
    return is_formal and re.search(_CODE_NAME, paragraph) is not None


def own_paragraphs(prompt: str) -> list[str]:
    """The paragraphs that the user typed."""
    if "Implement the following plan" in prompt:
        return []
    text = re.sub(r"^/[\w:-]+\s|\[(?:Image|Pasted text) #[^]\n]{1,30}\]", "", typed_text(prompt)).replace("\r\n", "\n")
    text = re.sub(_BLOCKS, "\n\n", text)
    for tag in list(dict.fromkeys(re.findall(r"</([a-z][\w-]*)>", text)))[:_MAX_TAGS]:
        text = unframed(text, f"<{tag}", f"</{tag}>")
    if document := re.search(_DOCUMENT_START, text):
        text = text[: document.start()]
    paragraphs = list(_without_introduced_text(_paragraphs(text)))
    if len(text) > _TYPED_CHARS and len(paragraphs) > 2:
        paragraphs = [paragraphs[0], paragraphs[-1]]
    typed = []
    for paragraph in paragraphs:
        lines = paragraph.split("\n")
        kept = [line for line in lines if not re.search(_PASTED_LINE, line[:_MAX_PARAGRAPH_CHARS])]
        # A line of prose in the midst of a log belongs to the log.
        if 2 * len(kept) <= len(lines):
            kept = [line for line in kept if line in (lines[0], lines[-1])]
        if 0 < len(joined := "\n".join(kept).strip()) <= _MAX_PARAGRAPH_CHARS and not _is_review_comment(joined):
            typed.append(joined)
    return typed


def without_quotations(sentence: str) -> str:
    """The sentence without the long quotations in it, which are someone else's words or a text for the product."""
    return re.sub(_QUOTATION, '""', sentence)
