// Elements are only ever built from nodes and strings, so a text is never read as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else if (value || value === 0) made.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const announce = (message) => ($("status").textContent = message);

export const empty = (title, advice) =>
  element("div", { class: "empty" }, element("strong", {}, title), element("span", {}, advice));

export function problem(message) {
  const sentence = message.replace(/^upload[.\w]*[:,] /, "").replace("with text_column", "under “Text column”");
  return element("p", { class: "problem", role: "alert" },
    element("strong", {}, "That did not work. "), `${sentence[0].toUpperCase()}${sentence.slice(1)}.`);
}

const running = new Map();

/** Fill `area` with what `work` gives. A newer call for the same area cancels this one. */
export async function fill(area, work) {
  running.get(area)?.abort();
  const control = new AbortController();
  running.set(area, control);
  area.setAttribute("aria-busy", "true");
  let content;
  try {
    content = await work(control.signal);
  } catch (error) {
    content = problem(error.message);
  }
  if (control.signal.aborted) return;
  area.replaceChildren(...[content].flat());
  area.removeAttribute("aria-busy");
}
