"""The places that members want to try. Rating one takes it off the list."""

from collections.abc import Collection

from core.places.place import Place
from core.services.app import ServerContext
from core.store import wants


async def of(
    context: ServerContext, people: Collection[int], *, public: bool = False
) -> dict[int, list[int]]:
    """Each one's places here, newest first. With `public`, only those that this server may see."""
    lists: dict[int, dict[int, None]] = {member: {} for member in people}
    for member, place in await wants.of(context.db, people, context.required_server if public else None):
        if (place := context.catalog.redirect(place)) in context.catalog.places:
            lists[member][place] = None
    return {member: list(places) for member, places in lists.items()}


async def add_all(
    context: ServerContext, member: int, places: Collection[int], *, public: bool = False
) -> None:
    """`public` ones were typed in the server's channel. Others leave a place that is on the list as it is."""
    if not public:
        places = set(places).difference((await of(context, [member]))[member])
    await wants.add(context.db, member, places, context.app.now(), context.server if public else None)


async def remove(context: ServerContext, member: int, place: Place) -> None:
    await wants.remove(context.db, member, context.entries(place))
