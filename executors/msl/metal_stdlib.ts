/**
 * The stand-in for `<metal_stdlib>`. It declares a part of what the Metal Shading Language Specification has, and nothing
 * else, with the same types and address spaces, so that what clang accepts here Metal's compiler should accept too.
 * Where Metal may be unkind it is: a compare-exchange fails for no reason, and an absent lane gives rubbish.
 */
import { metalGraphics } from "./metal_graphics.ts";
import { protocol } from "./protocol.ts";

const language = String.raw`
#define kernel
#define thread
#define device __attribute__((address_space(1)))
#define constant const __attribute__((address_space(2)))
// The word is also an attribute with an index, which its last token swallows.
#define threadgroup __attribute__((address_space(3))) __volatile__
#define __volatile__(index)
#if __METAL_VERSION__ >= 320
#define coherent(scope)
#endif

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
typedef uchar uchar2 __attribute__((ext_vector_type(2)));
typedef uint uint2 __attribute__((ext_vector_type(2)));
typedef uint uint3 __attribute__((ext_vector_type(3)));
typedef uint uint4 __attribute__((ext_vector_type(4)));

template <bool, typename T> struct __enable {};
template <typename T> struct __enable<true, T> { typedef T type; };
template <typename T, typename... Choices> constexpr bool __is_among = false;
template <typename T, typename First, typename... Rest>
constexpr bool __is_among<T, First, Rest...> = __is_same(T, First) || __is_among<T, Rest...>;
#define __only(...) template <typename T, typename __enable<__is_among<T, __VA_ARGS__>, int>::type = 0>
#define __integers char, uchar, short, ushort, int, uint, long, ulong
#define __here (__builtin_LINE() * 1024 + __builtin_COLUMN() % 1024)
#define __line unsigned line = __here

template <typename To, typename From> To as_type(From from) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs types of one size");
  static_assert(!__is_pointer(To) && !__is_pointer(From), "as_type takes no pointer");
  static_assert(!__is_same(To, bool) && !__is_same(From, bool), "as_type takes no bool");
  return __builtin_bit_cast(To, from);
}
`;

const arithmetic = String.raw`
__only(__integers) T min(T a, T b) { return a < b ? a : b; }
__only(__integers) T max(T a, T b) { return a < b ? b : a; }
__only(uint, ulong) T popcount(T x) { return T(__builtin_popcountl(x)); }
__only(uint, ulong) T clz(T x) { return x == 0 ? 8 * sizeof(T) : __builtin_clzl(x) - (64 - 8 * sizeof(T)); }
__only(uint, ulong) T ctz(T x) { return x == 0 ? 8 * sizeof(T) : __builtin_ctzl(x); }
__only(uint, ulong) T reverse_bits(T x) { return T(__builtin_bitreverse64(x) >> (64 - 8 * sizeof(T))); }
__only(int, uint) T mulhi(T a, T b) { return T(ulong(a) * ulong(b) >> 32); }

__only(float) T fma(T a, T b, T c) { return __builtin_fmaf(a, b, c); }
__only(float) T floor(T x) { return __builtin_floorf(x); }
__only(float) T ceil(T x) { return __builtin_ceilf(x); }
__only(float) T trunc(T x) { return __builtin_truncf(x); }
__only(float) T rint(T x) { return __builtin_rintf(x); }

// The same names outside this namespace may be the fast ones, so they are left out.
namespace precise {
__only(float) T divide(T a, T b) { return a / b; }
__only(float) T sqrt(T x) { return __builtin_sqrtf(x); }
__only(float) T rsqrt(T x) { return T(1 / __builtin_sqrt(x)); }
__only(float) T exp2(T x) { return __builtin_exp2f(x); }
__only(float) T log2(T x) { return __builtin_log2f(x); }
__only(float) T sinpi(T x) { return T(__builtin_sin(__builtin_remainder(x, 2) * 3.141592653589793)); }
}
`;

