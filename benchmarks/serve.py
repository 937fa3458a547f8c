"""Load `medkey serve` on loopback, beside the functions that it calls.

    python benchmarks/serve.py [--requests 50000] [--workers N]

Each measurement runs in a fresh process, and sees each abstract once after a warm-up.
"""

import argparse
import asyncio
import json
import re
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from threading import Timer

import psutil
from common import command, in_fresh_process, load, print_table, sample

ABSTRACTS, WARM_UP, CLIENTS, BATCH = 2000, 100, 32, 100


@contextmanager
def server(workers=1):
    arguments = [command("medkey"), "serve", "--port", "0", "--workers", str(workers)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield (
                int(re.search(r":(\d+) ", process.stderr.readline())[1]),
                psutil.Process(process.pid),
            )
        finally:
            process.terminate()


async def send(port, path, bodies, clients):
    """Count the statuses. The client is bare, so that it takes little CPU from the server."""
    statuses, waiting = Counter(), (json.dumps(body).encode() for body in bodies)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n".encode()

    async def client():
        writer = None
        for body in waiting:
            if writer is None or writer.is_closing():
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (head, len(body), body))
            answer = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", answer)[1]))
            statuses[int(answer[9:12])] += 1
            if b"connection: close" in answer:
                writer.close()
        if writer is not None:
            writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return statuses


def rates(run, texts, cpu):
    """Texts for each second of the clock, and of CPU time."""
    run(texts[:WARM_UP])
    started = time.perf_counter(), cpu()
    run(texts[WARM_UP:])
    ended = time.perf_counter(), cpu()
    return [(len(texts) - WARM_UP) / (b - a) for a, b in zip(started, ended, strict=True)]


def function_rates(texts, batched):
    from medkey import Extractor

    extractor = Extractor()
    run = extractor.extract_many if batched else lambda part: map(extractor.extract, part)
    return rates(lambda part: sum(map(len, run(part))), texts, time.process_time)


def server_rates(texts, batched):
    def run(part):
        if batched:
            bodies = [{"documents": part[at : at + BATCH]} for at in range(0, len(part), BATCH)]
            work = send(port, "/v1/batch", bodies, 2)
        else:
            work = send(port, "/v1/extract", [{"text": text} for text in part], CLIENTS)
        assert set(asyncio.run(work)) == {200}

    with server() as (port, process):
        return rates(run, texts, lambda: sum(process.cpu_times()[:2]))


def spread(texts, workers):
    """Each worker's CPU seconds in the worst case: all but one sleep while the clients connect."""

    def run(part):
        bodies = [{"text": text} for text in part]
        assert set(asyncio.run(send(port, "/v1/extract", bodies, CLIENTS))) == {200}

    def seconds():
        return [sum(child.cpu_times()[:2]) for child in children]

    with server(workers) as (port, process):
        run(texts[: len(texts) // 4])
        children = [each for each in process.children() if "spawn_main" in str(each.cmdline())]
        before = seconds()
        for child in children[1:]:
            child.suspend()
            Timer(0.1, child.resume).start()
        run(texts[len(texts) // 4 :])
        spent = [b - a for a, b in zip(before, seconds(), strict=True)]
    return [(number, f"{each:.2f}") for number, each in enumerate(spent, 1)]


def endurance(requests):
    """Short posts, each different, with the memory after every fifth of them."""
    with server() as (port, process):
        for fifth in range(5):
            numbers = range(requests * fifth // 5, requests * (fifth + 1) // 5)
            posts = ({"text": f"I have had chest pain for {n} days. Why?"} for n in numbers)
            statuses = asyncio.run(send(port, "/v1/extract", posts, CLIENTS))
            errors = statuses.total() - statuses[200]
            yield numbers.stop, errors, f"{process.memory_info().rss / 1e6:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=50_000)
    parser.add_argument("--workers", type=int, default=1, help="above 1, measure only their shares")
    arguments = parser.parse_args()
    records = sample(load("abstracts-dev"), ABSTRACTS)
    texts = [f"{record['title']}\n\n{record['abstract']}" for record in records]
    if arguments.workers > 1:
        print_table(["Worker", "CPU seconds"], spread(texts, arguments.workers))
        return
    rows = []
    for batched, name in enumerate(["One by one", "Batches"]):
        own, served = in_fresh_process(function_rates, texts, batched), server_rates(texts, batched)
        cells = [f"{b:,.0f} ÷ {a:,.0f} = {b / a:.0%}" for a, b in zip(own, served, strict=True)]
        rows.append([name, *cells])
    print_table([f"{len(texts):,} abstracts", "A second", "A CPU second"], rows)
    print_table(["Requests", "Errors", "Memory, MB"], endurance(arguments.requests))


if __name__ == "__main__":
    main()
