"""Build the site: the live book and the lecture decks, as plain files."""

import argparse
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

from tools.refresh_notebooks import ROOT, site_address

sys.path.insert(0, str(ROOT / "site"))  # Python has its own module called `site`

from book import CannotBuild  # noqa: E402
from book.build import build  # noqa: E402
from book.serving import served  # noqa: E402

__all__ = ["build", "served"]

PORT = 8642  # always the same, since a browser keeps answers by address


def main() -> None:
    parser = argparse.ArgumentParser("python start.py site", description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build/site")
    parser.add_argument(
        "--open", action="store_true", help="then serve it, and open it"
    )
    parser.add_argument(
        "--address",
        default=site_address(),
        help="where it will be published, for the notebooks' line for Colab",
    )
    given = parser.parse_args()
    print("Building the site. This takes a minute or two.", flush=True)
    try:
        build(given.folder, given.address)
    except CannotBuild as reason:
        sys.exit(str(reason))
    print(f"The site is in {given.folder.resolve()}")
    if given.open:
        _read(given.folder)
    else:
        print("Put it on any web server, or add --open to read it here.")


def _read(folder: Path) -> None:
    try:
        with served(folder, PORT) as address, suppress(KeyboardInterrupt):
            print(f"Read it at {address}  To stop, press Ctrl-C.", flush=True)
            webbrowser.open(address)
            while True:
                time.sleep(60)
    except OSError as error:
        sys.exit(f"Port {PORT}: {error.strerror}. Is the site already being served?")


if __name__ == "__main__":
    main()
