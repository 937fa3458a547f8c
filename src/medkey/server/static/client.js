// Requests to the API. The key, if the server has one, is held only while the page is open.

import { $ } from "./dom.js";

let key = "";

function askForKey() {
  $("unlock-note").textContent = key ? "That key was wrong. Try again." : "Ask whoever started the server.";
  $("unlock").returnValue = "";
  $("unlock").showModal();
  return new Promise((resolve) => $("unlock").addEventListener("close", () => {
    key = $("key").value.trim();
    resolve($("unlock").returnValue === "unlock");
  }, { once: true }));
}

async function send(path, options = {}) {
  const headers = { ...options.headers, ...(key && { Authorization: `Bearer ${key}` }) };
  const response = await fetch(`v1/${path}`, { ...options, headers }).catch(() => {
    const changed = options.body instanceof File ? ", or the file has changed since it was opened" : "";
    throw new Error(`the server does not answer${changed}; check that medkey serve is still running`);
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForKey())) return send(path, options);
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `the server answered with status ${response.status}`);
}

export const get = async (path) => (await send(path)).json();

export async function post(path, fields, signal) {
  const headers = { "Content-Type": "application/json" };
  return (await send(path, { method: "POST", headers, body: JSON.stringify(fields), signal })).json();
}

export function upload(path, file, fields, signal) {
  const given = Object.entries({ name: file.name, ...fields }).filter(([, value]) => value);
  return send(`${path}?${new URLSearchParams(given)}`, { method: "POST", body: file, signal });
}

/** A file's results as a Blob, with their summary. `onProgress` gets the number of records done. */
export async function convert(file, fields, signal, onProgress) {
  const response = await upload("file", file, { ...fields, progress: true }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  const pieces = [];
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const { records, data, summary, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(error);
      if (summary) return { blob: new Blob(pieces), summary };
      if (data) pieces.push(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)));
      else onProgress(records);
    }
  }
  throw new Error("the server stopped before the file was done");
}
