// Calls as clang compiles them. `work` runs on the GPU in `test`, and on this machine in `main`.
#define NOINLINE __attribute__((noinline))
typedef unsigned (*Step)(unsigned);

NOINLINE static unsigned fibonacci(unsigned n) { return n < 2 ? n : fibonacci(n - 1) * 3 + fibonacci(n - 2); }
NOINLINE unsigned odd(unsigned n);
NOINLINE unsigned even(unsigned n) { return n == 0 ? 1 : odd(n - 1) * 2; }
NOINLINE unsigned odd(unsigned n) { return n == 0 ? 7 : even(n - 1) ^ n; }
NOINLINE unsigned triple(unsigned x) { return x * 3; }
NOINLINE unsigned tail(unsigned x) { return even(x % 5); }
NOINLINE unsigned apply(Step step, unsigned x) { return step(x + 1); }

NOINLINE void fill(unsigned *words, unsigned x) {
  for (unsigned i = 0; i < 8; i++) words[i] = triple(x + i);
}

NOINLINE unsigned onStack(unsigned x) {
  unsigned words[8];
  fill(words, x);
  return words[x % 8];
}

static const Step fixed[] = {triple, tail, onStack};
Step changeable[] = {onStack, triple};

static unsigned work(unsigned x) {
  unsigned sum = fibonacci(x % 6) + fixed[x % 3](x) * 5;
  if (x & 4) sum += changeable[x & 1](x);
  return sum ^ apply(x & 2 ? triple : tail, x);
}

#ifdef __AMDGCN__
__attribute__((amdgpu_kernel)) void test(__attribute__((address_space(1))) unsigned *out) {
  unsigned x = __builtin_amdgcn_workitem_id_x();
  out[x] = work(x);
}
#else
#include <stdio.h>
int main(void) {
  for (unsigned x = 0; x < 70; x++) printf("%u ", work(x));
}
#endif
