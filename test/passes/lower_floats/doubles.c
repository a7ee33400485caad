/* The CPU's own doubles. Takes an op's name, a rounding direction and a file of operands, three to a row. */
#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union {
  double d;
  float f;
  int32_t i32;
  uint32_t u32;
  int64_t i64;
  uint64_t u64;
} Cell;

#define OP(title, member, value) \
  if (strcmp(argv[1], title) == 0) { \
    for (known = 1; fread(in, sizeof in, 1, rows) == 1; fwrite(&out, sizeof out, 1, stdout)) { \
      double x = in[0].d, y = in[1].d, z = in[2].d; \
      out.u64 = 0; \
      out.member = value; \
    } \
  }

int main(int argc, char** argv) {
  const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  Cell in[3], out;
  FILE* rows = fopen(argv[3], "rb");
  int known = 0;
  fesetround(directions[atoi(argv[2])]);
  OP("fadd f64 to f64", d, x + y)
  OP("fsub f64 to f64", d, x - y)
  OP("fmul f64 to f64", d, x * y)
  OP("fdiv f64 to f64", d, x / y)
  OP("fma f64 to f64", d, fma(x, y, z))
  OP("fsqrt f64 to f64", d, sqrt(x))
  OP("floor f64 to f64", d, floor(x))
  OP("ceil f64 to f64", d, ceil(x))
  OP("ftrunc f64 to f64", d, trunc(x))
  OP("rint f64 to f64", d, rint(x))
  OP("feq f64 to i1", u32, x == y)
  OP("fne f64 to i1", u32, islessgreater(x, y))
  OP("flt f64 to i1", u32, x < y)
  OP("fle f64 to i1", u32, x <= y)
  OP("unordered f64 to i1", u32, isunordered(x, y))
  OP("fconvert f64 to f32", f, x)
  OP("fconvert f32 to f64", d, in[0].f)
  OP("stof i32 to f64", d, in[0].i32)
  OP("utof i32 to f64", d, in[0].u32)
  OP("stof i64 to f64", d, in[0].i64)
  /* The compiler's own conversion from 64 unsigned bits gives -0 for 0 when rounding down. */
  OP("utof i64 to f64", d, in[0].u64 == 0 ? 0.0 : (double)in[0].u64)
  OP("ftos f64 to i32", i32, x != x ? 0 : x <= -0x1p31 ? INT32_MIN : x >= 0x1p31 ? INT32_MAX : (int32_t)x)
  OP("ftou f64 to i32", u32, !(x > 0) ? 0 : x >= 0x1p32 ? UINT32_MAX : (uint32_t)x)
  OP("ftos f64 to i64", i64, x != x ? 0 : x <= -0x1p63 ? INT64_MIN : x >= 0x1p63 ? INT64_MAX : (int64_t)x)
  OP("ftou f64 to i64", u64, !(x > 0) ? 0 : x >= 0x1p64 ? UINT64_MAX : (uint64_t)x)
  return !known;
}
