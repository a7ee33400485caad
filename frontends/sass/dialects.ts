/** The encodings that the front end reads. */
import type { Dialect } from "./dialect.ts";

/** In order of architecture. */
export const dialects: readonly Dialect[] = [];
