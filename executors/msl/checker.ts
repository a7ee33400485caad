/**
 * Refuses what C++ allows and MSL does not, and the little that MSL allows and the stand-in cannot run faithfully. It
 * works on tokens. What needs types, such as a pointer in the wrong address space, is left to clang.
 */
import { type Declaration, type EntryKind, entryKinds, type Position, readDeclarations } from "./attributes.ts";
import { type Token, tokenize } from "./tokens.ts";

/** What the checker finds. */
export interface Checked {
  /** Each with its line number in front. */
  readonly faults: readonly string[];
  /** Each entry point's parameters, by its name. */
  readonly kernels: ReadonlyMap<string, readonly Declaration[]>;
}

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

const lacking = words(
  "goto double new delete throw try catch typeid dynamic_cast virtual register thread_local std asm main noexcept",
);
const unsupported = words("do for switch typedef auto namespace enum union class operator extern half");
const spaces = words("device constant threadgroup thread");
const qualifiers = words("const volatile constexpr unsigned signed");
const signedTypes = words("char short int long signed");
const builtInType =
  /^(void|unsigned|signed|(bool|u?char|u?short|u?int|u?long|float)[234]?|atomic_(u?int|ulong|float))$/;
const pragmas = ["#pragma METAL fp math_mode(safe)", "#pragma METAL fp contract(off)"];
const meetsLanes = /^(simd_(?!vote)|simdgroup_barrier|threadgroup_barrier)/;
const needsFragment = /^(dfd[xy]|discard_fragment|simd_is_helper_thread|get_sample_position|bias|calculate_\w+_lod)$/;

class Checker {
  readonly faults: string[] = [];
  readonly kernels = new Map<string, Declaration[]>();
  /** By a structure's name, its members. */
  private readonly members = new Map<string, string[]>();
  private readonly tokens: readonly Token[];
  /** The names that the text has given to types, and to variables of signed types in this function. */
  private readonly types = new Set<string>();
  private readonly signedNames = new Set<string>();
  private readonly missingPragmas = new Set(pragmas);
  /** The function whose body is being read. */
  private within: { readonly name: string; readonly kind: EntryKind | undefined } | null = null;

  constructor(code: string) {
    this.tokens = tokenize(code);
  }

