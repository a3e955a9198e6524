import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from fenlei.catalogue import LANGUAGES
from fenlei.evaluation.canvas import Canvas
from fenlei.evaluation.picture import MOST_HEIGHT, confusion_matrix, learning_curve, picture

MANY = [(f"{'很长' * 30}{n % 500}", f"{'很长' * 30}{n % 499}") for n in range(100_000)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "record", [[], [("a", None)], [("<b>$\\frac{\n", "{name}")], MANY], ids=lambda rows: len(rows)
)
def test_any_record_gives_a_png_with_clear_margins(record, language):
    image = Image.open(io.BytesIO(picture(record, language)))
    _, _, right, bottom = image.point(lambda value: 255 - value).getbbox()
    assert image.format == "PNG"
    assert right < image.width and bottom < image.height <= MOST_HEIGHT


def test_chinese_names_are_drawn_as_themselves_and_not_as_boxes():
    assert len({picture([(name, name)]) for name in ("城市", "河流", "鋼鐵")}) == 3


def test_threads_draw_the_same_picture():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(picture, [[("城市", "河流")]] * 8))) == 1


def test_the_curve_is_the_hit_rate_in_a_moving_window():
    record = [("a", None), ("a", "a"), ("a", "a"), ("a", "b")]
    assert learning_curve(record, window=2) == [(1, 0), (2, 0.5), (3, 1), (4, 0.5)]


def test_the_matrix_keeps_the_most_confused_and_gathers_the_rest():
    pairs = [(f"a{n}", f"b{n}") for n in range(5)] * 2
    matrix = confusion_matrix([("fine", "fine")] * 9 + pairs + [("a0", "z"), ("a0", None)], "en")
    assert matrix.columns == [name for pair in pairs[:5] for name in pair] + [
        "(another)",
        "(unknown)",
    ]
    assert matrix.counts[0] == [0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]


def test_a_long_name_keeps_both_its_ends():
    name = Canvas(1, 1).fitted("card_payment_wrong_exchange_rate", 24, 200)
    assert name.startswith("card_") and "…" in name and name.endswith("_rate")
