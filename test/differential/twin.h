// Lets one source build for gfx1030, for NVPTX and for the CPU. The CPU's program runs each kernel and prints its launch
// file, with what it computed as `expect`, on a line of its own.
typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;

// Every kernel runs as `groups` workgroups. `out` starts as zeros and has `rows` words for each thread, `in` has
// `inputs` words of noise, and `u` is 7.
constexpr u32 groups = 2, rows = 8, inputs = 256;
#define PARAMETERS (u32 *out, const u32 *in, u32 u)
// The thread's number in its workgroup and in the launch, and its word of a row of `out`.
#define LOCAL (THREAD(x) + SIZE(x) * (THREAD(y) + SIZE(y) * THREAD(z)))
#define THREADS (SIZE(x) * SIZE(y) * SIZE(z))
#define GLOBAL (GROUP * THREADS + LOCAL)
#define OUT(row) out[(row) * groups * THREADS + GLOBAL]
#define IN(index) in[(index) % inputs]
#define ATOMIC(op, p, v) __atomic_##op(p, v, __ATOMIC_RELAXED)
#define CALLED static DEVICE __attribute__((noinline))

#ifdef __AMDGCN__
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define KERNEL(name, ...) \
  extern "C" __attribute__((global, amdgpu_flat_work_group_size(1, volume(__VA_ARGS__)))) void name PARAMETERS
#define THREAD(axis) __builtin_amdgcn_workitem_id_##axis()
#define SIZE(axis) (u32) __builtin_amdgcn_workgroup_size_##axis()
#define GROUP __builtin_amdgcn_workgroup_id_x()

constexpr u32 volume(u32 x, u32 y = 1, u32 z = 1) { return x * y * z; }

static DEVICE void barrier() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#elif defined(__NVPTX__)
#define DEVICE __attribute__((device))
#define SHARED __attribute__((shared))
#define KERNEL(name, ...) extern "C" __attribute__((global)) void name PARAMETERS
#define THREAD(axis) (u32) __nvvm_read_ptx_sreg_tid_##axis()
#define SIZE(axis) (u32) __nvvm_read_ptx_sreg_ntid_##axis()
#define GROUP (u32) __nvvm_read_ptx_sreg_ctaid_x()

static DEVICE void barrier() { __syncthreads(); }
#else
#include <stdio.h>
#include <ucontext.h>

#define DEVICE
#define SHARED static
#define KERNEL(name, ...) \
  static void name PARAMETERS; \
  static int launched_##name = launch(#name, name, {__VA_ARGS__}); \
  static void name PARAMETERS
#define THREAD(axis) cpu.thread.axis
#define SIZE(axis) cpu.size.axis
#define GROUP cpu.group

struct Triple { u32 x, y = 1, z = 1; };

// A workgroup's threads are coroutines, which take turns from one barrier to the next.
static struct {
  Triple thread{0, 0, 0}, size{0, 0, 0};
  u32 group = 0, waiting = 0;
} cpu;
static ucontext_t scheduler, threads[1024];
static char stacks[1024][1 << 16];
static u32 results[rows * groups * 1024], noise[inputs];
static void(*running) PARAMETERS;
static bool ended[1024];

static void barrier() {
  cpu.waiting++;
  swapcontext(&threads[LOCAL], &scheduler);
}

static void run_thread() {
  running(results, noise, 7);
  ended[LOCAL] = true;
}

static void run_group() {
  for (u32 t = 0; t < THREADS; t++) {
    getcontext(&threads[t]);
    threads[t].uc_stack = {.ss_sp = stacks[t], .ss_size = sizeof stacks[t]};
    threads[t].uc_link = &scheduler;
    makecontext(&threads[t], run_thread, 0);
    ended[t] = false;
  }
  do {
    cpu.waiting = 0;
    for (u32 t = 0; t < THREADS; t++) {
      cpu.thread = {t % SIZE(x), t / SIZE(x) % SIZE(y), t / SIZE(x) / SIZE(y)};
      if (!ended[t]) swapcontext(&scheduler, &threads[t]);
    }
  } while (cpu.waiting > 0);
}

static void print_words(const char *key, const u32 *words, u32 count) {
  printf("\"%s\":", key);
  for (u32 i = 0; i < count; i++) printf("%c%u", i == 0 ? '[' : ',', words[i]);
  printf("]");
}

static int launch(const char *name, void(*kernel) PARAMETERS, Triple size) {
  running = kernel;
  cpu.size = size;
  u32 length = rows * groups * THREADS, x = 1;
  for (u32 &word : noise) x ^= x << 13, x ^= x >> 17, x ^= x << 5, word = x;
  for (u32 i = 0; i < length; i++) results[i] = 0;
  for (cpu.group = 0; cpu.group < groups; cpu.group++) run_group();
  printf(R"({"kernel":"%s","grid":[%u],"block":[%u,%u,%u],)", name, groups, size.x, size.y, size.z);
  printf(R"("args":[{"type":"u32[]","length":%u,)", length);
  print_words("expect", results, length);
  printf(R"(},{"type":"u32[]",)");
  print_words("data", noise, inputs);
  return puts(R"(},{"type":"u32","value":7}]})");
}

int main() {}
#endif
