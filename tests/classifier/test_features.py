import subprocess
import sys

import numpy as np
from xxhash import xxh3_64_hexdigest

from fenlei.classifier import FEATURES_VERSION, Segmenter
from fenlei.classifier.features import features_of


def test_words_are_folded_and_cut(segmenter):
    words = ["我们", "在", "北京", "用", "python3", "привет", "हिंदी"]
    assert segmenter.words("我們在北京用Python3! Привет, हिंदी") == words


def test_owners_terms_stay_whole_in_their_segmenter_alone(segmenter):
    assert Segmenter(["分蕾机器人"]).words("分蕾机器人") == ["分蕾机器人"]
    assert len(segmenter.words("分蕾机器人")) > 1


def test_jieba_is_quiet_and_the_hosts_own_is_untouched(tmp_path):
    script = (
        "import sys, tempfile; tempfile.tempdir = sys.argv[1];"
        "from fenlei.classifier import Segmenter; Segmenter().words('english');"
        "assert 'jieba' not in sys.modules; Segmenter(['分蕾']).words('中文');"
        "import jieba; assert not jieba.dt.initialized"
    )
    command = [sys.executable, "-W", "error", "-c", script, tmp_path]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    assert not list(tmp_path.iterdir())


def test_features_are_sorted_and_counted_once(segmenter):
    assert (np.diff(features_of(segmenter, "ha ha ha 哈哈哈").astype(object)) > 0).all()


def test_features_change_only_with_their_version(segmenter):
    features = features_of(segmenter, "Call 0900 now! 免费领取红包 привет 안녕")
    assert (FEATURES_VERSION, xxh3_64_hexdigest(features.tobytes())) == (1, "2fec464b948e052b")
