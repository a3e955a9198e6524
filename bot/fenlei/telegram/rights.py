"""Who may do what. Nobody gains a right through the bot."""

from dataclasses import replace

from fenlei.catalogue import Refusal
from fenlei.telegram.request import Access, Request, Route, Unidentified


async def authorise(request: Request, route: Route) -> Request:
    """Refuse the request, or give it back with the sender's current rights."""
    people, access = request.service.people, route.access
    if access is Access.PERSONAL:
        return request
    if (
        access is not Access.OWNERS
        and request.group
        and not request.service.groups.serves(request.group)
    ):
        raise Refusal("group-not-served")
    if access is Access.OWNERS:
        if not (request.is_private and people.is_owner(request.author)):
            raise Refusal("owners-only")
        return request.about(None)
    if access is Access.ANYONE and request.layer == request.place.chat_id:
        return request
    if access is Access.ANYONE and request.group is None and people.private_labels:
        return request
    if access is Access.ADMINS and request.group is None:
        raise Refusal("group-needed")
    if route.private and request.is_anonymous:
        raise Unidentified
    return await as_teacher(
        request, "labels-closed" if access is Access.ANYONE else "teachers-only"
    )


async def as_teacher(request: Request, refusal: str = "teachers-only") -> Request:
    if request.group is None:
        if not request.service.people.teaches_shared(request.author):
            raise Refusal(refusal)
        return request
    teaches, restricts = await _rights_in_group(request, max_age_seconds=0)
    if teaches:
        return replace(request, restricts=restricts)
    if request.is_anonymous:
        raise Unidentified
    connected = request.service.people.get(request.author).connected and request.is_private
    raise Refusal("admins-only-connected" if connected else "admins-only")


async def seems_teacher(request: Request) -> bool:
    """Good enough to choose what to show, since every press is checked again."""
    if request.group is None:
        return request.service.people.teaches_shared(request.author)
    return request.is_anonymous or (await _rights_in_group(request, max_age_seconds=60))[0]


async def _rights_in_group(request: Request, max_age_seconds: float) -> tuple[bool, bool]:
    admins = await request.runtime.admins.of(request.layer, max_age_seconds)
    if request.is_anonymous:
        candidates = [
            admin for admin in admins.values() if admin.anonymous and not admin.user.is_bot
        ]
    else:
        candidates = [admins[request.author]] if request.author in admins else []
    deletes = bool(candidates) and all(admin.deletes for admin in candidates)
    restricts = bool(candidates) and all(admin.restricts for admin in candidates)
    return deletes or request.service.people.is_owner(request.author), restricts
