/** The image instructions: where their operands are in registers. `ir/graphics/amd` says what they do. */
import { ImageDescriptor, imageDescriptorName } from "../../../ir/graphics/amd/image_descriptor.ts";
import type { ImageUse } from "../../../ir/graphics/amd/image_use.ts";
import { samplingMeaning } from "../../../ir/graphics/amd/sampling.ts";
import { texelMeaning } from "../../../ir/graphics/amd/texels.ts";
import { Op } from "../../../ir/ops.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import { NONE, VGPR0, VGPR_COUNT } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { isCoherent } from "../memory/transfer.ts";
import { type Packing, readChannels, writeChannels } from "./channels.ts";

const packingOf = ({ flags }: Instruction): Packing => flags & Flag.D16 ? "halves" : "whole";

function imageOf(m: Machine, i: Instruction): ImageDescriptor {
  const words = m.resources.descriptor(m, i, i.base, i.flags & Flag.R128 ? 4 : 8, imageDescriptorName),
    key = words.join();
  let image = m.images.get(key);
  if (image === undefined) m.images.set(key, image = new ImageDescriptor(m, words));
  return image;
}

function useOf(m: Machine, i: Instruction): ImageUse {
  const { flags, dmask, opcode: { meaning } } = i,
    { resources, generation: { major } } = m,
    a16 = (flags & Flag.A16) !== 0;
  return {
    meaning,
    descriptor: imageOf(m, i),
    dim: major < 10 ? undefined : i.dim,
    layered: (flags & Flag.DA) !== 0,
    dmask,
    a16,
    g16: meaning.endsWith("_g16") || a16 && major === 9,
    unnormalized: (flags & Flag.UNORM) !== 0,
    coherent: isCoherent(i),
    sampler: (what) => resources.descriptor(m, i, i.sampler, 4, what),
    address(index, type, inAllLanes) {
      const code = i.nsa === undefined ? i.addr + index : i.nsa[index];
      if (!(code < VGPR0 + VGPR_COUNT)) m.refuse("the image's address runs past the registers that it may have");
      return inAllLanes ? m.vectorInAllLanes(code, type) : m.vector(code, type);
    },
    data: (count, type) => readChannels(m, i.data, count, packingOf(i), type),
    trace: (value) => resources.trace(i, i.addr, value),
    cubePart: (value) => m.cubeParts.get((value.op === Op.bitcast && !m.cubeParts.has(value.id) ? value.a : value).id),
  };
}

/** The semantics of a MIMG opcode. */
export function imageSemantics({ meaning, generation }: Opcode): Semantics | undefined {
  if (meaning === "image_msaa_load" && generation.major < 11) return undefined;
  const perform = samplingMeaning(meaning) ?? texelMeaning(meaning);
  return perform && ((m, i) => {
    const channels = perform(m, useOf(m, i));
    if (i.dst === NONE) return;
    if (i.data === NONE) {
      if (i.flags & Flag.LWE) m.refuse("`lwe` warns of levels that are not resident, which is not supported");
      return writeChannels(m, i, channels, packingOf(i));
    }
    m.setVector(i.dst, channels[0]);
    if (i.flags & Flag.TFE) m.setVector(i.dst + i.dstDwords - 1, m.b.i32(0));
  });
}
