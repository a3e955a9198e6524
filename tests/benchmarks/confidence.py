"""Whether the confidence can be trusted: tables of the accuracy benchmark."""

from statistics import fmean

from tests.benchmarks.datasets import SETS, SPAM_SETS, off_topic, shots
from tests.benchmarks.lab import calibration_error, heading, is_sure_spam, percent, row, texts

UNLIKE_SETS = ("banking_en", "news_zh")


def calibration(lab):
    def error(name):
        return calibration_error(lab.ask(lab.full(name), texts(lab.test(name))), lab.test(name))

    errors = [error(name) for name in SETS]
    heading("", *SETS, "mean")
    row("calibration error", *errors, fmean(errors))


def unknown(lab):
    layers, test = lab.full("intents_en"), lab.test("intents_en")
    answers = zip(lab.ask(layers, texts(test)), test, strict=True)
    heading("intents_en", "in scope and labelled right", "off topic and unknown")
    row(
        "default setting",
        percent(verdict.label == own for verdict, (own, _) in answers),
        percent(verdict.label is None for verdict in lab.ask(layers, off_topic(lab.folder))),
    )


def spam(lab):
    """Each cell: ham / unlike text / spam, labelled spam at 0.99 or more."""
    unlike = [text for name in UNLIKE_SETS for text in texts(lab.test(name))]
    heading("ham / unlike / spam at 0.99", *SPAM_SETS, "pooled")
    for label, teach in _ways_of_teaching(lab).items():
        flags = []
        for name in SPAM_SETS:
            layers, test = teach(name), lab.test(name)
            kinds = texts(test, "ham"), unlike, texts(test, "spam")
            flags.append([[*map(is_sure_spam, lab.ask(layers, asked))] for asked in kinds])
        pooled = [[flag for each in kind for flag in each] for kind in zip(*flags, strict=True)]
        row(label, *(_cell(*map(percent, kinds)) for kinds in (*flags, pooled)))


def topics(lab):
    train, test = lab.train("sms_en") + lab.train("sms_zh"), lab.test("sms_en") + lab.test("sms_zh")
    news, headlines = lab.train("news_zh"), lab.test("news_zh")
    both = _imported(lab, train)
    ways = {
        "spam and ham": both,
        "with news_zh's topics in the same layer": _imported(lab, train + news),
        "with the topics in the shared layer": both + _imported(lab, news),
        "spam alone": _imported(lab, [each for each in train if each[0] == "spam"]),
    }
    heading("sms_en and sms_zh", "ham at 0.99", "spam at 0.99", "headlines labelled right")
    for label, layers in ways.items():
        sure = (map(is_sure_spam, lab.ask(layers, texts(test, own))) for own in ("ham", "spam"))
        answers = zip(lab.ask(layers, texts(headlines)), headlines, strict=True)
        right = percent(verdict.label == own for verdict, (own, _) in answers)
        row(label, *map(percent, sure), right, digits=2)


def _imported(lab, rows):
    layers = lab.teach([])
    layers[0].learn({text.strip(): category for category, text in rows})
    return layers


def _ways_of_teaching(lab):
    def first(count):
        return lambda name: lab.teach(shots(lab.train(name), count))

    return {
        **{f"{count} a category": first(count) for count in (3, 10, 30, 100)},
        "all": lab.full,
        "all, sorted": lab.sorted,
        "all, over two layers": lab.split,
        "only its mistakes": lambda name: lab.teach(lab.train(name), only_mistakes=True),
    }


def _cell(ham, unlike, spam):
    return f"{ham:.2f} / {unlike:.2f} / {spam:.1f}"
