/** The coverage page is what the tables give. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { coveragePage } from "../../../scripts/sass_coverage.ts";

test("docs/sass_coverage.md is up to date; run scripts/sass_coverage.ts if not", () => {
  expect(readFileSync(new URL("../../../docs/sass_coverage.md", import.meta.url), "utf8")).toBe(coveragePage());
});
