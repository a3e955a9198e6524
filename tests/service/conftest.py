import pytest

from fenlei import Service, Settings


@pytest.fixture
async def service(database_url):
    async with Service(Settings(database_url=database_url)) as service:
        yield service


@pytest.fixture
async def second(service):
    """Another process's view of the same database."""
    async with Service(service.settings) as second:
        yield second
