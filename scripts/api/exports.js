import ts from "typescript";
import { member, TAGS } from "./report.js";

const { TypeFlags, SymbolFlags, SignatureKind } = ts;
const REVERSED = { in: "out", out: "in", both: "both" };
const COMPOUND = TypeFlags.Object | TypeFlags.Intersection;
const PRIVATE = ts.ModifierFlags.NonPublicAccessibilityModifier;

const isForeign = (symbol) =>
  symbol?.declarations?.some((node) => node.getSourceFile().fileName.includes("/node_modules/")) ?? false;

/** Turns a program's types into a report's entries. Those that `files` export go by their names. */
export function createDescriber(program, files) {
  const checker = program.getTypeChecker();
  const exportsOf = (file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).map((symbol) => ({
      name: symbol.name,
      symbol: symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol,
    }));

  // An exported type is described once, and named wherever else it stands.
  const names = new Map();
  for (const { name, symbol } of files.flatMap(exportsOf)) {
    const type = symbol.flags & SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : undefined;
    if (type?.flags & (TypeFlags.Object | TypeFlags.UnionOrIntersection) && !names.has(type))
      names.set(type, name);
  }

  // The compiler flattens `LogEvent | undefined`, so a union of objects is found again by its forms.
  const unions = [...names.keys()]
    .filter((type) => type.isUnion() && type.types.every(({ flags }) => flags & COMPOUND))
    .sort((a, b) => b.types.length - a.types.length);

  function describe(fill) {
    const entries = [];
    const open = new Set();

    function typesOf(type, path, flow, { expand = false, optional = false } = {}) {
      const all = type.isUnion() ? type.types : [type];
      const present = optional ? all.filter(({ flags }) => !(flags & TypeFlags.Undefined)) : all;
      const name = names.get(present.length < all.length ? checker.getNonNullableType(type) : type);
      const hasNull = present.length < all.length && present.some(({ flags }) => flags & TypeFlags.Null);
      if (name && !expand) return hasNull ? [name, "null"] : [name];
      if (open.has(type)) return ["recursive"];
      open.add(type);
      const places = new Set();
      const whole = unions.find(
        (union) => union !== type && !expand && union.types.every((form) => present.includes(form)),
      );
      const types = present.flatMap((form) => {
        if (whole?.types.includes(form)) return names.get(whole);
        return form !== type && names.has(form) ? names.get(form) : formOf(form, path, flow, places);
      });
      open.delete(type);
      if (types.includes("string")) return types.filter((each) => !each.startsWith('"'));
      const isBoolean = types.includes("true") && types.includes("false");
      return types.map((each) => (isBoolean && /^(true|false)$/.test(each) ? "boolean" : each));
    }

    function formOf(type, path, flow, places) {
      // A limit or a version may rise.
      if (type.flags & TypeFlags.NumberLiteral && flow === "out") return "number";
      if (!(type.flags & COMPOUND)) return checker.typeToString(type);
      if (type.isIntersection() && type.types.some(({ flags }) => flags & TypeFlags.String)) return "string";
      if (isForeign(type.aliasSymbol) && !type.aliasTypeArguments) return type.aliasSymbol.name;
      if (checker.isArrayType(type) || checker.isTupleType(type))
        return typesOf(type.getNumberIndexType(), `${path}[]`, flow).map((each) => `${each}[]`);
      if (type.getProperty("_zod")) {
        addMember(type.getProperty("_input"), `${path}<input>`, "in");
        addMember(type.getProperty("_output"), `${path}<output>`, "out");
        return "schema";
      }
      if (isForeign(type.symbol) && !type.symbol.name.startsWith("__")) {
        const { name } = type.symbol;
        const [held] = /Promise|Iterable|Generator|Map|Set/.test(name)
          ? checker.getTypeArguments(type).slice(name.endsWith("Map") ? 1 : 0)
          : [];
        return held ? typesOf(held, `${path}<>`, flow).map((each) => `${name}<${each}>`) : name;
      }
      const tag = tagOf(type);
      let place = tag ? `${path}{${tag}}` : path;
      if (places.has(place)) place += `{${places.size + 1}}`;
      places.add(place);
      const kind = addMembers(type, place, flow);
      if (place !== path) entries.push({ path: place, types: [kind] });
      return kind;
    }

    function tagOf(type) {
      const values = TAGS.flatMap((tag) => type.getProperty(tag) ?? []).map(checker.getTypeOfSymbol);
      return values.find((value) => value.isStringLiteral())?.value;
    }

    function addMember(symbol, path, flow, optional = Boolean(symbol.flags & SymbolFlags.Optional)) {
      const types = typesOf(checker.getTypeOfSymbol(symbol), path, flow, { optional });
      entries.push({ flow, path, optional, types });
    }

    function addParameters({ parameters }, path, flow) {
      for (const [at, parameter] of parameters.entries()) {
        const node = parameter.valueDeclaration;
        const optional = Boolean(node.dotDotDotToken) || checker.isOptionalParameter(node);
        addMember(parameter, `${path}(${at})`, REVERSED[flow], optional);
      }
    }

    function addMembers(type, path, flow) {
      const calls = checker.getSignaturesOfType(type, SignatureKind.Call);
      const constructors = checker.getSignaturesOfType(type, SignatureKind.Construct);
      for (const signature of constructors) addParameters(signature, path, flow);
      for (const [at, signature] of calls.entries()) {
        const place = at === 0 ? path : `${path}{${at + 1}}`;
        addParameters(signature, place, flow);
        const types = typesOf(signature.getReturnType(), `${place}()`, flow);
        entries.push({ flow, path: `${place}()`, types });
      }
      for (const property of checker.getPropertiesOfType(type)) {
        const node = property.valueDeclaration;
        if (node && (ts.getCombinedModifierFlags(node) & PRIVATE || property.name.startsWith("#"))) continue;
        const symbol = /^__@(\w+)@/.exec(property.name)?.[1];
        const isInherited = type.symbol?.flags & SymbolFlags.Class && isForeign(property);
        if (symbol) entries.push({ flow, path: `${path}[Symbol.${symbol}]`, types: ["function"] });
        else if (!isInherited && property.name !== "prototype")
          addMember(property, path + member(property.name), flow);
      }
      const values = type.getStringIndexType();
      if (values)
        entries.push({ flow, path: `${path}.*`, optional: true, types: typesOf(values, `${path}.*`, flow) });
      if (constructors.length > 0) return "class";
      return calls.length > 0 ? "function" : "object";
    }

    fill((path, type, flow, how) => entries.push({ path, types: typesOf(type, path, flow, how) }));
    return entries;
  }

  function addExports(file, add) {
    for (const { name, symbol } of exportsOf(file)) {
      if (symbol.flags & SymbolFlags.Value) add(name, checker.getTypeOfSymbol(symbol), "out");
      if (!(symbol.flags & SymbolFlags.Type)) continue;
      // Users may build or implement any type that they can name, but only we make a class's instances.
      const [path, flow] = symbol.flags & SymbolFlags.Class ? [`${name}.prototype`, "out"] : [name, "both"];
      add(path, checker.getDeclaredTypeOfSymbol(symbol), flow, { expand: true });
    }
  }

  return {
    exportsOf: (file) => describe((add) => addExports(file, add)),
    output: (path, type) => describe((add) => add(path, type, "out")),
  };
}
