; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = bitcast <2 x i32> %3 to <2 x float>
  %19 = extractelement <2 x float> %18, i64 0
  %20 = extractelement <2 x float> %18, i64 1
  %21 = call float @llvm.amdgcn.interp.p1(float %19, i32 0, i32 0, i32 %1) #5
  %22 = call float @llvm.amdgcn.interp.p2(float %21, float %20, i32 0, i32 0, i32 %1) #5
  %23 = fmul float %22, 4.000000e+00
  %24 = call float @llvm.amdgcn.interp.p1(float %19, i32 1, i32 0, i32 %1) #5
  %25 = call float @llvm.amdgcn.interp.p2(float %24, float %20, i32 1, i32 0, i32 %1) #5
  %26 = fmul float %25, 4.000000e+00
  %27 = fadd float %23, -2.000000e+00
  %28 = fadd float %26, -2.000000e+00
  %29 = fmul float %27, 2.000000e+00
  %30 = fmul float %28, 2.000000e+00
  %31 = fmul float %28, %28
  %32 = call float @llvm.fma.f32(float %27, float %27, float %31) #5
  %33 = fsub float 1.000000e+00, %32
  %34 = ptrtoint ptr addrspace(6) %0 to i32
  %35 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %34, i64 0
  %36 = bitcast <2 x i32> %35 to i64
  %37 = inttoptr i64 %36 to ptr addrspace(4)
  %38 = load <8 x i32>, ptr addrspace(4) %37, align 32, !invariant.load !0
  %39 = getelementptr i8, ptr addrspace(4) %37, i64 80, !amdgpu.uniform !0
  %40 = load <4 x i32>, ptr addrspace(4) %39, align 16, !invariant.load !0
  %41 = call float @llvm.amdgcn.cubetc(float %29, float %30, float %33) #5
  %42 = call float @llvm.amdgcn.cubesc(float %29, float %30, float %33) #5
  %43 = call float @llvm.amdgcn.cubema(float %29, float %30, float %33) #5
  %44 = call float @llvm.amdgcn.cubeid(float %29, float %30, float %33) #5
  %45 = call float @llvm.fabs.f32(float %43) #5
  %46 = call float @llvm.amdgcn.rcp.f32(float %45) #5
  %47 = fmul float %42, %46
  %48 = fmul float %41, %46
  %49 = fadd float %47, 1.500000e+00
  %50 = fadd float %48, 1.500000e+00
  %51 = call <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f32(i32 15, float %49, float %50, float %44, <8 x i32> %38, <4 x i32> %40, i1 false, i32 0, i32 0) #6
  %52 = call float @llvm.amdgcn.cubetc(float %30, float %33, float %29) #5
  %53 = call float @llvm.amdgcn.cubesc(float %30, float %33, float %29) #5
  %54 = call float @llvm.amdgcn.cubema(float %30, float %33, float %29) #5
  %55 = call float @llvm.amdgcn.cubeid(float %30, float %33, float %29) #5
  %56 = call float @llvm.fabs.f32(float %54) #5
  %57 = call float @llvm.amdgcn.rcp.f32(float %56) #5
  %58 = fmul float %53, %57
  %59 = fmul float %52, %57
  %60 = fadd float %58, 1.500000e+00
  %61 = fadd float %59, 1.500000e+00
  %62 = call <4 x float> @llvm.amdgcn.image.sample.b.cube.v4f32.f32.f32(i32 15, float 1.000000e+00, float %60, float %61, float %55, <8 x i32> %38, <4 x i32> %40, i1 false, i32 0, i32 0) #6
  %63 = extractelement <4 x float> %51, i64 0
  %64 = extractelement <4 x float> %51, i64 1
  %65 = extractelement <4 x float> %62, i64 2
  %66 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %63, float %64) #5
  %67 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %65, float 1.000000e+00) #5
  %68 = bitcast <2 x half> %66 to <2 x i16>
  %69 = bitcast <2 x half> %67 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %68, <2 x i16> %69, i1 true, i1 true) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubetc(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubesc(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubema(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubeid(float, float, float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.b.cube.v4f32.f32.f32(i32 immarg, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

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
