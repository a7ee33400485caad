; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = bitcast <2 x i32> %2 to <2 x float>
  %18 = extractelement <2 x float> %17, i64 0
  %19 = extractelement <2 x float> %17, i64 1
  %20 = call float @llvm.amdgcn.interp.p1(float %18, i32 0, i32 0, i32 %0) #3
  %21 = call float @llvm.amdgcn.interp.p2(float %20, float %19, i32 0, i32 0, i32 %0) #3
  %22 = call float @llvm.amdgcn.interp.p1(float %18, i32 1, i32 0, i32 %0) #3
  %23 = call float @llvm.amdgcn.interp.p2(float %22, float %19, i32 1, i32 0, i32 %0) #3
  %24 = call float @llvm.amdgcn.interp.p1(float %18, i32 2, i32 0, i32 %0) #3
  %25 = call float @llvm.amdgcn.interp.p2(float %24, float %19, i32 2, i32 0, i32 %0) #3
  %26 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %21, float %23) #3
  %27 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %25, float 7.500000e-01) #3
  %28 = bitcast <2 x half> %26 to <2 x i16>
  %29 = bitcast <2 x half> %27 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %28, <2 x i16> %29, i1 true, i1 true) #4
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nounwind readnone }
attributes #4 = { nounwind }
