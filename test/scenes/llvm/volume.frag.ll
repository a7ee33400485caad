; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = bitcast <2 x i32> %3 to <2 x float>
  %19 = extractelement <2 x float> %18, i64 0
  %20 = extractelement <2 x float> %18, i64 1
  %21 = call float @llvm.amdgcn.interp.p1(float %19, i32 0, i32 0, i32 %1) #4
  %22 = call float @llvm.amdgcn.interp.p2(float %21, float %20, i32 0, i32 0, i32 %1) #4
  %23 = fmul float %22, 0x3FE6666660000000
  %24 = call float @llvm.amdgcn.interp.p1(float %19, i32 1, i32 0, i32 %1) #4
  %25 = call float @llvm.amdgcn.interp.p2(float %24, float %20, i32 1, i32 0, i32 %1) #4
  %26 = fmul float %25, 0x3FD99999A0000000
  %27 = fsub float %23, %26
  %28 = ptrtoint ptr addrspace(6) %0 to i32
  %29 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %28, i64 0
  %30 = bitcast <2 x i32> %29 to i64
  %31 = inttoptr i64 %30 to ptr addrspace(4)
  %32 = load <8 x i32>, ptr addrspace(4) %31, align 32, !invariant.load !0
  %33 = getelementptr i8, ptr addrspace(4) %31, i64 80, !amdgpu.uniform !0
  %34 = load <4 x i32>, ptr addrspace(4) %33, align 16, !invariant.load !0
  %35 = call <4 x float> @llvm.amdgcn.image.sample.3d.v4f32.f32(i32 15, float %22, float %25, float %27, <8 x i32> %32, <4 x i32> %34, i1 false, i32 0, i32 0) #5
  %36 = call <4 x float> @llvm.amdgcn.image.sample.l.3d.v4f32.f32(i32 15, float %27, float %22, float %25, float 1.250000e+00, <8 x i32> %32, <4 x i32> %34, i1 false, i32 0, i32 0) #4
  %37 = extractelement <4 x float> %35, i64 0
  %38 = extractelement <4 x float> %35, i64 1
  %39 = extractelement <4 x float> %36, i64 2
  %40 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %37, float %38) #4
  %41 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %39, float 1.000000e+00) #4
  %42 = bitcast <2 x half> %40 to <2 x i16>
  %43 = bitcast <2 x half> %41 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %42, <2 x i16> %43, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.3d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.3d.v4f32.f32(i32 immarg, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { convergent nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
