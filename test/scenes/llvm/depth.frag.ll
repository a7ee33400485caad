; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = fmul float %9, 3.125000e-02
  %18 = fmul float %10, 3.125000e-02
  %19 = call float @llvm.amdgcn.fract.f32(float %17) #4
  %20 = call float @llvm.amdgcn.fract.f32(float %18) #4
  %21 = bitcast <2 x i32> %2 to <2 x float>
  %22 = extractelement <2 x float> %21, i64 0
  %23 = extractelement <2 x float> %21, i64 1
  %24 = call float @llvm.amdgcn.interp.p1(float %22, i32 0, i32 0, i32 %0) #4
  %25 = call float @llvm.amdgcn.interp.p2(float %24, float %23, i32 0, i32 0, i32 %0) #4
  %26 = fcmp ogt float %25, 1.500000e+00
  %.v = select i1 %26, float %19, float %20
  %27 = fadd float %.v, -5.000000e-01
  %28 = call float @llvm.fabs.f32(float %27) #4
  %29 = fmul float %28, 5.000000e-01
  %30 = fadd float %29, %11
  %31 = fmul float %25, 0x3FD5555560000000
  %32 = call float @llvm.amdgcn.interp.p1(float %22, i32 1, i32 0, i32 %0) #4
  %33 = call float @llvm.amdgcn.interp.p2(float %32, float %23, i32 1, i32 0, i32 %0) #4
  %34 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %31, float %33) #4
  %35 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %11, float 1.000000e+00) #4
  %36 = bitcast <2 x half> %34 to <2 x i16>
  %37 = bitcast <2 x half> %35 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %36, <2 x i16> %37, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 8, i32 1, float %30, float undef, float undef, float undef, i1 true, i1 true) #5
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fract.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { nounwind }
