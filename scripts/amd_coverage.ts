/**
 * Writes `docs/gcn_coverage.md`, asking `llvm-mc-22` afresh for the opcodes that it knows.
 *
 *     deno run -A scripts/amd_coverage.ts
 */
import { writeFileSync } from "node:fs";
import type { Generation } from "../isa/amd/generation.ts";
import { learn } from "./amd_tables/learn.ts";

/** Only the tests know what they test. They have no types, so this import is kept from the type checker. */
const { coveragePage }: { coveragePage(knownOf: (generation: Generation) => string[]): string } = await import(
  new URL("../test/frontends/gcn/coverage.ts", import.meta.url).href
);

writeFileSync(
  new URL("../docs/gcn_coverage.md", import.meta.url),
  coveragePage((generation) => learn(generation).opcodes.map(({ forms }) => forms[0].name)),
);
