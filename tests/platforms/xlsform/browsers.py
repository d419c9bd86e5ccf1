"""Exported forms on the two engines that run in a browser: ODK Web Forms and Enketo."""

import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

from tests.conftest import ROOT
from tests.platforms.xlsform.tablet import leaves, to_xform
from tests.studies import read_rows

ENGINE = Path(__file__).with_name("engine")
HEAD = '<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
VUE = '{"imports": {"vue": "/engine/node_modules/vue/dist/vue.esm-browser.prod.js"}}'
PAGES = {
    "web-forms": f'<script type="importmap">{VUE}</script><script type="module" src="/engine/web-forms.js"></script>',
    "enketo": '<script type="module" src="enketo.js"></script>',
}


@contextmanager
def serving(folders):
    """Serve each folder of a dict under its key, on the loopback address."""

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = {".js": "text/javascript", ".csv": "text/csv", ".html": "text/html"}  # noqa: RUF012

        def translate_path(self, path):
            top, _, rest = path[1:].partition("/")
            return str(folders.get(top, ENGINE / "missing") / rest)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def build_pages(folder):
    """Write a page for each engine."""
    for name, scripts in PAGES.items():
        (folder / f"{name}.html").write_text(f"{HEAD}{scripts}<body>", encoding="utf-8")
    esbuild = shutil.which("esbuild", path=ROOT / "web/node_modules/.bin")
    flags = ["--bundle", "--format=esm", "--external:libxslt", "--log-level=error"]
    subprocess.run([esbuild, ENGINE / "enketo.js", *flags, f"--outdir={folder}"], check=True)


class BrowserForm:
    """One form, open in a page of `build_pages`."""

    def __init__(self, page, folder):
        self.page, self.xform = page, to_xform(folder).xform
        self.attachments = {file.stem: read_rows(file) for file in folder.glob("*.csv")}
        self.start()

    def start(self):
        self.page.evaluate("([xform, files]) => openForm(xform, files)", [self.xform, self.attachments])
        return self

    def answer(self, **answers):
        pairs = [[name, "" if value is None else str(value)] for name, value in answers.items()]
        self.page.evaluate("pairs => pairs.forEach(pair => engine.set(...pair))", pairs)
        return self

    def reopen(self):
        self.page.evaluate("engine.reopen()")

    @property
    def is_valid(self):
        return self.page.evaluate("engine.isValid()")

    @property
    def values(self):
        return {
            path[-1]: text
            for path, text in leaves(ElementTree.fromstring(self.page.evaluate("engine.xml()")))
        }
