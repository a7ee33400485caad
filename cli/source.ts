/** Gathers an input and its environment from their files. */
import { join, parse } from "node:path";
import { parseEnvironment, type PluginSet, type Source } from "../mod.ts";
import type { Flags } from "./arguments.ts";
import { inspect, readBytes, readText } from "./files.ts";

/** The environment that lies beside raw code. Any other input has none, and the file there may well be a launch. */
function environmentBeside(source: Source, plugins: PluginSet): string | undefined {
  const { dir, name, ext } = parse(source.name), path = join(dir, `${name}.json`);
  const raw = source.bytes.length > 0 && ext.toLowerCase() !== ".json" && plugins.recognize(source) === undefined;
  return raw && inspect(path)?.isFile() ? path : undefined;
}

/** Reads an input, with what `--arch` and `--env` say about it. */
export function readSource(path: string, flags: Flags, plugins: PluginSet): Source {
  const bare = { name: path, bytes: readBytes(path) }, environmentName = flags.env ?? environmentBeside(bare, plugins);
  if (environmentName === undefined) return { ...bare, arch: flags.arch };
  return { ...bare, arch: flags.arch, ...parseEnvironment(environmentName, readText(environmentName)) };
}
