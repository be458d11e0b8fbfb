import pytest


@pytest.mark.encoder
def test_the_demo_signals_its_two_outbreaks_serves_on_and_keeps_nothing(monitor, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    demo = monitor("demo", module="monitor", env={"TMPDIR": scratch})
    demo.wait_for(lambda: any(signal["term"] == "earthquake" for signal in demo.printed()))
    found = [(signal["task"], signal["term"], signal["kind"]) for signal in demo.printed()]
    assert {("phm", "flu", "rise"), ("crisis", "earthquake", "burst")} <= set(found)
    assert demo.get("/readyz")[0] == 200
    assert list(scratch.glob("monitor-demo-*"))
    demo.stop()
    assert not list(scratch.glob("monitor-demo-*")) and not (tmp_path / "state").exists()
