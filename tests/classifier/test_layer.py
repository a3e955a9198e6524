import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fenlei import limits
from fenlei.catalogue import Refusal
from fenlei.classifier import Change, Layer, classify, count_features, recount
from fenlei.classifier.features import features_of

TEXTS = [f"{a} {b}" for a in ("red apple", "blue sky", "北京烤鸭") for b in ("now", "上海", "7!")]
EDITS = st.dictionaries(st.sampled_from(TEXTS), st.sampled_from([None, *"abcde"]), max_size=4)


def restored(layer):
    counts = count_features(layer.examples())
    return Layer.restore(layer.segmenter, layer.examples(), counts, layer.categories, layer.state)


def verdicts(layer, texts):
    return [classify([layer], text) for text in texts]


def test_planning_changes_nothing(taught, talk):
    layer, asked = taught(talk(5)), list(talk(1))
    before = verdicts(layer, asked), list(layer.examples()), layer.state
    layer.plan(asked[0], "new")
    layer.plan(next(layer.examples()).text, None)
    assert (verdicts(layer, asked), list(layer.examples()), layer.state) == before


def test_repeat_counts_once_and_another_category_moves(taught):
    layer = taught({"hello": "Greeting"})
    assert layer.plan("hello", "greeting") == Change((), (), {}, layer.categories, layer.state)
    move = layer.plan("hello", "other")
    layer.apply(move)
    assert move.added[0].number > move.removed[0].number
    assert layer.sizes() == {"other": 1}


def test_first_spelling_is_kept(taught):
    layer = taught({"one": "Card Arrival", "two": "card_arrival", "three": "CARD ARRIVAL"})
    assert layer.sizes() == {"Card Arrival": 3}
    assert layer.named("card_ARRIVAL") == "Card Arrival"


def test_renaming_changes_only_the_name(taught, talk):
    layer, (text,) = taught(talk(5)), talk(1, "food")
    before = classify([layer], text)
    layer.apply(layer.plan_rename("FOOD", "cooking"))
    assert classify([layer], text).scores["cooking"] == before.scores["food"]


def test_too_many_categories_are_refused_before_anything_is_learned(taught, monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", 2)
    layer = taught({"one": "a", "two": "b"})
    with pytest.raises(Refusal, match="more than 2"):
        layer.learn({"three": "a", "four": "c"})
    assert len(layer) == 2
    assert set(layer.plan("two", "c").categories.values()) == {"a", "c"}


def test_forgetting_takes_out_counts_and_weights(taught, talk, segmenter):
    layer = taught(talk(10))
    before, secret = count_features(layer.examples()), "zyzzyva qoph 7 the goal"
    layer.learn({secret: "sport"})
    layer.learn(later := talk(10))
    layer.learn(dict.fromkeys([secret, *later]))
    assert np.array_equal(count_features(layer.examples()), before)
    own = np.setdiff1d(features_of(segmenter, secret), before.feature)
    assert len(own) and not np.any(layer.memory.table.read(own, 5))
    assert not classify([layer], secret).copy


def test_restored_layer_goes_on_as_the_live_one(taught, talk):
    live, more, asked = taught(talk(40)), talk(3), talk(4)
    copy = restored(live)
    assert live.learn(more) == copy.learn(more)
    assert verdicts(live, asked) == verdicts(copy, asked)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(EDITS, max_size=8))
def test_following_net_changes_gives_the_same_layer(segmenter, history):
    live, follower, changes = Layer(segmenter), Layer(segmenter), []
    for edits in history:
        changes.append(live.learn(edits))
        follower.apply(changes[-1])
    asked = [*TEXTS, "red sky 7"]
    assert list(follower.examples()) == list(live.examples())
    assert verdicts(follower, asked) == verdicts(restored(live), asked) == verdicts(live, asked)
    added = [example for change in changes for example in change.added]
    removed = [example for change in changes for example in change.removed]
    assert np.array_equal(count_features(added, removed), recount(segmenter, live.examples()))


def test_planning_and_applying_is_learning(segmenter, talk):
    planned, learned = Layer(segmenter), Layer(segmenter)
    for text, category in talk(6).items():
        planned.apply(planned.plan(text, category))
        learned.learn({text: category})
    asked = talk(2)
    assert verdicts(planned, asked) == verdicts(learned, asked)


def test_learning_reports_its_progress(segmenter, talk):
    reports = []
    Layer(segmenter).learn(talk(20), progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert set(reports) == {(done, 100) for done in range(1, 101)}


def test_keywords_are_the_telling_words(taught, talk):
    layer = taught(talk(30))
    keywords = layer.keywords("Food", 12)
    assert {"garlic", "noodles"} < set(keywords)
    assert not {"the", "you", "goal"} & set(keywords)
    assert layer.keywords("absent", 5) == []


def test_track_record_holds_the_guess_made_before_learning(segmenter):
    layer = Layer(segmenter)
    for text, category in {"red apple": "fruit", "steel nail": "tool", "apple": "fruit"}.items():
        layer.learn({text: category})
    assert layer.track_record() == [("fruit", None), ("tool", "fruit"), ("fruit", "fruit")]
