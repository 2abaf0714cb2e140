import pytest

from roomtone.errors import MisuseError
from roomtone.loading.configuration import Configuration
from roomtone.storage.paths import Paths
from roomtone.storage.settings import store_setting

CLEAN = '[wake]\nname = "Zoë"\n\n[llm]\nprovider = "none"\n'


@pytest.fixture
def load(home):
    def load(content, *overrides):
        data = content.encode() if isinstance(content, str) else content
        (home / "settings.toml").write_bytes(data)
        return Configuration.load(Paths.under(home), overrides)

    return load


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        '[Wake]\nNAME = " Zoë "\n[ LLM ]\n  Provider="None"',
        'wake.name = "Zoë"\nllm.provider = "none"',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(load, saved):
    settings = load(saved).settings
    assert (settings["wake"].name, settings["llm"].provider) == ("Zoë", "none")


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ('[wake]\nnmae = "ada"', "Did you mean wake.name?"),
        ('[waek]\nname = "ada"', "Did you mean wake.name?"),
        ('name = "ada"', "Did you mean wake.name?"),
        ("speed = 2", "Did you mean tts.speed?"),
        ('[audio]\nvoice = "a"', "Did you mean tts.voice or"),
        ('wake_name = "ada"', "Did you mean wake.name?"),
        ('[wake]\nword = "ada"', "[wake] has name."),
        ("volume = 50", "`roomtone config` lists them all."),
        ('colour = "red"', "`roomtone config` lists them all."),
        ("[wake]\n\nname = ada", "line 3"),
        ('[wake]\nname = "a"\nName = "b"', "twice"),
        ('[wake]\nname = "42"', "needs letters"),
        ("[server]\nport = 70000", "server.port"),
        ('[plugins]\ndisabled = ["timer"]', "Did you mean timers?"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN.encode("latin-1"), "UTF-8"),
        pytest.param("#" * 1_000_001, "limit", id="huge"),
    ],
)
def test_a_mistake_is_named_and_never_ignored(load, content, complaint):
    with pytest.raises(MisuseError) as refusal:
        load(content)
    assert complaint in str(refusal.value)


def test_an_override_beats_the_file_and_stays_text(load):
    settings = load(
        CLEAN, "wake.name=a=b", "log.audio=yes", "plugins.disabled=clock, lists"
    ).settings
    assert settings["wake"].name == "a=b"
    assert settings["log"].audio is True
    assert settings["plugins"].disabled == ["clock", "lists"]


def test_an_absent_plugins_table_does_not_stop_the_start(load):
    assert "[doorbell]" in load("[doorbell]\npin = 4").warnings[0]
    assert not load('[stt]\nmodel = "small"\n[plugins]\ndisabled = ["stt"]').warnings


def test_saving_one_setting_keeps_the_users_comments_and_spelling(home):
    file = home / "settings.toml"
    file.write_text('# Mine\n[Wake]\nName = "ada"  # after her\n')
    store_setting(file, "wake", "name", 'say "hi"')
    assert file.read_text() == '# Mine\n[Wake]\nName = "say \\"hi\\""  # after her\n'


@pytest.mark.parametrize("written", ["22", "22:00:00", '"22:00"', '" 10 P.M."', '"10.00pm"'])
def test_an_hour_is_not_taken_for_seconds_after_midnight(home, written):
    (home / "settings.toml").write_text(f"[quiet]\nstart = {written}\n")
    assert str(Configuration.load(Paths.under(home)).settings["quiet"].start) == "22:00:00"


@pytest.mark.parametrize("written", ["22.3", '"25:00"', '"13 pm"', '"late"', "true"])
def test_what_is_no_time_of_day_is_refused(home, written):
    (home / "settings.toml").write_text(f"[quiet]\nstart = {written}\n")
    with pytest.raises(MisuseError, match=r"quiet\.start"):
        Configuration.load(Paths.under(home))
