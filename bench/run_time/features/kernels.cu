// Kernels that each lean on one feature. They are built as those of test/corpus are, with that folder on the include path.
#include "portable.h"

KERNEL vector_stream(const float4 *x, float4 *y, float a) {
  float4 p = x[global_id()], q = y[global_id()];
  y[global_id()] = float4{fmaf(a, p.x, q.x), fmaf(a, p.y, q.y), fmaf(a, p.z, q.z), fmaf(a, p.w, q.w)};
}

// From a table of 4096 entries, which fits the first cache.
KERNEL vector_gather(const float4 *table, const u32 *seeds, float4 *out) {
  u32 state = seeds[global_id()];
  float4 sum = {0, 0, 0, 0};
  for (int k = 0; k < 32; k++) {
    float4 p = table[state >> 20];
    state = state * 1664525u + 1013904223u;
    sum = float4{sum.x + p.x, sum.y + p.y, sum.z + p.z, sum.w + p.w};
  }
  out[global_id()] = sum;
}

// C = transpose(A) B, with a 4x4 tile for each thread.
KERNEL __launch_bounds__(256) vector_gemm(int n, const float *a, const float *b, float *c) {
  __shared__ float4 ta[16][16], tb[16][16];
  u32 x = threadIdx.x & 15, y = threadIdx.x >> 4;
  float s[4][4] = {};
  for (int base = 0; base < n; base += 16) {
    ta[y][x] = ((const float4 *)(a + (base + y) * n + blockIdx.y * 64))[x];
    tb[y][x] = ((const float4 *)(b + (base + y) * n + blockIdx.x * 64))[x];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 16; k++) {
      float4 p = ta[k][y], q = tb[k][x];
      float u[4] = {p.x, p.y, p.z, p.w}, v[4] = {q.x, q.y, q.z, q.w};
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) s[i][j] = fmaf(u[i], v[j], s[i][j]);
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    ((float4 *)(c + (blockIdx.y * 64 + y * 4 + i) * n + blockIdx.x * 64))[x] = float4{s[i][0], s[i][1], s[i][2], s[i][3]};
}

KERNEL block_reduce(const u32 *x, u32 n, u32 *total) {
  __shared__ u32 s[256];
  u32 t = threadIdx.x, v = 0;
  for (u32 i = global_id(); i < n; i += gridDim.x * blockDim.x) v += x[i];
  s[t] = v;
  __syncthreads();
  for (u32 d = 128; d >= 32; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }
  if (t >= 32) return;
  v = s[t];
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(ALL_LANES, v, d);
  if (t == 0) atomicAdd(total, v);
}

KERNEL block_scan(const u32 *x, u32 *y) {
  __shared__ u32 s[2][256];
  u32 t = threadIdx.x, side = 0;
  s[0][t] = x[global_id()];
  for (u32 d = 1; d < 256; d *= 2) {
    __syncthreads();
    u32 v = s[side][t];
    if (t >= d) v += s[side][t - d];
    s[side ^= 1][t] = v;
  }
  y[global_id()] = s[side][t];
}

KERNEL shared_bytes(const u8 *x, u8 *y) {
  __shared__ u8 s[272];
  u32 t = threadIdx.x, sum = 0;
  s[t] = x[global_id()];
  if (t < 16) s[256 + t] = t;
  __syncthreads();
  for (int k = 0; k < 16; k++) sum += s[t + k];
  y[global_id()] = sum / 16;
}

KERNEL private_array(const u32 *x, u32 *y) {
  u32 v = x[global_id()], a[64];
  for (int k = 0; k < 64; k++) a[k] = k;
  for (int k = 0; k < 64; k++) a[v >> 26] += v, v = v * 69069 + 1;
  y[global_id()] = a[v >> 26] + a[3];
}

KERNEL integer_divide(const u32 *x, u32 *y, u32 modulus) {
  u32 i = global_id(), v = x[i], sum = 0;
  u64 hash = v;
  for (int k = 0; k < 32; k++) {
    sum += v % modulus + v / (k + 1 + (i & 255));
    v = v * 69069 + 1;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9ull + sum;
  }
  y[i] = sum ^ hash >> 32;
}

KERNEL f32_divide_root(const float *x, float *y) {
  float a = x[global_id()] + 3.0f, s = 1;
  for (int k = 0; k < 32; k++) s = sqrtf(s + a) + a / (s + 1.0f);
  y[global_id()] = s;
}

KERNEL f64_divide_root(const float *x, float *y) {
  double a = x[global_id()] + 3.0, s = 1;
  for (int k = 0; k < 32; k++) s = sqrt(s + a) + a / (s + 1.0);
  y[global_id()] = s;
}

KERNEL min_max_convert(const float *x, float *y) {
  float a = x[global_id()], low = a, high = -a;
  int count = 0;
  for (int k = 0; k < 64; k++) {
    a = fmaf(a, -1.01f, 0.01f);
    low = fminf(low + 0.01f, a);
    high = fmaxf(high - 0.01f, fabsf(a));
    count += sat_i32(high * 100.0f);
  }
  y[global_id()] = low + high + count;
}
