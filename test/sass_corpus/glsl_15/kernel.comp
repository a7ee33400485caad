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
  a += uint(uint16_t(uint16_t(pack32(unpack8(uint(k2)).wzzw)) * uint16_t(pack32(unpack8(uint(b)).zwyw))));
  w += uint64_t(int64_t(bitfieldExtract(uint((int8_t(a) <= int8_t(739569764u)) ? uint(gl_WorkGroupID.x) : uint(a)), int(bitfieldExtract(int(b), int(int(k1) ^ int(w)) & 15, int(a) & 15)) & 15, int(packHalf2x16(vec2(ceil((float(uint8_t(uint(a)) >> 4) * float(1))), (float(int8_t(uint(d)) >> 4) * float(0.5))) + 300.0)) & 15)));
  mine[uint(uint(a) - uint(k2)) & 31u] = uint(packHalf2x16(vec2(((float(uint8_t(uint(d)) >> 4) * float(0.25)) * (float(int8_t(uint(gl_WorkGroupID.x)) >> 4) * float(0.5))), (float(uint8_t(uint(b)) >> 4) * float(0.5))) + 300.0));
  atomicXor(sum[uint(int((float16_t(uint8_t(uint(d)) >> 4) * float16_t(1)) * float16_t(4))) & 3u], uint(uint(k2) * uint(3935174559u)));
  a += uint(uint(carry(uint(-uint(a)), uint(packFloat2x16(max(f16vec2((float16_t(int8_t(uint(b)) >> 4) * float16_t(0.5)), (float16_t(int8_t(uint(w)) >> 4) * float16_t(1))).yx, f16vec2(1, 2)))))));
  mine[uint(int64_t(a)) & 31u] = uint(mine[uint(floatBitsToUint(float(uint8_t(2147483647u)))) & 31u]);
  d ^= uint(int64_t(packFloat2x16(f16vec2(floor((float16_t(int8_t(uint(255u)) >> 4) * float16_t(1))), (float16_t(int8_t(uint(d)) >> 4) * float16_t(0.25))) * f16vec2(2, 0.5) + f16vec2(600))));
  barrier();
  ys.at[2 * i] = a ^ b * 3 ^ d * 5;
  ys.at[2 * i + 1] = uint(w) + uint(w >> 32) * 7 + sum[i & 3u];
}
