from fenlei.evaluation.progress import Confusion, summarise


def test_an_empty_record_has_nothing_to_say():
    summary = summarise([])
    assert (summary.guesses, summary.hit_rate) == (0, 0)
    assert summary.confusions == summary.teach_next == []


def test_the_hit_rate_is_of_the_latest_guesses():
    summary = summarise([("a", "b")] * 500 + [("a", "a")] * 90 + [("a", None)] * 10)
    assert (summary.guesses, summary.hit_rate) == (100, 0.9)


def test_confusions_come_commonest_first_and_leave_out_unknown():
    record = [("a", "b"), *[("c", "a")] * 2, *[("b", None)] * 5]
    assert summarise(record).confusions == [Confusion("c", "a", 2), Confusion("a", "b", 1)]


def test_a_confusion_taught_away_long_ago_is_dropped():
    summary = summarise([("a", "b")] * 50 + [("a", "a")] * 1000)
    assert summary.confusions == summary.teach_next == []


def test_the_category_likeliest_to_be_missed_is_taught_next():
    often, once = [("often", "fine")] * 9 + [("often", "often")], [("once", None)]
    rarely = [("rarely", "fine")] * 20 + [("rarely", "rarely")] * 200
    record = [*rarely, *once, *often, ("fine", "fine")]
    assert summarise(record).teach_next == ["often", "once", "rarely"]
