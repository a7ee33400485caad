// y = a * x + y, for the first n elements. The code object beside this file was built with:
//
//   clang-22 -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -O2 saxpy.cl -o saxpy.hsaco

kernel void saxpy(unsigned n, float a, global const float *x, global float *y) {
  unsigned i = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() + __builtin_amdgcn_workitem_id_x();
  if (i < n) y[i] = a * x[i] + y[i];
}
