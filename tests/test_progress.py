from kotovec.progress import meters, progress


def test_work_under_way_shows_its_share_rate_and_time_left():
    with progress("Reading", 200, "B") as advance:
        meters[-1].started -= 10
        advance(50)
        assert meters[-1].percent == 25
        assert str(meters[-1]).startswith("Reading: 25%, 00:30 left, ")
    assert meters == []


def test_a_log_file_gets_a_line_now_and_then_and_no_bar(caplog, capsys):
    with caplog.at_level("INFO", "kotovec"), progress("Reading", 200, "B") as advance:
        advance(20)
        meters[-1].started -= 20
        advance(30)
        advance(30)
    assert [line[:12] for line in caplog.messages] == ["Reading: 25%"]
    assert "\r" not in capsys.readouterr().err
