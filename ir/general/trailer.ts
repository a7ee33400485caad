/** A module's detail whose trailer is put together only when it is asked for. */
import type { ModuleDetail } from "./detail.ts";

const spell = Symbol("spell");

/**
 * One getter serves every module. V8 makes a getter's cell in the old generation, so one written as a closure would
 * keep all of its module alive until a full collection.
 */
const trailer: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: { readonly [spell]: () => readonly string[] }): readonly string[] {
    return this[spell]();
  },
};

/** Gives `fields` itself the trailer that `lines` gives. */
export function withTrailer(fields: Omit<ModuleDetail, "trailer">, lines: () => readonly string[]): ModuleDetail {
  Object.defineProperty(fields, spell, { value: lines });
  return Object.defineProperty(fields, "trailer", trailer) as ModuleDetail;
}
