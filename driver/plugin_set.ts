/** Plugins by name: the built-in ones, and any that the user brings. */
import * as Predicate from "effect/Predicate";
import { explainThrow } from "../pipeline/blame.ts";
import { listNames, UsageError } from "../pipeline/diagnostic.ts";
import type { Backend, Frontend, Invariant, Pass, Plugin, Source } from "../pipeline/plugin.ts";
import { builtIns } from "./built_ins.ts";

/** What a plugin file may export. An invariant that it exports is one more thing for `check` to look at. */
export type Extension = Plugin | Invariant;

/** The lists that each kind of plugin has. The `define` functions fill them in. */
const contracts = new Map<unknown, readonly string[]>([
  ["frontend", ["establishes"]],
  ["pass", ["requires", "establishes", "breaks", "promises"]],
  ["backend", ["requires"]],
]);

/** Whether a value has the shape that one of the `define` functions gives. */
export function isExtension(value: unknown): value is Extension {
  if (!Predicate.isObject(value) || typeof value.name !== "string") return false;
  if (!("kind" in value)) return typeof value.check === "function";
  return contracts.get(value.kind)?.every((key) => {
    const list = value[key];
    return Array.isArray(list) && list.every((entry) => Predicate.isObject(entry) && typeof entry.name === "string");
  }) ?? false;
}

function byName<T extends Extension>(list: readonly T[], name: string, noun: string): T {
  const found = list.find((each) => each.name === name);
  if (found !== undefined) return found;
  const known = listNames(list.map((each) => each.name), Infinity);
  throw new UsageError(`there is no ${noun} named \`${name}\``, `choose from ${known}`);
}

function distinct<T extends Extension>(list: readonly T[], noun: string): readonly T[] {
  const clash = list.find((each, index) => list.findIndex(({ name }) => name === each.name) < index);
  if (clash === undefined) return list;
  throw new UsageError(`more than one ${noun} is named \`${clash.name}\``, "give yours a name of its own");
}

/** The plugins that options and the command line can name. Every lookup that fails is a `UsageError`. */
export class PluginSet {
  readonly frontends: readonly Frontend[];
  readonly passes: readonly Pass[];
  readonly backends: readonly Backend[];
  /** The invariants that the user brought. */
  readonly invariants: readonly Invariant[];

  constructor(extensions: readonly Extension[] = []) {
    const all = [...new Set([...builtIns, ...extensions])], plugins = all.filter((each) => "kind" in each);
    this.frontends = distinct(plugins.filter((plugin) => plugin.kind === "frontend"), "front end");
    this.passes = distinct(plugins.filter((plugin) => plugin.kind === "pass"), "pass");
    this.backends = distinct(plugins.filter((plugin) => plugin.kind === "backend"), "back end");
    this.invariants = distinct(all.filter((each): each is Invariant => !("kind" in each)), "invariant");
  }

  /** The front end of this name. */
  frontend(name: string): Frontend {
    return byName(this.frontends, name, "front end");
  }

  /** The pass of this name. */
  pass(name: string): Pass {
    return byName(this.passes, name, "pass");
  }

  /** The back end of this name. */
  backend(name: string): Backend {
    return byName(this.backends, name, "back end");
  }

  /** The front end that takes a source for its own. The latest is asked first, so the user's come before ours. */
  recognize(source: Source): Frontend | undefined {
    return this.frontends.findLast((frontend) => {
      try {
        return frontend.recognizes(source);
      } catch (thrown) {
        throw explainThrow(thrown, frontend.name, { input: source.name });
      }
    });
  }
}
