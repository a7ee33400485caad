/** The package as a user gets it: from a tarball and from git, in an empty folder, under Node and Deno. */
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { chromium } from "playwright-core";
import { build } from "rolldown";
import { afterAll, beforeAll, expect, test } from "vitest";
import { compile } from "../../mod.ts";
import { denoPath } from "../cli/runtimes.ts";
import { corpusFile } from "../conformance/corpus.ts";
import { describeWith, judge, lavapipe } from "../judges.ts";
import { root } from "../saxpy.ts";

const folder = mkdtempSync(join(tmpdir(), "crosslane-")), project = join(folder, "project"), app = join(folder, "app");
const command = join(app, "node_modules/.bin/crosslane"), saxpy = `${root}examples/saxpy`;
let packed: string[];

function attempt(cwd: string, program: string, args: string[], env = {}) {
  return spawnSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: "utf8", maxBuffer: 1 << 28 });
}

function succeed(cwd: string, program: string, args: string[], env = {}): string {
  const { status, stdout, stderr } = attempt(cwd, program, args, env);
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

function install(into: string, from: string): void {
  mkdirSync(into);
  writeFileSync(join(into, "package.json"), '{ "type": "module" }');
  succeed(into, "npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", from]);
}

beforeAll(() => {
  const left = /^(\.(?!gitignore)|node_modules|dist|test)/;
  for (const name of readdirSync(root)) {
    if (!left.test(name)) cpSync(join(root, name), join(project, name), { recursive: true });
  }
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "-m", "All"]]) succeed(project, "git", args);
  symlinkSync(`${root}node_modules`, join(project, "node_modules"));
  const output = succeed(project, "npm", ["pack", "--json", "--foreground-scripts=false"]);
  const [{ filename, files }] = JSON.parse(output);
  packed = files.map(({ path }) => path);
  install(app, join(project, filename));
}, 300_000);
afterAll(() => rmSync(folder, { recursive: true }));

test("the tarball has the build, with types and source maps, and nothing else but its papers", () => {
  expect(packed.filter((path) => !path.startsWith("dist/")).sort()).toEqual(["LICENSE", "README.md", "package.json"]);
  expect(packed).toEqual(expect.arrayContaining(["dist/mod.js", "dist/mod.d.ts", "dist/mod.js.map"]));
});

// npm installs all the development dependencies to build it.
test.runIf(process.env.CROSSLANE_THOROUGH)("it installs from git", () => {
  install(join(folder, "from_git"), `git+file://${project}`);
  const args = ["run", `${saxpy}/saxpy.hsaco`, `${saxpy}/launch.json`, "--on", "interpreter"];
  expect(succeed(folder, join(folder, "from_git/node_modules/.bin/crosslane"), args)).toContain("1 of 1 launch passed");
}, 300_000);

test("the command compiles a batch on two workers", () => {
  cpSync(`${root}test/corpus/seeds`, join(app, "in"), { recursive: true });
  succeed(app, command, "batch in --to spirv -o out --jobs 2 --cache-dir cache".split(" "));
  expect(readdirSync(join(app, "out"), { recursive: true }).filter((name) => name.endsWith(".spv")).length)
    .toBeGreaterThanOrEqual(40);
});

test("a plugin shares the command's own ops", () => {
  writeFileSync(
    join(app, "tidy.js"),
    `import { definePass, effectsPreserved, Op } from "crosslane";
    const run = (fn) => fn.find(Op.store).forEach((store) => fn.remove(store));
    export const tidy = definePass({ name: "tidy", promises: [effectsPreserved], run });`,
  );
  const args = ["compile", `${saxpy}/saxpy.hsaco`, ..."--to ir --plugin tidy.js --passes tidy".split(" ")];
  expect(attempt(app, command, args)).toMatchObject({ status: 1, stderr: expect.stringContaining("was dropped") });
});

test("a TypeScript program type-checks, a misordered pipeline does not, and both runtimes run the first", () => {
  const { bytes } = corpusFile("../../examples/saxpy/saxpy.hsaco");
  const imports = 'import { compile, dce, gcn, Pipeline, spirv } from "crosslane";';
  writeFileSync(
    join(app, "good.ts"),
    `${imports}\nconst [result] = compile(new Uint8Array([${bytes}]));\nconsole.log(\`\${result.ok && result.code.length}\`);`,
  );
  writeFileSync(join(app, "bad.ts"), `${imports}\nPipeline.from(gcn()).pass(dce).to(spirv());`);
  const tsc = `${root}node_modules/.bin/tsc`,
    flags = "--strict --module nodenext --skipLibCheck --pretty false".split(" ");
  succeed(app, tsc, [...flags, "good.ts"]);
  expect(attempt(app, tsc, [...flags, "--noEmit", "bad.ts"]).stdout).toMatch(/missingInvariant.*"structured"/);
  const length = `${compile(bytes)[0].code.length}\n`;
  // Compiling needs no native module.
  expect(succeed(app, "node", ["--no-addons", "good.js"])).toBe(length);
  expect(succeed(app, denoPath(), ["run", "--allow-env", "--allow-read", "good.ts"])).toBe(length);
});

describeWith(["lavapipe"], "on Vulkan", () => {
  test("the command runs a kernel", () => {
    const args = ["run", `${saxpy}/saxpy.hsaco`, `${saxpy}/launch.json`, "--on", "vulkan"];
    expect(succeed(app, command, args, { VK_DRIVER_FILES: lavapipe })).toContain("1 of 1 launch passed");
  });
});

describeWith(["chromium"], "in a browser", () => {
  test("the compiler, bundled, gives the same bytes", async () => {
    writeFileSync(join(app, "page.js"), 'import { compile } from "crosslane"; globalThis.compile = compile;');
    const { output } = await build({
      input: join(app, "page.js"),
      platform: "browser",
      // The runners that start processes are loaded only when they are chosen.
      external: (name) => name.startsWith("node:"),
      write: false,
      logLevel: "silent",
    });
    const browser = await chromium.launch({ executablePath: judge("chromium") });
    try {
      const page = await browser.newPage();
      await page.route("**/*", (route) => {
        const chunk = output.find(({ fileName }) => route.request().url().endsWith(`/${fileName}`));
        const html = { contentType: "text/html", body: '<script type="module" src="page.js"></script>' };
        return route.fulfill(chunk ? { contentType: "text/javascript", body: chunk.code } : html);
      });
      await page.goto("http://localhost/");
      for (const path of ["seeds/gfx1030.hsaco", "seeds/nvptx64.ll"]) {
        const { bytes } = corpusFile(path);
        const found = await page.evaluate(
          (input) => globalThis.compile(new Uint8Array(input)).map(({ code }) => [...code]),
          [...bytes],
        );
        expect(found).toEqual(compile(bytes).map(({ code }) => [...code]));
      }
    } finally {
      await browser.close();
    }
  });
});
