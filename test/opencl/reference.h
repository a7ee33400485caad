// What the references of the OpenCL built-ins are written in.
#define _GNU_SOURCE
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <sys/types.h>

typedef unsigned char uchar;
typedef _Float16 half;
typedef unsigned __int128 wide;
typedef long double real;

#define MIN(x, y) ((x) < (y) ? (x) : (y))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)

// The width and the limits of the result's integer type.
#define BITS (8 * (int)sizeof r)
#define SIGNED ((__typeof__(r))-1 < 0)
#define LEAST (SIGNED ? -((__int128)1 << BITS - 1) : 0)
#define MOST (((__int128)1 << BITS - SIGNED) - 1)
#define SATURATE(x) CLAMP(x, LEAST, MOST)
#define RAW(x) ((wide)(x) & ((wide)1 << BITS) - 1)

// A test is 1 for a scalar, and all ones in a vector.
#define TRUTH(x) (!(x) ? 0 : width == 1 ? 1 : -1)

// Sets a float in one of the CPU's rounding modes.
#define ROUND(to, mode, x) do { volatile real from = x; fesetround(mode); to = from; fesetround(FE_TONEAREST); } while (0)

// The remainder is exact, and so is the step from it to the nearest whole turn or half turn.
static real sinPi(real x) {
  real angle = remainderl(x, 2);
  if (fabsl(angle) > 0.5) angle = copysignl(1, angle) - angle;
  return angle == 0 ? copysignl(0, x) : sinl(M_PIl * angle);
}

static real cosPi(real x) {
  return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2))));
}

static real rootN(real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 == 0 ? 1 : x);
}

static real powR(real x, real y) {
  if (x < 0 || isnan(x) || isnan(y) || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y))) return NAN;
  return powl(fabsl(x), y);
}
