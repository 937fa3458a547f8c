import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import medkey
from medkey.cli import app
from medkey.server.settings import FILES, LONG
from medkey.writers import FORMATS

POSTS = ["Is gout hereditary?", "Dok 😭 saya nyeri dada tapi tidak demam.", ""]
JSON = {"Content-Type": "application/json"}
SPANISH = "El paciente tiene dolor de cabeza y fiebre desde hace tres días, pero no tiene tos."


def test_gathered_requests_each_get_the_functions_answer(client):
    asked = [{"text": text, "top": top} for text in POSTS for top in (1, 5)] * 4
    mixed = [each for body in asked for each in (body, body | {"text": SPANISH})]
    with ThreadPoolExecutor(12) as pool:
        answers = list(pool.map(lambda body: client.post("/v1/extract", json=body).json(), mixed))
    assert answers[::2] == [medkey.extract(**body).to_dict() for body in asked]
    assert all(answer.keys() == {"error"} for answer in answers[1::2])


@pytest.mark.parametrize("options", [{}, {"method": "rake", "language": "en", "top": 2}])
@pytest.mark.parametrize("text", [*POSTS[:2], "Gout\u2028and chest pain.\r\n" * 1000], ids=len)
def test_the_answer_is_the_commands_byte_for_byte(client, text, options):
    flags = [f"--{name}={value}" for name, value in options.items()]
    written = CliRunner().invoke(app, ["extract", "--text", text, "--format=jsonl", *flags])
    assert (
        client.post("/v1/extract", json={"text": text, **options}).content == written.stdout_bytes
    )


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(POSTS) | st.text(max_size=8), max_size=5).map(" ".join))
def test_any_text_gets_the_functions_answer_alone_and_in_a_batch(client, text):
    wanted = medkey.extract(text, language="en").to_dict()
    assert client.post("/v1/extract", json={"text": text, "language": "en"}).json() == wanted
    batch = client.post("/v1/batch", json={"documents": [POSTS[0], text], "language": "en"})
    assert batch.json()["results"][1] == wanted


@pytest.mark.parametrize("field", ["method", "model", "vocabulary", "exclude", "glossary"])
def test_no_field_takes_a_path(client, field, tmp_path):
    (file := tmp_path / "secret.csv").write_text("gout\n")
    named = {field: str(file)}
    for answer in (
        client.post("/v1/extract", json={"text": "gout", **named}),
        client.post("/v1/batch", json={"documents": ["gout"], **named}),
        client.post("/v1/file", params=named, content="gout"),
    ):
        assert answer.status_code == 422
        assert "secret" not in answer.text


def test_a_batch_goes_on_after_a_failure(client):
    documents = [SPANISH, {"id": "b", "text": POSTS[0]}]
    failed, done = client.post("/v1/batch", json={"documents": documents}).json()["results"]
    assert failed["error"].startswith("documents.0:")
    assert done == medkey.extract(POSTS[0]).to_dict() | {"id": "b"}


def test_a_files_name_is_only_a_label(client):
    answer = client.post("/v1/file", params={"name": __file__ + ".txt"}, content=POSTS[0])
    assert answer.json() == medkey.extract(POSTS[0]).to_dict() | {"id": "test_api.py.txt"}
    assert json.loads(answer.headers["medkey-summary"])["done"] == 1


def test_a_query_is_the_functions(client):
    answer = client.post("/v1/query", json={"question": POSTS[0]}).json()
    assert answer["query"] == medkey.build_query(POSTS[0])


@pytest.mark.parametrize(
    ("path", "sent", "status"),
    [
        ("extract", {"json": {"text": "x", "method": "Secret"}}, 422),
        ("extract", {"json": {"text": "x", "Secret": 1}}, 422),
        ("extract", {"json": {"text": "x", "model": "Secret"}}, 422),
        ("extract", {"json": {"text": f"{SPANISH} Secret"}}, 422),
        ("extract", {"content": "Secret"}, 422),
        ("file?name=Secret.pdf", {"content": "Secret"}, 422),
        ("file?name=a.csv", {"content": "I have Secret pain.,Secret\nIt hurts.,b\n"}, 422),
        ("file?name=a.csv&text_column=b", {"content": "My Secret pain is back again.\nx\n"}, 422),
        ("file?name=a.xml", {"content": "<article><Secret></article>"}, 422),
        ("extract", {"content": b'{"text": "Secret\xff"}', "headers": JSON}, 400),
        ("extract", {"content": b'{"text": "x", "Secret\\ud800": 1}', "headers": JSON}, 422),
        ("file", {"content": [b" " * FILES.size, b"Secret"]}, 413),
        ("file", {"files": {"file": b"Secret"}}, 415),
        ("extract", {"content": b" " * (LONG.size + 1)}, 413),
        ("extract", {"content": [b" " * LONG.size, b"Secret"]}, 413),
        ("extract", {"headers": {"Host": "secret.example"}}, 403),
        ("extract", {"headers": {"Origin": "http://secret.example"}}, 403),
        ("extract", {"headers": {"Sec-Fetch-Site": "cross-site"}}, 403),
        ("Secret", {}, 404),
    ],
)
def test_a_refusal_is_json_that_repeats_nothing(client, path, sent, status):
    answer = client.post(f"/v1/{path}", **sent)
    assert answer.status_code == status
    assert "secret" not in answer.json()["error"].lower()


