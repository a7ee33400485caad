import { expect, test } from "vitest";
import { parseModule } from "../../../ir/text/mod.ts";
import { lowerFloats } from "../../../passes/lower_floats/mod.ts";
import { defaultHost, type Host } from "../../../pipeline/host.ts";
import { hostFloats } from "../../../pipeline/invariants/host_floats.ts";
import { expectRewrite, textAfter } from "../rewriting.ts";

const wrap = (body: string) => `function @f(%h: f16, %x: f32, %d: f64, %n: i64) {\n${body}\nreturn\n}`;
const flushing: Host = { ...defaultHost, f32Denormals: "flushed", f64Denormals: "flushed" };
const keeping: Host = { ...defaultHost, f32Denormals: "kept", f64Denormals: "kept" };

test("what the host gets right stays", () => {
  expectRewrite(lowerFloats, wrap("%y = fma %x, %x, %x\n%z = fmul %d, %d"));
  expectRewrite(lowerFloats, wrap("%y = fadd %x, %x flush=both"), undefined, flushing);
});

test("ldexp by a small constant is one multiplication", () => {
  expectRewrite(lowerFloats, wrap("%y = ldexp %x, 3"), wrap("%y = fmul %x, 8.0"));
});

test("a chain of flushing ops flushes each value once", () => {
  const text = textAfter([lowerFloats], wrap("%y = fmul %x, %x flush=both\n%z = fadd %y, %x flush=both"), keeping);
  expect(text.match(/select/g)).toHaveLength(3);
});

function warnings(body: string, host: Host): string[] {
  const module = parseModule(wrap(body)), found: string[] = [];
  lowerFloats.run!(module.functions[0], {
    module,
    host,
    warn: ({ inst, message }) => found.push(`${inst!.op.name}: ${message}`),
  });
  return found;
}

test("denormals that the host may lose get one warning, at the first op that keeps them", () => {
  const body = "%a = fadd %x, %x flush=both\n%b = fsub %h, %h\n%c = fmul %d, %d\n%e = fadd %x, %x";
  expect(warnings(body, defaultHost)).toEqual([
    "fmul: the kernel keeps f64 denormals and the host may flush them: results with denormals may differ",
  ]);
  expect(warnings(body, { ...flushing, f64Denormals: "kept" })).toEqual([
    "fadd: the kernel keeps f32 denormals and the host flushes them: results with denormals may differ",
  ]);
  expect(warnings(body, keeping)).toEqual([]);
});

test.each([
  ["%y: f16 = fconvert %x", 0],
  ["%y: f32 = fconvert %h", 0],
  ["%y: f32 = fconvert %d", 1],
  ["%y: f64 = fconvert %x", 1],
  ["%y: i32 = ftos %x", 0],
  ["%y = flt %x, 0.0", 1],
  ["%y = atomic fadd global %n, %x", 1],
])("`%s` gets %i warnings on a host that flushes", (body, count) => {
  expect(warnings(body, flushing)).toHaveLength(count);
});

test.each([
  ["%y = fneg %h", "computes on f16"],
  ["%y = fmul %x, %x round=zero", "rounds in a direction that the host cannot be given"],
  ["%y = cos %x", "has no exact counterpart on the host"],
  ["%y = fma %x, %x, %x", "would be rounded twice by the host"],
  ["%y: f32 = utof %n", "converts from 64 bits, which a host may round twice"],
  ["%y = fadd %d, %d flush=result", "flushes denormals, which the host may keep"],
  ["%y = fmin %x, %x flush=both", "flushes denormals, which the host may keep"],
])("host-floats finds that `%s` %s", (body, message) => {
  const module = parseModule(wrap(body)),
    host: Host = { ...defaultHost, fusedMultiplyAdd: false, f32Denormals: "flushed" };
  expect(hostFloats.check(module.functions[0], { module, host, warn() {} })).toMatchObject([{ message }]);
});
