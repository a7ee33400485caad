/** The back ends that write crosslane's own IR. */
import type { Kernel } from "../../ir/kernel.ts";
import type { Module } from "../../ir/module.ts";
import { encodeModule } from "../../ir/msgpack/mod.ts";
import { printModule, type PrintOptions } from "../../ir/text/mod.ts";
import { scalarValues } from "../../pipeline/invariants/scalar.ts";
import { wellFormed } from "../../pipeline/invariants/well_formed.ts";
import { type Artifact, type Backend, defineBackend } from "../../pipeline/plugin.ts";

/** A kernel's name and launch interface. */
export interface IrReflection extends Kernel {
  readonly name: string;
}

/** A module as text or as bytes. */
export interface IrArtifact<Code extends string | Uint8Array> extends Artifact<IrReflection> {
  readonly code: Code;
}

function reflect(module: Module): IrReflection[] {
  return module.functions.flatMap(({ name, kernel }) => kernel === null ? [] : [{ name, ...kernel }]);
}

/** Writes the text form. It needs only that every op is a core one, so that broken IR can be looked at. */
export function irText(options: PrintOptions = {}): Backend<"scalar-values", IrArtifact<string>> {
  return defineBackend({
    name: "ir",
    summary: "Writes the IR as text.",
    extension: ".ir",
    requires: [scalarValues],
    emit: (module) => ({ code: printModule(module, options), reflection: reflect(module) }),
  });
}

/** Writes the msgpack form. */
export function irMsgpack(): Backend<"well-formed" | "scalar-values", IrArtifact<Uint8Array>> {
  return defineBackend({
    name: "ir-msgpack",
    summary: "Writes the IR as versioned msgpack.",
    extension: ".msgpack",
    binary: true,
    requires: [wellFormed, scalarValues],
    emit: (module) => ({ code: encodeModule(module), reflection: reflect(module) }),
  });
}
