; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = bitcast <2 x i32> %1 to <2 x float>
  %18 = extractelement <2 x float> %17, i64 0
  %19 = extractelement <2 x float> %17, i64 1
  %20 = call float @llvm.amdgcn.interp.p1(float %18, i32 0, i32 0, i32 %0) #4
  %21 = call float @llvm.amdgcn.interp.p2(float %20, float %19, i32 0, i32 0, i32 %0) #4
  %22 = fmul float %21, 1.200000e+01
  %23 = call float @llvm.amdgcn.fract.f32(float %22) #4
  %24 = fmul float %23, 2.000000e+00
  %25 = fadd float %24, -1.000000e+00
  %26 = call float @llvm.fabs.f32(float %25) #4
  %27 = lshr i32 %14, 8
  %28 = and i32 %27, 15
  %29 = icmp eq i32 %28, 1
  %30 = call float @llvm.amdgcn.interp.p1(float %18, i32 1, i32 0, i32 %0) #4
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %19, i32 1, i32 0, i32 %0) #4
  %32 = sitofp i32 %28 to float
  %33 = fmul float %32, 2.500000e-01
  %34 = fptosi float %9 to i32
  %35 = call i32 @llvm.smax.i32(i32 %34, i32 -1)
  %36 = call i32 @llvm.smin.i32(i32 %35, i32 1)
  %37 = call i32 @llvm.abs.i32(i32 %34, i1 false)
  %38 = lshr i32 %37, 3
  %39 = mul nsw i32 %36, %38
  %40 = or i32 %39, 1
  %41 = select i1 %29, float %31, float 5.000000e-01
  %42 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %26, float %41) #4
  %43 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %33, float 1.000000e+00) #4
  %44 = bitcast <2 x half> %42 to <2 x i16>
  %45 = bitcast <2 x half> %43 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %44, <2 x i16> %45, i1 false, i1 false) #5
  %46 = bitcast i32 %40 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 8, i32 12, <2 x i16> undef, <2 x i16> %46, i1 true, i1 true) #5
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fract.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { nounwind }
