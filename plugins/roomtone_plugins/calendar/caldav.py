"""The little of CalDAV (RFC 4791) that is needed to follow calendars and change their objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from urllib.parse import quote, unquote, urljoin, urlsplit
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.sax.saxutils import escape

import trio

from roomtone import RoomtoneError
from roomtone_plugins.calendar.documents import Window
from roomtone_plugins.calendar.web import Answer, Server

AT_ONCE = 200
"""How many objects are fetched with one request."""
_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav", "s": "http://calendarserver.org/ns/"}
_DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_DESCRIBE = (
    f"<d:propfind {_DECLARED}><d:prop><d:resourcetype/><d:displayname/><s:getctag/><d:sync-token/>"
    "<d:current-user-principal/><d:current-user-privilege-set/><c:calendar-home-set/>"
    "<c:supported-calendar-component-set/></d:prop></d:propfind>"
)
_WRITING = {f"{{DAV:}}{privilege}" for privilege in ("all", "write", "write-content", "bind")}


class NotCalDavError(RoomtoneError):
    """The address may still be that of a feed."""


@dataclass(frozen=True)
class Collection:
    url: str = field(repr=False)
    name: str
    is_writable: bool
    version: str
    """It changes whenever an object in it does. Some servers give none."""


@dataclass(frozen=True)
class _Resource:
    url: str
    element: Element

    def text(self, path: str) -> str:
        return (self.element.findtext(f".//{path}", "", _NAMES)).strip()

    def all(self, path: str) -> list[Element]:
        return self.element.findall(f".//{path}", _NAMES)


class CalDav:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._home = ""

    async def collections(self) -> list[Collection]:
        """The calendar at the address, or else all of the user's calendars."""
        home, self._home = self._home, ""  # After a failure it is looked for again.
        home = home or await self._find_home()
        found = await self._ask("PROPFIND", home, _DESCRIBE, depth=0)
        if not any(map(_collection, found)):
            found = await self._ask("PROPFIND", home, _DESCRIBE, depth=1)
        if not (collections := list(filter(None, map(_collection, found)))):
            raise self._server.failure("has no calendars for this user. Make one there first.")
        self._home = home
        return sorted(collections, key=lambda each: each.name.casefold())

    async def versions(self, collection: Collection, window: Window) -> dict[str, str]:
        """The ETag of each object that has an event in the window."""
        query = (
            f"<c:calendar-query {_DECLARED}><d:prop><d:getetag/></d:prop><c:filter>"
            '<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT"><c:time-range'
            f' start="{window.first:%Y%m%d}T000000Z" end="{window.end:%Y%m%d}T235959Z"/>'
            "</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"
        )
        found = await self._ask("REPORT", collection.url, query, depth=1)
        return await trio.to_thread.run_sync(
            lambda: {each.url: each.text("d:getetag") for each in found if each.url[-1] != "/"}
        )

    async def objects(
        self, collection: Collection, urls: Sequence[str]
    ) -> dict[str, tuple[str, str]]:
        """The ETag and the text of each. Repeats are not expanded here: servers get that wrong."""
        objects = {}
        for first in range(0, len(urls), AT_ONCE):
            paths = (escape(urlsplit(url).path) for url in urls[first : first + AT_ONCE])
            query = (
                f"<c:calendar-multiget {_DECLARED}><d:prop><d:getetag/><c:calendar-data/></d:prop>"
                f"{''.join(f'<d:href>{path}</d:href>' for path in paths)}</c:calendar-multiget>"
            )
            for each in await self._ask("REPORT", collection.url, query, depth=1):
                objects[each.url] = (each.text("d:getetag"), each.text("c:calendar-data"))
        return objects

    async def get(self, url: str, etag: str) -> str:
        answer = await self._server.request("GET", url)
        if answer.ok and _bare(answer.etag) not in {"", _bare(etag)}:
            raise _changed()
        return self._checked(answer).body.decode("utf-8-sig", errors="replace")

    async def put(self, url: str, text: str, etag: str | None) -> str:
        """Only over the version with this ETag or, with None, over nothing. Returns the new one."""
        headers = {"Content-Type": "text/calendar; charset=utf-8"}
        headers |= {"If-None-Match": "*"} if etag is None else {"If-Match": etag}
        answer = self._checked(await self._server.request("PUT", url, text, headers))
        try:
            return answer.etag or (await self._server.request("GET", url)).etag
        except RoomtoneError:
            return ""  # The change was made all the same.

    async def delete(self, url: str, etag: str) -> None:
        self._checked(await self._server.request("DELETE", url, headers={"If-Match": etag}))

    def _checked(self, answer: Answer) -> Answer:
        if answer.status in {404, 409, 412}:
            raise _changed()
        if answer.status == 403:
            raise self._server.failure("does not allow that change.")
        if not answer.ok:
            raise self._server.refusal(answer.status)
        return answer

    async def _find_home(self) -> str:
        url = self._server.address.url
        try:
            found = await self._ask("PROPFIND", url, _DESCRIBE, depth=0)
        except NotCalDavError:
            if urlsplit(url).path.strip("/"):
                raise
            url = urljoin(url, "/.well-known/caldav")
            found = await self._ask("PROPFIND", url, _DESCRIBE, depth=0)
        for link in ("d:current-user-principal/d:href", "c:calendar-home-set/d:href"):
            if found and not _collection(found[0]) and (path := found[0].text(link)):
                url = urljoin(found[0].url, path)
                found = await self._ask("PROPFIND", url, _DESCRIBE, depth=0)
        return url

    async def _ask(self, method: str, url: str, body: str, *, depth: int) -> list[_Resource]:
        headers = {"Content-Type": "application/xml; charset=utf-8", "Depth": str(depth)}
        answer = await self._server.request(method, url, body, headers)
        if answer.status == 207:
            try:
                return await trio.to_thread.run_sync(list, _resources(answer))
            except (ParseError, ValueError):
                raise self._server.failure("gave an answer of the wrong kind.") from None
        refusal = self._server.refusal(answer.status)
        is_other = method == "PROPFIND" and answer.status != 401
        raise NotCalDavError(str(refusal)) if is_other else refusal


def _resources(answer: Answer) -> Iterator[_Resource]:
    for _, element in iterparse(BytesIO(answer.body)):
        if element.tag == "{DAV:}response":
            href = urlsplit(urljoin(str(answer.url), element.findtext("{DAV:}href", "").strip()))
            # Servers do not keep to one spelling of a path.
            path = "/".join(quote(unquote(part), safe="@") for part in href.path.split("/"))
            yield _Resource(href._replace(path=path or "/").geturl(), element)


def _collection(resource: _Resource) -> Collection | None:
    """None unless it is a calendar that holds events."""
    kinds = {kind.get("name") for kind in resource.all("c:supported-calendar-component-set/c:comp")}
    if not resource.all("d:resourcetype/c:calendar") or (kinds and "VEVENT" not in kinds):
        return None
    privileges = {each.tag for each in resource.all("d:current-user-privilege-set/d:privilege/*")}
    return Collection(
        resource.url.removesuffix("/") + "/",
        resource.text("d:displayname").rpartition("/")[2],
        not privileges or bool(privileges & _WRITING),
        resource.text("s:getctag") or resource.text("d:sync-token"),
    )


def _bare(etag: str) -> str:
    """Proxies that compress an answer alter its ETag."""
    return etag.removeprefix("W/").strip('"').removesuffix("-gzip")


def _changed() -> RoomtoneError:
    return RoomtoneError("That event has been changed from elsewhere, so I've left it alone.")
