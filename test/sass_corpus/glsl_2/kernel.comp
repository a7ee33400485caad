#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 24) in;
layout(buffer_reference, buffer_reference_align = 4) buffer U32 { uint at[]; };
layout(push_constant) uniform Args { U32 xs; U32 ys; uint k0, k1, k2; };
const uint table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
shared uint sum[4];
uint high(uint x, uint y) { int h, l; imulExtended(int(x), int(y), h, l); return h; }
uint carry(uint x, uint y) { uint c, e; usubBorrow(uaddCarry(x, y, c), x ^ y, e); return c + 2 * e; }
void main() {
  uint i = gl_GlobalInvocationID.x, a = xs.at[i], b = xs.at[i + 1], d = xs.at[i + 2], mine[32];
  uint64_t w = pack64(uvec2(b, a));
  for (uint j = 0; j < 32; j++) mine[j] = j * d;
  sum[i & 3u] = 0;
  barrier();
  a += uint(int8_t(packFloat2x16(max(f16vec2((float16_t(uint8_t(uint(k1)) >> 4) * float16_t(0.5)), (float16_t(int8_t(uint(b)) >> 4) * float16_t(1))).yx, f16vec2(1, 2)))));
  d ^= uint(uint(max(uint(mine[uint(b) & 31u]), uint(uint(int((float16_t(int8_t(uint(gl_WorkGroupID.x)) >> 4) * float16_t(1)) * float16_t(4))) ^ uint(k2)))));
  mine[uint(packFloat2x16(f16vec2(((float16_t(uint8_t(uint(d)) >> 4) * float16_t(0.5)) * (float16_t(int8_t(uint(d)) >> 4) * float16_t(1))), (float16_t(int8_t(uint(b)) >> 4) * float16_t(0.5))) * f16vec2(2, 0.5) + f16vec2(600))) & 31u] = uint(int16_t(pack32(unpack8(uint(k1)).xwxx)));
  mine[uint(uint(a) + uint(b)) & 31u] = uint(packFloat2x16(max(f16vec2((float16_t(int8_t(uint(a)) >> 4) * float16_t(1)), (float16_t(int8_t(uint(b)) >> 4) * float16_t(0.25))).yx, f16vec2(1, 2))));
  a ^= uint(int8_t(int8_t(mine[uint(b) & 31u]) & int8_t(table[uint(bitfieldExtract(int(gl_WorkGroupID.x), int(k1) & 15, int(gl_WorkGroupID.x) & 15)) & 7u])));
  b += uint(uint(uint(doubleBitsToUint64(double(int(int(345440838u) << 23))) >> 20) * uint(int((float(int8_t(uint(2u)) >> 4) * float(0.25)) * float16_t(4)))));
  atomicAdd(sum[uint(uint(4294967295u) ^ uint(gl_WorkGroupID.x)) & 3u], uint(packFloat2x16(max(f16vec2((float16_t(uint8_t(uint(a)) >> 4) * float16_t(0.5)), (float16_t(int8_t(uint(b)) >> 4) * float16_t(0.25))).yx, f16vec2(1, 2)))));
  barrier();
  ys.at[2 * i] = a ^ b * 3 ^ d * 5;
  ys.at[2 * i + 1] = uint(w) + uint(w >> 32) * 7 + sum[i & 3u];
}
