/** Says a decoded Maxwell instruction the way NAK's listing does, so that the two can be compared as text. */
import { type Instruction, Kind, type Operand, PT, RZ } from "../../../../isa/sass/instruction.ts";

const hex = (value: number) => `0x${(value >>> 0).toString(16)}`;

function text(x: Operand, count = 1): string {
  if (x.kind === Kind.predicate) {
    return x.index === PT ? (x.inverted ? "pF" : "pT") : `${x.inverted ? "!" : ""}p${x.index}`;
  }
  const register = x.index === RZ ? "rZ" : count > 1 ? `r${x.index}..${x.index + count}` : `r${x.index}`;
  const bare = x.kind === Kind.immediate
    ? hex(x.value)
    : x.kind === Kind.constant
    ? `c[${hex(x.bank)}][${hex(x.value)}]`
    : register;
  return (x.negated ? "-" : x.inverted ? "!" : "") + (x.absolute ? `|${bare}|` : bare);
}

const offset = (value: number) => value < 0 ? `-${hex(-value)}` : `+${hex(value)}`;
const place = (x: Operand, count = 1) => `[${text(x, count)}${x.value === 0 ? "" : offset(x.value)}]`;
const rounding: Record<string, string> = {
  RN: "re",
  ROUND: "re",
  RM: "rm",
  FLOOR: "rm",
  RP: "rp",
  CEIL: "rp",
  RZ: "rz",
  TRUNC: "rz",
};

