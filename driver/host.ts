/**
 * `crosslane/host`: the part of the public API that needs files and processes, so Deno or Node. Importing it does not
 * load the compiler, which runs in the workers.
 */

// Inputs and outputs, as the command line reads and writes them.
export { kindOfPath, type Output, readBytes, readText, writeTogether } from "./files/access.ts";
export { fileStems } from "./files/names.ts";
export { loadPlugins } from "./files/plugins.ts";
export { readSource, type SourceHints } from "./files/source.ts";
