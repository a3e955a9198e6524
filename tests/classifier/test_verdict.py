import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fenlei.classifier import Layer, Verdict, classify, explain

ADVERT = "Earn 500 dollars a day from your sofa, write to my manager for the details"


def labels(layers, texts):
    return {text: classify(layers, text).label for text in texts}


def hit_rate(layers, texts):
    return np.mean([classify(layers, text).label == own for text, own in texts.items()])


def test_nothing_taught_gives_no_label(segmenter):
    assert classify([], "hello") == classify([Layer(segmenter)], "hello") == Verdict(None, 0.0, {})


def test_a_few_names_teach_others_of_their_kind(taught):
    kinds = {"城市": "北京 上海 广州 深圳", "人名": "张三 李四 赵五", "河流": "长江 黄河 黄浦江"}
    layer = taught({name: kind for kind, names in kinds.items() for name in names.split()})
    expected = {"杭州": "城市", "成都": "城市", "王五": "人名", "刘备": "人名", "淮河": "河流"}
    assert labels([layer], [*expected, "qwerty"]) == {**expected, "qwerty": None}


def test_three_examples_each_are_enough_to_tag_but_not_to_remove(taught):
    spam = "加微信领取免费红包，每天赚500元", "兼职刷单日赚300，加我微信", "低价代开发票，联系QQ"
    ham = "今天晚上大家一起吃饭吗", "这个问题我明天再看一下", "谢谢，文档已经收到了"
    layer = taught(dict.fromkeys(spam, "spam") | dict.fromkeys(ham, "ham"))
    verdict = classify([layer], "招聘兼职，日赚200，加QQ联系")
    assert (verdict.label, verdict.seasoned) == ("spam", False)
    assert 0.7 < verdict.confidence < 0.99
    assert classify([layer], "明天几点开会？").label == "ham"


@pytest.mark.parametrize("filler", [" ", ".", "🔥"])
def test_spread_letters_are_read_as_words_though_their_breaks_are_lost(taught, talk, filler):
    layer = taught(talk(100, "spam", "ham"))
    advert = "claim the free crypto bonus and win cash now"
    explanation = explain([layer], filler.join(advert.replace(" ", "")))
    assert explanation.verdict.confidence == pytest.approx(classify([layer], advert).confidence)
    assert explanation.verdict.confidence > 0.99
    assert filler.join("bonus") in dict(explanation.towards)


def test_a_text_taught_with_spread_letters_still_has_near_copies(taught, talk):
    spread = " ".join(ADVERT.replace(" ", ""))
    layer = taught(talk(100, "spam", "ham") | {spread: "spam"})
    assert classify([layer], spread.replace("5", "7")).copy


def test_any_text_gets_a_verdict_and_reasons(taught, talk):
    layers = [taught(talk(2, "spam", "ham")), taught(talk(2))]

    @settings(derandomize=True, deadline=None)
    @given(st.text(st.characters(exclude_categories=())))
    def check(text):
        explanation = explain(layers, text)
        chances = list(explanation.verdict.scores.values())
        assert chances == sorted(chances, reverse=True)
        assert sum(chances) == pytest.approx(1)
        assert all(words in text for words, _ in explanation.towards + explanation.against)

    check()


def test_correction_wins_for_the_text_and_its_near_copies(taught, talk):
    layer, (text,) = taught(talk(200, "sport", "food")), talk(1, "sport")
    layer.learn({text: "food"})
    edited = f"today {text.partition(' ')[2]}"
    assert labels([layer], [text, edited]) == {text: "food", edited: "food"}


def test_with_only_spam_taught_only_copies_are_labelled(taught, talk):
    layer = taught(talk(30, "spam") | {ADVERT: "spam"})
    for text in (ADVERT, ADVERT.replace("500", "900"), ADVERT.replace("sofa", "home")):
        verdict = classify([layer], text)
        assert (verdict.label, verdict.copy) == ("spam", True)
        assert verdict.confidence >= 0.99
    assert set(labels([layer], talk(20, "ham", "sport")).values()) == {None}


def test_spam_is_sure_only_with_support(taught, talk):
    layer = taught(talk(100, "spam", "ham"))
    sure = [classify([layer], text) for text in talk(30, "spam")]
    assert np.mean([each.confidence >= 0.99 and each.seasoned for each in sure]) > 0.8
    assert 0.9 < classify([layer], "casino").confidence < 0.99


