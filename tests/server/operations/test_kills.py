"""SIGKILL the server twenty times while respondents draw and answer. Nothing confirmed is lost or doubled."""

import multiprocessing
import random
import re
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
from sqlalchemy import select

from beliefkit.server.running import serve
from beliefkit.store import schema
from beliefkit.store.studies import open_database
from beliefkit.study import load_study
from tests.studies import HARVEST, study_text

KILLS, BROWSERS, EDITS_PER_PAGE = 20, 10, 12
PATIENCE = 120


class Restarted:
    """A server that is killed and started again. Its processes are forked, which saves loading the libraries."""

    def __init__(self, study, db):
        self.context = multiprocessing.get_context("forkserver")
        self.context.set_forkserver_preload(["beliefkit.server.running", "psycopg", "pytest"])
        self.study, self.db, self.url, self.is_up = study, db, None, threading.Event()

    def start(self):
        announcements, announcer = self.context.Pipe(duplex=False)
        options = {"port": 0, "db": self.db, "announce": announcer.send}
        self.process = self.context.Process(target=serve, args=[self.study], kwargs=options)
        self.process.start()
        announcer.close()
        self.url = re.search(r"http://[^/\s]+", announcements.recv())[0]
        self.is_up.set()

    def kill(self):
        self.is_up.clear()
        self.process.kill()
        self.process.join()
        assert self.process.exitcode == -9


class Crowd:
    """Browsers that send each request again until it is confirmed, and never once it has been."""

    def __init__(self, server):
        self.server, self.is_open = server, True
        self.edits, self.answers, self.cut_off = [], [], []
        self.confirmations = threading.Semaphore(0)

    def browse(self, browser):
        with httpx.Client(timeout=PATIENCE, trust_env=False, verify=False) as http:
            turn = 0
            while self.is_open:
                turn += 1
                self.take_part(http, f"b{browser}-{turn}")

    def take_part(self, http, label):
        token = self.send(http, "start", {"id": label})["token"]
        for number in range(EDITS_PER_PAGE):
            entered = [number, len(self.edits), 1, 0]
            edit = {"id": f"e{number}", "action": "add", "device": "touch", "ms": number, "entered": entered}
            self.send(http, "edits", {"page": "harvest", "edits": [edit]}, token)
            self.edits.append((label, edit["id"], tuple(entered)))
            self.confirmations.release()
        self.send(http, "answer", {"page": "harvest", "entered": entered}, token)
        self.answers.append((label, tuple(entered)))

    def send(self, http, endpoint, body, token="none"):
        while True:
            assert self.server.is_up.wait(PATIENCE)
            try:
                url = f"{self.server.url}/api/{endpoint}"
                response = http.post(url, json=body, headers={"Authorization": f"Bearer {token}"})
            except httpx.TransportError:
                self.cut_off.append(endpoint)
            else:
                return response.raise_for_status().json()


def test_every_confirmed_edit_and_answer_is_stored_exactly_once(write_study, database_url):
    study = write_study(study_text('[recruitment]\nlink = "panel"', HARVEST))
    server, chance = Restarted(study, database_url), random.Random(9)
    crowd = Crowd(server)
    server.start()
    with ThreadPoolExecutor(BROWSERS) as threads:
        browsers = [threads.submit(crowd.browse, number) for number in range(BROWSERS)]
        try:
            for _ in range(KILLS):
                while crowd.confirmations.acquire(blocking=False):
                    pass
                for _ in range(chance.randint(25, 60)):
                    assert crowd.confirmations.acquire(timeout=PATIENCE)
                server.kill()
                server.start()
            crowd.is_open = False
            for browser in browsers:
                browser.result()
        finally:
            crowd.is_open = False
            server.kill()

    people, edits, answers = schema.respondents, schema.edits, schema.answers
    with open_database(load_study(study), database_url) as database, database.reading() as connection:
        stored = connection.execute(select(people.c.label, edits.c.edit_id, edits.c.entered).join(edits))
        assert Counter((label, id, tuple(entered)) for label, id, entered in stored) == Counter(crowd.edits)
        stored = connection.execute(select(people.c.label, answers.c.entered).outerjoin(answers))
        assert Counter((label, tuple(entered)) for label, entered in stored) == Counter(crowd.answers)
        if database.is_sqlite:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
    assert crowd.cut_off.count("edits") >= KILLS, "the kills did not fall in the middle of requests"
