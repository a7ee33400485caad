/** Gathers an input and its environment from their files. */
import { join, parse } from "node:path";
import type { Source } from "../../pipeline/plugin.ts";
import { parseEnvironment } from "../environment.ts";
import type { PluginSet } from "../plugin_set.ts";
import { inspect, readBytes, readText } from "./access.ts";

/** What a file of raw code cannot say about itself. */
export interface SourceHints {
  /** The processor that the code is for. */
  readonly arch?: string;
  /** The path of its environment. The default is the input's name with `.json`. */
  readonly env?: string;
}

/** The environment that lies beside raw code. Any other input has none, and the file there may well be a launch. */
function environmentBeside(source: Source, plugins: PluginSet): string | undefined {
  const { dir, name, ext } = parse(source.name), path = join(dir, `${name}.json`);
  const raw = ext.toLowerCase() !== ".json" && (source.bytes.length === 0 || plugins.recognize(source) === undefined);
  return raw && inspect(path)?.isFile() ? path : undefined;
}

/** A file's bytes with what the hints, or the file beside it, say about them. */
export function withEnvironment(bare: Source, { arch, env }: SourceHints, plugins: PluginSet): Source {
  const environmentName = env ?? environmentBeside(bare, plugins);
  if (environmentName === undefined) return { ...bare, arch };
  return { ...bare, arch, ...parseEnvironment(environmentName, readText(environmentName)) };
}

/** Reads an input and its environment. Throws a `CompileError` that names the file at fault. */
export function readSource(path: string, hints: SourceHints, plugins: PluginSet): Source {
  return withEnvironment({ name: path, bytes: readBytes(path) }, hints, plugins);
}
