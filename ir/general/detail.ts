/**
 * What a general module says beyond its ops and operands. Whatever crosslane only has to give back is kept as text in
 * the syntax of LLVM 22, with opaque pointers. Names are kept without their sigil, quotes or escapes, one character for
 * each byte; an unnamed value has a number instead.
 */
import type { OpInfo } from "../op_info.ts";
import type { Type } from "../types.ts";

/** `"x"` for `%x`, `"37"` for `%"37"`, and `37` for `%37`. */
export type Name = string | number;

/** A constant of any type. */
export type Constant =
  & { readonly type: Type }
  & (
    /** An integer or a float, as its unsigned bits. */
    | { readonly kind: "bits"; readonly bits: bigint }
    /** `zero` is `null` and `zeroinitializer` too. */
    | { readonly kind: "zero" | "undef" | "poison" }
    /** The address of a function, a variable or an alias. */
    | { readonly kind: "global"; readonly name: Name }
    | { readonly kind: "bytes"; readonly bytes: Uint8Array }
    | { readonly kind: "aggregate"; readonly elements: readonly Constant[] }
    | { readonly kind: "splat"; readonly element: Constant }
    | {
      readonly kind: "expression";
      readonly op: OpInfo;
      readonly operands: readonly Constant[];
      readonly detail: Detail;
    }
    /** Inline assembly, `blockaddress`, `none`, metadata as a value and the like, without the type. */
    | { readonly kind: "text"; readonly text: string }
  );

/** The attributes of a parameter, an argument or a result. */
export interface Attributes {
  /** All of them, such as `noundef byval(%pair) align 8`. */
  readonly text: string;
  /** The type in `byval` or `byref`, and `align`; void and 0 where there is none. */
  readonly byval: Type;
  readonly byref: Type;
  readonly align: number;
}

/** What a call says besides its operands. */
export interface CallDetail {
  /** The callee's function type. */
  readonly type: Type;
  /** `tail`, `musttail`, `notail` or empty. */
  readonly tail: string;
  /** The calling convention, the result's attributes and the address space. */
  readonly prefix: string;
  /** One for each argument. */
  readonly arguments: readonly Attributes[];
  /** Function attributes, such as `#3`. */
  readonly attributes: string;
  /** Each bundle's tag as written, and how many of the operands after the arguments it has. */
  readonly bundles: readonly { readonly tag: string; readonly count: number }[];
}

/** What an instruction or a parameter says besides its op, type and operands. Copies share it, so do not change one. */
export class Detail {
  name: Name | null = null;
  /** The words after the opcode, such as `nuw nsw`, `inbounds`, `fast`, `weak` and `inalloca`; not `volatile`. */
  flags = "";
  /** A compare's predicate, an `atomicrmw`'s operation, or a debug record's kind. */
  predicate = "";
  /** What an `alloca` holds, or a `getelementptr` steps through; else void. */
  elementType: Type = 0;
  /** Of `extractvalue` and `insertvalue`. */
  indices: readonly number[] | null = null;
  /** If not 0, the `alloca`s with this number are never in use together, and so may be one slot. It is not printed. */
  slot = 0;
  /** In bytes; 0 where it is not given. */
  align = 0;
  volatile = false;
  /** Empty if it is not atomic. A `cmpxchg` has two, with a space between. */
  ordering = "";
  /** The name in `syncscope`; empty for the whole system. */
  scope = "";
  /** For each label that a terminator names, in order, its index among the block's successors, which are distinct. */
  targets: readonly number[] | null = null;
  call: CallDetail | null = null;
  /** Of a parameter. */
  attributes: Attributes | null = null;
  constant: Constant | null = null;
  /** The text round the operands of an op with a rare syntax of its own: one more piece than there are operands. */
  pieces: readonly string[] | null = null;
  /** Attachments, such as `!dbg !12, !tbaa !4`. */
  metadata = "";
}

/** What a general function says besides its signature and body. */
export interface FunctionDetail {
  readonly name: Name;
  /** What stands between `define` or `declare` and the result type: linkage, convention, the result's attributes. */
  readonly prefix: string;
  /** What follows the parameters: attributes, section, personality, attachments. */
  readonly suffix: string;
  readonly variadic: boolean;
  /** The calling convention; empty for C's. */
  readonly convention: string;
  /** Its function attributes with their groups resolved: `"key"="value"` by key, and the others with an empty value. */
  readonly attributes: ReadonlyMap<string, string>;
}

/** A global variable, an alias or an ifunc. */
export interface Global {
  readonly name: Name;
  readonly kind: "global" | "constant" | "alias" | "ifunc";
  /** What stands between `=` and the kind, the address space included. */
  readonly prefix: string;
  readonly space: number;
  /** The type of its contents. */
  readonly type: Type;
  /** Its initialiser, aliasee or resolver; null if it is only declared. */
  readonly value: Constant | null;
  /** In bytes; 0 where it is not given. */
  readonly align: number;
  /** All that follows the value, from its first comma. */
  readonly suffix: string;
}

/** What a general module says besides its functions. */
export interface ModuleDetail {
  /** Empty where the module does not say. */
  readonly triple: string;
  readonly dataLayout: string;
  /** The named structs, in order, the ones that were only mentioned included. */
  readonly types: readonly Type[];
  readonly globals: readonly Global[];
  /** The other lines before the globals: the source's name, module assembly and comdats. */
  readonly header: readonly string[];
  /** The module flags that are integers, such as `amdhsa_code_object_version`. */
  readonly flags?: ReadonlyMap<string, number>;
  /** The lines after the functions: attribute groups and metadata. Asking may cost as much as reading them all. */
  readonly trailer: readonly string[];
}
