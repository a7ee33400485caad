/** Says a decoded instruction of sm_70 or later as NAK's listing does, but with a register range as its first register. */
import { absent, type Instruction, Kind, type Operand, PT, RZ, URZ } from "../../../isa/sass/instruction.ts";
import { hex } from "../../../isa/sass/printer.ts";

const swizzles = { H0_H0: ".xx", H1_H1: ".yy", H1: ".yy" };

function source(x: Operand): string {
  const { kind, index } = x, bits = hex(x.value >>> 0);
  if (kind === Kind.predicate || kind === Kind.uniformPredicate) {
    return index === PT
      ? (x.inverted ? "pF" : "pT")
      : `${x.inverted ? "!" : ""}${kind === Kind.predicate ? "p" : "up"}${index}`;
  }
  const text = {
    [Kind.register]: index === RZ ? "rZ" : `r${index}`,
    [Kind.uniform]: index === URZ ? "rZ" : `ur${index}`,
    [Kind.immediate]: bits,
    [Kind.constant]: `c[${hex(x.bank)}][${bits}]`,
    [Kind.target]: bits,
    [Kind.special]: `sr[${hex(index)}]`,
    [Kind.barrier]: `b${index}`,
    [Kind.attribute]: `a[${bits}]`,
  }[kind] + (swizzles[x.part] ?? "");
  return (x.negated ? "-" : x.inverted ? "!" : "") + (x.absolute ? `|${text}|` : text);
}

const result = (x: Operand) => /^(rZ|pT)$/.test(source(x)) ? "null" : source(x);
const kept = (...all: Operand[]) => all.filter((x) => x !== absent).map(result).join(" ").replace(/( null)+$/, "");
const sources = (...all: Operand[]) => all.filter((x) => x !== absent).map(source).join(" ");
const lower = (name: string) => name.toLowerCase();
const flags = (i: Instruction, ...names: string[]) =>
  names.filter((name) => i.has(name.split("=")[0])).map((name) => `.${lower(name.split("=").at(-1)!)}`).join("");
const roundings = { RN: ".re", ROUND: ".re", RM: ".rm", FLOOR: ".rm", RP: ".rp", CEIL: ".rp", RZ: ".rz", TRUNC: ".rz" };
const round = (i: Instruction) => roundings[i.get("round")];
const typeOf = (name: string) => `.${lower(name).replace("s", "i")}`;
const types = (i: Instruction) => typeOf(i.get("to")) + typeOf(i.get("from"));

const usual = (name: string, suffix: (i: Instruction) => string = () => "") => (i: Instruction) =>
  `${kept(i.d, i.p, i.q)} = ${name}${suffix(i)} ${sources(i.a, i.b, i.c, i.s)}`;
const float = (name: string) =>
  usual(name, (i) => flags(i, "SAT") + (round(i) ?? "").replace(".re", "") + flags(i, "F32", "FMZ=dnz", "FTZ"));
const carries = (i: Instruction) => i.has("X") ? ` ${sources(i.s, i.t)}` : "";

const compare = (name: string) => (i: Instruction) => {
  const how = lower(i.get("compare")) + flags(i, "FTZ", "U32", "S32=i32"), trivial = i.s.isTrue && i.has("AND");
  const suffix = (trivial ? "" : `.${lower(i.get("combine"))}`) + flags(i, "EX");
  const rest = [...trivial ? [] : [i.s], ...i.has("EX") ? [i.t] : []];
  return `${kept(i.d, i.p, i.q)} = ${name}.${how}${suffix} ${sources(i.a, i.b, ...rest)}`;
};

function access({ row, modifiers }: Instruction): string {
  if (!/G$|^RED$/.test(row!.name)) return row!.name.endsWith("S") ? ".shared.strong.cta" : ".local.strong.cta";
  const order = modifiers.at(-1)!.replace("CONSTANT.SYS", "CONSTANT");
  return `.global.a${modifiers[0] === "E" ? 64 : 32}.${lower(order)}`;
}

