import json
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from fenlei import Classifier
from fenlei.catalogue import Refusal
from fenlei.vectors import SENTENCE_MODEL, load_encoder
from tests.vectors.extras import needs_extras

pytestmark = needs_extras

ENGLISH = {
    "refund": [
        "I want my money back",
        "Please refund my order",
        "How do I return this and get repaid?",
        "You charged me twice, give it back",
        "When will the refund reach my card?",
    ],
    "delivery": [
        "Where is my parcel?",
        "The courier has not come yet",
        "How long does shipping take?",
        "Can you deliver on Saturday?",
        "Send me the tracking number",
    ],
    "account": [
        "I forgot my password",
        "I cannot log in",
        "My account is locked",
        "How do I change my username?",
        "The verification code does not work",
    ],
}
CHINESE = {
    "refund": ["我要退款", "请把钱退给我", "退款多久能到账", "不想要了，退钱", "多扣的钱能退吗"],
    "delivery": ["我的包裹到哪了", "快递什么时候送到", "今天能发货吗", "运输要几天", "周末送货吗"],
    "account": ["密码忘了怎么办", "登录不上去", "账号被锁定了", "怎么修改用户名", "我想重置密码"],
}


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(SENTENCE_MODEL)


@pytest.fixture
def folder(encoder, tmp_path):
    """The model as a user's own folder."""
    from huggingface_hub import hf_hub_download

    cached = Path(hf_hub_download(SENTENCE_MODEL, "config.json", local_files_only=True)).parent
    for path in cached.iterdir():
        if path.is_file():
            (tmp_path / path.name).symlink_to(path)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / "1_Pooling/config.json").symlink_to(cached / "1_Pooling/config.json")
    return tmp_path


def rewrite(path, content):
    path.unlink()
    path.write_text(content)


@pytest.mark.parametrize("method", ["default", "gaussian"])
@pytest.mark.parametrize(("taught", "asked"), [(ENGLISH, CHINESE), (CHINESE, ENGLISH)])
def test_five_examples_in_one_language_label_the_other(encoder, method, taught, asked):
    classifier = Classifier(method=method, vectors=encoder)
    classifier.teach_many((category, text) for category in taught for text in taught[category])
    expected = {text: category for category in asked for text in asked[category]}
    assert {text: classifier.classify(text).label for text in expected} == expected


def test_any_text_gets_a_unit_row_and_a_blank_one_zeros(encoder):
    rows = encoder.encode(["refund", " ", "退款" * 5000, "\ud83d"])
    assert rows.dtype == np.float32
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 0, 1, 1])
    assert encoder.encode([]).shape == (0, rows.shape[1])


def test_threads_and_batches_do_not_change_a_vector(encoder):
    texts = ENGLISH["refund"] + CHINESE["refund"]
    with ThreadPoolExecutor(4) as pool:
        singly = np.vstack(list(pool.map(encoder.encode, [[text] for text in texts])))
    assert singly == pytest.approx(encoder.encode(texts), abs=1e-6)


def test_a_cached_model_loads_silently_without_the_network(encoder, monkeypatch, capfd, caplog):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *address, **_: attempts.append(address))
    caplog.set_level("INFO")
    assert load_encoder(SENTENCE_MODEL.partition("/")[2]).identity == encoder.identity
    assert (attempts, caplog.messages, *capfd.readouterr()) == ([], [], "", "")


def test_identity_follows_the_content_and_not_the_place(encoder, folder):
    assert load_encoder(folder).identity == encoder.identity
    rewrite(folder / "sentence_bert_config.json", '{"max_seq_length": 64}')
    assert load_encoder(folder).identity != encoder.identity


def test_a_model_out_of_reach_is_refused_with_a_way_round(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(Refusal, match="HF_ENDPOINT"):
        load_encoder("fenlei-tests/absent")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(Refusal, match="holds no sentence model"):
        load_encoder(tmp_path)


def test_damaged_weights_are_refused(folder):
    rewrite(folder / "model.safetensors", "cut short")
    with pytest.raises(Refusal, match="could not be loaded"):
        load_encoder(folder)


def test_pickled_weights_are_refused(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(Refusal, match="pickle"):
        load_encoder(folder)


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Module"}]
    rewrite(folder / "modules.json", json.dumps(modules))
    with pytest.raises(Refusal, match="could not be loaded"):
        load_encoder(folder)
    assert not (folder / "ran").exists()
