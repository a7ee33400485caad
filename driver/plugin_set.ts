/** Plugins by name: the built-in ones, and any that the user brings. */
import { explainThrow } from "../pipeline/blame.ts";
import { listNames, UsageError } from "../pipeline/diagnostic.ts";
import { type Configurable, type OptionValue, unknownOption } from "../pipeline/options.ts";
import type { Backend, Frontend, Invariant, Pass, Plugin, Source } from "../pipeline/plugin.ts";
import { pluginFault } from "../pipeline/shapes.ts";
import { builtIns } from "./built_ins.ts";

/** What a plugin file may export. An invariant that it exports is one more thing for `check` to look at. */
export type Extension = Plugin | Invariant;

/** Values for plugins' options: by the plugin's name, then by the option's. Any value may be given as text. */
export type PluginOptions = Readonly<Record<string, Readonly<Record<string, OptionValue>>>>;

/** Whether a value has the shape that one of the `define` functions gives. */
export function isExtension(value: unknown): value is Extension {
  return pluginFault(value) === undefined;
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
  const ours = noun === "invariant" ? builtIns.flatMap(invariantsOf) : builtIns;
  const builtIn = list.some((each) => each.name === clash.name && ours.includes(each as Plugin & Invariant));
  throw new UsageError(
    `more than one ${noun} is named \`${clash.name}\``,
    builtIn ? "one is built in, so give yours a name of its own" : "rename one of them, or load only one",
  );
}

/** An invariant itself, or those that a plugin's contract names. */
function invariantsOf(extension: Extension): readonly Invariant[] {
  if (!("kind" in extension)) return [extension];
  if (extension.kind === "frontend") return extension.establishes;
  if (extension.kind === "backend") return [...extension.requires, ...extension.prefers ?? []];
  return [...extension.requires, ...extension.establishes, ...extension.breaks];
}

/** The plugins with their options set. A front end and a back end may share a name, and each takes those that it has. */
function configure(plugins: readonly Plugin[], values: PluginOptions): Plugin[] {
  for (const [name, given] of Object.entries(values)) {
    byName(plugins, name, "plugin");
    const schema = Object.assign({}, ...plugins.filter((each) => each.name === name).map(({ options }) => options));
    for (const key of Object.keys(given)) if (!Object.hasOwn(schema, key)) throw unknownOption(name, schema, key);
  }
  return plugins.map((plugin) => {
    if (!Object.hasOwn(values, plugin.name)) return plugin;
    const own = Object.entries(values[plugin.name]).filter(([key]) => Object.hasOwn(plugin.options ?? {}, key));
    return own.length === 0 ? plugin : (plugin as Plugin & Configurable).with(Object.fromEntries(own));
  });
}

/** The plugins that options and the command line can name. Every lookup that fails is a `UsageError`. */
export class PluginSet {
  readonly frontends: readonly Frontend[];
  readonly passes: readonly Pass[];
  readonly backends: readonly Backend[];
  /** The invariants that the user brought. */
  readonly invariants: readonly Invariant[];
  /** Those, and all that any plugin's contract names. */
  readonly allInvariants: readonly Invariant[];

  constructor(extensions: readonly Extension[] = [], values: PluginOptions = {}) {
    for (const [index, extension] of extensions.entries()) {
      const fault = pluginFault(extension), name = extension?.name || `plugins[${index}]`;
      if (fault !== undefined) throw new UsageError(`\`${name}\` is not a plugin or an invariant: ${fault}`);
    }
    const all = [...new Set([...builtIns, ...extensions])];
    const plugins = configure(all.filter((each) => "kind" in each), values);
    this.frontends = distinct(plugins.filter((plugin) => plugin.kind === "frontend"), "front end");
    this.passes = distinct(plugins.filter((plugin) => plugin.kind === "pass"), "pass");
    this.backends = distinct(plugins.filter((plugin) => plugin.kind === "backend"), "back end");
    this.invariants = all.filter((each): each is Invariant => !("kind" in each));
    // Contracts go by name, so two invariants of one name would stand in for each other.
    this.allInvariants = distinct([...new Set(all.flatMap(invariantsOf))], "invariant");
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

  /** The invariant of this name. */
  invariant(name: string): Invariant {
    return byName(this.allInvariants, name, "invariant");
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
