"""Who may do what. Nobody gains a right through the bot."""

from dataclasses import replace
from typing import NamedTuple

from fenlei.catalogue import Refusal
from fenlei.telegram.request import Access, Request, Route, Unidentified


class _Rights(NamedTuple):
    teaches: bool
    restricts: bool


async def authorise(request: Request, route: Route) -> Request:
    """Refuse the request, or give it back with the sender's current rights."""
    access, group = route.access, request.group
    if access is Access.PERSONAL:
        return request
    if access is Access.OWNERS:
        return _as_owner(request)
    if group and not request.service.groups.serves(group):
        raise Refusal("group-not-served")
    if access is Access.ANYONE:
        return request if _may_ask(request) else await as_teacher(request, "labels-closed")
    if access is Access.ADMINS and group is None:
        raise Refusal("group-needed")
    if route.private and request.is_anonymous:
        raise Unidentified
    return await as_teacher(request)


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
    return request.is_anonymous or (await _rights_in_group(request, max_age_seconds=60)).teaches


def _as_owner(request: Request) -> Request:
    if not (request.is_private and request.service.people.is_owner(request.author)):
        raise Refusal("owners-only")
    return request.about(None)


def _may_ask(request: Request) -> bool:
    """Anyone may ask a group's layer in that group, and the shared one unless it is closed."""
    if request.group:
        return request.layer == request.place.chat_id
    return request.service.people.private_labels


async def _rights_in_group(request: Request, max_age_seconds: float) -> _Rights:
    """An anonymous sender could be any anonymous admin, so has only what they all have."""
    admins = (await request.runtime.admins.of(request.layer, max_age_seconds)).values()
    if request.is_anonymous:
        candidates = [admin for admin in admins if admin.anonymous and not admin.user.is_bot]
    else:
        candidates = [admin for admin in admins if admin.user.id == request.author]
    deletes = bool(candidates) and all(admin.deletes for admin in candidates)
    restricts = bool(candidates) and all(admin.restricts for admin in candidates)
    return _Rights(deletes or request.service.people.is_owner(request.author), restricts)
