"""The two servers, each on a new SQLite file, and a respondent's connection to each."""

import asyncio
import html
import json
import os
import re
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import psutil
import websockets

BINS = 31
STUDY = f"""
title = "Load"

[[question]]
id = "heat"
type = "distribution"
text = "How hot will it be?"
edges = "60:{60 + 2 * BINS}:2"
"""
BROWSER_HEADERS = (
    "Host: 127.0.0.1\r\nContent-Type: application/json\r\nAccept: */*\r\nAccept-Language: en-GB,en;q=0.9\r\n"
    "Accept-Encoding: identity\r\nOrigin: http://127.0.0.1\r\nSec-Fetch-Mode: cors\r\nSec-Fetch-Site: same-origin\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0 Safari/537.36\r\n"
)


def edit(number: int) -> dict:
    """What Click-and-Drag sends: a weight for each bin, and its anchors. Any 20 in a row are alike."""
    peak, height = 5 + number % 20, 0.2 + number % 20 / 30
    slopes = (min(bin / peak, (BINS - 1 - bin) / (BINS - 1 - peak)) for bin in range(BINS))
    anchors = [[0, 0], [peak, height], [BINS - 1, 0]]
    return {
        **{"id": f"e{number}", "action": "move", "device": "mouse", "ms": 2000 * number},
        "entered": [round(height * slope, 6) for slope in slopes],
        "state": {"v": 1, "input": "click-and-drag", "touched": True, "data": anchors},
    }


EDITS = [json.dumps(edit(number)) for number in range(5000)]


class Respondent:
    """One open page. `save` sends one edit, and returns when the server has confirmed it."""

    def __init__(self) -> None:
        self.saved = 0

    async def save(self) -> None:
        await self._send(EDITS[self.saved])
        self.saved += 1

    async def fill(self, edits: int) -> None:
        """Bring the page's history to this length. This is never measured."""
        while self.saved < edits:
            await self.save()

    async def _send(self, edit: str) -> None:
        raise NotImplementedError


class Server:
    """A server's processes."""

    database: str
    edit_table: str

    def __init__(self, folder: Path, python: str) -> None:
        self.folder, self.python, self.respondents = folder, python, []
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    @classmethod
    @asynccontextmanager
    async def running(cls, python: str) -> AsyncIterator["Server"]:
        """Start it. At the end, it must have stored exactly the edits that it confirmed."""
        with TemporaryDirectory(prefix="beliefkit-benchmark-") as folder:
            server = cls(Path(folder), python)
            command, settings = server.prepare()
            log = server.folder / "log"
            with log.open("wb") as stream:
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=os.environ | settings,
                    stdout=stream,
                    stderr=stream,
                    start_new_session=True,
                )
            try:
                server.process = psutil.Process(process.pid)
                while not server.is_listening():
                    assert process.poll() is None, log.read_text(encoding="utf-8")
                    await asyncio.sleep(0.1)
                yield server
                await asyncio.sleep(1)  # oTree replies before it commits.
                server.check_stored()
            finally:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

    def prepare(self) -> tuple[list[str], dict[str, str]]:
        """Write its files, and give its command and environment variables."""
        raise NotImplementedError

    async def enrol(self, number: int) -> list[Respondent]:
        raise NotImplementedError

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def cpu_seconds(self) -> float:
        """User and system time of the process that answers requests, all its threads included."""
        return sum(self.process.cpu_times()[:2])

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in [self.process, *self.process.children()]) / 1e6

    def check_stored(self) -> None:
        with closing(sqlite3.connect(self.folder / self.database, timeout=30)) as connection:
            [stored] = connection.execute(f"SELECT count(*) FROM {self.edit_table}").fetchone()
        confirmed = sum(respondent.saved for respondent in self.respondents)
        assert stored == confirmed, f"{confirmed} edits were confirmed, and {stored} are stored"

    def fetch(self, path: str, body: str | None = None) -> str:
        with self.browser.open(self.url + path, body and body.encode(), timeout=120) as response:
            return response.read().decode()


class HttpRespondent(Respondent):
    """HTTP written by hand, since a client library would cost more than the server does."""

    async def start(self, port: int) -> None:
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        self.token = ""
        started = await self._post("start", json.dumps({"visit": secrets.token_urlsafe(18)}))
        self.token = json.loads(started)["token"]

    async def fill(self, edits: int) -> None:
        while self.saved < edits:
            until = min(edits, self.saved + 100)
            await self._send(",".join(EDITS[self.saved : until]))
            self.saved = until

    async def _send(self, edit: str) -> None:
        await self._post("edits", f'{{"page":"heat","edits":[{edit}]}}')

    async def _post(self, endpoint: str, body: str) -> bytes:
        self.writer.write(
            f"POST /api/{endpoint} HTTP/1.1\r\n{BROWSER_HEADERS}Authorization: Bearer {self.token}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 200"), head + reply
        return reply


class Beliefkit(Server):
    database, edit_table = "study.sqlite", "edits"

    def prepare(self) -> tuple[list[str], dict[str, str]]:
        (self.folder / "study.toml").write_text(STUDY, encoding="utf-8")
        self.password = secrets.token_hex(16)
        command = [self.python, "-m", "beliefkit", "serve", "study.toml", "--db", self.database]
        return [*command, "--port", str(self.port)], {"BELIEFKIT_PASSWORD": self.password}

    async def enrol(self, number: int) -> list[Respondent]:
        people, door = [HttpRespondent() for _ in range(number)], asyncio.Semaphore(20)

        async def arrive(person: HttpRespondent) -> None:
            async with door:
                await person.start(self.port)

        await asyncio.gather(*map(arrive, people))
        self.respondents += people
        return people

    def open_dashboard(self) -> None:
        key = re.search(r'name="key" value="(.+?)"', self.fetch("/dashboard/login"))[1]
        self.fetch("/dashboard/login", urlencode({"key": key, "password": self.password}))


class SocketRespondent(Respondent):
    def __init__(self, connection: websockets.WebSocketClientProtocol) -> None:
        super().__init__()
        self.connection = connection

    async def _send(self, edit: str) -> None:
        await self.connection.send(edit)
        reply = json.loads(await self.connection.recv())
        assert reply["live_method_payload"] == f"e{self.saved}", reply


class Otree(Server):
    database, edit_table = "db.sqlite3", "drawing_edit"

    def prepare(self) -> tuple[list[str], dict[str, str]]:
        shutil.copytree(Path(__file__).with_name("otree_project"), self.folder, dirs_exist_ok=True)
        (self.folder / "_static").mkdir()
        programs = Path(sys.executable).parent
        return [str(programs / "otree"), "prodserver", f"127.0.0.1:{self.port}"], {
            "OTREE_PRODUCTION": "1",
            "DATABASE_URL": f"sqlite:///{self.database}",
            "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        }

    async def enrol(self, number: int) -> list[Respondent]:
        people = []
        # oTree looks at a player's whole group for each message, so small sessions are its best case.
        for left in range(number, 0, -10):
            wanted = {"session_config_name": "drawing", "num_participants": min(left, 10)}
            code = json.loads(self.fetch("/api/sessions", json.dumps(wanted)))["code"]
            for participant in json.loads(self.fetch(f"/api/get_session/{code}", "{}"))["participants"]:
                page = self.fetch(f"/InitializeParticipant/{participant['code']}")
                path = html.unescape(re.search(r'id="otree-live" data-socket-url="(.+?)"', page)[1])
                address = f"ws://127.0.0.1:{self.port}{path}"
                people.append(SocketRespondent(await websockets.connect(address, ping_interval=None)))
        self.respondents += people
        return people