def test_language_seen_only_in_spam_is_not_sure_spam(taught, talk):
    russian = {f"привет, встретимся в {hour} часов у метро": "ham" for hour in range(40)}
    layer = taught(talk(40, "spam") | russian)
    assert all(classify([layer], text).confidence < 0.99 for text in talk(30, "ham"))


def test_topic_is_chosen_without_ham(taught, talk):
    layer = taught(talk(30))
    verdict = classify([layer], "thanks for lunch and coffee, the soup recipe")
    assert verdict.label == "food"
    assert verdict.scores["ham"] < 1e-9
    assert hit_rate([layer], talk(10, "spam")) == 1


def test_lone_topic_does_not_take_ordinary_talk(taught, talk):
    assert hit_rate([taught(talk(30, "spam", "ham", "food"))], talk(10, "ham")) == 1


def test_rare_category_is_not_drowned(taught, talk):
    layer = taught(talk(100, "sport") | talk(5, "food"))
    assert hit_rate([layer], talk(30, "food", "sport")) > 0.95


def test_teaching_only_mistakes_leaves_a_layer_useful(segmenter, talk):
    layer = Layer(segmenter)
    for text, category in talk(100, "sport", "food", "code").items():
        if classify([layer], text).label != category:
            layer.learn({text: category})
    assert hit_rate([layer], talk(20, "sport", "food", "code")) > 0.9


def test_layers_join_by_category_and_the_first_wins(taught, talk):
    shared = taught(talk(20, "sport", "food") | {ADVERT: "sport"})
    group = taught(talk(5, "code") | {ADVERT: "Food"})
    assert labels([group, shared], [ADVERT]) == {ADVERT: "Food"}
    assert labels([shared], [ADVERT]) == {ADVERT: "sport"}
    assert set(classify([group, shared], "goal").scores) == {"sport", "Food", "code"}
    assert hit_rate([group, shared], talk(10, "sport", "code")) == 1


def test_group_feels_a_change_to_the_shared_layer(taught, talk):
    layers = [taught(talk(3, "code", "food")), taught(talk(3, "food"))]
    assert classify(layers, "tennis referee").label is None
    layers[1].learn(talk(5, "sport"))
    assert classify(layers, "tennis referee").label == "sport"


class TestVectors:
    @pytest.fixture
    def near(self):
        generator = np.random.default_rng(0)

        def make(category):
            vector = np.eye(16)[len(category)] + generator.normal(0, 0.1, 16)
            return (vector / np.linalg.norm(vector)).astype(np.float32)

        return make

    def test_meaning_labels_words_never_taught(self, taught, talk, near):
        edits = talk(5, "sport", "food")
        layer = taught(edits, {text: near(category) for text, category in edits.items()})
        for layers in ([layer], [taught(talk(1, "food")), layer]):
            explanation = explain(layers, "足球", near("sport"))
            assert (explanation.verdict.label, explanation.by_meaning) == ("sport", True)

    def test_without_a_vector_words_decide_as_if_there_were_none(self, taught, talk, near):
        edits = talk(20, "sport", "food")
        layer = taught(edits, {text: near(category) for text, category in edits.items()})
        assert classify([layer], "the goal") == classify([taught(edits)], "the goal")

    def test_category_without_vectors_is_not_put_at_a_disadvantage(self, taught, talk, near):
        edits = talk(5, "sport", "food")
        layer = taught(edits | talk(5, "spam"), {text: near(edits[text]) for text in edits})
        assert classify([layer], "free cash", near("food")) == classify([layer], "free cash")

    def test_vectors_that_know_nothing_lose_their_say(self, taught, talk, near):
        edits = talk(150, "sport", "food")
        layer = taught(edits, {text: near("") * (-1) ** len(text) for text in edits})
        asked = talk(20, "sport", "food")
        assert {text: classify([layer], text, near("")).label for text in asked} == asked


def test_only_the_letters_that_were_spread_are_cut_into_words(taught, talk):
    layer = taught(talk(100, "spam", "ham"))
    explanation = explain([layer], "f r e e c a s h, or winterthanksgiving", category="spam")
    quoted = dict(explanation.towards + explanation.against)
    assert {"f r e e", "c a s h", "winterthanksgiving"} <= quoted.keys()
