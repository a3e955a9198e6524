import pytest

from tests.telegram.groups.texts import AD, ADS, TALK


@pytest.fixture
def moderate(bot):
    """Teach a group one advertisement, and give it a rule. Copies of it are then certain."""

    async def moderate(group, rule="spam delete"):
        await bot.service.teach("spam", AD, group.id)
        await group.creator.says(f"/rule {rule}")
        return group

    return moderate


@pytest.fixture
async def deleting(group, moderate):
    return await moderate(group)


@pytest.fixture
async def banning(group, moderate):
    return await moderate(group, "spam ban")


@pytest.fixture
async def reviewing(group, moderate):
    return await moderate(group, "spam review")


@pytest.fixture
async def seasoned(bot, group):
    """A group that has been taught enough to judge what it has never seen."""
    edits = dict.fromkeys(ADS, "spam") | dict.fromkeys(TALK, "ham")
    await bot.service.teaching.teach_many(group.id, edits, group.admin.id)
    return group


@pytest.fixture
def establish(bot):
    """Let a member take part in a group's talk for more than a day."""

    async def establish(member):
        for text in TALK[:4]:
            await member.says(text)
        bot.skip(hours=25)
        await member.says(TALK[4])
        return member

    return establish
