import pytest

from fenlei_storage import engine
from tests.standalone.listeners import mode_settings


@pytest.fixture(params=["polling", "webhook"])
def mode(request):
    return request.param


@pytest.fixture
async def either(bot, mode, monkeypatch):
    """The bot in each mode, and quick to give up on a lock."""
    monkeypatch.setattr(engine, "LOCK_WAIT_SECONDS", 0.3)
    await bot.restart(**mode_settings(mode))
    return bot
