import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generations } from "../../../isa/amd/generation.ts";
import { coverageOf, coveragePage, namesInTable } from "./coverage.ts";

test.each(generations)("$name has all that it lifts tested, and that is 95% of its compute opcodes", (generation) => {
  const { rows, share } = coverageOf(generation, namesInTable(generation));
  expect(rows.filter(({ lifted, tested }) => lifted && !tested)).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(0.95);
});

test("the coverage page is up to date", () => {
  const page = readFileSync(new URL("../../../docs/gcn_coverage.md", import.meta.url), "utf8");
  expect(page, "run scripts/amd_coverage.ts").toBe(coveragePage(namesInTable));
});
