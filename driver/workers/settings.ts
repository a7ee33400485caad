/** The options of a pool of workers, with their defaults and their check. */
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { type Diagnostic, UsageError } from "../../pipeline/diagnostic.ts";
import { defaultCacheFolder } from "../cache/location.ts";
import type { PlainOptions, Setup } from "./protocol.ts";

/** How to run workers and their cache. */
export interface WorkerOptions {
  /** The most workers to have at once. The default is one for each core. */
  readonly jobs?: number;
  /** The paths of modules that export plugins. */
  readonly plugins?: readonly string[];
  /** The seconds that one kernel may take. The default is 60. */
  readonly timeLimit?: number;
  /** The bytes that a worker may hold beyond its size at the start. The default is 4 GiB. */
  readonly memoryLimit?: number;
  /** The cache's folder, or `false` for none. The default is `CROSSLANE_CACHE_DIR`, or else the platform's. */
  readonly cacheDir?: string | false;
  /** The bytes of entries to keep. The default is 1 GiB. */
  readonly cacheLimit?: number;
  /** Hears, once each, of troubles that fail no job, such as a cache that cannot be written. */
  readonly onWarning?: (warning: Diagnostic) => void;
  /** Takes what plugins log and what `printAfter` prints. The default is `console.error`. */
  readonly print?: (text: string) => void;
}

/** {@link WorkerOptions} with nothing left open. */
export interface Settings extends Required<Pick<WorkerOptions, "jobs" | "cacheLimit" | "onWarning" | "print">> {
  readonly setup: Setup;
}

const maxJobs = 1024, leastMemory = 32 << 20, mostMemory = 2 ** 40;

/** Throws a `UsageError` for a value that makes no sense. `options` are for each worker to check as it starts. */
export function settle(given: WorkerOptions, options?: PlainOptions): Settings {
  const { jobs = availableParallelism(), timeLimit = 60, memoryLimit = 2 ** 32, cacheLimit = 2 ** 30 } = given;
  const { plugins = [], cacheDir = defaultCacheFolder() } = given;
  const { onWarning = ({ title }) => console.warn(`warning: ${title}`), print = console.error } = given;
  const rules: [holds: boolean, demand: string][] = [
    [Number.isInteger(jobs) && jobs >= 1 && jobs <= maxJobs, `the number of jobs must be from 1 to ${maxJobs}`],
    [timeLimit > 0, "the time limit must be a number of seconds above 0"],
    [memoryLimit >= leastMemory && memoryLimit <= mostMemory, "the memory limit must be from 32 MiB to 1 TiB"],
    [cacheLimit >= 0, "the cache limit must be a size"],
    [cacheDir === false || (typeof cacheDir === "string" && cacheDir !== ""), "the cache folder must be a path"],
    [plugins.every((path) => typeof path === "string"), "workers take plugins as the paths of their files"],
  ];
  for (const [holds, demand] of rules) if (!holds) throw new UsageError(demand);
  // A program may change its folder before the last worker starts.
  const paths = { plugins: plugins.map((path) => resolve(path)), cacheDir: cacheDir ? resolve(cacheDir) : undefined };
  return { jobs, cacheLimit, onWarning, print, setup: { ...paths, timeLimit, memoryLimit, options } };
}
