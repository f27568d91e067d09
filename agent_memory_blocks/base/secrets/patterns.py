"""The secrets that their own form gives away. Every pattern runs in time proportional to the text."""

from __future__ import annotations

TOKENS = (
    ("AWS access key", "AKIA ASIA ABIA ACCA", r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}"),
    ("GitLab token", "glpat- gldt- glrt- glptt- glcbt- gloas-", r"gl(?:pat|dt|rt|ptt|cbt|oas)-[\w.-]{20,}"),
    ("Anthropic key", "sk-ant-", r"sk-ant-[a-z]+\d*-[\w-]{20,}"),
    (
        "API key",
        "sk- sk_",
        r"sk-(?:(?:proj|svcacct|admin|or-v1|lf)-[\w-]{20,}|[A-Za-z0-9][A-Za-z0-9_]{19,}[\w-]*)|sk_[a-f0-9]{40,}",
    ),
    ("Stripe key", "k_live_ k_test_ whsec_", r"[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[A-Za-z0-9+/]{24,}"),
    ("Slack token", "xox xapp-", r"xox[abeoprs](?:\.xox[bp])?-\d[\w-]{15,}|xapp-\d-[\w-]{20,}"),
    (
        "webhook address",
        "hooks.slack /api/webhooks/",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/[A-Z0-9/]{12,40}/\w{16,}"
        r"|discord(?:app)?\.com/api/webhooks/\d{10,}/[\w-]{30,}",
    ),
    ("Google key", "AIza ya29. GOCSPX- 1//0", r"AIza[\w-]{30,}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}|1//0[\w-]{40,}"),
    ("hub token", "amh_", r"amh_[a-f0-9]{40,}"),
    ("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{30,}"),
    (
        "package registry token",
        "npm_ pypi-Ag rubygems_ dckr_pat_",
        r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{40,}|rubygems_[a-f0-9]{40,}|dckr_pat_[\w-]{20,}",
    ),
    (
        "model provider key",
        "gsk_ xai- pplx- r8_ nvapi- tvly- csk- lsv2_",
        r"(?:gsk_|xai-|pplx-|r8_|nvapi-|tvly-|csk-)[A-Za-z0-9][\w-]{29,}|lsv2_(?:pt|sk)_\w{30,}",
    ),
    (
        "mail service key",
        "SG. key- -us xkeysib-",
        r"SG\.[\w-]{16,40}\.[\w-]{30,}|key-[a-f0-9]{32}\b|[a-f0-9]{32}-us\d{1,2}\b|xkeysib-[\w-]{40,}",
    ),
    ("Twilio key", "SK", r"SK[a-f0-9]{32}\b"),
    ("Telegram token", ":AA", r"(?:bot)?\d{8,10}:AA[\w-]{30,}"),
    (
        "cloud token",
        "_v1_ hvs. hvb. dapi LTAI AKID sbp_ sb_secret_ nfp_ tskey- dp. pscale_ .atlasv1.",
        r"do[opr]_v1_[a-f0-9]{40,}|hv[sb]\.[\w-]{24,}|dapi[a-f0-9]{32}|LTAI[A-Za-z0-9]{12,}"
        r"|AKID[A-Za-z0-9]{28,}"
        r"|sbp_[a-f0-9]{40}|sb_secret_[\w-]{20,}|nfp_\w{30,}|tskey-[a-z]+-[\w-]{20,}|dp\.(?:pt|st|sa)\.[\w.]{30,}"
        r"|pscale_(?:tkn|pw)_[\w.-]{30,}|[A-Za-z0-9]{14}\.atlasv1\.[\w-]{40,}",
    ),
    (
        "service token",
        "shp lin_api_ ntn_ secret_ ATATT sntry glsa_ PMAK- sq0 figd_ NRAK-",
        r"shp(?:at|ss|ca|pa)_[a-f0-9]{32}|lin_api_\w{30,}|(?:ntn|secret)_[A-Za-z0-9]{40,}|ATATT[\w=-]{40,}"
        r"|sntry[su]_[\w+/=]{40,}|glsa_\w{32,}|PMAK-[\w-]{40,}|sq0(?:atp|csp)-[\w-]{22,}"
        r"|figd_[\w-]{30,}|NRAK-[A-Z0-9]{27}",
    ),
    ("private key", "AGE-SECRET", r"AGE-SECRET-KEY-1[A-Z0-9]{50,}"),
    ("JSON web token", "eyJ", r"eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,}"),
)
"""Tokens that their vendors mark with a prefix. Each row is the kind of token, its cues and its pattern.

The cues are separated by spaces, and every match contains one of them. A pattern is matched at the start of a word.
"""
MIN_TOKEN_CHARS = 16
"""No pattern in TOKENS matches fewer characters than this."""

PRIVATE_KEY = (
    r"-----BEGIN[A-Z0-9 ]{0,30} PRIVATE KEY(?: BLOCK)?-----"
    # The key itself must follow: a note about the format is not a key.
    r"(?=[\s\S]{0,200}?[A-Za-z0-9+/]{16})(?:(?:[^-]++|-(?!----))*+-----END[A-Z0-9 ]{0,50}-----"
    r"|(?:\s++[A-Za-z0-9+/=]{16,}+)++)"
)
# A tag that is never closed hides the rest of its paragraph or bullet, unless a sentence only mentions the tag.
PRIVATE_SPAN = (
    r"(?<!`)<private>(?:[^<]++|<(?!/?private>))*+</private>"
    r"|(?:(?<![^\r\n])<private>\s*+|(?<!`)<private>(?=\w))(?:[^\r\n]++|\r?\n(?![\r\n]|- |\Z))*+"
)
