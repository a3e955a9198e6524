import io
import sys
from typing import NamedTuple

import pytest

from fenlei.cli import main


class Outcome(NamedTuple):
    out: str
    err: str
    status: int


class Pipe(io.BytesIO):
    def seekable(self):
        return False


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run a command line in this process. Its input is `piped`, or `redirected` from a file."""
    monkeypatch.setenv("LC_ALL", "C.UTF-8")

    def run(*arguments, piped=b"", redirected=None):
        stream = Pipe(piped) if redirected is None else io.BytesIO(redirected)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stream))
        monkeypatch.setattr(sys, "argv", ["fenlei", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        (out, err), code = capsys.readouterr(), ending.value.code
        return (
            Outcome(out, f"{err}{code}\n", 1) if isinstance(code, str) else Outcome(out, err, code)
        )

    return run


@pytest.fixture
def refusal(cli):
    """The one line with which a command line fails."""

    def run(*arguments, **stdin):
        outcome = cli(*arguments, **stdin)
        assert outcome.status == 1
        [line] = outcome.err.splitlines()
        return line

    return run


@pytest.fixture
def taught(cli, tmp_path):
    rows = "category,text\nfruit,red apple\nfruit,green apple\n城市,北京\n城市,上海\n"
    (tmp_path / "taught.csv").write_text(rows, encoding="utf-8")
    cli("import", "taught.csv")
