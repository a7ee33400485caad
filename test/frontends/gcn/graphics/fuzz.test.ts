/** Real stages with bits flipped in their code and descriptors either compile or are refused. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import process from "node:process";
import { expect, test } from "vitest";
import { compile } from "../../../../mod.ts";
import { root } from "../../../saxpy.ts";

const rounds = process.env.CROSSLANE_THOROUGH ? 400 : 20;

test.each(["gfx700", "gfx803", "gfx1030", "gfx1100"])("%s", (arch) => {
  const folder = `${root}test/scenes/${arch}/`, files = readdirSync(folder).filter((file) => file.endsWith(".bin"));
  const jsonOf = (path: string) => existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  let seed = Number(arch.slice(3)), compiled = 0;
  const below = (limit: number) => (seed = Math.imul(seed, 1664525) + 1013904223 | 0, (seed >>> 8) % limit);
  for (let round = 0; round < 4 * rounds; round++) {
    const stem = folder + files[below(files.length)].slice(0, -4), bytes = new Uint8Array(readFileSync(`${stem}.bin`));
    const { userData = [], memory = [] } = jsonOf(`${stem}.guest.json`), tables = memory.filter(({ words }) => words);
    for (let flips = 1 + below(3); flips > 0; flips--) bytes[below(bytes.length)] ^= 1 << below(8);
    for (const { words } of tables) words[1 + 2 * below(2)] = (words[1] ^ below(2 ** 12) << 20) >>> 0;
    const guest = { userData: userData.map((word) => typeof word === "object" ? 0 : word), memory: tables };
    const environment = { ...jsonOf(`${stem}.json`), guest };
    const [result] = compile({ name: stem, bytes, environment }, { to: "spirv" });
    if (result.ok) compiled++;
    else expect(result.error.message, `round ${round}`).not.toMatch(/ threw |invariant|environment is wrong/);
  }
  expect(compiled).toBeGreaterThan(rounds / 2);
});
