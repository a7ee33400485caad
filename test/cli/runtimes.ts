/** The two ways in which the command runs: from the source under Deno, and from the tsc build under Node. */
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, symlinkSync } from "node:fs";
import process from "node:process";
import { expect } from "vitest";
import { root } from "../saxpy.ts";

const bin = `${root}node_modules/.bin`;

/** The program itself: the launcher in `.bin` would take the signals meant for it. */
export function denoPath(): string {
  return spawnSync(`${bin}/deno`, ["eval", "console.log(Deno.execPath())"], { encoding: "utf8" }).stdout.trim();
}

/** Builds the package in a folder. */
export function build(folder: string, ...flags: string[]): void {
  const args = ["-p", `${root}tsconfig.build.json`, "--outDir", `${folder}/dist`, ...flags];
  const { stdout, status } = spawnSync(`${bin}/tsc`, args, { encoding: "utf8" });
  expect([stdout, status]).toEqual(["", 0]);
  symlinkSync(`${root}node_modules`, `${folder}/node_modules`);
  const env = { ...process.env, CROSSLANE_DIST: `${folder}/dist` };
  const bundling = spawnSync(`${bin}/rolldown`, ["-c", "rolldown.config.ts"], { cwd: root, env, encoding: "utf8" });
  expect(bundling.status, bundling.stderr).toBe(0);
  copyFileSync(`${root}package.json`, `${folder}/package.json`);
}

/** Starts a command in a process group of its own, as a shell does. */
export function launch([program, ...args]: string[], cwd: string, env = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, detached: true });
  let stdout = "", stderr = "";
  child.stdout.on("data", (data) => stdout += data);
  child.stderr.on("data", (data) => stderr += data);
  return { child, ended: once(child, "close").then(([status]) => ({ status, stdout, stderr })) };
}
