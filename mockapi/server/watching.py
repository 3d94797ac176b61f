"""`--watch`: serve the document, the fixture and the handlers as they are now."""

import asyncio
import logging
from contextlib import AsyncExitStack, aclosing
from pathlib import Path

from watchfiles import awatch

from mockapi.control.site import Site
from mockapi.engine.engine import Engine
from mockapi.engine.profile import load_profile
from mockapi.server.console import warnings
from mockapi.spec import FileError

log = logging.getLogger("mockapi")


async def watch(site: Site, stop: asyncio.Event) -> None:
    """Editors replace a file rather than write to it, so it is the folders that are watched."""
    async with AsyncExitStack() as retired:
        await _watch(site, stop, retired)


async def _watch(site: Site, stop: asyncio.Event, retired: AsyncExitStack) -> None:
    while not stop.is_set():
        files = _files(site)
        folders = {file.parent for file in files if file.parent.is_dir()}
        changes = awatch(*folders, watch_filter=None, recursive=False, stop_event=stop, debounce=500, step=30)
        async with aclosing(changes):
            async for changed in changes:
                if files & {Path(path) for _, path in changed}:
                    _reload(site, retired)
                if _files(site) != files:
                    break


def _files(site: Site) -> set[Path]:
    document, fixture = site.engine.profile.document, site.engine.profile.fixture
    return {file.resolve() for file in (*document.files, *fixture.files, *fixture.handler_files)}


def _reload(site: Site, retired: AsyncExitStack) -> None:
    old, settings = site.engine, site.settings
    try:
        site.engine = Engine(load_profile(settings.target, settings), settings, old.sandboxes)
    except FileError as problem:
        log.error("%s\nThe last good version is still being served.", problem)
        return
    site.engine.log = old.log
    log.warning("%s", "\n".join([*warnings(site.engine), f"Reloaded {settings.target}."]))
    if settings.upstream:  # its calls may still be on their way
        retired.push_async_callback(old.responders.close)
