import pytest


@pytest.mark.encoder
def test_the_demo_signals_its_three_events_serves_on_and_keeps_nothing(monitor, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    elsewhere = {"MONITOR_LANGUAGES": "es", "MONITOR_PLACES__WATCH": "ES", "MONITOR_PLACES__KEEP": "inside"}
    demo = monitor("demo", module="monitor", env={"TMPDIR": scratch} | elsewhere)
    expected = {("flu", "rise", "US-CO"), ("earthquake", "burst", "US-NV"), ("lisinopril", "pair", None)}
    demo.wait_for(
        lambda: expected <= {(each["term"], each["kind"], each.get("region")) for each in demo.printed()}
    )
    assert demo.get("/readyz")[0] == 200
    assert list(scratch.glob("monitor-demo-*"))
    demo.stop()
    assert not list(scratch.glob("monitor-demo-*")) and not (tmp_path / "state").exists()
