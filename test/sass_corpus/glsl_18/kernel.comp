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
  if ((int16_t(bitfieldInsert(int(d), int(k0), int(b) & 15, int(255u) & 15)) > int16_t(int16_t(k2) >> (uint(w) & 15u)))) { d ^= uint(uint(bitfieldInsert(uint(uint(uint(a) ^ uint(d)) >> (uint(uint(1u) | uint(gl_WorkGroupID.x)) & 31u)), uint(high(uint(uint(d) ^ uint(d)), uint(uint(a) | uint(699199693u)))), int(uint(31u) % (uint(gl_WorkGroupID.x) | 1u)) & 15, int(int(b) >> 19) & 15))); mine[uint(pack32(unpack8(uint(d)).xyyy)) & 31u] = uint(abs(int(1u))); } else { b ^= uint(uint64_t(packFloat2x16(max(f16vec2((float16_t(int8_t(uint(gl_WorkGroupID.x)) >> 4) * float16_t(0.5)), (float16_t(int8_t(uint(w)) >> 4) * float16_t(1))).yx, f16vec2(1, 2))))); if ((uint16_t(uint16_t(k2) ^ uint16_t(gl_WorkGroupID.x)) > uint16_t(uint16_t(k2) << 2))) { mine[uint(pack32(unpack8(uint(w)).xyyx)) & 31u] = uint(packFloat2x16(f16vec2(((uint(k2) > uint(31u)) ? (float16_t(int8_t(uint(k2)) >> 4) * float16_t(0.25)) : (float16_t(int8_t(uint(k2)) >> 4) * float16_t(0.25))), (float16_t(uint8_t(uint(k0)) >> 4) * float16_t(0.25))) * f16vec2(2, 0.5) + f16vec2(600))); } else { mine[uint(uint(2u) << (uint(b) & 31u)) & 31u] = uint(bitfieldInsert(uint(-uint(b)), uint(packFloat2x16(max(f16vec2((float16_t(uint8_t(uint(d)) >> 4) * float16_t(0.25)), (float16_t(int8_t(uint(a)) >> 4) * float16_t(0.5))).yx, f16vec2(1, 2)))), int(bitfieldInsert(int(k1), int(255u), int(k0) & 15, int(a) & 15)) & 15, int(k1) & 15)); } }
  b ^= uint(int16_t(int16_t(int16_t(k1) * int16_t(k2)) | int16_t(pack32(unpack8(uint(k2)).ywzw))));
  mine[uint(packHalf2x16(vec2(sign((float(int8_t(uint(b)) >> 4) * float(1))), (float(uint8_t(uint(32768u)) >> 4) * float(1))) + 300.0)) & 31u] = uint(findLSB(int(k1)));
  w ^= uint64_t(uint64_t(packFloat2x16(f16vec2(max((float16_t(int8_t(uint(gl_WorkGroupID.x)) >> 4) * float16_t(1)), (float16_t(uint8_t(uint(d)) >> 4) * float16_t(0.5))), (float16_t(uint8_t(uint(a)) >> 4) * float16_t(0.25))) * f16vec2(2, 0.5) + f16vec2(600))));
  mine[uint(packFloat2x16(max(f16vec2((float16_t(int8_t(uint(b)) >> 4) * float16_t(0.25)), (float16_t(int8_t(uint(32768u)) >> 4) * float16_t(0.5))).yx, f16vec2(1, 2)))) & 31u] = uint(table[uint(uint(32768u) >> 3) & 7u]);
  atomicAdd(sum[uint(bitfieldExtract(uint(0u), int(31u) & 15, int(d) & 15)) & 3u], uint(uint(255u) * uint(b)));
  w ^= uint64_t(int8_t(k1));
  barrier();
  ys.at[2 * i] = a ^ b * 3 ^ d * 5;
  ys.at[2 * i + 1] = uint(w) + uint(w >> 32) * 7 + sum[i & 3u];
}
