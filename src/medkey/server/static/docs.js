// The API's reference, drawn from its OpenAPI document.

import { $, element } from "./dom.js";

const { paths, components, security } = await (await fetch("openapi.json")).json();

const nameOf = (schema) => schema.$ref.split("/").pop();
const resolved = (schema) => components.schemas[nameOf(schema)];
const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part));

function typeOf(schema) {
  if (schema.$ref) return nameOf(schema);
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" | ");
  if (schema.prefixItems) return `[${schema.prefixItems.map(typeOf).join(", ")}]`;
  return schema.items ? `list of ${typeOf(schema.items)}` : (schema.enum?.join(" | ") ?? schema.type);
}

function fields(title, { properties, required = [] }) {
  const rows = Object.entries(properties).map(([name, field]) => element("div", {},
    element("dt", {}, element("code", {}, name), !required.includes(name) && element("small", { class: "quiet" }, " optional")),
    element("dd", {}, element("span", { class: "quiet" }, typeOf(field)), " ", prose(field.description))));
  return [element("h3", {}, title), element("dl", {}, rows)];
}

function command(path, body, sendsFile) {
  const lines = [`curl '${new URL(`.${path}`, location)}${sendsFile ? "?name=posts.csv" : ""}'`];
  if (security && path.startsWith("/v1")) lines.push('-H "Authorization: Bearer $MEDKEY_API_KEY"');
  if (body) lines.push("-H 'Content-Type: application/json'", `-d '${JSON.stringify(body.examples[0])}'`);
  if (sendsFile) lines.push("--data-binary @posts.csv");
  return element("pre", {}, lines.join(" \\\n  "));
}

const described = new Set();

function jsonOf(message) {
  const schema = message?.content["application/json"]?.schema;
  if (schema) described.add(nameOf(schema));
  return schema && resolved(schema);
}

for (const [path, operations] of Object.entries(paths)) {
  for (const [verb, { description, requestBody, parameters, responses }] of Object.entries(operations)) {
    const body = jsonOf(requestBody), answer = jsonOf(responses[200]);
    const query = parameters && { properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])) };
    $("reference").append(element("section", { class: "card" },
      element("h2", {}, element("span", { class: "tag" }, verb.toUpperCase()), ` ${path}`),
      element("p", {}, prose(description)), command(path, body, requestBody && !body),
      query && fields("Query parameters", query), body && fields("Body", body), answer && fields("Answer", answer)));
  }
}
$("reference").append(element("section", { class: "card" }, element("h2", {}, "Parts"),
  Object.entries(components.schemas).filter(([name]) => !described.has(name)).flatMap(([name, schema]) => fields(name, schema))));
