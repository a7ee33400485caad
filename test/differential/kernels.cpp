// Kernels of kinds that the corpus lacks. See twin.h for what they are given.
#include "twin.h"

typedef _Float16 f16;
typedef f16 f16x2 __attribute__((ext_vector_type(2)));
typedef u16 u16x2 __attribute__((ext_vector_type(2)));
typedef i8 i8x4 __attribute__((ext_vector_type(4)));
#define BITS(type, value) __builtin_bit_cast(type, value)

static DEVICE u64 wide(const u32 *in, u32 at) { return (u64)IN(at) << 32 | IN(at + 77); }
static DEVICE u32 folded(u64 x) { return x ^ (x >> 32) * 3; }
static DEVICE u32 folded128(u128 x) { return folded(x) + folded(x >> 64) * 5; }

// Calls.

CALLED u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + 3 * fibonacci(n - 2); }
CALLED u32 odd_step(u32 n, u32 *trail);
CALLED u32 even_step(u32 n, u32 *trail) {
  u32 own[3] = {n, *trail, 9};
  return n == 0 ? 1 : odd_step(n - 1, own + n % 3) * 7 + own[1];
}
CALLED u32 odd_step(u32 n, u32 *trail) { return *trail += n, n == 0 ? 2 : even_step(n - 1, trail) ^ n; }

KERNEL(recursion, 40) {
  u32 trail = GLOBAL;
  OUT(0) = fibonacci(IN(GLOBAL) % 7);
  OUT(1) = even_step(IN(GLOBAL) % 9, &trail);
  if (LOCAL & 1) OUT(2) = fibonacci(u);
}

CALLED u32 twice(u32 x) { return 2 * x; }
CALLED u32 squared(u32 x) { return x * x; }
CALLED u32 halved(u32 x) {
  while (x > 1000) x /= 2;
  return x;
}
typedef u32 (*Function)(u32);
static DEVICE const Function functions[] = {twice, squared, halved};
DEVICE Function writable_functions[] = {halved, twice};
CALLED u32 apply(Function f, u32 x) { return f(x + 1); }

KERNEL(function_pointers, 40) {
  u32 x = IN(GLOBAL);
  OUT(0) = functions[u % 3](x);
  OUT(1) = functions[x % 3](x);
  OUT(2) = apply(x & 8 ? twice : halved, x);
  OUT(3) = writable_functions[x & 1](x);
  for (u32 k = 0; k < (x & 3); k++) OUT(4) += apply(functions[k], x);
}

struct Shape {
  u32 side;
  DEVICE virtual u32 area() const { return side; }
  DEVICE virtual u32 scaled(u32 by) const { return area() * by; }
};
struct Square : Shape {
  DEVICE u32 area() const override { return side * side; }
};
struct Cube : Square {
  DEVICE u32 scaled(u32 by) const override { return Square::area() * side + by; }
};
CALLED u32 measure(const Shape *shape, u32 by) { return shape->scaled(by) + shape->area(); }

KERNEL(virtual_calls, 33) {
  Shape line;
  Square square;
  Cube cube;
  Shape *all[] = {&line, &square, &cube};
  for (Shape *shape : all) shape->side = GLOBAL;
  OUT(0) = measure(all[IN(GLOBAL) % 3], u);
  OUT(1) = all[u % 3]->area();
}

struct Large { u32 words[40]; };
CALLED Large rotated(Large x, u32 by) {
  Large y;
  for (u32 k = 0; k < 40; k++) y.words[k] = x.words[(k + by) % 40];
  return y;
}

KERNEL(large_arguments, 33) {
  Large x;
  for (u32 k = 0; k < 40; k++) x.words[k] = IN(GLOBAL + k);
  OUT(0) = rotated(rotated(x, LOCAL), u).words[IN(LOCAL) % 40];
}

CALLED void bump(u32 *anywhere, u32 by) {
  *anywhere += by;
  ((u8 *)anywhere)[1] ^= by;
}

