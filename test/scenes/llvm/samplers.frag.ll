; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fmul float %10, 3.125000e-02
  %19 = fmul float %11, 3.125000e-02
  %20 = fadd float %18, -1.000000e+00
  %21 = fadd float %19, -5.000000e-01
  %22 = ptrtoint ptr addrspace(6) %0 to i32
  %23 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %22, i64 0
  %24 = bitcast <2 x i32> %23 to i64
  %25 = inttoptr i64 %24 to ptr addrspace(4)
  %26 = load <8 x i32>, ptr addrspace(4) %25, align 32, !invariant.load !0
  %27 = getelementptr i8, ptr addrspace(4) %25, i64 64, !amdgpu.uniform !0
  %28 = load <4 x i32>, ptr addrspace(4) %27, align 16, !invariant.load !0
  %29 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %20, float %21, <8 x i32> %26, <4 x i32> %28, i1 false, i32 0, i32 0) #4
  %30 = getelementptr i8, ptr addrspace(4) %25, i64 80, !amdgpu.uniform !0
  %31 = load <4 x i32>, ptr addrspace(4) %30, align 16, !invariant.load !0
  %32 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %20, float %21, <8 x i32> %26, <4 x i32> %31, i1 false, i32 0, i32 0) #4
  %33 = getelementptr i8, ptr addrspace(4) %25, i64 96, !amdgpu.uniform !0
  %34 = load <4 x i32>, ptr addrspace(4) %33, align 16, !invariant.load !0
  %35 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %20, float %21, <8 x i32> %26, <4 x i32> %34, i1 false, i32 0, i32 0) #4
  %36 = extractelement <4 x float> %29, i64 0
  %37 = extractelement <4 x float> %32, i64 1
  %38 = extractelement <4 x float> %35, i64 2
  %39 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %36, float %37) #5
  %40 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %38, float 1.000000e+00) #5
  %41 = bitcast <2 x half> %39 to <2 x i16>
  %42 = bitcast <2 x half> %40 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %41, <2 x i16> %42, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { convergent nounwind readnone }
attributes #5 = { nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