function body(i: Instruction): string {
  const { name, meaning = name } = i.row!, { d, a, b, c, s, p } = i;
  const on = (modifier: string, spelled = modifier.toLowerCase()) => i.has(modifier) ? `.${spelled}` : "";
  const named = (key: string) => `.${i.get(key).toLowerCase().replace(/^s(?=\d)/, "i")}`;
  const words = (key: string) => i.get(key).endsWith("128") ? 4 : i.get(key).endsWith("64") ? 2 : 1;
  const width = meaning[0] === "D" ? 2 : 1, lower = meaning.toLowerCase();
  const all = (...sources: Operand[]) => sources.map((x) => text(x, width)).join(" ");
  const to = (count = width) => `${text(d, count)} = `, round = `.${rounding[i.get("round") || "RN"]}`;
  const floatModes = on("SAT") + (round === ".re" ? "" : round) + on("FTZ") + on("FMZ", "dnz");
  const test = (modifiers: string) => {
    const plain = i.has("AND") && s.isTrue, head = `${text(p)} = ${lower}${named("compare")}${modifiers}`;
    return `${head}${plain ? "" : named("combine")} ${all(a, b)}${plain ? "" : ` ${text(s)}`}`;
  };
  const space = name.endsWith("S") ? "shared" : name.endsWith("L") ? "local" : `global.a${i.has("E") ? 64 : 32}`;
  const size = /^\d/.test(i.get("size")) ? `.b${i.get("size")}` : named("size"), pointer = i.has("E") ? 2 : 1;
  switch (meaning) {
    case "IADD": {
      const sources = i.has("X") ? `.x ${all(a, b).replaceAll("-", "!")} c0` : ` ${all(a, b)}`;
      return `${text(d)}${d.part === "CC" ? " c0" : ""} = iadd2${sources}`;
    }
    case "IMUL":
      return `${to()}imul${on("HI")}.${i.get("signs").toLowerCase()} ${all(a, b)}`;
    case "IMNMX":
      return `${to()}imnmx${named("type")} ${all(a, b, s)}`;
    case "ISETP":
      return test(named("type"));
    case "FSETP":
    case "DSETP":
      return test(on("FTZ"));
    case "FSET":
      return `${to()}fset${named("compare")}${on("FTZ")} ${all(a, b)}`;
    case "PSETP":
      return `${text(p)} = psetp${named("inner")}${named("combine")} ${all(i.t, i.u, s)}`;
    case "LOP":
      return `${to()}lop2${named("logic")} ${all(a, b)}`;
    case "SHL":
    case "SHR":
      return `${to()}${lower}${on("W")}${on("U32")} ${all(a, b)}`;
    case "SHF":
      return `${to()}shf${on("L")}${on("R")}${on("W")}${named("type")}${on("L", "hi")}${on("HI")} ${all(a, c, b)}`;
    case "BFE":
      return `${to()}bfe${on("S32", "s")}${on("BREV", "rev")} ${all(a, b)}`;
    case "FLO":
      return `${to()}flo${on("SH", "samt")} ${all(b)}`;
    case "PRMT":
      return `${to()}prmt ${all(a)} [${all(b)}] ${all(c)}`;
    case "MOV":
    case "POPC":
      return `${to()}${lower} ${all(b)}`;
    case "SEL":
      return `${to()}sel ${all(s, a, b)}`;
    case "S2R":
      return `${to()}s2r sr[${hex(a.index)}]`;
    case "FADD":
    case "FMUL":
    case "DADD":
    case "DMUL":
    case "FFMA":
    case "DFMA": {
      // One bit negates a product. The listing shows it on the first factor.
      const sources = meaning.endsWith("ADD") || !b.negated ? all(a, b) : `-${all(a, b).replace("-", "")}`;
      return `${to()}${lower}${floatModes} ${sources}${meaning.endsWith("FMA") ? ` ${all(c)}` : ""}`;
    }
    case "FMNMX":
    case "DMNMX":
      return `${to()}${lower}${on("FTZ")} ${all(a, b, s)}`;
    case "FSWZADD": {
      const lanes = [6, 4, 2, 0].map((shift) => ["add", "subr", "sub", "mov2"][i.e.value >> shift & 3]);
      return `${to()}fswzadd${on("FTZ")} ${all(a, b)} [${lanes.join(", ")}]`;
    }
    case "RRO":
    case "MUFU":
      return `${to()}${lower}${named("function").replace("ex2", "exp2").replace("lg2", "log2")}${
        name === "RRO" ? "" : ".f32"
      } ${all(b)}`;
    case "F2F":
    case "F2I":
    case "I2F": {
      const early = name === "F2F" ? on("FTZ") + (i.get("round").length > 2 ? ".int" : "") : "";
      const modifiers = early + named("to") + named("from") + round + (name === "F2I" ? on("FTZ") : "");
      return `${to(words("to"))}${lower}${modifiers} ${text(b, words("from"))}${b.part === "H1" ? ".yy" : ""}`;
    }
    case "I2I":
      return `${to()}i2i${on("SAT")}${named("to")}${named("from")} ${text(b).replace(/[-|]/g, "")}${
        b.absolute ? ".abs" : ""
      }${b.negated ? ".neg" : ""}`;
    case "LDG":
    case "LDS":
    case "LDL":
      return `${to(words("size"))}ld.${space}${on("CI", "constant")}${size} ${place(a, pointer)}, pT`;
    case "STG":
    case "STS":
    case "STL":
      return `st.${space}${size} ${place(a, pointer)} ${text(b, words("size"))}`;
    case "LDC":
      return `${to(words("size"))}ldc${size} c[${hex(b.bank)}][${b.index === RZ ? "" : `r${b.index}`}${
        b.value ? offset(b.value) : ""
      }]`;
    case "ATOM":
    case "ATOMS":
    case "RED": {
      const type = i.get("type") === "64" ? ".u64" : named("type").slice(0, 4), count = words("type");
      const address = a.index !== RZ ? place(a, pointer) : a.value === 0 ? "[]" : `[${hex(a.value)}]`;
      const update = i.has("CAS") ? ".cmpexch.packed" : named("update");
      return `${d.index === RZ ? "null = " : to(count)}atom${update}${type}.${space} ${address} ${
        text(b, count << +i.has("CAS"))
      }`;
    }
    case "VOTE":
      return `${[d.index === RZ ? [] : text(d), p.index === PT ? [] : text(p)].flat().join(" ")} = vote${
        named("mode")
      } ${all(s)}`;
    case "SHFL":
      return `${to()}shfl${named("mode")} ${all(a, b, c)}`;
    case "BAR":
      return `bar${named("mode")}`;
    case "MEMBAR":
      return `membar.sc.${named("scope").replace("gl", "gpu")}`;
    case "BRA":
      return `bra pT ${hex(b.value)}`;
    case "SSY":
    case "PBK":
    case "PCNT":
      return `${lower} ${hex(b.value)}`;
    case "CCTL":
      return `cctl.global.a${i.has("E") ? 64 : 32}`;
    case "KIL":
      return "kill";
    case "IPA":
      return `${to()}ipa${named("mode").replace("multiply", "pass_mul_w")} a[${hex(a.value)}] ${all(b)}`;
    case "ALD":
      return `${to(+i.get("size") / 32)}ald a[${hex(a.value)}]`;
    case "AST":
      return `ast a[${hex(a.value)}] ${text(b, +i.get("size") / 32)}`;
    case "TEX": {
      const components = [..."rgba"].filter((_, n) => i.e.value >> n & 1).join("");
      const shape = `tex.${i.t.part.toLowerCase()}${on("NODEP")}.${components}${i.has("B") ? " bindless" : ""}`;
      return `${to(components.length)}${shape} ${text(a, parseInt(i.t.part))} ${text(b)}`;
    }
    default:
      return lower;
  }
}

/** An instruction in NAK's syntax, with addresses for labels. */
export function inNakSyntax(instruction: Instruction): string {
  return (instruction.guard.isTrue ? "" : `@${text(instruction.guard)} `) + body(instruction);
}

/** The instructions of a listing by address, less what their encodings do not hold. */
export function readListing(listing: string): Map<number, string> {
  const labels = new Map<string, string>(), lines = new Map<number, string>();
  let waiting: string[] = [];
  for (const line of listing.split("\n")) {
    waiting.push(...line.startsWith("block") ? line.match(/L\d+/) ?? [] : []);
    const [, address, said] = /^ +([0-9a-f]+) +[0-9a-f]{16} +(.*?)(?: \/\/.*)?$/.exec(line) ?? [];
    if (address === undefined || said === "(control)") continue;
    for (const label of waiting) labels.set(label, hex(parseInt(address, 16)));
    waiting = [];
    lines.set(parseInt(address, 16), said);
  }
  const plain = (said: string) =>
    said.replace("(padding)", "nop").replace(/(sync|brk|cont) L\d+/, "$1").replace(
      /L\d+/,
      (label) => labels.get(label)!,
    )
      .replace(/\.strong\.\w+/, "").replace(/(bfe.* )(0x\w{5,})$/, (_, head, field) => head + hex(field & 0xffff));
  return new Map([...lines].map(([address, said]) => [address, plain(said)]));
}