KERNEL(generic_pointers, 64) {
  SHARED u32 shared[64];
  u32 own[2] = {1, 2}, *places[] = {&shared[LOCAL], &own[LOCAL & 1], &OUT(0), nullptr};
  shared[LOCAL] = 5;
  for (u32 k = 0; k < 3; k++) {
    if (u32 *place = places[IN(GLOBAL + k) & 3]) bump(place, IN(k));
  }
  barrier();
  OUT(1) = shared[63 - LOCAL] + own[0] * 3 + own[1];
}

// Memory.

struct __attribute__((packed)) Packed { u8 a; u32 b; u16 c; u64 d; i32 e : 5; u32 f : 19; };

KERNEL(packed_structs, 33) {
  SHARED Packed shared[33];
  Packed own[3];
  for (u32 k = 0; k < 3; k++) own[k] = ((const Packed *)in)[LOCAL + k];
  own[LOCAL % 3].d += own[u % 3].e;
  own[(LOCAL + 1) % 3].f = LOCAL;
  shared[LOCAL] = own[IN(GLOBAL) % 3];
  barrier();
  Packed *to = (Packed *)out + GLOBAL;
  *to = shared[32 - LOCAL];
  to->b += to->c;
}

KERNEL(unaligned_copies, 33) {
  SHARED u8 shared[33 * 31];
  u8 own[40], *mine = shared + 31 * LOCAL, *to = (u8 *)out + 31 * GLOBAL;
  __builtin_memset(own, LOCAL, 40);
  __builtin_memcpy(own + LOCAL % 7, (const u8 *)in + GLOBAL, 29);
  __builtin_memmove(own + 3, own + LOCAL % 5, 17);
  __builtin_memcpy(mine, own + LOCAL % 3, 31);
  barrier();
  __builtin_memcpy(to, shared + 31 * (32 - LOCAL), IN(GLOBAL) % 32);
}

KERNEL(large_arrays, 64) {
  SHARED u16 shared[15000];
  u32 own[700];
  for (u32 k = 0; k < 700; k++) own[k] = k * GLOBAL;
  for (u32 k = LOCAL; k < 15000; k += 64) shared[k] = own[IN(k) % 700];
  barrier();
  for (u32 k = 0; k < 8; k++) OUT(k) = shared[IN(GLOBAL + k) % 15000];
}

KERNEL(indexed_registers, 40) {
  typedef u32 Sixteen __attribute__((ext_vector_type(16)));
  typedef double Eight __attribute__((ext_vector_type(8)));
  Sixteen words, same;
  Eight doubles;
  for (u32 k = 0; k < 16; k++) words[k] = IN(GLOBAL + k), same[k] = IN(k), doubles[k / 2] = IN(LOCAL + k);
  for (u32 k = 0; k < u; k++) {
    words[IN(k) & 15] += words[IN(GLOBAL + k) & 15];
    same[IN(k + 9) & 15] ^= same[k];
    doubles[IN(k + 5) & 7] += doubles[k];
  }
  OUT(0) = words[u], OUT(1) = same[LOCAL & 15], OUT(2) = folded(doubles[u]);
}

// Arithmetic.

KERNEL(narrow_integers, 64) {
  u32 x = IN(GLOBAL), y = IN(GLOBAL + 9);
  u16x2 p = BITS(u16x2, x), q = BITS(u16x2, y);
  i8x4 r = BITS(i8x4, x), s = BITS(i8x4, y);
  OUT(0) = BITS(u32, p * q + (p >> (q & 15)) - __builtin_elementwise_max(p, q.yx));
  OUT(1) = BITS(u32, __builtin_elementwise_add_sat(p, q) ^ __builtin_elementwise_sub_sat(p, q));
  OUT(2) = BITS(u32, r * s.wzyx + __builtin_elementwise_min(r, s));
  OUT(3) = BITS(u32, __builtin_elementwise_add_sat(r, s));
  OUT(4) = r.x * s.x + r.y * s.y + r.z * s.z + r.w * s.w;
  OUT(5) = (i16)x / ((i8)y | 1) + (u8)x % ((u8)y | 1) * 1000;
  OUT(6) = __builtin_bswap32(x) + __builtin_bswap16(y) + __builtin_rotateleft8(x, y) + __builtin_bitreverse16(y);
  OUT(7) = __builtin_elementwise_sub_sat((i32)x, (i32)y) + __builtin_elementwise_add_sat(x, y);
}

