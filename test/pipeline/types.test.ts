/** Type-checks pipelines with tsc, and reads what it says about each. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { root } from "../saxpy.ts";

const prelude = `
import * as x from ${JSON.stringify(`${root}mod.ts`)};
const start = x.Pipeline.from(x.gcn());
const tidy = x.defineInvariant({ name: "tidy", summary: "", check: () => [] });
const tidyUp = x.definePass({ name: "tidy-up", establishes: [tidy], run() {} });
const litter = x.definePass({ name: "litter", breaks: [tidy], run() {} });
const plain = x.definePass({ name: "plain", run() {} });
const fussy = x.definePass({ name: "fussy", requires: [tidy, x.dominance], run() {} });
const neat = x.defineBackend({ name: "neat", extension: "", requires: [tidy], emit: () => ({ code: "", reflection: [] }) });
const toSpirv = start.pass(x.inline).pass(x.lowerGeneric).pass(x.orderShared).pass(x.dce).pass(x.structurize)
  .pass(x.linearizeWide).pass(x.fitWave).pass(x.lowerFloats).pass(x.lowerMemory);
`.trim().split("\n");

/** A statement, and the invariant that its error must name, or null if it must compile. */
const cases: [string, string | null][] = [
  ["start.pass(tidyUp).pass(plain).pass(fussy).to(neat);", null],
  ["start.pass(tidyUp).pass(litter).pass(tidyUp).to(neat);", null],
  ["start.pass(x.dce).pass(x.structurize).to(x.irText());", null],
  ["toSpirv.pass(x.ballotCse).to(x.spirv()).compile({ name: '', bytes: new Uint8Array() }).code.byteLength;", null],
  ["x.Pipeline.from(x.llvm()).pass(x.repairDominance).pass(x.dce).to(x.llvmText());", null],
  ["x.Pipeline.from(x.llvm()).pass(x.cse);", "scalar-values"],
  ["x.Pipeline.from(x.llvm()).pass(x.inline).pass(x.scalarize).pass(x.lowerGeneric);", "scalar"],
  ["start.pass(fussy);", "tidy"],
  ["start.pass(plain).to(neat);", "tidy"],
  ["start.pass(tidyUp).pass(litter).pass(fussy);", "tidy"],
  ["start.pass(tidyUp).pass(litter).to(neat);", "tidy"],
  ["start.pass(x.dce).to(x.spirv());", "structured"],
  ["toSpirv.to(x.spirv());", "unique-ballots"],
];
const widening = "export const widened: x.Pipeline<'tidy'> = start;";

/** The errors by the line that they are on, counting from the first case. */
const errors = new Map<number, string>();

beforeAll(() => {
  const folder = mkdtempSync(join(tmpdir(), "crosslane-types-"));
  try {
    writeFileSync(join(folder, "cases.mts"), [...prelude, ...cases.map(([code]) => code), widening].join("\n"));
    const compilerOptions = {
      noEmit: true,
      declaration: false,
      rewriteRelativeImportExtensions: false,
      allowImportingTsExtensions: true,
      rootDir: "/",
      typeRoots: [`${root}node_modules/@types`],
    };
    const config = { extends: `${root}tsconfig.build.json`, compilerOptions, include: ["cases.mts"] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const { stdout } = spawnSync(`${root}node_modules/.bin/tsc`, ["--pretty", "false"], {
      cwd: folder,
      encoding: "utf8",
    });
    for (const report of stdout.split(/\n(?! )/).filter((text) => text)) {
      errors.set(Number(/^cases\.mts\((\d+),/.exec(report)?.[1]) - prelude.length - 1, report);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
});

test.each(cases.map(([code, missing], line) => ({ code, missing, line })))("$code", ({ missing, line }) => {
  if (missing === null) expect(errors.get(line)).toBeUndefined();
  else expect(errors.get(line)).toMatch(new RegExp(`missingInvariant: [^}]*"${missing}"`));
});

test("a pipeline cannot pass for one in which more holds", () => {
  expect(errors.get(cases.length)).toContain("not assignable");
});

test("there is no error outside the cases", () => {
  expect([...errors].filter(([line]) => !(line >= 0))).toEqual([]);
});
