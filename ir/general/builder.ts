/** Makes the general instructions that lowerings need. */
import type { Block } from "../block.ts";
import { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import type { OpInfo } from "../op_info.ts";
import { Type } from "../types.ts";
import { Detail } from "./detail.ts";
import { General } from "./ops.ts";
import { typeOf } from "./types.ts";

/** A builder for a general function. Its accesses have their type's own alignment unless they are given one. */
export class GeneralBuilder extends Builder {
  /** An instruction whose detail has these fields. */
  make(op: OpInfo, type: Type, operands: Inst[], fields: Partial<Detail> = {}): Inst {
    return this.general(op, type, operands, Object.assign(new Detail(), fields));
  }

  /** `icmp`, on integers of any width or on pointers. */
  compare(predicate: string, x: Inst, y: Inst): Inst {
    return this.make(General.icmp, Type.i1, [x, y], { predicate });
  }

  read(type: Type, pointer: Inst, align = 0): Inst {
    return this.make(General.load, type, [pointer], { align });
  }

  write(value: Inst, pointer: Inst, align = 0): void {
    this.make(General.store, Type.void, [value, pointer], { align });
  }

  /** A pointer moved by some bytes. */
  displace(pointer: Inst, bytes: Inst | number): Inst {
    if (bytes === 0) return pointer;
    const distance = typeof bytes === "number" ? this.constant(Type.i64, bytes) : bytes;
    return this.make(General.getelementptr, pointer.type, [pointer, distance], { elementType: Type.i8 });
  }

  /** A pointer in another address space. */
  castPointer(pointer: Inst, type: Type): Inst {
    return pointer.type === type ? pointer : this.make(General.addrspacecast, type, [pointer]);
  }

  /** Ends the block with a `switch` whose case `n` leads to `targets[n]`, which are distinct. The first is the default. */
  switch(value: Inst, targets: readonly Block[]): void {
    const cases = targets.slice(1).map((_, n) => this.constant(value.type, n + 1));
    this.make(General.switch, Type.void, [value, ...cases], { targets: targets.map((_, n) => n) });
    for (const target of targets) this.fn.addEdge(this.block, target);
  }

  /** Ends the block with `unreachable`. */
  unreachable(): void {
    this.make(General.unreachable, Type.void, [], { targets: [] });
  }
}

/** The type of a pointer in an address space. */
export function pointerType(space: number): Type {
  return typeOf({ kind: "pointer", space });
}