// The same function of a value that differs between threads, and of one that does not, takes different instructions.
static DEVICE __attribute__((always_inline)) inline void wide_results(u32 *out, u64 x, u64 y, u32 row) {
  u128 p = (u128)x << 64 | y, q = (u128)y * x;
  u64 divisor = y >> (x & 63) | 2, product;
  OUT(row) = folded128(p * q + (p >> (y & 127)) - (q << (x & 127)) + ((i128)p >> (x & 127)) + ((i128)p < (i128)q));
  OUT(row + 1) = folded(x / divisor + x % divisor * 3 + (i64)x / (i64)divisor * 5 + (i64)x % (i64)divisor * 7);
  OUT(row + 2) = folded128(p / divisor) + folded(x / 1000003 + (i64)y % 77) + (i32)x / (i32)(divisor & ~1 | 2);
  OUT(row + 3) = __builtin_mul_overflow(x, divisor, &product) + __builtin_clzll(divisor) * 2 +
                 __builtin_ctzll(divisor) * 256 + folded(__builtin_rotateright64(x, y) + __builtin_bitreverse64(x));
}

KERNEL(wide_integers, 33) {
  wide_results(out, wide(in, GLOBAL), wide(in, GLOBAL + 5), 0);
  wide_results(out, wide(in, GROUP), wide(in, GROUP + u), 4);
}

KERNEL(halves, 64) {
  // Exponents near 0, so that nothing is denormal.
  f16x2 p = BITS(f16x2, IN(GLOBAL) & 0x87ff87ff | 0x40004000), q = BITS(f16x2, IN(GLOBAL + 3) & 0x8fff8fff | 0x30003000);
  OUT(0) = BITS(u32, p * q.yx + -p);
  OUT(1) = BITS(u32, p / q);
  OUT(2) = BITS(u32, __builtin_elementwise_max(p, q) - __builtin_elementwise_abs(q));
  OUT(3) = BITS(u32, (float)p.x * (float)q.y + 1.5f);
  OUT(4) = (i16)(p.y * (f16)100) + (p.x < q.x) + BITS(u16, (f16)(u8)IN(LOCAL)) * 65536;
  OUT(5) = BITS(u16, (f16)((double)IN(GLOBAL) / 1e6)) + BITS(u16, (f16)__builtin_floorf(p.x)) * 65536;
}

KERNEL(floats, 64) {
  double x = (i64)wide(in, GLOBAL) / 1e9, y = (double)wide(in, GLOBAL + 1) * 0x1p-60 + 0.01;
  float p = (i64)wide(in, GLOBAL + 2), q = (float)wide(in, GLOBAL + 3);
  int exponent;
  OUT(0) = folded(BITS(u64, x / y + __builtin_sqrt(y)));
  OUT(1) = folded((i64)x + (u64)(y * 1e17) + (i32)y + (i64)(p / 8) + (u64)(q / 3));
  OUT(2) = folded(BITS(u64, __builtin_floor(x) + __builtin_round(y) + __builtin_rint(x / 7) + __builtin_trunc(x / 3)));
  OUT(3) = BITS(u32, p / q + __builtin_sqrtf(q));
  OUT(4) = folded(BITS(u64, __builtin_ldexp(__builtin_frexp(x, &exponent), LOCAL))) + exponent;
  OUT(5) = BITS(u32, (float)x) + BITS(u32, __builtin_fmaf(p, 0.3f, q));
  OUT(6) = folded(BITS(u64, __builtin_fma(x, y, __builtin_copysign(y, x))));
  OUT(7) = BITS(u32, __builtin_fmodf((i16)IN(GLOBAL), 7.25f)) + __builtin_isinf(p * q * q);
}

// Control flow and synchronisation.

