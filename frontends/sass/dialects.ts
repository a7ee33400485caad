/** The encodings that the front end reads. */
import type { Dialect } from "./dialect.ts";
import { maxwell } from "./maxwell/mod.ts";
import { volta } from "./volta/mod.ts";

/** In order of architecture. */
export const dialects: readonly Dialect[] = [maxwell, volta];
