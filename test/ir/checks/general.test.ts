/** The verifier's rules for LLVM's instructions: it rejects what `opt` rejects, and accepts the nearest thing that it accepts. */
import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { llvm } from "../../../frontends/llvm/mod.ts";
import { verify } from "../../../ir/verify.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { describeWith, judge } from "../../judges.ts";

const params = "i1 %c, i32 %i, i64 %l, float %f, ptr %p, <2 x i32> %v, { i8, [2 x i32] } %s";
const wrap = (body: string, name = "f") =>
  `define void @${name}(${params}) personality ptr @g {\n${body.replaceAll("; ", "\n")}\nret void\n}\n`;
const moduleOf = (functions: string) => `${functions}declare void @g()\n`;
const unwinding = "invoke void @g() to label %ok unwind label %pad; pad:";

/** A body, the part of it that is wrong, what would be right there, and the message. */
const cases: [body: string, wrong: string, right: string, message: RegExp][] = [
  ["%x = add float %f, %f", "add", "fadd", /float, but must be an integer/],
  ["%x = fneg i32 %i", "i32 %i", "float %f", /must be a float/],
  ["%x = icmp eq float %f, %f", "float %f, %f", "ptr %p, %p", /must be an integer, a pointer/],
  ["%x = fcmp oeq i32 %i, %i", "i32 %i, %i", "float %f, %f", /must be a float/],
  ["%x = trunc i32 %i to i32", "to i32", "to i31", /trunc cannot turn i32 into i32/],
  ["%x = zext <2 x i32> %v to i64", "i64", "<2 x i64>", /zext cannot turn/],
  ["%x = fpext float %f to bfloat", "bfloat", "x86_fp80", /fpext cannot turn/],
  ["%x = bitcast ptr %p to i64", "bitcast", "ptrtoint", /bitcast cannot turn/],
  ["%x = bitcast <2 x i32> %v to float", "float", "double", /bitcast cannot turn/],
  ["%x = addrspacecast ptr %p to ptr", "to ptr", "to ptr addrspace(1)", /addrspacecast cannot turn/],
  ["%x = select i32 %i, i32 1, i32 2", "i32 %i", "i1 %c", /must be i1/],
  ["%x = select i1 %c, i32 1, i64 2", "i64", "i32", /operand 3 of select is i64/],
  ["%x = insertelement <2 x i32> %v, i64 %l, i32 0", "i64 %l", "i32 %i", /must be i32/],
  ["%x = extractelement <2 x i32> %v, float %f", "float %f", "i1 %c", /must be an integer/],
  ["%x = shufflevector <2 x i32> %v, <2 x i32> %v, <1 x i32> <i32 4>", "i32 4", "i32 3", /below 4/],
  ["%x = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> %v\n", "%v\n", "undef", /must be a constant/],
  ["%x = insertvalue { i8, [2 x i32] } %s, i32 0, 1, 2", "1, 2", "1, 1", /has no member 2/],
  ["%x = insertvalue { i8, [2 x i32] } %s, i32 0, 0", "i32 0,", "i8 0,", /must be i8/],
  ["%x = getelementptr { i8 }, ptr %p, i32 0, i32 %i", "%i", "0", /must be an i32 constant/],
  ["%x = getelementptr i8, ptr %p, i32 0, i32 0", "i8", "[1 x i8]", /cannot index into i8/],
  ["%x = getelementptr [1 x i8], ptr %p, <2 x i32> %v, <3 x i32> zeroinitializer", "<3", "<2", /a vector of 2/],
  ["%x = alloca i8, float %f", "float %f", "i64 %l", /must be an integer/],
  ["%x = load i8, i64 %l", "i64 %l", "ptr %p", /must be a pointer/],
  ["%x = load atomic i8, ptr %p release, align 1", "release", "acquire", /cannot have the ordering `release`/],
  ["%x = load atomic i24, ptr %p acquire, align 4", "i24", "i128", /a power of two of bytes/],
  ["store atomic i8 0, ptr %p acquire, align 1", "acquire", "unordered", /cannot have the ordering `acquire`/],
  ["%x = atomicrmw fadd ptr %p, i32 %i monotonic", "fadd", "nand", /must be a float/],
  ["%x = atomicrmw add ptr %p, i32 %i unordered", "unordered", "acq_rel", /cannot have the ordering/],
  [
    "%x = cmpxchg ptr %p, float %f, float %f seq_cst seq_cst",
    "float %f, float %f",
    "ptr %p, ptr %p",
    /an integer or a pointer/,
  ],
  ["%x = cmpxchg ptr %p, i32 0, i32 1 monotonic release", "release", "seq_cst", /cannot have the ordering/],
  ["fence monotonic", "monotonic", "acquire", /cannot have the ordering/],
  ["call void (i32, ...) @g(i64 %l)", "(i64", "(i32 %i, i64", /argument 1 is i64/],
  [
    "switch i32 %i, label %ok [ i32 1, label %ok i32 1, label %ok ]; ok:",
    "1, label %ok ]",
    "2, label %ok ]",
    /repeats/,
  ],
  ["indirectbr i64 %l, [label %ok]; ok:", "i64 %l", "ptr %p", /must be a pointer/],
  ["br label %ok; ok: %y = add i32 1, 1; %x = phi i32 [ 1, %0 ]", "%y = add i32 1, 1; ", "", /a phi follows/],
  ["ret i32 1; ok:", "i32 1", "void", /returns i32/],
  [`${unwinding} unreachable; ok:`, "unreachable", "landingpad i8 cleanup; unreachable", /must start with landingpad/],
  [`${unwinding} landingpad i8; unreachable; ok:`, "i8", "i8 catch ptr null", /must have a clause/],
  [
    `${unwinding} landingpad i8 cleanup; br label %pad; ok:`,
    "br label %pad",
    "br label %ok",
    /only unwinding may reach/,
  ],
  [
    `${unwinding} %x = cleanuppad within none []; catchret from %x to label %ok; ok:`,
    "catchret from %x to label %ok",
    "cleanupret from %x unwind to caller",
    /must be a catchpad/,
  ],
];

/** What the front end or the verifier says of a module. */
function faults(text: string): string[] {
  try {
    const module = llvm().open({ name: "test.ll", bytes: new TextEncoder().encode(text) })
      .load([], { host: defaultHost, warn() {} });
    return module.functions.flatMap((fn) => fn.blocks.length === 0 ? [] : verify(fn, module)).map(({ message }) =>
      message
    );
  } catch (thrown) {
    if (thrown instanceof Refusal) return [thrown.message];
    throw thrown;
  }
}

test.each(cases)("%s", (body, wrong, right, message) => {
  expect(faults(moduleOf(wrap(body))).join("\n")).toMatch(message);
  expect(faults(moduleOf(wrap(body.replace(wrong, right))))).toEqual([]);
});

describeWith(["opt-22"], "opt agrees", () => {
  const opt = (input: string) => spawnSync(judge("opt-22")!, ["-passes=verify", "-disable-output"], { input });

  test("on the wrong bodies", () =>
    expect(cases.map(([body]) => body).filter((body) => opt(moduleOf(wrap(body))).status !== 1)).toEqual([]));

  test("on the right ones", () => {
    const functions = cases.map(([body, wrong, right], i) => wrap(body.replace(wrong, right), `f${i}`));
    expect(String(opt(moduleOf(functions.join(""))).stderr)).toBe("");
  });
});
