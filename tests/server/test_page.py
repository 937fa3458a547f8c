"""The page in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import medkey

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(browser, url):
    """The page, which must throw nothing and ask no other host for anything."""
    page, errors, asked = browser.new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: asked.append(request.url))
    page.goto(url)
    yield page
    page.close()
    assert not errors
    assert all(each.removeprefix("blob:").startswith("http://127.0.0.1:") for each in asked)


def test_pasted_text_stays_text_and_is_marked_in_place_after_emoji(page):
    text = "😭🙏 <script>alert(1)</script> Is gout curable? 👩‍⚕️ I take allopurinol for gout."
    page.fill("#text", text)
    page.keyboard.press("Control+Enter")
    assert page.text_content(".text") == text
    page.hover(".phrase >> nth=0")
    spans = medkey.extract(text)[0].spans
    expect(page.locator("mark.pointed")).to_have_text([text[a:b] for a, b in spans])


def test_a_file_is_shown_compared_and_downloaded(page, tmp_path):
    (file := tmp_path / "posts.csv").write_text("id,text\n1,Is gout hereditary?\n2,Nyeri dada\n")
    page.set_input_files("#file", file)
    expect(page.locator(".text")).to_have_text("Is gout hereditary?")
    page.select_option("#other", "rake")
    expect(page.locator(".result")).to_have_count(2)
    for kind in ("csv", "xlsx", "ris"):
        with page.expect_download() as started:
            page.click(f"#downloads [value={kind}]")
        started.value.save_as(saved := tmp_path / started.value.suggested_filename)
        assert len(list(medkey.read(saved))) == 2


def drop(page, *contents):
    script = """(contents) => {
      const transfer = new DataTransfer();
      for (const content of contents) transfer.items.add(new File([content], "post.txt"));
      return transfer;
    }"""
    page.dispatch_event("h1", "drop", {"dataTransfer": page.evaluate_handle(script, [*contents])})


def test_one_file_can_be_dropped(page):
    drop(page, "Is gout hereditary?", "Nyeri dada")
    expect(page.get_by_role("alert")).to_contain_text("one file at a time")
    drop(page, "Is gout hereditary?")
    expect(page.locator(".text")).to_have_text("Is gout hereditary?")


def test_copied_keywords_keep_their_denial(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.select_option("#method", "article")
    page.fill("#text", "I have had chest pain since Monday, but no fever.")
    page.keyboard.press("Control+Enter")
    page.click("text=Copy keywords")
    expect(page.locator("#status")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert {"chest pain", "fever (denied)"} <= set(copied.split("; "))


def test_a_download_can_be_cancelled(page, tmp_path):
    saved = []
    page.on("download", lambda download: saved.append(download))
    (file := tmp_path / "posts.csv").write_text("text\n" + "Is gout hereditary?\n" * 100_000)
    page.set_input_files("#file", file)
    page.click("#downloads [value=csv]")
    expect(page.locator("#progress")).not_to_have_attribute("value", "0")
    page.click("#cancel")
    expect(page.locator("#file-notes")).to_contain_text("Cancelled")
    expect(page.locator("#downloads [value=csv]")).to_be_focused()
    assert not saved


def test_an_error_is_shown(page):
    page.set_input_files("#file", {"name": "a.rtf", "mimeType": "text/rtf", "buffer": b"{\\rtf1}"})
    expect(page.get_by_role("alert")).to_contain_text("RTF files are not supported")


def test_search(page):
    page.click("#to-search")
    page.fill("#question", "metformin")
    page.keyboard.press("Enter")
    expect(page.locator(".hits h2").first).to_have_text("post-2")


def test_the_documentation_lists_the_routes(page):
    page.click("nav >> text=API")
    expect(page.locator("h2").first).to_have_text("POST /v1/extract")


def test_the_page_asks_for_the_key(page, locked):
    page.goto(locked[0])
    page.fill("#key", locked[1])
    page.keyboard.press("Enter")
    expect(page.locator("#method optgroup")).to_have_count(2)
