// The page's forms: a text or a file, its options, downloads, and search.

import { convert, get, post, upload } from "./client.js";
import { $, announce, count, element, empty, fill, problem } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { LANGUAGES, resultCard } from "./result.js";

const KINDS = { ranker: "For articles", tagger: "For posts" };

let server = null; // what /v1/methods said
let opened = null; // the file, and its first records once they are read
let downloading = null;

const options = () => ({ method: $("method").value, language: $("language").value, top: $("top").valueAsNumber || null });
const column = () => ({ text_column: $("column").value.trim() });
const invitation = () => empty("Keyphrases will appear here", "Paste a text, open a file, or try an example.");

async function connect() {
  if (server) return;
  server = await get("methods");
  for (const select of [$("method"), $("other")]) {
    for (const [kind, label] of Object.entries(KINDS)) {
      const choices = server.methods.filter((method) => method.kind === kind).map(({ name, languages }) =>
        new Option(languages.length === 1 ? `${name} (${LANGUAGES[languages[0]]})` : name, name));
      select.append(element("optgroup", { label }, choices));
    }
  }
  $("to-search").hidden = !server.search;
  showView();
}

function showView() {
  const wanted = location.hash === "#search" && server?.search ? "search" : "extract";
  for (const view of ["extract", "search"]) {
    $(`${view}-view`).hidden = view !== wanted;
    $(`to-${view}`).setAttribute("aria-current", view === wanted ? "page" : "false");
  }
  if (wanted === "search") $("question").focus();
}

function extract() {
  return fill($("results"), async (signal) => {
    await connect();
    if (opened && !opened.documents) await readFile(signal);
    const { error, ...record } = opened ? opened.documents[$("record").selectedIndex] : { text: $("text").value };
    if (error) throw new Error(error);
    const text = [record.title, record.abstract, record.text].filter(Boolean).join("\n\n");
    if (!text.trim()) return opened ? empty("This record has no text", "Choose another one.") : invitation();
    const methods = [$("method").value, $("other").value].filter(Boolean);
    const answers = await Promise.allSettled(methods.map((method) => post("extract", { ...record, ...options(), method }, signal)));
    announce(answers.map(({ value }) => value && count(value.keyphrases.length, "keyphrase")).join(" "));
    return answers.map(({ value, reason }, at) => (value ? resultCard(text, value, answers[1 - at]?.value) : problem(reason.message)));
  });
}

async function readFile(signal) {
  const { file } = opened;
  $("record-field").hidden = $("downloads").hidden = true;
  $("file-count").textContent = $("file-notes").textContent = "";
  if (file.size > server.file_bytes) {
    throw new Error(`the file is larger than ${server.file_bytes / 1e6} MB; split it, or use the command medkey extract`);
  }
  $("column-field").hidden = !/\.(csv|tsv|tab|xls[xm]|(nd)?jsonl?)(\.gz)?$/i.test(file.name);
  const { documents, total, warnings } = await (await upload("read", file, column(), signal)).json();
  Object.assign(opened, { documents, total });
  $("record").replaceChildren(...documents.map(({ title, abstract, text, error }, at) =>
    new Option(`${at + 1}. ${error ? "(cannot be shown)" : (title || abstract || text).slice(0, 100)}`)));
  $("record-field").hidden = total === 1;
  $("downloads").hidden = false;
  $("file-count").textContent = count(total, "record") + (total > documents.length ? `; the first ${documents.length} can be viewed here` : "");
  $("file-notes").textContent = warnings.join("\n");
}

/** Work on a file, or with none on the typed text. */
function choose(file) {
  downloading?.abort();
  opened = file ? { file } : null;
  $("file").value = $("column").value = "";
  $("file-name").textContent = file?.name ?? "";
  $("opened").hidden = !file;
  $("typing").hidden = Boolean(file);
  location.hash = "";
  return extract();
}

async function download(format) {
  if (!$("form").reportValidity()) return;
  const { file, total } = opened;
  const buttons = $("downloads").querySelectorAll("button");
  const setRunning = (running) => {
    $("running").hidden = !running;
    for (const button of buttons) button.disabled = running;
  };
  const move = (records) => {
    Object.assign($("progress"), { max: total, value: records });
    $("progress-text").textContent = `${records.toLocaleString("en")} of ${count(total, "record")}`;
  };
  const { signal } = (downloading = new AbortController());
  $("file-notes").textContent = "";
  move(0);
  setRunning(true);
  $("cancel").focus();
  try {
    const { blob, summary } = await convert(file, { ...options(), ...column(), format }, signal, move);
    const href = URL.createObjectURL(blob);
    element("a", { href, download: `${file.name.replace(/\.[^.]+(\.gz)?$/i, "")}-keyphrases.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    const counts = `Saved ${count(total, "record")}: ${summary.empty} without keyphrases, ${summary.failed} failed.`;
    $("file-notes").textContent = [counts, ...summary.warnings].join("\n");
  } catch (error) {
    if (file === opened?.file) $("file-notes").replaceChildren(signal.aborted ? "Cancelled. Nothing was saved." : problem(error.message));
  }
  const hadFocus = document.activeElement === $("cancel");
  setRunning(false);
  if (hadFocus) $("downloads").querySelector(`[value=${format}]`).focus();
}

async function showText(text) {
  $("text").value = text;
  await choose(null);
}

function hitCard({ id, source, score, snippet, keyphrases, text }) {
  return element("li", { class: "card" },
    element("div", { class: "bar" },
      element("h2", {}, id),
      element("span", { class: "quiet" }, [source, `score ${score.toFixed(2)}`].filter(Boolean).join(" · ")),
      element("button", { type: "button", class: "end", click: () => showText(text) }, "Show keyphrases")),
    element("p", { dir: "auto" }, snippet),
    element("div", { class: "facts" }, keyphrases.length > 0 && "Matched", keyphrases.map((phrase) => element("span", { class: "tag" }, phrase))));
}

function search() {
  return fill($("hits"), async (signal) => {
    const { hits } = await post("search", { question: $("question").value, top: 20 }, signal);
    announce(count(hits.length, "hit"));
    return hits.length ? element("ol", { class: "hits" }, hits.map(hitCard)) : empty("No record matches", "Try other words, or fewer.");
  });
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

onSubmit($("search-form"), search);
onSubmit($("form"), async () => {
  if (!opened && !$("text").value.trim()) $("text").focus();
  await extract();
  if ($("results").getBoundingClientRect().top > innerHeight - 120) $("results").scrollIntoView();
});
$("text").addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) $("form").requestSubmit();
});
for (const id of ["method", "other", "language", "top", "record"]) {
  $(id).addEventListener("change", () => $("form").reportValidity() && extract());
}
$("column").addEventListener("change", () => {
  opened = { file: opened.file };
  extract();
});
$("open").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => choose($("file").files[0]));
$("close").addEventListener("click", () => choose(null).then(() => $("text").focus()));
$("cancel").addEventListener("click", () => downloading.abort());
$("downloads").addEventListener("click", ({ target }) => target.value && download(target.value));
for (const [name, text] of Object.entries(EXAMPLES)) {
  $("examples").append(element("button", { type: "button", class: "chip", click: () => showText(text) }, name));
}
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    const { files } = event.dataTransfer;
    if (name !== "drop") return;
    if (files.length === 1) choose(files[0]);
    else fill($("results"), () => problem("drop one file at a time"));
  });
}
addEventListener("hashchange", showView);

$("hits").append(empty("Matching records will appear here", "Ask in English or Indonesian."));
extract();