const synchronization = String.raw`
enum class mem_flags { mem_none = 0, mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags a, mem_flags b) { return mem_flags(int(a) | int(b)); }

inline void threadgroup_barrier(mem_flags, __line) { __wait(__barrier, line, 0); }
inline void simdgroup_barrier(mem_flags, __line) { __wait(__all_lanes, line, 0); }

// Each order has a type of its own, as only a fence may be more than relaxed.
constexpr struct __relaxed {} memory_order_relaxed;
#if __METAL_VERSION__ >= 320
constexpr struct __seq_cst {} memory_order_seq_cst;
enum thread_scope { thread_scope_thread, thread_scope_simdgroup, thread_scope_threadgroup, thread_scope_device };
inline void atomic_thread_fence(mem_flags, __seq_cst, thread_scope = thread_scope_device, __line) {
  __wait(__pause, line, 0);
}
#endif

class simd_vote {
 public:
  typedef ulong vote_t;
  explicit constexpr simd_vote(vote_t bits = 0) : __bits(bits) {}
  explicit constexpr operator vote_t() const { return __bits; }

 private:
  vote_t __bits;
};

inline simd_vote simd_ballot(bool vote, __line) {
  const __meeting* met = __wait(__some_lanes, line, vote);
  uint bits = 0;
  for (uint lane = 0; lane < 32; lane++) bits |= met->values[lane] << lane & met->lanes & 1u << lane;
  return simd_vote(bits);
}
inline simd_vote simd_active_threads_mask(__line) { return simd_vote(__wait(__some_lanes, line, 0)->lanes); }
inline bool simd_any(bool vote, __line) { return ulong(simd_ballot(vote, line)) != 0; }
__only(int, uint, float) T simd_broadcast_first(T data, __line) {
  const __meeting* met = __wait(__some_lanes, line, as_type<uint>(data));
  return as_type<T>(met->values[__builtin_ctz(met->lanes)]);
}
__only(int, uint, float) T simd_shuffle(T data, ushort lane, __line) {
  if (lane >= 32) __builtin_trap();
  return as_type<T>(__wait(__some_lanes, line, as_type<uint>(data))->values[lane]);
}
`;

/** Every atomic first lets the other threads run, so that a race shows. */
const atomics = String.raw`
template <typename T> struct __atomic {
  typedef T __type;
  T __value;
  __atomic(const __atomic&) = delete;
};
typedef __atomic<int> atomic_int;
typedef __atomic<uint> atomic_uint;
typedef __atomic<ulong> atomic_ulong;
typedef __atomic<float> atomic_float;

#define __operand typename __atomic<T>::__type
#define __update(space, name, result, ...) \
  __only(__VA_ARGS__) T atomic_##name##_explicit(volatile space __atomic<T>* cell, __operand c, __relaxed, __line) { \
    __wait(__pause, line, 0); \
    T old = cell->__value; \
    cell->__value = result; \
    return old; \
  }
#define __atomics(space) \
  __update(space, exchange, c, int, uint) \
  __update(space, fetch_add, T(uint(old) + uint(c)), int, uint) \
  __update(space, fetch_sub, T(uint(old) - uint(c)), int, uint) \
  __update(space, fetch_and, old & c, int, uint) \
  __update(space, fetch_or, old | c, int, uint) \
  __update(space, fetch_xor, old ^ c, int, uint) \
  __update(space, fetch_min, min(old, c), int, uint) \
  __update(space, fetch_max, max(old, c), int, uint) \
  __only(int, uint) T atomic_load_explicit(const volatile space __atomic<T>* cell, __relaxed, __line) { \
    __wait(__pause, line, 0); \
    return cell->__value; \
  } \
  __only(int, uint) void atomic_store_explicit(volatile space __atomic<T>* cell, __operand c, __relaxed, __line) { \
    __wait(__pause, line, 0); \
    cell->__value = c; \
  } \
  __only(int, uint) bool atomic_compare_exchange_weak_explicit( \
      volatile space __atomic<T>* cell, thread T* expected, __operand desired, __relaxed, __relaxed, __line) { \
    __wait(__pause, line, 0); \
    T old = cell->__value; \
    bool stores = old == *expected && !__fails_spuriously(); \
    if (stores) cell->__value = desired; \
    *expected = old; \
    return stores; \
  }
__atomics(device)
__atomics(threadgroup)
__update(device, fetch_add, old + c, float)

inline void atomic_min_explicit(volatile device atomic_ulong* cell, ulong c, __relaxed) {
  cell->__value = min(ulong(cell->__value), c);
}
inline void atomic_max_explicit(volatile device atomic_ulong* cell, ulong c, __relaxed) {
  cell->__value = max(ulong(cell->__value), c);
}
`;

/** The scheduler must know which iteration each lane is in. `while` is the one loop that the checker lets through. */
const loops = String.raw`
#ifdef __THREADS_MEET__
struct __loop {
  __loop(unsigned line) { __enter_loop(line); }
  ~__loop() { __leave_loop(); }
};
#define while(...) for (__loop __current(__here); __iterate(), (__VA_ARGS__);)
#endif
`;

/** The text of the header. */
export const metalStdlib = `#pragma clang system_header
extern "C" {${protocol}}
${language}
namespace metal {${arithmetic}${synchronization}${atomics}}
#ifdef __GRAPHICS__
${metalGraphics()}
#endif
${loops}`;
