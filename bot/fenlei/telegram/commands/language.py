"""Choosing the language of a private chat or a group."""

from dataclasses import replace

from fenlei.catalogue import LANGUAGES, Phrase
from fenlei.telegram.menus import personal_menu
from fenlei.telegram.replies import Reply, button
from fenlei.telegram.request import Access, Request, command, pressed
from fenlei.telegram.rights import as_teacher
from fenlei.telegram.runtime import Feature, client_language

_AUTOMATIC = "auto"
_NAMES = {
    **dict.fromkeys(["english", "英文", "英语"], "en"),
    **dict.fromkeys(["chinese", "cn", "中文", "简体中文"], "zh"),
    "自动": _AUTOMATIC,
}


async def choose(request: Request) -> Reply:
    asked = request.argument.lower().replace("_", "-")
    code = _NAMES.get(asked, asked.partition("-")[0])
    if request.is_private:
        return await _for_person(request.about(None), code)
    return await _for_group(await as_teacher(request), code)


async def _for_person(request: Request, code: str) -> Reply:
    if code not in (codes := (*LANGUAGES, _AUTOMATIC)):
        return _picker(request, codes)
    chosen = None if code == _AUTOMATIC else code
    in_telegram = client_language(request.user) if request.user else None
    person = await request.service.people.change(request.author, language=chosen)
    return Reply(
        Phrase("language-set" if chosen else "language-follows"),
        language=chosen or in_telegram,
        calls=personal_menu(request.runtime, request.author, person),
    )


async def _for_group(request: Request, code: str) -> Reply:
    if code not in LANGUAGES:
        return _picker(request, LANGUAGES)
    await request.service.groups.change(request.the_group, lambda now: replace(now, language=code))
    return Reply(Phrase("language-set"), language=code)


def _picker(request: Request, codes: tuple[str, ...]) -> Reply:
    keys = [button(Phrase(f"language-{code}"), "language", request.layer, code) for code in codes]
    return Reply(Phrase("language-pick"), [keys])


ROUTES = (
    command("language", Access.PERSONAL, Feature.TEACHING)(choose),
    pressed("language", Access.PERSONAL)(choose),
)
