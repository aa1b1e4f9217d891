import { member, TAGS } from "./report.js";

const formsOf = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];

/** A value and all its fields, as a report's entries. `root` is where references lead. */
export function describeSchema(schema, { path, flow, optional = false, root = schema }) {
  const entries = [];
  const open = new Set();

  function add(schema, path, optional) {
    entries.push({ flow, path, optional, types: typesOf(schema, path) });
  }

  function typesOf(schema, path) {
    const places = new Set();
    return formsOf(schema).flatMap((form) => {
      if (form.$ref) return follow(form.$ref, path);
      if (form.allOf) return form.allOf.flatMap((each) => typesOf(each, path));
      if (form.enum || "const" in form)
        return (form.enum ?? [form.const]).map((each) => JSON.stringify(each));
      if (form.type === "array") return typesOf(form.items ?? {}, `${path}[]`).map((each) => `${each}[]`);
      if (form.type !== "object") return form.type ?? "unknown";
      const { properties = {}, required = [], additionalProperties: others } = form;
      const tag = TAGS.map((name) => properties[name]?.const).find(Boolean);
      let place = tag ? `${path}{${tag}}` : path;
      if (places.has(place)) place += `{${places.size + 1}}`;
      places.add(place);
      if (place !== path) entries.push({ path: place, types: ["object"] });
      for (const [name, field] of Object.entries(properties))
        add(field, place + member(name), !required.includes(name));
      if (typeof others === "object") add(others, `${place}.*`, true);
      return "object";
    });
  }

  function follow(reference, path) {
    if (open.has(reference)) return "recursive";
    open.add(reference);
    const [, ...steps] = reference.split("/");
    const types = typesOf(
      steps.reduce((schema, step) => schema[step], root),
      path,
    );
    open.delete(reference);
    return types;
  }

  add(schema, path, optional);
  return entries;
}