  private text(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  private refuse(at: number, message: string): void {
    this.faults.push(`${(this.tokens[at] ?? this.tokens.at(-1)).line}: ${message}`);
  }

  /** The bracket that matches the one at `at`, looking forward or backward; past the end if there is none. */
  private partner(at: number, other: string, step = 1): number {
    const bracket = this.text(at);
    for (let depth = 0; at >= 0 && at < this.tokens.length; at += step) {
      depth += Number(this.text(at) === bracket) - Number(this.text(at) === other);
      if (depth === 0) break;
    }
    return at;
  }

  check(): void {
    for (let at = 0; at < this.tokens.length;) {
      at = this.text(at).startsWith("#") ? this.directive(at) : this.declaration(at);
    }
  }

  private directive(at: number): number {
    const text = this.text(at).trim().replace(/\s+/g, " ");
    if (pragmas.includes(text)) this.missingPragmas.delete(text);
    else if (text !== "#include <metal_stdlib>") this.refuse(at, `the stand-in does not take \`${text}\``);
    return at + 1;
  }

  /** Checks what starts at program scope, and gives where the next thing starts. */
  private declaration(start: number): number {
    let end = start, name = -1;
    for (; !["", ";", "{", "="].includes(this.text(end)); end++) {
      if (this.text(end) === "[") end = this.partner(end, "]");
      else if (this.text(end) === "(") {
        if (name < 0 && this.text(end - 1) !== "coherent") name = end - 1;
        end = this.partner(end, ")");
      }
    }
    const head = this.tokens.slice(start, name < 0 ? end : name).map(({ text }) => text);
    if (head.join(" ") === "using namespace metal") return end + 1;
    this.signedNames.clear();
    this.scan(start, end);
    if (name >= 0 && this.text(end) === "{") return this.definition(name, end, head);
    if (head[0] === "struct") {
      if (head.includes(":")) this.refuse(start, "MSL has no inheritance");
      const body = end;
      this.scan(body, end = this.text(body) === "{" ? this.partner(body, "}") : body);
      this.members.set(head[1], this.split(body, end, ";"));
    } else if (name >= 0) {
      this.refuse(name, "a function is declared ahead of its body, which would allow recursion");
    } else if (head.length > 0 && !head.includes("constant")) {
      this.refuse(start, "a variable at program scope must be `constant`");
    }
    const rest = end;
    while (end < this.tokens.length && this.text(end) !== ";") end++;
    this.scan(rest, end);
    return end + 1;
  }

  private definition(name: number, open: number, head: readonly string[]): number {
    const kind = entryKinds.find((word) => head.includes(word));
    for (const pragma of this.missingPragmas) {
      this.refuse(name, `without \`${pragma}\` fast math could change a result`);
    }
    this.missingPragmas.clear();
    if (kind !== undefined) this.signature(name, kind, head.includes("early_fragment_tests"));
    const close = this.partner(open, "}");
    this.within = { name: this.text(name), kind };
    this.scan(open, close);
    this.within = null;
    return close + 1;
  }

  /** The items of a list between two brackets, each with a space between its tokens. */
  private split(open: number, close: number, separator: string): string[] {
    const items: string[][] = [[]];
    for (let at = open + 1, depth = 0; at < Math.min(close, this.tokens.length); at++) {
      const text = this.text(at);
      depth += Number("<[(".includes(text)) - Number(">])".includes(text));
      if (text === separator && depth === 0) items.push([]);
      else items.at(-1)!.push(text);
    }
    return items.filter((item) => item.length > 0).map((item) => item.join(" "));
  }

  private signature(name: number, kind: EntryKind, testsEarly: boolean): void {
    const refuse = (message: string): void => this.refuse(name, message), result = this.text(name - 1);
    const parameters = readDeclarations(this.split(name + 1, this.partner(name + 1, ")"), ","), kind, refuse);
    this.kernels.set(this.text(name), parameters);
    if (testsEarly && kind !== "fragment") refuse("only a fragment function has early tests");
    if (kind === "kernel") return result === "void" ? undefined : refuse("a kernel returns void");
    const attributesIn = (structure: string, position: Position): string[] => {
      const members = this.members.get(structure) ?? [];
      if (members.length === 0) refuse(`the ${position} \`${structure}\` is not a structure with members`);
      return readDeclarations(members, position, refuse).map(({ attribute }) => attribute);
    };
    for (const { attribute, type } of parameters) if (attribute === "stage_in") attributesIn(type, `${kind} input`);
    const results = result === "void" ? null : attributesIn(result, `${kind} output`);
    if (kind === "vertex" && results?.includes("position") === false) {
      refuse("a vertex function's result needs a position");
    }
    if (testsEarly && results?.includes("depth")) refuse("a function that has early tests cannot give a depth");
  }

  private scan(from: number, to: number): void {
    for (let at = from; at < Math.min(to, this.tokens.length); at++) {
      const fault = /^\w|^\.\d/.test(this.text(at)) ? this.wordFault(at) : this.punctuationFault(at);
      if (fault !== null) this.refuse(at, fault);
    }
  }

  private wordFault(at: number): string | null {
    const text = this.text(at), previous = this.text(at - 1), next = this.text(at + 1), { within } = this;
    if (/^[\d.]/.test(text)) {
      const isFloat = (/^0x/i.test(text) ? /p/i : /[.e]/i).test(text);
      return (isFloat ? !/f$/i.test(text) : /ll/i.test(text)) ? `\`${text}\` has a type that MSL lacks` : null;
    }
    if (lacking.has(text)) return `MSL has no \`${text}\``;
    if (unsupported.has(text)) return `the stand-in does not take \`${text}\``;
    if (/^_[A-Z]|__/.test(text)) return `the name \`${text}\` is reserved`;
    if (text === "long" && next === "long") return "MSL has no `long long`";
    if (previous === "typename" || previous === "struct") this.types.add(text);
    if (signedTypes.has(previous)) this.signedNames.add(text);
    if (within === null) return null;
    if (text === within.name && next === "(") return "MSL has no recursion";
    if (text === "static" || text === "using") return `a function has no \`${text}\` declaration`;
    if (next === ":" && [";", "{", "}"].includes(previous)) return "MSL has no labels";
    if (text === "threadgroup" && /^\w+$/.test(this.text(at + 2)) && !qualifiers.has(next)) {
      if (within.kind !== "kernel") return "a threadgroup variable must be declared in the kernel";
      return "the stand-in has threadgroup memory only as a parameter";
    }
    if (needsFragment.test(text)) return within.kind === "fragment" ? null : `only a fragment function has \`${text}\``;
    return within.kind !== "kernel" && meetsLanes.test(text)
      ? `the stand-in takes \`${text}\` only in a kernel's body`
      : null;
  }

  private punctuationFault(at: number): string | null {
    const text = this.text(at), previous = this.text(at - 1), next = this.text(at + 1);
    if (text.startsWith("#") || text === '"' || text === "\\") return `the stand-in does not take \`${text}\` here`;
    if (text === "[" && this.within !== null && !/^[\w)\]]/.test(previous)) return "MSL has no lambdas";
    if (text === "%") {
      const left = previous === ")" ? this.text(this.partner(at - 1, "(", -1) - 1) : previous;
      const isSigned = (name: string): boolean => name === "-" || signedTypes.has(name) || this.signedNames.has(name);
      return isSigned(left) || isSigned(next) ? "`%` is undefined for a negative operand" : null;
    }
    if (text !== "*" && text !== "&" && text !== "&&") return null;
    return this.lacksSpace(at) ? "a pointer or a reference needs an address space" : null;
  }

  /** Whether the `*` or `&` at `at` follows a type with no address space. */
  private lacksSpace(at: number): boolean {
    let isType = false;
    for (;;) {
      const text = this.text(--at);
      if (spaces.has(text)) return false;
      if (builtInType.test(text) || this.types.has(text) || text === "simd_vote") isType = true;
      else if (isType && text === ")" && this.text(at - 3) === "coherent") at -= 3;
      else if (!qualifiers.has(text)) return isType;
    }
  }
}

/** Checks MSL source, and finds its kernels. */
export function checkMsl(code: string): Checked {
  const checker = new Checker(code);
  checker.check();
  return checker;
}
