; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = ptrtoint ptr addrspace(6) %0 to i32
  %19 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %18, i64 0
  %20 = bitcast <2 x i32> %19 to i64
  %21 = inttoptr i64 %20 to ptr addrspace(4)
  %22 = load <8 x i32>, ptr addrspace(4) %21, align 32, !invariant.load !0
  %23 = getelementptr i8, ptr addrspace(4) %21, i64 80, !amdgpu.uniform !0
  %24 = load <4 x i32>, ptr addrspace(4) %23, align 16, !invariant.load !0
  %25 = bitcast <2 x i32> %3 to <2 x float>
  %26 = extractelement <2 x float> %25, i64 0
  %27 = extractelement <2 x float> %25, i64 1
  %28 = call float @llvm.amdgcn.interp.p1(float %26, i32 0, i32 0, i32 %1) #5
  %29 = call float @llvm.amdgcn.interp.p2(float %28, float %27, i32 0, i32 0, i32 %1) #5
  %30 = call float @llvm.amdgcn.interp.p1(float %26, i32 1, i32 0, i32 %1) #5
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %27, i32 1, i32 0, i32 %1) #5
  %32 = call <4 x float> @llvm.amdgcn.image.sample.o.2d.v4f32.f32(i32 15, i32 14343, float %29, float %31, <8 x i32> %22, <4 x i32> %24, i1 false, i32 0, i32 0) #6
  %33 = call <4 x float> @llvm.amdgcn.image.sample.l.o.2d.v4f32.f32(i32 15, i32 1341, float %29, float %31, float 1.000000e+00, <8 x i32> %22, <4 x i32> %24, i1 false, i32 0, i32 0) #5
  %34 = fptosi float %10 to i32
  %35 = fptosi float %11 to i32
  %36 = call i32 @llvm.smax.i32(i32 %34, i32 -1)
  %37 = call i32 @llvm.smin.i32(i32 %36, i32 1)
  %38 = call i32 @llvm.abs.i32(i32 %34, i1 false)
  %39 = lshr i32 %38, 2
  %40 = mul nsw i32 %37, %39
  %41 = call i32 @llvm.smax.i32(i32 %35, i32 -1)
  %42 = call i32 @llvm.smin.i32(i32 %41, i32 1)
  %43 = call i32 @llvm.abs.i32(i32 %35, i1 false)
  %44 = lshr i32 %43, 2
  %45 = mul nsw i32 %42, %44
  %46 = add i32 %45, 5
  %47 = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %40, i32 %46, <8 x i32> %22, i32 0, i32 0) #5
  %48 = getelementptr i8, ptr addrspace(4) %21, i64 96, !amdgpu.uniform !0
  %49 = load <8 x i32>, ptr addrspace(4) %48, align 32, !invariant.load !0
  %50 = getelementptr i8, ptr addrspace(4) %21, i64 176, !amdgpu.uniform !0
  %51 = load <4 x i32>, ptr addrspace(4) %50, align 16, !invariant.load !0
  %52 = call <4 x float> @llvm.amdgcn.image.sample.o.3d.v4f32.f32(i32 15, i32 212481, float %29, float %31, float %29, <8 x i32> %49, <4 x i32> %51, i1 false, i32 0, i32 0) #6
  %53 = extractelement <4 x float> %32, i64 0
  %54 = extractelement <4 x float> %33, i64 1
  %55 = extractelement <4 x float> %47, i64 2
  %56 = extractelement <4 x float> %52, i64 3
  %57 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %53, float %54) #5
  %58 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %55, float %56) #5
  %59 = bitcast <2 x half> %57 to <2 x i16>
  %60 = bitcast <2 x half> %58 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %59, <2 x i16> %60, i1 true, i1 true) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.o.2d.v4f32.f32(i32 immarg, i32, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.o.2d.v4f32.f32(i32 immarg, i32, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.o.3d.v4f32.f32(i32 immarg, i32, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { nounwind readnone }
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
