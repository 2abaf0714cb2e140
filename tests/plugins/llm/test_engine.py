import pytest

from roomtone import RoomtoneError, open_worker
from roomtone_plugins.llm import engine


def test_a_processor_without_avx2_gets_a_sentence_and_no_crash(tmp_path, monkeypatch):
    (info := tmp_path / "cpuinfo").write_text("flags\t: fpu sse4_2 avx f16c\n")
    monkeypatch.setattr(engine, "_CPU_INFO", info)
    monkeypatch.setattr(engine.platform, "machine", lambda: "x86_64")
    with pytest.raises(RoomtoneError, match="needs a processor with AVX2"):
        engine.Server(tmp_path, "key", 512, False)
    monkeypatch.setattr(engine.platform, "machine", lambda: "aarch64")
    assert not engine._lacks_avx2()


@pytest.mark.real
@pytest.mark.skipif("sys.platform != 'linux'")
async def test_a_libgomp_that_cannot_be_loaded_is_named_with_its_package(tmp_path):
    (tmp_path / "libgomp.so.1").touch()
    target, env = f"{engine.__name__}:Server", {"LD_LIBRARY_PATH": str(tmp_path)}
    with pytest.raises(RoomtoneError, match="apt install libgomp1"):
        async with open_worker(target, tmp_path, "key", 512, False, env=env):
            pass
