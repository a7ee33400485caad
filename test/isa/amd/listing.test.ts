import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readCodeObject } from "../../../isa/amd/code_object.ts";
import { listCodeObject, listRawCode } from "../../../isa/amd/listing.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { describeWith } from "../../judges.ts";
import { HANDWRITTEN } from "./handwritten.ts";
import { assembleObject, corpusObjects, corpusPath, link, runOn } from "./llvm_tools.ts";

function expectSameListing(bytes: Uint8Array, waveSize?: 64) {
  const options = waveSize ? ["--mattr=+wavefrontsize64"] : [];
  expect(listCodeObject(readCodeObject(bytes), "in", { waveSize })).toBe(
    runOn(bytes, "llvm-objdump-22", "-d", ...options).toString(),
  );
}

describeWith(["llvm-objdump-22", "llvm-mc-22", "ld.lld-22"], "the listing equals llvm-objdump's", () => {
  test.each(corpusObjects)("%s", (name) => expectSameListing(readFileSync(corpusPath(name))));

  test.each(corpusObjects.filter((name) => name.includes("w64")))("%s as wave 64", (name) => {
    expectSameListing(readFileSync(corpusPath(name)), 64);
  });

  test("for one kernel alone", () => {
    const bytes = readFileSync(corpusPath("memory/gfx1030.hsaco"));
    const object = readCodeObject(bytes);
    for (const kernel of object.kernels) {
      expect(listCodeObject(object, "in", { kernel })).toBe(
        runOn(bytes, "llvm-objdump-22", `--disassemble-symbols=${kernel.name}`).toString(),
      );
    }
  });

  test("with labels, data, zeros, bad words and stray bytes", () => {
    const object = assembleObject(HANDWRITTEN);
    expectSameListing(object);
    expectSameListing(link(object));
    expectSameListing(link(object, "--strip-all"));
  });

  test("and another generation is named", () => {
    expect(() => listCodeObject(readCodeObject(assembleObject("s_endpgm", "gfx950")), "in")).toThrow(/is for gfx950/);
  });
});

test("raw code is listed from address 0", () => {
  const bytes = Uint8Array.of(0, 0, 0x81, 0xbf, 0xff, 0xff, 0xff, 0xff, 0x12);
  expect(listRawCode(tableFor("gfx1030")!, bytes, 32).replace(/ +/g, " ").split("\n")).toEqual([
    "\ts_endpgm // 000000000000: BF810000",
    "\t.long 0xffffffff // 000000000004: FFFFFFFF",
    "\t.byte 0x12 // 000000000008: 12",
    "",
  ]);
});
