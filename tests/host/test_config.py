import pytest

from autoloop_core.host.config.compiler import compile_file
from autoloop_core.host.plugins import Plugins
from autoloop_core.model.config import Access, Limits
from autoloop_core.model.errors import BadInput
from autoloop_core.system.home import Home

RULE = '[rules.a]\non = { type = "x" }\nprompt = "Go."\n'
BASE = f'agent = "demo"\ntimezone = "UTC"\n{RULE}'
PLUGINS = Plugins()


@pytest.fixture
def compiled(tmp_path):
    def compile_text(text):
        return compile_file(Home.at(tmp_path), text if isinstance(text, bytes) else text.encode(), PLUGINS)

    return compile_text


def test_the_defaults_are_the_safe_ones(compiled, tmp_path):
    config = compiled(BASE).config
    (rule,) = config.rules
    assert (rule.access, rule.emits, rule.folder) == (Access("read", False), (), str(tmp_path / "work" / "a"))
    assert config.limits == Limits(2, 3600, 5, 20, 100, 500, 10, 100, 1000)
    assert config.http is None


def test_the_listener_defaults_to_loopback(compiled):
    assert compiled(BASE + "[http]").config.http == ("127.0.0.1", 8737)


def test_a_file_as_people_save_it_gives_the_same_config(compiled):
    clean = (
        f'agent = "demo"\ntimezone = "Asia/Tokyo"\n{RULE}permissions = "edit"\n[limits]\ntimeout = "30m"\n'
    )
    typed = clean.replace("Asia/Tokyo", "asia/tokyo").replace("edit", "Edit").replace("30m", "３０Ｍ")
    assert compiled(typed.replace("\n", "\r\n").encode("utf-8-sig")) == compiled(clean)


def test_the_environment_does_not_change_the_config(compiled, monkeypatch):
    monkeypatch.setenv("language", "ja")
    monkeypatch.setenv("LANGUAGE", "zh")
    assert compiled(BASE).config.language == "en"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is none; `autoloop init`"),
        ("agent = ", "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (BASE.encode("utf-16"), "not UTF-8; save it as UTF-8"),
        (BASE + r'workdir = "C:\Users\me"', "holds backslashes in 'single quotes'"),
        (BASE + r'workdir = "D:\code"', "holds backslashes in 'single quotes'"),
        (BASE.replace("rules.a", "rules.Nul"), "`Nul` cannot be a folder's name on Windows"),
        (BASE.replace("rules.a", 'rules."com1.x"'), "cannot be a folder's name"),
        (BASE.replace("rules.a", 'rules."a."'), "cannot be a folder's name"),
        (BASE + RULE.replace("rules.a", "rules.A"), "`a` and `A` would share a folder"),
        (BASE + 'env.autoloop_run = "r1"', "no AUTOLOOP_ prefix"),
        ('agnet = "demo"', "unknown key `agnet`; did you mean `agent`?"),
        ('_env_file = "x"', "unknown key `_env_file`"),
        (BASE + 'permisions = "edit"', "rules.a: unknown key `permisions`; did you mean `permissions`?"),
        (BASE + 'permissions = "all"', "rules.a.permissions: must be 'read', 'edit' or 'full'"),
        (BASE + 'agent = "cluade"', "did you mean `claude`?"),
        (RULE, "rules.a.agent: no agent is chosen"),
        (BASE.replace('prompt = "Go."', ""), "rules.a.prompt: is missing"),
        (BASE.replace('type = "x"', 'source = "clu"'), "no source `clu`; did you mean `cli`?"),
        (BASE.replace('type = "x"', ""), "rules.a.on: it is empty"),
        (BASE.replace("rules.a", 'rules."../a"'), "a name is up to 64"),
        (BASE.replace("UTC", "Mars/Base"), "timezone: there is no zone `Mars/Base`"),
        (BASE + "[limits]\ntimeout = 60", 'limits.timeout: give a duration with its unit, such as "60m"'),
        (BASE + "[limits]\nusd_per_day = inf", "limits.usd_per_day: must be a finite number"),
        (BASE + "[limits]\nconcurrency = 0", "limits.concurrency: must be greater than 0"),
        (BASE + "limits = { usd_per_day = 21 }", "rules.a.limits: `usd_per_day` is above the total"),
        (BASE + 'permissions = "edit"\nworkdir = ".."', "a run could widen its rule"),
        (BASE + 'agent = "c"\n[agents.c]\nuse = "command"\nargv = ["x"]', 'set permissions = "full"'),
        (BASE + '[sources.s]\nuse = "http"', "sources.s: token: is missing"),
        (BASE + '[sources.s]\nuse = "http"\ntokn = "env:A"', "did you mean `token`?"),
        (BASE + '[sources.cli]\nuse = "http"\ntoken = "env:A"', "that source is built in"),
        (BASE + 'env = { AUTOLOOP_RUN = "r1" }', "`AUTOLOOP_RUN` cannot be set"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_broken_file_gets_one_line_that_names_the_place(compiled, text, message):
    with pytest.raises(BadInput) as refusal:
        compiled(text)
    assert message in str(refusal.value)
    assert "config.toml: " in str(refusal.value) and "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "text", ['[sources.s]\nuse = "http"\ntoken = "canary-123"', 'env = { GH_TOKEN = "canary-123" }']
)
def test_a_secret_written_in_the_file_is_refused_and_not_repeated(compiled, text):
    with pytest.raises(BadInput, match="keyring:NAME") as refusal:
        compiled(BASE + text)
    assert "canary" not in str(refusal.value)


def test_a_part_that_cannot_work_is_a_problem_and_the_rest_compiles(compiled):
    config, problems, _ = compiled(
        BASE + 'workdir = "gone"\n[sources.s]\nuse = "nothing"\nkey = "canary-123"'
    )
    assert [problem.split(":")[0] for problem in problems] == ["sources.s", "rules.a.workdir"]
    assert len(config.rules) == 1 and "canary" not in repr(config)
