/** Makes a module's types. It finds a known one without building its key, and bounds their number, depth and size. */
import { type Shape, shapeOf, typeOf } from "../../ir/general/types.ts";
import { Type } from "../../ir/types.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { hashSeed, hashStep } from "./lexer/words.ts";
import { maxNesting } from "./limits.ts";

/** `ptr`. */
export const pointer: Type = typeOf({ kind: "pointer", space: 0 });

/** The types that one module has made. A type past a limit is refused at the cursor. */
export class TypeMaker {
  protected readonly lexer: Lexer;
  private readonly depths = new Map<Type, number>();
  /** How many types each is written with. Aliases can make that grow exponentially. */
  private readonly lengths = new Map<Type, number>();
  private readonly pointers = new Map<number, Type>();
  private readonly arrays = new Map<Type, Map<number, Type>>();
  private readonly vectors = new Map<Type, Map<number, Type>>();
  /** Function types by a hash of their parts. */
  private readonly signatures = new Map<number, Type>();
  private readonly countTypes: (amount: number) => void;

  constructor(lexer: Lexer) {
    this.lexer = lexer;
    this.countTypes = lexer.counter("distinct types");
  }

  /** The pointer into an address space. */
  pointer(space: number): Type {
    if (space === 0) return pointer;
    let type = this.pointers.get(space);
    if (type === undefined) this.pointers.set(space, type = this.make({ kind: "pointer", space }, []));
    return type;
  }

  /** A vector. */
  vector(element: Type, count: number, scalable: boolean): Type {
    const known = byCount(this.vectors, element), key = scalable ? -count : count;
    let type = known.get(key);
    if (type === undefined) known.set(key, type = this.make({ kind: "vector", element, count, scalable }, [element]));
    return type;
  }

  /** An array. */
  array(element: Type, count: number): Type {
    const known = byCount(this.arrays, element);
    let type = known.get(count);
    if (type === undefined) known.set(count, type = this.make({ kind: "array", element, count }, [element]));
    return type;
  }

  /** A literal struct. */
  struct(fields: readonly Type[], packed: boolean): Type {
    return this.make({ kind: "struct", name: null, fields, packed }, fields);
  }

  /** A function type. It takes over `params`. */
  signature(result: Type, params: readonly Type[], variadic: boolean): Type {
    let hash = hashStep(hashSeed, result * 2 + Number(variadic));
    for (let i = 0; i < params.length; i++) hash = hashStep(hash, params[i]);
    const known = this.signatures.get(hash >>= 1), shape = shapeOf(known ?? Type.void);
    if (shape.kind === "function" && shape.result === result && shape.variadic === variadic) {
      let same = 0;
      while (same < params.length && shape.params[same] === params[same]) same++;
      if (same === params.length && same === shape.params.length) return known!;
    }
    const type = this.make({ kind: "function", result, params, variadic }, [result, ...params]);
    this.signatures.set(hash, type);
    return type;
  }

  /** Makes up a named struct with no known fields. */
  opaque(name: string): Type {
    return this.make({ kind: "struct", name, fields: null, packed: false }, []);
  }

  /** Interns a type. Its depth is bounded here, so that whatever walks a type later may recurse. */
  protected make(shape: Shape, parts: readonly Type[]): Type {
    const type = typeOf(shape);
    if (this.depths.has(type)) return type;
    const depth = 1 + parts.reduce((deepest, part) => Math.max(deepest, this.depths.get(part) ?? 0), 0);
    if (depth > maxNesting) this.lexer.tooDeep(this.lexer.previousEnd - 1);
    const named = shape.kind === "struct" && shape.name !== null;
    const length = named ? 1 : parts.reduce((sum, part) => sum + (this.lengths.get(part) ?? 1), 1);
    if (length > this.lexer.bytes.length) {
      this.lexer.fail("this type is too large to write out", this.lexer.previousEnd - 1);
    }
    this.lengths.set(type, length);
    this.countTypes(1);
    this.depths.set(type, depth);
    return type;
  }
}

function byCount(table: Map<Type, Map<number, Type>>, element: Type): Map<number, Type> {
  let known = table.get(element);
  if (known === undefined) table.set(element, known = new Map());
  return known;
}
