; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fmul float %10, 6.250000e-02
  %19 = fadd float %18, -1.000000e+00
  %20 = call float @llvm.rint.f32(float %19) #5
  %21 = ptrtoint ptr addrspace(6) %0 to i32
  %22 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %21, i64 0
  %23 = bitcast <2 x i32> %22 to i64
  %24 = inttoptr i64 %23 to ptr addrspace(4)
  %25 = load <8 x i32>, ptr addrspace(4) %24, align 32, !invariant.load !0
  %26 = getelementptr i8, ptr addrspace(4) %24, i64 80, !amdgpu.uniform !0
  %27 = load <4 x i32>, ptr addrspace(4) %26, align 16, !invariant.load !0
  %28 = bitcast <2 x i32> %3 to <2 x float>
  %29 = extractelement <2 x float> %28, i64 0
  %30 = extractelement <2 x float> %28, i64 1
  %31 = call float @llvm.amdgcn.interp.p1(float %29, i32 1, i32 0, i32 %1) #5
  %32 = call float @llvm.amdgcn.interp.p2(float %31, float %30, i32 1, i32 0, i32 %1) #5
  %33 = call float @llvm.amdgcn.interp.p1(float %29, i32 0, i32 0, i32 %1) #5
  %34 = call float @llvm.amdgcn.interp.p2(float %33, float %30, i32 0, i32 0, i32 %1) #5
  %35 = call <4 x float> @llvm.amdgcn.image.sample.2darray.v4f32.f32(i32 15, float %34, float %32, float %20, <8 x i32> %25, <4 x i32> %27, i1 false, i32 0, i32 0) #6
  %36 = getelementptr i8, ptr addrspace(4) %24, i64 96, !amdgpu.uniform !0
  %37 = load <8 x i32>, ptr addrspace(4) %36, align 32, !invariant.load !0
  %38 = getelementptr i8, ptr addrspace(4) %24, i64 176, !amdgpu.uniform !0
  %39 = load <4 x i32>, ptr addrspace(4) %38, align 16, !invariant.load !0
  %40 = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 15, float %32, <8 x i32> %37, <4 x i32> %39, i1 false, i32 0, i32 0) #6
  %41 = getelementptr i8, ptr addrspace(4) %24, i64 192, !amdgpu.uniform !0
  %42 = load <8 x i32>, ptr addrspace(4) %41, align 32, !invariant.load !0
  %43 = getelementptr i8, ptr addrspace(4) %24, i64 272, !amdgpu.uniform !0
  %44 = load <4 x i32>, ptr addrspace(4) %43, align 16, !invariant.load !0
  %45 = call <4 x float> @llvm.amdgcn.image.sample.1darray.v4f32.f32(i32 15, float %34, float %20, <8 x i32> %42, <4 x i32> %44, i1 false, i32 0, i32 0) #6
  %46 = extractelement <4 x float> %35, i64 0
  %47 = extractelement <4 x float> %35, i64 1
  %48 = extractelement <4 x float> %40, i64 2
  %49 = extractelement <4 x float> %45, i64 3
  %50 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %46, float %47) #5
  %51 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %48, float %49) #5
  %52 = bitcast <2 x half> %50 to <2 x i16>
  %53 = bitcast <2 x half> %51 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %52, <2 x i16> %53, i1 true, i1 true) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2darray.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 immarg, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.1darray.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { nounwind readonly willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
