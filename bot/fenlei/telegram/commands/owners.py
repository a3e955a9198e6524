"""The bot's own settings, which owners change in private."""

from fenlei.catalogue import Phrase
from fenlei.telegram import wording
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, pressed
from fenlei_storage import SHARED


def owner_settings(private_labels: bool) -> Reply:
    label = Phrase("button-private-labels", state=wording.switch(private_labels))
    switch = button(label, "private", SHARED, "off" if private_labels else "on")
    return Reply(Phrase("settings-owner"), [[switch]])


@pressed("private", Access.OWNERS)
async def private_labels(request: Request) -> Reply:
    allowed = request.argument == "on"
    await request.service.people.set_private_labels(allowed)
    return owner_settings(allowed)


ROUTES = (private_labels,)
