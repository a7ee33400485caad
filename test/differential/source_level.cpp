// Constructs that reach a GPU only as LLVM IR, or that machine code no longer shows. See twin.h.
#include "twin.h"

#define BITS(type, value) __builtin_bit_cast(type, value)

static DEVICE u32 folded(u64 x) { return x ^ (x >> 32) * 3; }

struct Pair { u32 first; u64 second; };

CALLED u32 sum_list(const char *kinds, __builtin_va_list list) {
  u32 sum = 0;
  for (; *kinds; kinds++) {
    sum *= 3;
    if (*kinds == 'i') sum += __builtin_va_arg(list, u32);
    if (*kinds == 'l') sum += folded(__builtin_va_arg(list, u64));
    if (*kinds == 'd') sum += (u32)__builtin_va_arg(list, double);
    if (*kinds == 'p') sum += *__builtin_va_arg(list, const u32 *);
    if (*kinds == 's') sum += folded(__builtin_va_arg(list, Pair).second);
  }
  return sum;
}

CALLED u32 sum_twice(const char *kinds, ...) {
  __builtin_va_list list, again;
  __builtin_va_start(list, kinds);
  __builtin_va_copy(again, list);
  u32 sum = sum_list(kinds, list) * 7 + sum_list(kinds, again);
  __builtin_va_end(list);
  __builtin_va_end(again);
  return sum;
}

KERNEL(variadic, 9) {
  u32 own = GLOBAL;
  u32 (*volatile indirect)(const char *, ...) = sum_twice;
  OUT(0) = sum_twice("ildpsip", LOCAL, (u64)IN(1) << 20, 2.5f * LOCAL, &own, Pair{1, IN(LOCAL) * 99ull}, (u8)u, in);
  OUT(1) = sum_twice("") + indirect("id", u, 7.0);
}

CALLED void sort(u32 *words, i32 count) {
  while (count > 1) {
    i32 low = 0;
    for (i32 k = 1; k < count; k++) {
      if (words[k] >= words[0]) continue;
      u32 lower = words[k];
      words[k] = words[++low], words[low] = lower;
    }
    u32 pivot = words[0];
    words[0] = words[low], words[low] = pivot;
    sort(words, low);
    words += low + 1, count -= low + 1;
  }
}

CALLED Pair walk(Pair at, bool flip, float weight) {
  if (at.first == 0) return {flip, (u64)weight};
  Pair below = walk({at.first - 1, at.second * 3}, !flip, weight + 1);
  return {below.first + flip, below.second ^ at.second + (u64)weight};
}

typedef u32 (*Step)(const void *self, u32 n);
CALLED u32 collatz(const void *self, u32 n) { return n <= 1 ? 0 : 1 + ((Step)self)(self, n & 1 ? 3 * n + 1 : n / 2); }

KERNEL(recursive_shapes, 20) {
  u32 words[12];
  for (u32 k = 0; k < 12; k++) words[k] = IN(GLOBAL * 5 + k);
  sort(words, 12);
  OUT(0) = words[LOCAL % 12];
  Pair end = walk({LOCAL, IN(GLOBAL)}, u & 1, 0.5f);
  OUT(1) = end.first, OUT(2) = folded(end.second);
  OUT(3) = collatz((const void *)collatz, LOCAL);
}

struct Node { const Node *next; const char *name; i16 weights[3]; };
extern DEVICE const Node ring[3];
DEVICE const Node ring[3] = {{ring + 1, "first", {1, -2, 3}}, {ring + 2, "second" + 2, {4}}, {ring, "", {-7, 8, 9}}};
DEVICE u32 counters[2][70] = {{5, 6}, {7}};
DEVICE u32 *second_row = counters[1];

KERNEL(initialisers, 33) {
  const Node *node = ring;
  for (u32 k = 0; k < LOCAL; k++) node = node->next;
  OUT(0) = node->name[0] + node->weights[IN(GLOBAL) % 3];
  second_row[GLOBAL] += LOCAL;
  OUT(1) = counters[1][GLOBAL] + counters[0][LOCAL & 1];
}

#if !defined(__AMDGCN__) && !defined(__NVPTX__)
extern "C" void __cxa_pure_virtual() { __builtin_trap(); }
#endif

struct Left {
  u32 left = 3;
  DEVICE virtual u32 get(u32 x) const = 0;
  DEVICE u32 plain(u32 x) const { return left - x; }
};
struct Right {
  u32 right = 5;
  DEVICE virtual u32 other(u32 x) const { return right * x; }
};
struct Both : Left, Right {
  DEVICE u32 get(u32 x) const override { return left + x; }
  DEVICE u32 other(u32 x) const override { return left * right ^ x; }
};

KERNEL(member_pointers, 33) {
  Both both;
  Right right;
  u32 (Both::*methods[])(u32) const = {&Both::get, &Both::plain, &Right::other};
  OUT(0) = (both.*methods[LOCAL % 3])(IN(GLOBAL));
  OUT(1) = (LOCAL & 1 ? (Right *)&both : &right)->other(u);
}

KERNEL(odd_integers, 33) {
  typedef _BitInt(37) s37;
  typedef unsigned _BitInt(100) u100;
  s37 small[3] = {(s37)IN(GLOBAL) * 77, -(s37)IN(LOCAL), 5};
  u100 large = ((u100)IN(GLOBAL + 1) << 68 | IN(GLOBAL + 2)) * IN(3);
  OUT(0) = folded(small[LOCAL % 3] / (small[u % 3] | 1) + (small[0] >> LOCAL));
  OUT(1) = folded(large / (large >> 3 * LOCAL | 3) + large % 1000003);
  OUT(2) = BITS(u32, (float)(u128)large) + folded((i128)((double)(i32)IN(GLOBAL) * 1e20) >> 40);
}

union Mixed { float real; u8 bytes[4]; struct { u32 low : 3, middle : 17; i32 high : 12; } fields; };

KERNEL(unions_and_vectors, 33) {
  typedef float Three __attribute__((ext_vector_type(3)));
  typedef bool Flags __attribute__((ext_vector_type(8)));
  Mixed mixed = {.real = 1.5f * LOCAL};
  mixed.fields.middle += mixed.bytes[3];
  OUT(0) = mixed.fields.high + mixed.bytes[1];
  Three points[2] = {{1, 2, (float)LOCAL}, {4, (float)u, 6}};
  points[LOCAL & 1].zx += points[1].xy;
  OUT(1) = points[0][LOCAL % 3] * points[1].z;
  Flags flags = BITS(Flags, (u8)IN(GLOBAL));
  flags = flags[LOCAL % 8] ? ~flags : flags & BITS(Flags, (u8)u);
  OUT(2) = BITS(u8, flags);
}