function address({ a }: Instruction, zero = "rZ"): string {
  const base = a.index === RZ && zero === ""
    ? ""
    : `r${a.index === RZ ? "Z" : a.index}${a.part && `.${lower(a.part)}`}`;
  return `[${base}${a.value > 0 ? `${base && "+"}${hex(a.value)}` : ""}]`;
}

const size = (i: Instruction) => /^\d/.test(i.get("size")) ? `.b${i.get("size")}` : typeOf(i.get("size"));
const load = (i: Instruction) =>
  `${kept(i.d)} = ld${access(i)}${size(i)} ${address(i)}, ${i.s === absent ? "pT" : source(i.s)}`;
const store = (i: Instruction) => `st${access(i)}${size(i)} ${address(i)} ${source(i.b)}`;

function atomic(i: Instruction): string {
  const type = typeOf(i.get("type").split(".")[0].replace(/^64/, "U64")),
    update = lower(i.get("update")).replace("cas", "cmpexch");
  return `${kept(i.d) || "null"} = atom.${update}${type}${access(i)} ${address(i, "")} ${sources(i.b, i.c)}`;
}

const functions = { EX2: "exp2", LG2: "log2" }, swizzledAdds = ["add", "sub", "subr", "mov2"];

const texts: Record<string, (i: Instruction) => string> = {
  MOV: usual("mov"),
  SEL: (i) => `${kept(i.d)} = sel ${sources(i.s, i.a, i.b)}`,
  PRMT: (i) => `${kept(i.d)} = prmt${i.has("IDX") ? "" : "?"} ${source(i.a)} [${source(i.b)}] ${source(i.c)}`,
  IADD3: (i) => `${kept(i.d, i.p, i.q)} = iadd3${flags(i, "X")} ${sources(i.a, i.b, i.c)}${carries(i)}`,
  IMAD: (i) => `${kept(i.d, i.p)} = imad${i.has("WIDE") ? 64 : ""}${flags(i, "X", "HI")} ${sources(i.a, i.b, i.c)}`,
  LEA: (i) =>
    `${kept(i.d, i.p)} = lea${flags(i, "X", "HI")} ${source(i.a)} ${i.e.value} ${
      sources(i.b, i.has("HI") ? i.c : absent)
    }${carries(i)}`,
  IABS: usual("iabs"),
  IMNMX: usual("imnmx", (i) => typeOf(i.get("type"))),
  IDP: usual("idp4", (i) => typeOf(i.get("a")) + typeOf(i.get("b"))),
  ISETP: compare("isetp"),
  LOP3: (i) => `${kept(i.d, i.p)} = lop3.LUT[${source(i.e)}] ${sources(i.a, i.b, i.c)}`,
  PLOP3: (i) =>
    `${result(i.p)} ${result(i.q)} = plop3 ${sources(i.s, i.t, i.u)} LUT[${source(i.e)}] LUT[${source(i.c)}]`,
  SHF: (i) =>
    `${kept(i.d)} = shf${flags(i, "L", "R", "W")}${typeOf(i.get("type"))}${flags(i, "HI")} ${sources(i.a, i.c, i.b)}`,
  BMSK: usual("bmsk", (i) => i.has("W") ? ".wrap" : ".clamp"),
  SGXT: usual("sgxt", (i) => flags(i, "U32", "W")),
  BREV: usual("brev"),
  FLO: usual("flo", (i) => flags(i, "SH=samt")),
  POPC: usual("popc"),
  ...Object.fromEntries(
    "FADD FMUL FFMA FMNMX DADD DMUL DFMA HADD2 HMUL2 HFMA2 HMNMX2".split(" ").map((name) => [name, float(lower(name))]),
  ),
  ...Object.fromEntries("FSET FSETP DSETP HSET2 HSETP2".split(" ").map((name) => [name, compare(lower(name))])),
  FSWZADD: (i) => `${float("fswzadd")(i)} [${[6, 4, 2, 0].map((at) => swizzledAdds[i.e.value >> at & 3]).join(", ")}]`,
  MUFU: usual("mufu", (i) => `.${functions[i.get("function")] ?? lower(i.get("function"))}.f${i.has("F16") ? 16 : 32}`),
  F2F: usual("f2f", (i) => flags(i, "FTZ") + types(i) + round(i)),
  F2FP: (i) => `${kept(i.d)} = f2fp.pack_ab${round(i).replace(".re", "")} ${source(i.a)}, ${source(i.b)}`,
  F2I: usual("f2i", (i) => types(i) + round(i) + flags(i, "FTZ")),
  I2F: usual("i2f", (i) => types(i) + round(i)),
  FRND: usual("frnd", (i) => types(i) + round(i) + flags(i, "FTZ")),
  ...{ LDG: load, LDS: load, LDL: load, STG: store, STS: store, STL: store, ATOMG: atomic, ATOMS: atomic, RED: atomic },
  LDC({ d, b, modifiers }) {
    const offset = b.index === RZ ? `+${hex(b.value)}` : `r${b.index}${b.value === 0 ? "" : `+${hex(b.value)}`}`;
    return `${kept(d)} = ldc${/^\d/.test(modifiers[0]) ? `.b${modifiers[0]}` : typeOf(modifiers[0])} c[${
      hex(b.bank)
    }][${offset}]`;
  },
  MEMBAR: (i) => `membar${flags(i, "SC")}..${lower(i.get("scope"))}`,
  CCTL: () => "cctl.global.a64",
  SHFL: usual("shfl", (i) => `.${lower(i.get("mode"))}`),
  VOTE: (i) => `${kept(i.d, i.p).replace("null ", "")} = vote.${lower(i.get("mode"))} ${source(i.s)}`,
  MATCH: (i) => `${kept(i.p, i.d).replace("null ", "")} = match${flags(i, "ALL", "ANY", "U64")} ${source(i.a)}`,
  REDUX: usual(
    "redux",
    (i) => `.${lower(i.get("reduction"))}${/^M/.test(i.get("reduction")) ? typeOf(i.get("type")) : ""}`,
  ),
  R2UR: usual("r2ur"),
  S2R: usual("s2r"),
  BAR: (i) => `bar.${lower(i.get("mode"))}`,
  BRA: (i) => `bra ${sources(i.t === absent ? i.s : i.t, i.b)}`,
  BSSY: (i) => `${source(i.a)} = bssy ${sources(i.a, i.s, i.b)}`,
  BSYNC: (i) => `bsync ${sources(i.a, i.s)}`,
  BREAK: (i) => `${source(i.a)} = break ${sources(i.a, i.s)}`,
  BMOV: (i) =>
    i.b !== absent
      ? `${source(i.a)} = bmov.32 ${source(i.b)}`
      : i.d.index === RZ && i.has("CLEAR")
      ? `${source(i.a)} = bclear`
      : `${kept(i.d)} = bmov.32${flags(i, "CLEAR")} ${source(i.a)}`,
  WARPSYNC: (i) => `warpsync ${source(i.b)}`,
  EXIT: () => "exit",
  KILL: () => "kill",
  NOP: () => "nop",
  ALD: (i) => `${kept(i.d)} = ald ${source(i.a)}`,
  AST: (i) => `ast ${sources(i.a, i.b)}`,
  IPA: (i) => `${kept(i.d)} = ipa.${lower(i.get("frequency"))} ${sources(i.a, i.c)}`,
  TEX: (i) =>
    `${kept(i.d, i.c)} = tex.${lower(i.get("shape"))}${flags(i, "SCR", "NODEP")}.${
      [..."rgba"].filter((_, n) => i.e.value >> n & 1).join("")
    } ${sources(i.u, i.a, i.b)}`,
};

/** The text of an instruction, with addresses for labels. */
export function nakText(i: Instruction): string {
  const { name, meaning } = i.row!, text = texts[name] ?? texts[meaning!];
  return (i.guard === absent ? "" : `@${source(i.guard)} `) + (text?.(i) ?? `${name}?`);
}