#define CASE(n) case n: x = x * (n + 3) ^ x >> (n) % 13; if ((n) % 3) break;
#define CASES4(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define CASES16(n) CASES4(n) CASES4(n + 4) CASES4(n + 8) CASES4(n + 12)

KERNEL(large_switch, 40) {
  u32 x = GLOBAL;
  for (u32 k = 0; k < u; k++) {
    switch (IN(k + GROUP) % 70) { CASES16(0) CASES16(16) CASES16(40) }
    switch (IN(k + GLOBAL) % 70) { CASES16(0) CASES16(16) CASES16(40) default: x++; }
  }
  OUT(0) = x;
}

// A barrier does not wait for a wave that has ended, nor for a lane that has returned.
KERNEL(early_waves, 192) {
  SHARED u32 shared[192];
  shared[LOCAL] = IN(GLOBAL);
  for (u32 width = 96; width >= 3; width /= 2) {
    barrier();
    if (LOCAL >= width) return;
    OUT(0) = shared[LOCAL] += shared[LOCAL + width];
  }
}

KERNEL(search_between_barriers, 70) {
  SHARED u32 found, shared[70];
  if (LOCAL == 0) found = 0;
  for (u32 round = 0; round < 20; round++) {
    shared[LOCAL] = IN(GLOBAL + round);
    barrier();
    for (u32 k = 0; k < LOCAL; k++) {
      if (shared[k] % 8 == 0) continue;
      if ((shared[k] ^ shared[LOCAL]) % 128 == round) {
        ATOMIC(fetch_add, &found, 1);
        OUT(0) += k;
        break;
      }
    }
    barrier();
    if (found > 50) break;
    OUT(1) = round;
  }
}

// The lanes of a wave cannot wait for each other, so one thread of each takes the lock.
KERNEL(spin_lock, 192) {
  SHARED u32 lock, total;
  if (LOCAL == 0) lock = total = 0;
  barrier();
  if (LOCAL % 64 == 5) {
    while (__atomic_exchange_n(&lock, 1, __ATOMIC_ACQUIRE) != 0) {}
    total += IN(GLOBAL);
    __atomic_store_n(&lock, 0, __ATOMIC_RELEASE);
  }
  barrier();
  OUT(0) = total;
}

KERNEL(narrow_atomics, 70) {
  SHARED u8 bytes[8];
  SHARED u64 longest;
  if (LOCAL < 8) bytes[LOCAL] = longest = 0;
  barrier();
  ATOMIC(fetch_add, &bytes[LOCAL % 7], IN(GLOBAL));
  ATOMIC(fetch_max, &longest, wide(in, GLOBAL));
  ATOMIC(fetch_add, (u16 *)out + LOCAL % 5, IN(GLOBAL));
  ATOMIC(fetch_min, (i8 *)out + 16 + LOCAL % 5, (i8)IN(GLOBAL));
  if (IN(LOCAL) & 1) ATOMIC(fetch_add, (u64 *)out + 4, wide(in, LOCAL));
  ATOMIC(fetch_add, (float *)out + 12, (float)LOCAL);
  ATOMIC(fetch_add, (double *)out + 8, (double)IN(LOCAL));
  barrier();
  OUT(1) = bytes[LOCAL % 8] + folded(longest);
}

static DEVICE void prefix_sums(u32 *out, const u32 *in) {
  SHARED u32 sums[1024];
  sums[LOCAL] = IN(GLOBAL);
  for (u32 step = 1; step < THREADS; step *= 2) {
    barrier();
    u32 below = LOCAL >= step ? sums[LOCAL - step] : 0;
    barrier();
    sums[LOCAL] += below;
  }
  OUT(0) = sums[LOCAL];
  OUT(1) = THREAD(x) | THREAD(y) << 10 | THREAD(z) << 20;
}

KERNEL(one_thread, 1) { prefix_sums(out, in); }
KERNEL(most_threads, 1024) { prefix_sums(out, in); }
KERNEL(three_dimensions, 5, 3, 7) { prefix_sums(out, in); }
