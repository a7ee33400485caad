import process from "node:process";
import { describe, expect, test } from "vitest";
import { readCodeObject } from "../../../../isa/amd/code_object.ts";
import { compileModule, run } from "../../../../mod.ts";
import { assembleObject, link } from "../../../isa/amd/llvm_tools.ts";
import { describeWith } from "../../../judges.ts";

const TARGETS = ["gfx900", "gfx1030", "gfx1100", "gfx1200"];
const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const bytesOf = (text: string) => new TextEncoder().encode(`target triple = "amdgcn-amd-amdhsa"\n${text}`);

/** A kernel whose lanes each have a word of `%p`, at `%q`, which holds `%x`. */
const kernel = (body: string, name = "k") => `
define amdgpu_kernel void @${name}(ptr addrspace(1) %p, i32 %n) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %x = load i32, ptr addrspace(1) %q
${body}
  ret void
}`;

const WITH_DATA = `@table = addrspace(1) global [3 x i32] [i32 7, i32 8, i32 9]
  @last = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i32 2)` + kernel(`
  %a = load volatile ptr addrspace(1), ptr addrspace(1) @last
  %y = load i32, ptr addrspace(1) %a
  %sum = add i32 %x, %y
  store i32 %sum, ptr addrspace(1) %q`);

function assembly(source: string, target: string) {
  const result = compileModule(bytesOf(source), { to: "amdgpu", target });
  if (!result.ok) throw result.error;
  return result.code as string;
}

/** With no target, the input is interpreted as it is. */
async function runs(input: Uint8Array, target: string | undefined, n: number, expected: (x: number) => number) {
  const data = Array.from({ length: 40 }, (_, lane) => 3 * lane + 1);
  const args = [{ type: "u32[]", data, expect: data.map((x) => expected(x) >>> 0) }, { type: "u32", value: n }];
  const [result] = await run(input, [{ name: "launch", content: { grid: [1], block: [40], args } }], {
    on: target ? "amdgpu" : "interpreter",
    target,
  });
  if (!result.ok) throw result.error;
}

describe.each(TARGETS)("on %s", (target) => {
  test("values that are spilled come back, round a loop that lanes leave at different times", async () => {
    // Each pass moves every value down one place, and the first to the end.
    const [vectors, scalars] = [210, 130];
    const rotating = (name: string, count: number, start: string, from: string, latch: string) => ({
      before: lines(count, (i) => `%${name}s${i} = xor i32 %${start}, ${1000 + i}`),
      phis: lines(
        count,
        (i) => `%${name}${i} = phi i32 [%${name}s${i}, %${from}], [%${name}${(i + 1) % count}, %${latch}]`,
      ),
      after: lines(
        count,
        (i) =>
          `%${name}m${i} = mul i32 %${
            i === 0 ? start : `${name}h${i - 1}`
          }, 31\n%${name}h${i} = add i32 %${name}m${i}, %${name}${i}`,
      ),
    });
    const s = rotating("s", scalars, "n", "entry", "uniform"), v = rotating("v", vectors, "x", "between", "divergent");
    const source = kernel(`${s.before}
      br label %uniform
    uniform:
      ${s.phis}
      %i = phi i32 [0, %entry], [%i1, %uniform]
      %i1 = add i32 %i, 1
      %more = icmp ult i32 %i, %n
      br i1 %more, label %uniform, label %between
    between:
      ${s.after}
      ${v.before}
      %passes = and i32 %x, 3
      br label %divergent
    divergent:
      ${v.phis}
      %j = phi i32 [0, %between], [%j1, %divergent]
      %j1 = add i32 %j, 1
      %again = icmp ult i32 %j, %passes
      br i1 %again, label %divergent, label %end
    end:
      ${v.after}
      %sum = add i32 %sh${scalars - 1}, %vh${vectors - 1}
      store i32 %sum, ptr addrspace(1) %q`);
    const text = assembly(source, target);
    expect(text).toMatch(/sgpr_spill_count: [1-9]/);
    expect(text).toMatch(/vgpr_spill_count: [1-9]/);
    const hash = (start: number, count: number, passes: number) =>
      Array.from({ length: count }, (_, i) => start ^ 1000 + (i + passes) % count).reduce(
        (h, value) => Math.imul(h, 31) + value | 0,
        start,
      );
    await runs(bytesOf(source), target, 5, (x) => hash(5, scalars, 5) + hash(x, vectors, x & 3));
  }, 60_000);

  test("data with addresses in it is reached", () => runs(bytesOf(WITH_DATA), target, 0, (x) => x + 9));
});

