import pytest

from tests.standalone.listeners import api_client, http_settings


@pytest.fixture
async def api(bot):
    await bot.restart(**http_settings())
    async with api_client(bot.settings) as client:
        yield client
