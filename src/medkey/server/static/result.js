// One result: the highlighted text beside its ranked keyphrases.

import { announce, count, element, empty } from "./dom.js";

export const LANGUAGES = { en: "English", id: "Indonesian" };

/** The text as strings and marks. Spans count code points, and JavaScript counts UTF-16 units. */
function marked(text, phrases) {
  const edges = new Map();
  phrases.forEach(({ spans }, rank) => spans.forEach(([start, end], nth) => {
    for (const at of [start, end]) if (!edges.has(at)) edges.set(at, []);
    edges.get(start).push({ rank, nth, start, end });
  }));
  const nodes = [];
  let open = [], point = 0, unit = 0;
  for (const edge of [...edges.keys()].sort((a, b) => a - b)) {
    const from = unit;
    for (; point < edge; point++) unit += text.codePointAt(unit) > 0xffff ? 2 : 1;
    const piece = text.slice(from, unit);
    nodes.push(open.length ? mark(piece, open, edge, phrases) : piece);
    open = [...open.filter(({ end }) => end > edge), ...edges.get(edge)];
  }
  return [...nodes, text.slice(unit)];
}

/** A stretch inside one or more occurrences. The longest gives it its look. */
function mark(piece, open, edge, phrases) {
  const outer = open.reduce((a, b) => (b.end - b.start > a.end - a.start ? b : a));
  const { text, type, negated } = phrases[outer.rank];
  const label = negated ? "denied" : outer.nth === 0 && type;
  return element("mark", {
    class: [type, negated && "denied"].filter(Boolean).join(" "),
    title: [`${outer.rank + 1}. ${text}`, type, negated && "denied"].filter(Boolean).join(" · "),
    "data-ranks": open.map(({ rank }) => rank).join(" "),
    "data-label": outer.end === edge && label,
  }, piece);
}

function row(phrase, rank, best, alone) {
  const { text, score, spans, abbreviation, type, concept, negated } = phrase;
  const link = concept?.url?.startsWith("https://") && element("a", {
    href: concept.url, target: "_blank", rel: "noreferrer", title: `Open ${concept.id} on the MeSH site`,
  }, `MeSH: ${concept.name}`);
  return element("li", { "data-ranks": String(rank), class: type },
    element("button", { type: "button", class: negated ? "phrase denied" : "phrase", title: "Go to the next occurrence" },
      text, abbreviation && abbreviation !== text ? ` (${abbreviation})` : null),
    element("span", { class: "score" },
      element("meter", { max: best, value: score, "aria-hidden": "true" }), score.toFixed(2)),
    element("span", { class: "facts" },
      type && element("span", { class: "tag" }, type),
      negated && element("span", { class: "tag plain" }, "denied"),
      alone && element("span", { class: "tag plain" }, "only here"),
      spans.length > 1 && element("span", {}, `${spans.length}×`), link));
}

/** Pointing at, or focusing, a phrase picks out its occurrences; pressing it steps through them. */
function connect(panel) {
  const ofRank = (rank, tag = "") => panel.querySelectorAll(`${tag}[data-ranks~="${rank}"]`);
  const rankOf = (target) => target?.closest("[data-ranks]")?.dataset.ranks.split(" ")[0];
  let current, step = 0;
  function point(target) {
    const rank = rankOf(target);
    if (rank === current) return;
    for (const node of ofRank(current)) node.classList.remove("pointed");
    for (const node of ofRank(rank)) node.classList.add("pointed");
    [current, step] = [rank, 0];
  }
  for (const name of ["pointerover", "focusin"]) panel.addEventListener(name, ({ target }) => point(target));
  for (const name of ["mouseleave", "focusout"]) panel.addEventListener(name, () => point(null));
  panel.addEventListener("click", ({ target }) => {
    if (!target.matches(".phrase")) return;
    point(target);
    const marks = ofRank(current, "mark");
    marks[step++ % marks.length]?.scrollIntoView({ block: "nearest" });
  });
}

function copyButton(phrases) {
  const words = phrases.map(({ text, negated }) => (negated ? `${text} (denied)` : text)).join("; ");
  const button = element("button", { type: "button", class: "end", click: copy }, "Copy keywords");
  async function copy() {
    try {
      await navigator.clipboard.writeText(words);
      announce((button.textContent = "Copied ✓"));
      setTimeout(() => (button.textContent = "Copy keywords"), 1500);
    } catch {
      prompt("Copy the keywords:", words); // browsers keep the clipboard from plain HTTP off loopback
    }
  }
  return button;
}

/** A card for `result`. With a `rival`, the phrases that it lacks are marked. */
export function resultCard(text, result, rival) {
  const { keyphrases: phrases, method, language } = result;
  const shared = new Set(rival?.keyphrases.map((phrase) => phrase.text.toLowerCase()));
  const best = Math.max(1, ...phrases.map(({ score }) => score));
  const rows = phrases.map((phrase, rank) => row(phrase, rank, best, rival && !shared.has(phrase.text.toLowerCase())));
  const panel = element("article", { class: "card result" },
    element("div", { class: "bar heading" },
      element("h2", {}, count(phrases.length, "keyphrase")),
      element("span", { class: "quiet" }, [`Method: ${method}`, LANGUAGES[language]].filter(Boolean).join(" · ")),
      rows.length > 0 && copyButton(phrases)),
    element("div", { class: "text", lang: language, dir: "auto", tabindex: 0, role: "region", "aria-label": "Highlighted text" },
      marked(text, phrases)),
    rows.length ? element("ol", { class: "phrases" }, rows) : empty("Nothing stood out", "Try a longer text, or another method."));
  connect(panel);
  return panel;
}
