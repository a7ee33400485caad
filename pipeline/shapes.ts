/** Checks that what is offered as a plugin is one. Plugin files are often plain JavaScript, which nothing has checked. */
import * as Predicate from "effect/Predicate";
import { allows, type Option } from "./options.ts";
import { isOfThisCopy } from "./plugin.ts";

type Fields = Readonly<Record<string, unknown>>;

/** For each kind of plugin: its lists of invariants, its methods, and the function that defines one. */
const kinds = new Map<unknown, { lists: readonly string[]; methods: readonly string[]; definer: string }>([
  ["frontend", { lists: ["establishes"], methods: ["recognizes", "open"], definer: "defineFrontend" }],
  ["pass", { lists: ["requires", "establishes", "breaks"], methods: [], definer: "definePass" }],
  ["backend", { lists: ["requires"], methods: ["emit"], definer: "defineBackend" }],
]);

/** The fields of each kind of plugin, besides its lists and methods. */
const otherFields: Readonly<Record<string, readonly string[]>> = {
  frontend: ["verbatim", "onDemand"],
  pass: ["promises", "before", "after", "run", "runModule"],
  backend: ["extension", "binary", "prefers", "targets", "defaultTarget", "host"],
};

/** What a list of passes or the name of a step uses for itself. */
const reserved = ["default", "none", "all", "frontend", "backend"];

const has = (value: Fields, method: string): boolean => typeof value[method] === "function";

/** Whether a value was plainly meant as a plugin or an invariant, be it a sound one or not. */
export function resemblesPlugin(value: unknown): boolean {
  return Predicate.isObject(value) &&
    (kinds.has(value.kind) || "name" in value && ["run", "runModule", "emit", "open", "check"].some((m) => m in value));
}

function listFault(plugin: Fields, key: string, method: string, noun: string): string | undefined {
  const list = plugin[key];
  if (!Array.isArray(list)) return `\`${key}\` must be an array of ${noun}s`;
  const at = list.findIndex((each) => !Predicate.isObject(each) || typeof each.name !== "string" || !has(each, method));
  if (at < 0) return undefined;
  return `\`${key}[${at}]\` must be the ${noun} itself${typeof list[at] === "string" ? ", not its name" : ""}`;
}

function optionsFault({ options = {} }: Fields): string | undefined {
  if (!Predicate.isObject(options)) return "`options` must be an object";
  for (const [name, entry] of Object.entries(options)) {
    if (!/^[\w-]+$/.test(name)) return `the name of the option \`${name}\` must be of letters, digits, \`_\` and \`-\``;
    if (!Predicate.isObject(entry) || !("type" in entry)) return `\`options.${name}\` must be made with \`option\``;
    if (!allows(entry as unknown as Option, entry.default)) return `\`options.${name}\` does not allow its own default`;
  }
}

function passFault(pass: Fields): string | undefined {
  if (has(pass, "run") === has(pass, "runModule")) return "it must have one of the functions `run` and `runModule`";
  if (pass.before !== undefined && pass.after !== undefined) return "it cannot have both `before` and `after`";
  if (typeof (pass.before ?? pass.after ?? "") !== "string") return "`before` or `after` must be the name of a step";
  return listFault(pass, "promises", "watch", "guarantee");
}

/** A misspelt field would silently leave a part of the contract unchecked. */
function fieldFault(plugin: Fields, own: readonly string[]): string | undefined {
  const known = ["name", "summary", "options", ...own];
  const stray = Object.keys(plugin).find((key) => key !== "kind" && key !== "with" && !known.includes(key));
  return stray && `it has the unknown field \`${stray}\`; the fields are ${known.join(", ")}`;
}

/** Why a value is neither a plugin nor an invariant, if it is not. */
export function pluginFault(value: unknown): string | undefined {
  if (!Predicate.isObject(value)) return "it is no object";
  const { name } = value, kind = kinds.get(value.kind);
  if (typeof name !== "string" || name === "") return "it has no `name`";
  if (/[\s,=#]/.test(name)) return "its name cannot hold a space, `,`, `=` or `#`";
  if (!isOfThisCopy(value)) return "it was defined with another copy of crosslane than the one that is running";
  if (!("kind" in value)) {
    if (has(value, "check")) return undefined;
    const meant = [...kinds.values()].find(({ methods }) => methods.some((method) => method in value));
    return "check" in value ? "`check` must be a function" : `make it with \`${meant?.definer ?? "definePass"}\``;
  }
  if (kind === undefined) return "its `kind` must be `frontend`, `pass` or `backend`";
  if (reserved.includes(name)) return `the name \`${name}\` is reserved`;
  const missing = kind.methods.find((method) => !has(value, method));
  if (missing !== undefined) return `it has no function \`${missing}\``;
  if (value.kind === "backend" && !/^(\.[^/\\]*)?$/.test(String(value.extension))) {
    return "its `extension` must be that of a file name, with the dot";
  }
  const faults = kind.lists.map((key) => listFault(value, key, "check", "invariant"));
  faults.push(fieldFault(value, [...kind.lists, ...kind.methods, ...otherFields[String(value.kind)]]));
  return [...faults, value.kind === "pass" ? passFault(value) : undefined, optionsFault(value)].find((fault) => fault);
}
