"""Starting the Chromium that is installed on this computer."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
MISSING = "Chromium was not found. Install it, or set CHROMIUM to the path of Chrome or Edge."


def find_chromium() -> str | None:
    """The program that `CHROMIUM` names, or else one on the PATH."""
    return next(filter(None, map(shutil.which, [os.environ.get("CHROMIUM", ""), *NAMES])), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """A browser with no window."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-quic"]
        )
        yield browser
        browser.close()