def test_a_body_in_another_encoding_is_told_so(client):
    answer = client.post(
        "/v1/extract", content='{"text": "Sjögren"}'.encode("cp1252"), headers=JSON
    )
    assert "UTF-8" in answer.json()["error"]


def test_a_full_queue_gives_503_and_holds_up_no_other_kind(client):
    head = b"POST /v1/file HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"
    with ExitStack() as stack:
        for _ in range(FILES.places):
            waiting = socket.create_connection((client.base_url.host, client.base_url.port), 30)
            stack.enter_context(waiting).sendall(head + b"Content-Length: 9\r\n\r\n")
            assert b" 100 " in waiting.recv(100)
        assert client.post("/v1/file", content="gout").status_code == 503
        assert client.post("/v1/extract", json={"text": "gout"}).is_success


def test_a_stalled_body_gives_408_and_frees_its_place(strict):
    head = b"POST /v1/file HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\ngout"
    with ExitStack() as stack:
        address = strict.base_url.host, strict.base_url.port
        stalled = [socket.create_connection(address, 30) for _ in range(FILES.places)]
        for each in stalled:
            stack.enter_context(each).sendall(head)
        assert all(b" 408 " in each.recv(100) for each in stalled)
    assert strict.post("/v1/read", content="gout").is_success


@pytest.mark.parametrize("kind", FORMATS)
def test_results_past_their_limit_are_refused(strict, kind):
    answer = strict.post(f"/v1/file?format={kind}", content=POSTS[0])
    assert answer.status_code == 413
    lines = strict.post(f"/v1/file?format={kind}&progress=true", content=POSTS[0]).iter_lines()
    assert json.loads([*lines][-1]) == answer.json()


def test_a_request_that_needs_no_key_takes_no_place(locked):
    address = httpx.URL(locked[0])
    with socket.create_connection((address.host, address.port), 20) as waiting:
        waiting.sendall(b"POST /health HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")
        assert b" 405 " in waiting.recv(100)


def test_short_requests_pass_a_long_file(client):
    rows = "text\n" + f"{POSTS[0]}\n" * 200_000
    with client.stream("POST", "/v1/file?name=a.csv&progress=true", content=rows) as long:
        lines = long.iter_lines()
        assert "records" in next(lines)
        assert client.get("/health").is_success
        assert client.post("/v1/extract", json={"text": "gout"}).is_success
        assert json.loads(next(lines))["records"] < 200_000


def test_a_key_guards_the_api(locked):
    address, key = locked
    for sent, status in [(key, 200), (key[:-1], 401)]:
        headers = {"Authorization": f"Bearer {sent}"}
        answer = httpx.get(f"{address}/v1/methods", headers=headers, timeout=60, trust_env=False)
        assert answer.status_code == status


def test_the_command_names_what_keeps_it_from_starting(client, monkeypatch):
    def complaint(*arguments):
        return (
            CliRunner()
            .invoke(app, ["serve", "--port", str(client.base_url.port), *arguments])
            .stderr
        )

    assert "in use" in complaint()
    assert "needs an API key" in complaint("--host", "0.0.0.0")
    monkeypatch.setitem(sys.modules, "fastapi", None)
    assert ".[server]" in complaint()


def test_schemathesis_finds_no_server_error(url, tmp_path):
    options = "--checks not_a_server_error,response_schema_conformance --phases examples,fuzzing"
    command = [sys.executable, "-c", "from schemathesis.cli import schemathesis as run; run()"]
    command += ["run", f"{url}/openapi.json", *options.split(), "-n", "20", "--seed", "1"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
