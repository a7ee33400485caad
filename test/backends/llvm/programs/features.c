// Uses as much of LLVM IR as C reaches, and prints what it computes.
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags { unsigned low : 3; signed middle : 11; unsigned long long wide : 47; _Bool last : 1; };
struct __attribute__((packed)) tight { char tag; double value; short rest[3]; };
struct big { long words[9]; };
struct node { const char *name; struct node *next; int (*weigh)(int); };
union pun { float real; uint32_t bits; unsigned char bytes[4]; };
typedef int ints __attribute__((vector_size(16)));
typedef float floats __attribute__((ext_vector_type(4)));

static int twice(int x) { return 2 * x; }
int weigh(int) __attribute__((alias("twice")));
extern int absent(void) __attribute__((weak));

static struct node ring[] = {{"tab\there", &ring[1], twice}, {"\"quoted\" \\ \xff\x01", &ring[0], weigh}};
static const char *const middle = &"an offset into a string"[10];
static volatile double specials[] = {0.1, -0.0, 1e-310, 1e300, 1.0 / 3, __builtin_inf(), __builtin_nan("0x123")};
static volatile float singles[] = {0.1f, -0.0f, 1e-42f, 3e38f, __builtin_nansf("5"), -__builtin_inff()};
static volatile long double precise = 1.0L / 3;
static volatile __float128 quad = 1.2345678901234567890123456789Q;
static volatile __int128 huge = ((__int128)-0x123456789abcdefLL << 64) + 77;
static _Atomic int counter = 5;
static _Atomic(struct node *) head;
static jmp_buf escape;
static int started __attribute__((section(".data.early"), aligned(64), used));
int größe = 12;

__attribute__((constructor)) static void start(void) { started = 41; }

static void dump(const char *title, const volatile void *data, size_t size) {
  printf("%s ", title);
  for (size_t i = 0; i < size; i++) printf("%02x", ((const volatile unsigned char *)data)[i]);
  putchar('\n');
}

__attribute__((noinline)) static double sum(const char *kinds, ...) {
  va_list list, again;
  va_start(list, kinds);
  va_copy(again, list);
  double total = va_arg(again, int);
  for (; *kinds; kinds++) {
    if (*kinds == 'i') total += va_arg(list, int);
    else if (*kinds == 'd') total += va_arg(list, double);
    else if (*kinds == 'L') total += va_arg(list, long double);
    else total += va_arg(list, struct big).words[8];
  }
  va_end(again);
  va_end(list);
  return total;
}

__attribute__((noinline)) static struct big shifted(struct big from, int by) {
  for (int i = 0; i < 9; i++) from.words[i] += by * i;
  return from;
}

__attribute__((noinline)) int interpret(const unsigned char *code) {
  static void *const handlers[] = {&&add, &&times, &&add, &&stop};
  int value = 1;
  goto *handlers[*code++];
add:
  value += 3;
  goto *handlers[*code++];
times:
  value *= 5;
  goto *handlers[*code++];
stop:
  return value;
}

__attribute__((noinline)) int classify(int x, int y) {
  switch (x) {
  case 1: case 4: case 900: return y;
  case 2: y = printf("two\n"); // Falls through.
  case 10 ... 14: return y * 3;
  case -7: return absent ? absent() : -1;
  default: return x ^ y;
  }
}

__attribute__((noinline)) static int assembly(int x) {
#ifdef __x86_64__
  int result;
  __asm__ volatile("leal 7(%1,%1,2), %0 # \"comment\"\n\tnop" : "=r"(result) : "r"(x) : "cc", "memory");
  __asm__ goto("testl $1, %0; jnz %l1" : : "r"(result) : "cc" : odd);
  return result;
odd:
  return -result;
#else
  __asm__ volatile("" : "+r"(x));
  return x;
#endif
}

__attribute__((noinline)) static int triangle(int n) {
  int row[n];
  for (int i = 0; i < n; i++) row[i] = i ? row[i - 1] + i : 0;
  return row[n - 1];
}

__attribute__((noinline)) static int countdown(int n, int total) {
  if (n == 0) return total;
  __attribute__((musttail)) return countdown(n - 1, total + n);
}

__attribute__((noinline, noreturn)) static void leave(int code) { longjmp(escape, code); }

int main(int argc, char **argv) {
  (void)argv;
  struct flags flags = {5, -300, 0x123456789abULL, 1};
  flags.middle += argc;
  flags.wide <<= 3;
  printf("%u %d %llx %d\n", flags.low, flags.middle, (unsigned long long)flags.wide, flags.last);
  struct tight tight = {'t', 2.5, {1, -2, 3}};
  dump("tight", &tight, sizeof tight);
  dump("doubles", specials, sizeof specials);
  dump("floats", singles, sizeof singles);
  dump("quad", &quad, sizeof quad);
  union pun pun = {.real = singles[0] * argc};
  printf("%x %.21Lg %s %d %d\n", pun.bits, precise * 7 + 0.1L, middle, started, größe);
  __int128 product = huge * 1000003 >> 17;
  dump("wide", &product, sizeof product);
  for (struct node *node = ring; node->next; node = node->next) {
    printf("%s %d\n", node->name, node->weigh(21));
    if (node != ring) break;
  }

  struct big big = shifted((struct big){{1, 2, 3}}, argc + 1);
  printf("%g\n", sum("idLbi", 1, 2.5, 3.25L, big, -4));
  printf("%d\n", interpret((const unsigned char[]){0, 1, 2, 1, 3}));
  for (int i = -7; i < 15; i += 3) printf("%d ", classify(i, argc + 8));
  printf("%d %d %d %d\n", assembly(argc), assembly(argc + 1), triangle(argc + 9), countdown(100, argc));

  ints a = {1, -2, 3, argc}, b = (a << 2) + (a > 0), mixed = __builtin_shufflevector(a, b, 7, 0, 5, 2);
  floats f = __builtin_convertvector(mixed, floats) / 4;
  f.zx = f.xy;
  printf("%d %g %g %g\n", mixed[argc], f.x, f.z, f.w);
  _Complex double z = argc + 2.0i;
  z *= z;
  printf("%g %g\n", __real__ z, __imag__ z);

  int expected = 8, overflowed;
  atomic_fetch_add_explicit(&counter, 3, memory_order_relaxed);
  while (!atomic_compare_exchange_weak(&counter, &expected, 20)) {}
  atomic_thread_fence(memory_order_acq_rel);
  atomic_signal_fence(memory_order_seq_cst);
  atomic_store_explicit(&head, ring, memory_order_release);
  printf("%d %d ", atomic_fetch_xor(&counter, 6), atomic_exchange(&head, NULL) == ring);
  printf("%d %d\n", __builtin_mul_overflow(counter, 1 << 30, &overflowed), __builtin_popcount(counter));

  int code = setjmp(escape);
  if (code == 0) leave(3);
  printf("left with %d\n", code);
  return 0;
}
