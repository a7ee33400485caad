// Plain C that clang turns into the rarer vector instructions. It is built for gfx1030 and for this machine.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef _Float16 half;
typedef short short2 __attribute__((ext_vector_type(2)));
typedef u16 ushort2 __attribute__((ext_vector_type(2)));
typedef half half2 __attribute__((ext_vector_type(2)));

#define AS __builtin_bit_cast
#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max
#define ADD_SAT __builtin_elementwise_add_sat
#define SUB_SAT __builtin_elementwise_sub_sat

// Every NaN gives the same bits.
static u32 f16_bits(half x) { return x != x ? 1 : AS(u16, x); }
static u32 f32_bits(float x) { return x != x ? 1 : AS(u32, x); }
static u32 f64_bits(double x) { return x != x ? 1 : AS(u64, x) ^ AS(u64, x) >> 32; }
static u32 pair_bits(half2 x) { return f16_bits(x.x) | f16_bits(x.y) << 16; }
static int i24(u32 x) { return (int)(x << 8) >> 8; }
static u32 byte(u32 x, int k) { return x >> 8 * k & 0xff; }
static int signed_byte(u32 x, int k) { return (signed char)(x >> 8 * k); }

// A row is three operands, which the results replace and follow.
static void compute(u32 *row) {
  u32 a = row[0], b = row[1], c = row[2], *out = row;
  int i = a, j = b, k = c;
  short2 p = AS(short2, a), q = AS(short2, b), r = AS(short2, c);
  ushort2 u = AS(ushort2, a), v = AS(ushort2, b);
  half2 g = AS(half2, a), h = AS(half2, b), m = AS(half2, c);
  float x = AS(float, a), y = AS(float, b), z = AS(float, c);
  double d = AS(double, (u64)a << 32 | c), e = AS(double, (u64)b << 32 | c);
  int exponent;

  *out++ = MIN(MIN(i, j), k);
  *out++ = MAX(MAX(a, b), c);
  *out++ = MIN(MAX(i, -77), 1000);
  *out++ = MIN(MAX(p.x, (short)-77), (short)1000);
  *out++ = ADD_SAT(i, j);
  *out++ = SUB_SAT(a, b);
  *out++ = SUB_SAT(p.y, q.x);
  *out++ = i24(a) * i24(b) + c;
  *out++ = (long long)i24(a) * i24(c) >> 32;
  *out++ = ((long long)i * j + ((long long)k << 20)) >> 32;
  *out++ = (a > b ? a - b : b - a) + c;
  *out++ = ~(a ^ c);
  *out++ = (b ^ c) + a;
  *out++ = __builtin_rotateright32(a, b);
  *out++ = __builtin_bswap32(a);
  *out++ = byte(a, 2) | byte(b, 0) << 8 | byte(a, 1) << 16 | byte(b, 3) << 24;
  *out++ = byte(a, 1) * byte(b, 2) + signed_byte(c, 3);
  *out++ = byte(a, 0) * byte(c, 0) + byte(a, 1) * byte(c, 1) + byte(a, 2) * byte(c, 2) + byte(a, 3) * byte(c, 3) + b;
  *out++ = (u16)(u.x * (u32)v.y + c);

  *out++ = AS(u32, u * v + AS(ushort2, c));
  *out++ = AS(u32, ADD_SAT(p, q.yx));
  *out++ = AS(u32, SUB_SAT(u.yy, v));
  *out++ = AS(u32, MAX(p, r) >> (q & 15));
  *out++ = AS(u32, MIN(u, v) << 3);
  *out++ = AS(u32, u + (ushort2){1, 0});
  *out++ = AS(u32, u - (ushort2){0x3c00, 64});
  *out++ = AS(u32, u * (ushort2){0, 0x3f80});
  *out++ = pair_bits(g * h.yx);
  *out++ = pair_bits(m - g);
  *out++ = pair_bits(g + (half2){0, 1});
  *out++ = pair_bits(h * (half)2);

  *out++ = f16_bits(g.y * h.y);
  *out++ = f16_bits(g.x / h.x);
  *out++ = f16_bits(__builtin_fabsf16(g.y) - m.x);
  *out++ = f16_bits((half)x);
  *out++ = f16_bits((half)p.y);
  *out++ = f16_bits(__builtin_floorf16(h.y));
  *out++ = f32_bits(__builtin_fmaf(g.y, -y, h.x));
  *out++ = f32_bits(__builtin_fmaf(g.x, h.y, 2.0f));
  *out++ = f16_bits((half)__builtin_fmaf(m.x, y, z));

  *out++ = f32_bits(x / y);
  *out++ = f32_bits(__builtin_sqrtf(z));
  *out++ = f32_bits(__builtin_roundf(x));
  *out++ = f32_bits(__builtin_ldexpf(x, (signed char)c));
  *out++ = f32_bits(__builtin_frexpf(y, &exponent));
  *out++ = __builtin_isfinite(y) ? exponent : 0;
  *out++ = f32_bits((float)byte(a, 2) * (float)byte(b, 3));
  *out++ = f32_bits((float)(long long)((u64)a << 32 | b));
  *out++ = __builtin_isfpclass(x, 0x094) | __builtin_isfpclass(g.x, 0x308) << 1 | __builtin_isfpclass(d, 0x0f1) << 2;

  *out++ = f64_bits(d / e);
  *out++ = f64_bits(__builtin_sqrt(d));
  *out++ = f64_bits(__builtin_ldexp(d, p.x >> 4));
  *out++ = f64_bits(__builtin_frexp(e, &exponent));
  *out++ = __builtin_isfinite(e) ? exponent : 0;
  *out++ = f32_bits((float)d);
  *out++ = f16_bits((half)e);
}

#ifdef __AMDGCN__
__attribute__((amdgpu_kernel, flatten)) void test(__attribute__((address_space(1))) u32 *rows) {
  compute((u32 *)rows + (__builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x()) * ROW);
}
#else
#include <stdio.h>
int main(void) {
  for (u32 row[ROW]; fread(row, sizeof row, 1, stdin) == 1; fwrite(row, sizeof row, 1, stdout)) compute(row);
}
#endif
