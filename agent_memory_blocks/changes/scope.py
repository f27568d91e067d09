"""Recognize a fact that is about the project at hand, and so is wrong in the global scope."""

from __future__ import annotations

import re

_THIS_PROJECT = re.compile(
    "|".join(
        [
            r"\b(?:this|the current) (?:git )?(?:(?:mono)?repo(?:sitory)?|project|code ?base|workspace)\b",
            r"\bour (?:(?:mono)?repo(?:sitory)?|code ?base)\b",
            r"\bthis (?:app|service|package|library|crate)\b",
            r"\bdiese[sm]? (?:repo(?:sitory)?|projekts?)\b",  # German
            r"\bce (?:repo|dépôt|projet)\b",  # French
            r"\b[nd]?es[ts]e (?:repo(?:sit[oó]rio)?|proyecto|projeto)\b",  # Spanish, Portuguese
            r"\bquest[oa] (?:repo(?:sitory)?|progetto)\b",  # Italian
            r"\bdit (?:repo|project)\b",  # Dutch
            r"\bэт(?:от|ом|ого) (?:репо|проект)",  # Russian
            r"(?:[这這][个個]|(?<![版基脚腳文样樣成])本|[当當]前|此)\s?(?:[项項]目|專案|[仓倉][库庫]|代[码碼][库庫]|repo)",
            r"(?:この|本)(?:リポジトリ|レポジトリ|プロジェクト)",
            r"(?<!\w)이 ?(?:저장소|프로젝트|레포|리포지토리)",
        ]
    ),
    re.IGNORECASE,
)


def speaks_of_this_project(text: str) -> bool:
    return _THIS_PROJECT.search(text) is not None
