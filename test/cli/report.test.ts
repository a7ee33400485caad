/** `--report`, as a browser shows it. */
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { scratchFolders } from "../driver/workload.ts";
import { describeWith, judge } from "../judges.ts";
import { root, saxpyLaunchPath, saxpyPath } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

const fresh = scratchFolders();

describeWith(["chromium"], "the report", () => {
  let browser: Browser, page: Page, folder: string, troubles: string[];
  beforeAll(async () => {
    folder = fresh();
    browser = await chromium.launch({ executablePath: judge("chromium") });
    page = await browser.newPage({ viewport: { width: 1500, height: 1100 }, offline: true });
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => request.isNavigationRequest() || troubles.push(request.url()));
  });
  afterAll(() => browser.close());

  async function open(line: string, status = 0) {
    troubles = [];
    expect(await crosslane(`${line} --report ${folder}/report.html`)).toMatchObject({ status });
    await page.goto(pathToFileURL(`${folder}/report.html`).href);
  }
  const texts = (selector: string) => page.locator(selector).allTextContents();
  const click = (selector: string, hasText: string | RegExp) => page.locator(selector, { hasText }).first().click();

  test("goes from guest code through each pass to the output", async () => {
    await open(`compile ${saxpyPath} --to msl`);
    expect(await texts("#guest .line")).toContainEqual(expect.stringMatching(/\+0x14 +s_waitcnt lgkmcnt\(0\)$/));
    await click("nav button", "unmask");
    expect(await texts("#name")).toEqual([
      expect.stringMatching(/^unmask: \d+ instructions \(.* removed.*\), [\d.]+ ms$/),
    ]);
    expect(await texts("#claims .held")).toContain("✓ dominance");
    expect(await texts("#before .removed")).toContainEqual(expect.stringContaining("= any"));
    expect(await texts("#graph text")).toEqual(
      await texts("#after .heading").then((all) => all.slice(1).map((it) => it.slice(0, -1))),
    );

    await click("#before .line", "= fma");
    expect(await texts("#guest .chosen")).toEqual([expect.stringContaining("v_fmac_f32_e32 v3, s1, v2")]);
    expect(await texts("#after .chosen")).toEqual([expect.stringContaining("= fma")]);
    expect((await texts("#trail div"))[0]).toMatch(/^gcn +\+ %\d+ = fma/);
    expect(await page.locator("#graph rect.chosen").count()).toBe(1);
    await click("#guest .line", "global_store_dword");
    expect(await texts("#after .chosen")).toContainEqual(expect.stringContaining("store global"));

    await click("nav button", "msl");
    expect(await texts("#after .line")).toContainEqual(expect.stringContaining("metal_stdlib"));
    await page.keyboard.press("ArrowUp");
    expect((await texts("#name"))[0]).toMatch(/^ballot-cse/);
    expect(troubles).toEqual([]);
  });

  test("opens at the pass that is at fault", async () => {
    writeFileSync(`${folder}/p.ts`, `export { dropZext } from ${JSON.stringify(`${root}test/driver/planted.ts`)};`);
    await open(`run ${saxpyPath} ${saxpyLaunchPath} --on interpreter --validate --plugin ${folder}/p.ts`, 1);
    expect(await texts("nav .failed")).toEqual([expect.stringContaining("drop-zext")]);
    expect(await texts("#claims .broken")).toEqual(["✗ well-formed"]);
    expect(await texts("#claims .held")).toEqual([]);
    expect((await texts("#failure"))[0]).toMatch(/^error: `drop-zext` broke the invariant/);
    expect(troubles).toEqual([]);
  });

  test("keeps names as text", async () => {
    const name = "</script><!--<img src=x onerror=alert(1)>\u2028$&", spelt = JSON.stringify(name);
    writeFileSync(`${folder}/<b>.ir`, `kernel @${spelt} {\nbarrier at ${spelt} ${spelt}\nreturn\n}\n`);
    await open(`compile ${folder}/<b>.ir --to ir`);
    const shown = name.replace("\u2028", "\\u2028");
    expect(await texts("option")).toEqual([shown]);
    expect(await texts("#guest .line")).toContain(`${shown}  ${shown}`);
    expect([await page.locator("img, b").count(), await page.title(), troubles]).toEqual([
      0,
      `${folder}/<b>.ir - crosslane`,
      [],
    ]);
  });

  test("has elements only for the lines in view, and each line once, for 10,000 instructions", async () => {
    const lines = Array.from({ length: 10_000 }, (_, i) => `%v${i + 1} = ${i % 2 ? "mul" : "xor"} %v${i}, %v${i >> 1}`);
    writeFileSync(
      `${folder}/big.ir`,
      `kernel @big sharedBytes=4 {\n%v0 = threadId x\n${lines.join("\n")}\nstore shared 0, %v10000\nreturn\n}\n`,
    );
    await open(`compile ${folder}/big.ir --to spirv -o ${folder}/big.spv`);
    expect(readFileSync(`${folder}/report.html`).length).toBeLessThan(2e6);
    await page.locator("#guest").evaluate((list) => list.scrollTop = 18 * 9000);
    await click("#guest .line", "%v9010 =");
    expect(await texts("#after .chosen")).toEqual([expect.stringMatching(/%9010 = mul/)]);
    expect(await page.locator("*").count()).toBeLessThan(1000);
    expect(troubles).toEqual([]);
  });
});
