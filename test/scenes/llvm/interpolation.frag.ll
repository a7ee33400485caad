; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = icmp slt i32 %0, 0
  %18 = select i1 %17, <2 x i32> %2, <2 x i32> %3
  %19 = bitcast <2 x i32> %18 to <2 x float>
  %20 = extractelement <2 x float> %19, i64 0
  %21 = extractelement <2 x float> %19, i64 1
  %22 = call float @llvm.amdgcn.interp.p1(float %20, i32 0, i32 0, i32 %0) #3
  %23 = call float @llvm.amdgcn.interp.p2(float %22, float %21, i32 0, i32 0, i32 %0) #3
  %24 = bitcast <2 x i32> %2 to <2 x float>
  %25 = extractelement <2 x float> %24, i64 0
  %26 = extractelement <2 x float> %24, i64 1
  %27 = call float @llvm.amdgcn.interp.p1(float %25, i32 0, i32 1, i32 %0) #3
  %28 = call float @llvm.amdgcn.interp.p2(float %27, float %26, i32 0, i32 1, i32 %0) #3
  %29 = fsub float %23, %28
  %30 = fmul float %29, 4.000000e+01
  %31 = fadd float %30, 5.000000e-01
  %32 = call float @llvm.amdgcn.interp.mov(i32 2, i32 0, i32 2, i32 %0) #3
  %33 = bitcast float %32 to i32
  %34 = call float @llvm.amdgcn.interp.mov(i32 2, i32 1, i32 2, i32 %0) #3
  %35 = bitcast float %34 to i32
  %36 = sub i32 %33, %35
  %37 = sitofp i32 %36 to float
  %38 = fmul float %37, 0x3FC99999A0000000
  %39 = bitcast <2 x i32> %6 to <2 x float>
  %40 = extractelement <2 x float> %39, i64 0
  %41 = extractelement <2 x float> %39, i64 1
  %42 = call float @llvm.amdgcn.interp.p1(float %40, i32 0, i32 3, i32 %0) #3
  %43 = call float @llvm.amdgcn.interp.p2(float %42, float %41, i32 0, i32 3, i32 %0) #3
  %44 = call float @llvm.amdgcn.interp.p1(float %25, i32 1, i32 1, i32 %0) #3
  %45 = call float @llvm.amdgcn.interp.p2(float %44, float %26, i32 1, i32 1, i32 %0) #3
  %46 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %45, float %43) #3
  %47 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %31, float %38) #3
  %48 = bitcast <2 x half> %46 to <2 x i16>
  %49 = bitcast <2 x half> %47 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %48, <2 x i16> %49, i1 true, i1 true) #4
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.mov(i32 immarg, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nounwind readnone }
attributes #4 = { nounwind }
