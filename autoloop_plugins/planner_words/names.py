"""Names that are written alike in every language: agents, models and zones."""

from .grammar import AGENT, one_of, unnamed

NAMED_AGENT = rf"(?P<agent>{AGENT})(?:[ -]?(?:code|cli))?(?![a-z0-9]|-[a-z0-9])"
_SUFFIX = r"(?:[.-]?[a-z0-9]){0,40}+"
_MODELS = (
    rf"(?:gpt-?[0-9]|o[134](?![a-z0-9])|claude-(?!code)[a-z0-9]|(?:gemini|qwen|glm|kimi-k|grok|llama)-?[0-9]"
    rf"|deepseek-[a-z]|(?:sonnet|opus|haiku)-[0-9]){_SUFFIX}|(?:sonnet|opus|haiku)(?![a-z]| [0-9])"
)
MODEL = f"(?P<model>{_MODELS})"
PRODUCT = unnamed(NAMED_AGENT, _MODELS, "claude(?: code)?|codex|gemini|copilot")
PROFILE = "(?P<profile>[a-z0-9][a-z0-9_-]{0,40})"

# CST, IST and BST each name more than one zone.
ABBREVIATIONS = {
    **dict.fromkeys(("utc", "gmt"), "UTC"),
    **dict.fromkeys(("pt", "pst", "pdt"), "America/Los_Angeles"),
    **dict.fromkeys(("et", "est", "edt"), "America/New_York"),
    **dict.fromkeys(("cet", "cest"), "Europe/Paris"),
    "jst": "Asia/Tokyo",
    "kst": "Asia/Seoul",
    "sgt": "Asia/Singapore",
    "hkt": "Asia/Hong_Kong",
}
ZONE = (
    rf"{one_of(ABBREVIATIONS)}(?![a-z]| ?[+-] ?[0-9])"
    r"|(?:africa|america|asia|australia|europe|pacific)(?:/[a-z_]{2,20}){1,2}"
)
# Each zone with its names in English, Japanese and Chinese.
_PLACES = {
    "America/New_York": ("new york|nyc|eastern|us eastern", "ニューヨーク|米国東部", "纽约|美东"),
    "America/Chicago": ("chicago|us central", "シカゴ", "芝加哥"),
    "America/Los_Angeles": (
        "los angeles|san francisco|pacific|us pacific",
        "ロサンゼルス|太平洋",
        "洛杉矶|美西|太平洋",
    ),
    "Europe/London": ("london|uk", "ロンドン|英国", "伦敦|英国"),
    "Europe/Paris": ("paris|central european", "パリ", "巴黎"),
    "Europe/Berlin": ("berlin", "ベルリン|ドイツ", "柏林|德国"),
    "Asia/Kolkata": ("india", "インド", "印度"),
    "Asia/Singapore": ("singapore", "シンガポール", "新加坡"),
    "Asia/Shanghai": ("beijing|shanghai|china", "北京|上海|中国", "北京|上海|中国"),
    "Asia/Hong_Kong": ("hong kong", "香港", "香港"),
    "Asia/Taipei": ("taipei|taiwan", "台北|台湾", "台北|台湾"),
    "Asia/Seoul": ("seoul|korea", "ソウル|韓国", "首尔|韩国"),
    "Asia/Tokyo": ("tokyo|japan", "東京|日本", "东京|日本"),
    "Australia/Sydney": ("sydney", "シドニー", "悉尼"),
}
ENGLISH_PLACES, JAPANESE_PLACES, CHINESE_PLACES = (
    {name: zone for zone, names in _PLACES.items() for name in names[column].split("|")}
    for column in range(3)
)

SUSPECT = (
    rf"(?<![a-z0-9])(?:{_MODELS}|{ZONE}|sonnet|opus|haiku|claude|codex|gemini|opencode|qwen|copilot|deepseek"
    r"|c[sd]t|m[sd]t|ist|bst|ae[sd]t|utc|gmt|every ?[0-9]+[a-z]*|[0-9.]+ ?(?:[smhdw]|min|hrs?|[ap]m)"
    r"|profile|rrule)(?![a-z0-9])|[0-9]:[0-9]{2}(?![0-9])"
    r"|[0-9]-[0-9]{2}-[0-9]|\*[ /][*0-9]|@(?:every|in|at)\b"
    r"|(?<![0-9/])[01]?[0-9]/[0-3]?[0-9](?![0-9])"
)
