/** LLVM's intrinsics that only inform an optimiser or a debugger, and the few on pointers and traps. */
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { identity, nothing, type Row, type Rows } from "./row.ts";

/** An intrinsic whose result only serves another hint. */
export const zeros: Row = ({ b, cx, inst }) => cx.piecesOf(inst.type).map((type) => b.constant(type, 0));

/** Must not be reached. */
export const trap: Row = ({ b }) => (b.create(Op.trap, Type.void, b.fn.true), []);

/** The rows of this family. */
export const hintRows: Rows = {
  "{assume,donothing,sideeffect,pseudoprobe,prefetch,fake.use,var.annotation,codeview.annotation}": nothing,
  "{lifetime.start,lifetime.end,invariant.end,experimental.noalias.scope.decl}": nothing,
  "{dbg.value,dbg.declare,dbg.addr,dbg.assign,dbg.label}": nothing,
  // Every stack slot has a fixed place, so there is nothing to give back.
  stackrestore: nothing,
  "{invariant.start,stacksave}": zeros,
  // LLVM lets these be null where the frame is unknown, as it is once every call has been inlined.
  "{returnaddress,frameaddress}": zeros,
  "{expect,expect.with.probability,annotation,ptr.annotation,ssa.copy}": identity,
  "{launder.invariant.group,strip.invariant.group}": identity,
  "is.constant": (c) => [c.b.constant(Type.i1, +c.value(0).pieces.every((piece) => piece.isConstant))],
  "{allow.runtime.check,allow.ubsan.check,experimental.widenable.condition}": ({ b }) => [b.fn.true],
  // The size is unknown: none at the least, and all of memory at the most.
  objectsize: (c) => [c.b.constant(c.element, c.immediate(1) ? 0 : -1)],
  // The mode is to nearest.
  "{get.rounding,flt.rounds}": ({ b }) => [b.i32(1)],
  ptrmask: (c) =>
    c.columns(2).map(([{ pieces: [address] }, mask]) => c.b.and(address, c.b.resize(mask.pieces[0], address.type))),
  "{trap,ubsantrap}": trap,
  debugtrap: nothing,
  // Lanes always meet again as early as they can, which is one of the ways that a token allows.
  "experimental.convergence.{entry,anchor,loop}": nothing,
  "preserve.static.offset": identity,
};
