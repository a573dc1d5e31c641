"""The club's members, as other members see them."""

from typing import Annotated

from fastapi import Query

from turnpost.http.dependencies import PathId, TheCaller, TheServer, routes
from turnpost.service.common.schemas import Page, Paging
from turnpost.service.members import directory, profiles
from turnpost.service.members.directory import Member, MemberFilter
from turnpost.service.members.profiles import MemberProfile

router = routes("Members")


class MembersQuery(MemberFilter, Paging):
    pass


@router.get("/players")
async def list_members(
    server: TheServer, caller: TheCaller, asked: Annotated[MembersQuery, Query()]
) -> Page[Member]:
    """The directory, by name: those who have given a name, and don't stay out of it."""
    return await directory.listed(server, caller, asked, asked.search)


@router.get("/players/{id}")
async def get_member(server: TheServer, caller: TheCaller, id: PathId) -> MemberProfile:
    """Their ratings, their finished public games, and how reliable they are."""
    return await profiles.show(server, caller, id)
