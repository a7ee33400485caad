/** Each file in `cases/` says in its first line how it must end, and then what it means. */
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeWith } from "../../judges.ts";
import { expectRuns, outcome } from "./outcome.ts";

const folder = new URL("cases/", import.meta.url);

describeWith(["opt-22", "lli-22"], "the cases", () => {
  test.each(readdirSync(folder))("%s", (name) => {
    const text = readFileSync(new URL(name, folder), "utf8"), expected = /^; expect: (.*)/.exec(text)![1];
    const { code, error, notes, warnings } = outcome(text), plain = outcome(text, []);
    const repaired = warnings.length > 0 ? "repaired with a warning" : notes.length > 0 ? "repaired" : "unchanged";
    expect(error === undefined ? repaired : "refused", error).toBe(expected);
    if (expected === "unchanged") expect(code).toBe(plain.code);
    else expect(plain.error).toMatch(/invariant `dominance`.*--passes repair-dominance/s);
    if (expected === "refused") expect(error).toContain("cannot repair %");
    else expectRuns(code);
    for (const warning of warnings) expect(warning).toContain("poison");
  });
});
