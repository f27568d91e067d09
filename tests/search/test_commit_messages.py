"""Which commit messages give a reason, and what is kept of them."""

import pytest

from agent_memory_blocks.search.commits.messages import parse

TRAILERS = """
🤖 Generated with [Claude Code](https://example.com/claude-code)

Fixes #12, closes #13
Co-authored-by: Some Body With A Long Name <some@example.com>
Signed-off-by: Another Person Entirely <other@example.com>
Entire-Checkpoint: 0e6b66910244
(cherry picked from commit 0e6b66910244)
"""


@pytest.mark.parametrize(
    "message",
    [
        "Cap retries\n\nThe gateway throttles an account\nafter the seventh attempt.",
        "Pin urllib3 to 1.26 because botocore breaks with 2.x",
        "Round down\n\nUse ROUND_HALF_DOWN to match the totals of the legacy ledger.",
        "Tune the export\n\n- Add a flag\n- Send batches of 500 to avoid the gateway's timeout",
        "Tune the export\n\n- The gateway drops any batch of more than 500 rows",
        "Fix a typo in DB_TIMEOUT\n\nProduction ignored the timeout because the variable was misspelled.",
        "Bump urllib3 from 1.26 to 2.2\n\nOlder versions leak the Proxy-Authorization header on a redirect.",
        "Wiederholungen begrenzen\n\nDas Gateway sperrt das Konto nach dem achten Versuch für eine Stunde.",
        "Ogranicz próby\n\nBramka blokuje konto po ósmej próbie na całą godzinę.",
        "限制重试次数\n\n网关在第八次请求之后会封禁账号一个小时。",
        "リトライを制限\n\n八回目のリクエストでゲートウェイがアカウントを止めます。",
        "Ограничить повторы\n\nШлюз блокирует учётную запись после восьмой попытки на час.",
    ],
)
def test_a_reason(message):
    assert parse(message).has_reason
    assert parse(f"{message}\n{TRAILERS}") == parse(message)


@pytest.mark.parametrize(
    "message",
    [
        "",
        "fix typo",
        "Add a retry limit to the uploader of the storage gateway",
        f"Add a retry limit\n{TRAILERS}",
        "Fix typos\n\nThe word receive was spelled wrongly in three of the comments.",
        "Rework the uploader\n\nIn this commit:\n- Add a retry limit\n- Rename the\n  client class\n- New tests",
        "Rework the uploader\n\nAdds a retry limit to the uploader. Also renames the client and updates the tests.",
        "重构上传\n\n- 新增重试次数的上限\n- 更新客户端的名称和测试",
        "Bump boto3 from 1.1 to 1.2\n\nBumps [boto3](https://example.com) from 1.1 to 1.2.\nIt broke because of a bug.",
        'Revert "Cap retries"\n\nThis reverts commit 0e6b669102440e6b669102440e6b669102440e6b.',
    ],
)
def test_no_reason(message):
    assert not parse(message).has_reason


def test_the_release_notes_that_a_bot_quotes_are_not_kept():
    message = "Update dependency boto3\n\nThe client now retries, because the gateway drops connections."
    assert parse(message, "renovate[bot]") == ("Update dependency boto3", "", False)
    assert parse(message, "coding-agent[bot]").has_reason


@pytest.mark.parametrize("filler", ["word ", "x", "a-", "1 ", "#1", "http://a-1", "\n"])
def test_a_huge_message_is_cut(filler):
    message = parse(f"Subject\x1b[31m\x07\n\nFixes {filler * 500_000}!")
    assert message.subject == "Subject"
    assert len(message.body) <= 4_000
