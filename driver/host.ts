/**
 * `crosslane/host`: the part of the public API that needs files and processes, so Deno or Node. Importing it does not
 * load the compiler, which runs in the workers.
 */

// Compiling in worker processes, through the cache.
export type { Cause } from "./batch/causes.ts";
export { batch, type BatchOptions, type BatchSummary, type InputResult } from "./batch/mod.ts";
export { type BackgroundCompiler, openCompiler, type RequestOptions } from "./service/compiler.ts";
export type { CachedResult } from "./service/results.ts";
export type { PlainOptions } from "./workers/protocol.ts";
export type { WorkerOptions } from "./workers/settings.ts";

// The cache.
export { type CacheStats, cacheStats, clearCache, type UpkeepOptions, verifyCache } from "./cache/upkeep.ts";

// Inputs and outputs, as the command line reads and writes them.
export { kindOfPath, type Output, readBytes, readText, writeTogether } from "./files/access.ts";
export { fileStems } from "./files/names.ts";
export { readPng, writePng } from "./files/pictures.ts";
export { loadPlugins } from "./files/plugins.ts";
export { reflectionText } from "./files/reflection.ts";
export { readSource, type SourceHints } from "./files/source.ts";

// Errors and warnings, the same as in the main entry point.
export {
  CompileError,
  type Diagnostic,
  formatBriefly,
  formatDiagnostic,
  oneLine,
  printable,
  UsageError,
} from "../pipeline/diagnostic.ts";
