/** What the stand-in library and the scheduler both know, as C. The names start with `__`, which MSL text cannot use. */
export const protocol = `
/* Where a thread is in its launch, and what is bound. */
struct __place {
  unsigned group[3], groups[3], index;
  unsigned long buffers[31], tile;
};

/* The lanes that met at a SIMD-group function, and what each brought. */
struct __meeting {
  unsigned lanes, values[32];
};

/* Why a thread stops: to let others run, to meet some or all of its SIMD group, or for its threadgroup. */
enum __stop { __pause, __some_lanes, __all_lanes, __barrier };

const struct __meeting* __wait(enum __stop why, unsigned line, unsigned value);
void __enter_loop(unsigned line);
void __iterate(void);
void __leave_loop(void);
int __fails_spuriously(void);
void __run_kernel(const struct __place* place);
`;
