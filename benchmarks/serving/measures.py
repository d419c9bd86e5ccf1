"""The three measurements. Each takes either server, and sends one edit per request."""

import asyncio
import sys
import time
from dataclasses import dataclass
from statistics import quantiles

from serving.servers import Beliefkit, Respondent, Server

AT_ONCE = 50
PACE_SECONDS = 2
SLOWEST_P95_MS = 250
MOST_MEGABYTES = 300
LEVELS = (50, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 5000)
HISTORY_WINDOW = 20


def tell(server: Server, text: str) -> None:
    print(f"{type(server).__name__}: {text}", file=sys.stderr)


async def edits_per_cpu_second(server: Server, seconds: float) -> float:
    """With 50 respondents who each send their next edit as soon as the last is confirmed."""
    people = await server.enrol(AT_ONCE)
    await _each_saves(people, 3)
    before, end = server.cpu_seconds(), time.monotonic() + seconds

    async def keep_saving(person: Respondent) -> None:
        while time.monotonic() < end:
            await person.save()

    await asyncio.gather(*map(keep_saving, people))
    rate = sum(person.saved - 3 for person in people) / (server.cpu_seconds() - before)
    tell(server, f"{rate:,.0f} edits per CPU-second")
    return rate


@dataclass(frozen=True)
class Level:
    """A number of respondents, each making one edit every 2 seconds."""

    respondents: int
    p95_ms: float
    megabytes: float
    edits_per_cpu_second: float

    @property
    def is_carried(self) -> bool:
        return self.p95_ms < SLOWEST_P95_MS and self.megabytes < MOST_MEGABYTES


async def paced(server: Server, rounds: int) -> Level:
    """Waits count from when an edit was due, so a server that falls behind cannot slow its own test."""
    people, waits = server.respondents, []
    before, start = server.cpu_seconds(), time.monotonic() + 0.1

    async def take_part(place: int, person: Respondent) -> None:
        for number in range(rounds):
            due = start + PACE_SECONDS * (number + place / len(people))
            await asyncio.sleep(due - time.monotonic())
            await person.save()
            waits.append(time.monotonic() - due)

    await asyncio.gather(*(take_part(*each) for each in enumerate(people)))
    rate = len(waits) / (server.cpu_seconds() - before)
    level = Level(len(people), 1000 * quantiles(waits, n=20)[-1], server.megabytes(), rate)
    tell(server, f"{level.respondents:,} respondents, p95 {level.p95_ms:,.0f} ms, {level.megabytes:.0f} MB")
    return level


async def climb(server: Server, rounds: int, first: int, last: int) -> list[Level]:
    """Add respondents, who each make a first edit as they arrive, until a level is not carried.

    If the first level is not carried, the caller starts again from a lower one.
    """
    levels: list[Level] = []
    for number in (each for each in LEVELS if first <= each <= last):
        await _each_saves(await server.enrol(number - len(server.respondents)), 1)
        levels.append(await paced(server, rounds))
        if not levels[-1].is_carried:
            break
    return levels


async def watched(server: Beliefkit, rounds: int) -> Level:
    """1,000 respondents, while a researcher reloads the dashboard's plots without a pause."""
    await _each_saves(await server.enrol(1000), 1)
    await asyncio.to_thread(server.open_dashboard)
    load = asyncio.create_task(paced(server, rounds))
    while not load.done():
        assert "How hot" in await asyncio.to_thread(server.fetch, "/dashboard/beliefs")
        await asyncio.sleep(0.05)
    return load.result()


async def history_cost_ratio(server: Server, people: int, turns: int) -> float:
    """CPU time of the 20 edits around a screen's 500th, over that of the 20 around its 15th.

    The two kinds of screen take turns on one server, so that a busy moment slows both. Their respondents
    alternate in order of arrival, as in a real study: neighbours with short histories would share pages of the
    database's index, and so look cheaper than they are.
    """
    cost = {15: 0.0, 500: 0.0}
    for turn in range(turns):
        arrived = await server.enrol(2 * people)
        groups = dict(zip(sorted(cost, reverse=turn % 2 == 1), (arrived[::2], arrived[1::2]), strict=True))
        for middle, group in groups.items():
            await asyncio.gather(*(person.fill(middle - HISTORY_WINDOW // 2) for person in group))
        for middle, group in groups.items():
            before = server.cpu_seconds()
            await _each_saves(group, HISTORY_WINDOW)
            cost[middle] += server.cpu_seconds() - before
    tell(server, f"the 500th edit costs {cost[500] / cost[15]:.2f} times the 15th")
    return cost[500] / cost[15]


async def _each_saves(people: list[Respondent], edits: int) -> None:
    door = asyncio.Semaphore(AT_ONCE)

    async def save(person: Respondent) -> None:
        async with door:
            for _ in range(edits):
                await person.save()

    await asyncio.gather(*map(save, people))