test("a loop too long for a branch runs", async () => {
  // Each step is two instructions with literals: 33200 dwords in all.
  const steps = 8300;
  const source = kernel(`br label %loop
    loop:
      %y0 = phi i32 [%x, %entry], [%y${steps}, %loop]
      %i = phi i32 [1, %entry], [%i1, %loop]
      ${lines(steps, (i) => `%z${i} = xor i32 %y${i}, ${70000 + i}\n%y${i + 1} = add i32 %z${i}, 12345`)}
      %i1 = add i32 %i, 1
      %more = icmp ult i32 %i, %n
      br i1 %more, label %loop, label %end
    end:
      store i32 %y${steps}, ptr addrspace(1) %q`);
  for (const target of process.env.CROSSLANE_THOROUGH ? TARGETS : ["gfx1200"]) {
    expect(assembly(source, target)).toContain("s_setpc_b64");
    await runs(bytesOf(source), target, 2, (x) => {
      for (let i = 0; i < 2 * steps; i++) x = (x ^ 70000 + i % steps) + 12345 | 0;
      return x;
    });
  }
}, 120_000);

describeWith(["llvm-mc-22", "ld.lld-22"], "the assembly", () => {
  test("keeps odd names as text", () => {
    const names = [
      "v0",
      "vcc",
      "true",
      "12",
      "a b",
      "a_b",
      "a_b.kd",
      ".Ldata",
      'x"\n.end_amdgpu_metadata\n# é: [',
      "s_endpgm",
      "-Infinity",
    ];
    const quoted = (name: string) =>
      `"${name.replace(/["\n]/g, (char) => `\\${char.charCodeAt(0).toString(16).padStart(2, "0")}`)}"`;
    const text = assembly(
      names.map((name) => kernel("store i32 1, ptr addrspace(1) %q", quoted(name))).join(""),
      "gfx1030",
    );
    const { kernels } = readCodeObject(link(assembleObject(text)));
    expect(kernels.map(({ metadata }) => metadata!.name)).toEqual(names);
    expect(kernels.slice(0, 7).map(({ name }) => name)).toEqual(["v0", "vcc", "true", "_12", "a_b", "a_b.2", "a_b_kd"]);
  });

  test.each(["gfx900", "gfx1200"])(
    "of a module with data runs on %s once LLVM has linked it",
    (target) => runs(link(assembleObject(assembly(WITH_DATA, target), target)), undefined, 0, (x) => x + 9),
  );

  test("says how to assemble waves of 64", () => {
    const text = assembly(
      `${kernel("store i32 1, ptr addrspace(1) %q").replace("%n)", "%n) #0")}
      attributes #0 = { "target-features"="+wavefrontsize64" }`,
      "gfx1100",
    );
    const [option] = /-mattr=\S+/.exec(text)!;
    expect(readCodeObject(assembleObject(text, "gfx1100", option)).kernels[0].descriptor.waveSize).toBe(64);
  });

  test("has the assembler's first error name the missing flag", () => {
    const body = "%c = icmp ult i32 %x, %n\n%y = select i1 %c, i32 %t, i32 9\nstore i32 %y, ptr addrspace(1) %q";
    const text = assembly(kernel(body).replace("%n)", '%n) "target-features"="+wavefrontsize64"'), "gfx1200");
    expect(() => assembleObject(text, "gfx1200")).toThrow(/error: .*\n\s*v_cmp.* -mattr=\+wavefrontsize64\n/);
  });

  test("keeps clear of the assembler's own symbols", () => {
    const { kernels } = readCodeObject(link(assembleObject(assembly(kernel("", "UC_VERSION_GFX10"), "gfx1030"))));
    expect(kernels[0].metadata!.name).toBe("UC_VERSION_GFX10");
  });
});

test("a function keeps to the registers that its caller expects it to change", () => {
  const source = `define void @f(ptr addrspace(1) %p) {
    ${lines(60, (i) => `%v${i} = load volatile i32, ptr addrspace(1) %p`)}
    ${lines(60, (i) => `store volatile i32 %v${i}, ptr addrspace(1) %p`)}
    ret void
  }`;
  const written = [...assembly(source, "gfx1030").matchAll(/_load_dword v(\d+)/g)].map(([, register]) =>
    Number(register)
  );
  expect(new Set(written).size).toBe(60);
  expect(written.filter((register) => register >= 40 && register & 8)).toEqual([]);
});

test("a fence in a function waits for its caller's stores", () => {
  expect(assembly("define void @f() {\nfence release\nret void\n}", "gfx1030")).toContain("s_waitcnt_vscnt null, 0x0");
});
