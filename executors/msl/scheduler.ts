/**
 * The C program that runs a kernel: a fiber for each thread of a threadgroup, and the threadgroups one after another.
 *
 * A thread runs until it needs others. Its position is then the loops that it is in, each with its iteration, and its
 * line and column. The SIMD groups take turns, and each lets the lanes at its earliest position go on together, which in structured
 * code is maximal reconvergence.
 *
 * Standard input has a `struct launch` and then each region of memory; their final bytes go to standard output.
 */
import { protocol } from "./protocol.ts";

/** The most loops within one another. */
const deepestLoop = 256;

/** The text of the program. */
export const scheduler: string = String.raw`
#undef _FORTIFY_SOURCE
#define _XOPEN_SOURCE 600
#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
${protocol}
typedef unsigned long u64;

static struct launch {
  u64 groups[3], threads, tile_bytes, stack_bytes, flushes, seconds, regions, buffers[31];
} launch;

struct region {
  u64 address, bytes;
};

static struct fiber {
  jmp_buf resume;
  struct __place place;
  int ended;
  enum __stop why;
  unsigned value, depth;
  /* A line and an iteration for each loop, then the line where it stopped. */
  u64 position[2 * ${deepestLoop} + 1];
} *fibers, *current;

static jmp_buf scheduling;
static struct __meeting meeting;

enum { page = 1 << 16, patience = 1024 };

static void fail(const char* message) {
  fputs(message, stderr);
  exit(1);
}

/* Fresh pages, at this address unless it is 0. */
static char* map(u64 address, u64 bytes) {
  char* pages = mmap((void*)address, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED || (address != 0 && pages != (char*)address)) fail("cannot map the launch's memory");
  return pages;
}

static void receive(void* into, u64 bytes) {
  if (fread(into, 1, bytes, stdin) != bytes) fail("the launch is cut short");
}

static void suspend(void) {
  if (!_setjmp(current->resume)) _longjmp(scheduling, 1);
}

static void resume(struct fiber* fiber) {
  current = fiber;
  if (!_setjmp(scheduling)) _longjmp(fiber->resume, 1);
}

const struct __meeting* __wait(enum __stop why, unsigned line, unsigned value) {
  current->why = why;
  current->value = value;
  current->position[current->depth] = line;
  suspend();
  return &meeting;
}

void __enter_loop(unsigned line) {
  if (current->depth == 2 * ${deepestLoop}) fail("loops nest too deep");
  current->position[current->depth++] = line;
  current->position[current->depth++] = 0;
}

/* The loop may be waiting for another SIMD group. */
void __iterate(void) {
  if (++current->position[current->depth - 1] % patience == 0) __wait(__pause, 0, 0);
}

void __leave_loop(void) {
  current->depth -= 2;
}

int __fails_spuriously(void) {
  return rand() % 8 == 0;
}

static void live(void) {
  for (;;) {
    current->ended = 1;
    suspend();
    current->ended = 0;
    __run_kernel(&current->place);
  }
}

/* Setting a context makes a system call, so that only gives a fiber its stack. */
static void create(struct fiber* fiber) {
  ucontext_t context;
  getcontext(&context);
  context.uc_stack.ss_sp = map(0, launch.stack_bytes);
  context.uc_stack.ss_size = launch.stack_bytes;
  makecontext(&context, live, 0);
  current = fiber;
  if (!_setjmp(scheduling)) setcontext(&context);
}

static int compare(const struct fiber* a, const struct fiber* b) {
  for (unsigned i = 0; i <= a->depth && i <= b->depth; i++) {
    if (a->position[i] != b->position[i]) return a->position[i] < b->position[i] ? -1 : 1;
  }
  return (int)a->depth - (int)b->depth;
}

enum turn { finished, at_barrier, moved };

/* Lets a SIMD group's earliest lanes go on, but past a barrier only if it is open. */
static enum turn take_turn(struct fiber* lanes, unsigned count, int open) {
  struct fiber* earliest = NULL;
  unsigned here = 0, running = 0;
  for (unsigned lane = 0; lane < count; lane++) {
    if (lanes[lane].ended) continue;
    int order = earliest == NULL ? -1 : compare(&lanes[lane], earliest);
    if (order < 0) earliest = &lanes[lane], here = 0;
    if (order <= 0) here |= 1u << lane;
    running |= 1u << lane;
  }
  if (earliest == NULL) return finished;
  if (earliest->why == __barrier && !open) return at_barrier;
  if (earliest->why == __all_lanes && here != running) fail("only some threads of a SIMD group reached its barrier");
  meeting.lanes = here;
  for (unsigned lane = 0; lane < 32; lane++) meeting.values[lane] = here >> lane & 1 ? lanes[lane].value : 0xdeadbeef;
  for (unsigned lane = 0; lane < count; lane++) {
    if (here >> lane & 1) resume(&lanes[lane]);
  }
  return moved;
}

static void run_threadgroup(struct __place place) {
  memset((char*)place.tile, 0xcd, launch.tile_bytes);
  for (place.index = 0; place.index < launch.threads; place.index++) {
    fibers[place.index].place = place;
    resume(&fibers[place.index]);
  }
  /* A barrier opens once no SIMD group can move. One that has ended is not waited for. */
  enum turn turns[32], busiest = moved;
  for (unsigned group = 0; group < 32; group++) turns[group] = moved;
  while (busiest != finished) {
    int open = busiest == at_barrier;
    busiest = finished;
    for (unsigned group = 0; 32 * group < launch.threads; group++) {
      unsigned rest = launch.threads - 32 * group;
      if (open || turns[group] == moved) turns[group] = take_turn(fibers + 32 * group, rest < 32 ? rest : 32, open);
      if (turns[group] > busiest) busiest = turns[group];
    }
  }
}

static void flush_denormals(void) {
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
  __builtin_arm_wsr64("fpcr", __builtin_arm_rsr64("fpcr") | 1 << 24);
#else
  fail("this processor cannot be made to flush denormals");
#endif
}

int main(void) {
  receive(&launch, sizeof launch);
  /* The runner keeps the time, but it may be killed first. */
  alarm(launch.seconds + 2);
  if (launch.flushes) flush_denormals();
  struct region* regions = calloc(launch.regions, sizeof *regions);
  for (struct region* region = regions; region < regions + launch.regions; region++) {
    receive(region, sizeof *region);
    receive(map(region->address, region->bytes + 256), region->bytes);
  }

  /* Threadgroup memory ends where a page begins that nothing may touch. */
  char* tile_end = map(0, 2 * page) + page;
  mprotect(tile_end, page, PROT_NONE);
  struct __place place = {.tile = (u64)tile_end - launch.tile_bytes};
  memcpy(place.buffers, launch.buffers, sizeof place.buffers);
  for (int axis = 0; axis < 3; axis++) place.groups[axis] = launch.groups[axis];

  fibers = (struct fiber*)map(0, launch.threads * sizeof *fibers);
  for (unsigned index = 0; index < launch.threads; index++) create(&fibers[index]);
  for (place.group[2] = 0; place.group[2] < place.groups[2]; place.group[2]++) {
    for (place.group[1] = 0; place.group[1] < place.groups[1]; place.group[1]++) {
      for (place.group[0] = 0; place.group[0] < place.groups[0]; place.group[0]++) run_threadgroup(place);
    }
  }
  for (u64 i = 0; i < launch.regions; i++) fwrite((char*)regions[i].address, 1, regions[i].bytes, stdout);
  return 0;
}
`;
