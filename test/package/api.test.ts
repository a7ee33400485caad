/** The public API is for ever, so a change to it must show in a diff. `npm test -- -u` accepts an addition. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { describe, expect, test } from "vitest";
import { denoPath } from "../cli/runtimes.ts";
import { root } from "../saxpy.ts";

const { exports } = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
const entries = Object.entries(exports).map(([path, files]) => ({
  name: `crosslane${path.slice(1)}`,
  source: files.default.replace("./dist/", "").replace(/js$/, "ts"),
}));

const doc = (...flags: string[]) =>
  execFileSync(denoPath(), ["doc", ...flags], {
    cwd: root,
    env: { ...process.env, NO_COLOR: "1" },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });

/** Every declaration and member, without the prose and the places. */
function signatures(source: string, prose: Set<string>): string {
  const lines = doc(source).split("\n");
  return lines.filter((line) => line.trim() && !/^Defined in|^\s+@/.test(line) && !prose.has(line.trim())).join("\n") +
    "\n";
}

describe.each(entries)("$name", ({ name, source }) => {
  const prose = new Set<string>();
  const { nodes } = JSON.parse(doc("--json", source), (key, value) => {
    if (key === "doc") value.split("\n").forEach((line) => prose.add(line.trim()));
    return value;
  });

  test("every exported name has a doc comment", () => {
    const { symbols } = Object.values(nodes)[0];
    const exported = symbols.filter(({ declarations }) => declarations[0].declarationKind === "export");
    expect(exported.length).toBeGreaterThan(0);
    expect(exported.filter(({ declarations }) => !declarations.some(({ jsDoc }) => jsDoc?.doc)).map(({ name }) => name))
      .toEqual([]);
  });

  test("is as in its snapshot", async () => {
    await expect(signatures(source, prose)).toMatchFileSnapshot(`api/${name.replace("/", "_")}.txt`);
  });
});
