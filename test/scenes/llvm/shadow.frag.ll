; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fmul float %11, 7.812500e-03
  %19 = fadd float %18, 2.500000e-01
  %20 = ptrtoint ptr addrspace(6) %0 to i32
  %21 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %20, i64 0
  %22 = bitcast <2 x i32> %21 to i64
  %23 = inttoptr i64 %22 to ptr addrspace(4)
  %24 = load <8 x i32>, ptr addrspace(4) %23, align 32, !invariant.load !0
  %25 = getelementptr i8, ptr addrspace(4) %23, i64 80, !amdgpu.uniform !0
  %26 = load <4 x i32>, ptr addrspace(4) %25, align 16, !invariant.load !0
  %27 = bitcast <2 x i32> %3 to <2 x float>
  %28 = extractelement <2 x float> %27, i64 0
  %29 = extractelement <2 x float> %27, i64 1
  %30 = call float @llvm.amdgcn.interp.p1(float %28, i32 1, i32 0, i32 %1) #5
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %29, i32 1, i32 0, i32 %1) #5
  %32 = call float @llvm.amdgcn.interp.p1(float %28, i32 0, i32 0, i32 %1) #5
  %33 = call float @llvm.amdgcn.interp.p2(float %32, float %29, i32 0, i32 0, i32 %1) #5
  %34 = call <4 x float> @llvm.amdgcn.image.sample.c.2d.v4f32.f32(i32 15, float %19, float %33, float %31, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #6
  %35 = fptosi float %10 to i32
  %36 = sext i32 %35 to i64
  %37 = mul nsw i64 %36, 715827883
  %38 = ashr i64 %37, 32
  %39 = trunc i64 %38 to i32
  %40 = ashr i32 %39, 3
  %41 = lshr i32 %40, 31
  %42 = add nsw i32 %40, %41
  %43 = sitofp i32 %42 to float
  %44 = getelementptr i8, ptr addrspace(4) %23, i64 96, !amdgpu.uniform !0
  %45 = load <8 x i32>, ptr addrspace(4) %44, align 32, !invariant.load !0
  %46 = getelementptr i8, ptr addrspace(4) %23, i64 176, !amdgpu.uniform !0
  %47 = load <4 x i32>, ptr addrspace(4) %46, align 16, !invariant.load !0
  %48 = call <4 x float> @llvm.amdgcn.image.sample.c.2darray.v4f32.f32(i32 15, float %19, float %33, float %31, float %43, <8 x i32> %45, <4 x i32> %47, i1 false, i32 0, i32 0) #6
  %49 = fmul float %33, 4.000000e+00
  %50 = fmul float %31, 4.000000e+00
  %51 = fadd float %49, -2.000000e+00
  %52 = fadd float %50, -2.000000e+00
  %53 = getelementptr i8, ptr addrspace(4) %23, i64 192, !amdgpu.uniform !0
  %54 = load <8 x i32>, ptr addrspace(4) %53, align 32, !invariant.load !0
  %55 = getelementptr i8, ptr addrspace(4) %23, i64 272, !amdgpu.uniform !0
  %56 = load <4 x i32>, ptr addrspace(4) %55, align 16, !invariant.load !0
  %57 = call float @llvm.amdgcn.cubetc(float %51, float %52, float 0x3FECCCCCC0000000) #5
  %58 = call float @llvm.amdgcn.cubesc(float %51, float %52, float 0x3FECCCCCC0000000) #5
  %59 = call float @llvm.amdgcn.cubema(float %51, float %52, float 0x3FECCCCCC0000000) #5
  %60 = call float @llvm.amdgcn.cubeid(float %51, float %52, float 0x3FECCCCCC0000000) #5
  %61 = call float @llvm.fabs.f32(float %59) #5
  %62 = call float @llvm.amdgcn.rcp.f32(float %61) #5
  %63 = fmul float %58, %62
  %64 = fmul float %57, %62
  %65 = fadd float %63, 1.500000e+00
  %66 = fadd float %64, 1.500000e+00
  %67 = call <4 x float> @llvm.amdgcn.image.sample.c.cube.v4f32.f32(i32 15, float %19, float %65, float %66, float %60, <8 x i32> %54, <4 x i32> %56, i1 false, i32 0, i32 0) #6
  %68 = fadd float %33, 1.000000e+00
  %69 = fmul float %31, %68
  %70 = fmul float %33, %68
  %71 = fmul float %19, %68
  %72 = call float @llvm.amdgcn.rcp.f32(float %68) #5
  %73 = fmul float %69, %72
  %74 = fmul float %70, %72
  %75 = fmul float %71, %72
  %76 = call <4 x float> @llvm.amdgcn.image.sample.c.2d.v4f32.f32(i32 15, float %75, float %73, float %74, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #6
  %77 = extractelement <4 x float> %76, i64 0
  %78 = fneg float %33
  %79 = fneg float %31
  %80 = call <4 x float> @llvm.amdgcn.image.sample.c.2d.v4f32.f32(i32 15, float %19, float %78, float %79, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #5
  %81 = extractelement <4 x float> %80, i64 0
  %82 = fadd float %77, %81
  %83 = fmul float %82, 2.500000e-01
  %84 = fadd float %83, 5.000000e-01
  %85 = extractelement <4 x float> %34, i64 0
  %86 = extractelement <4 x float> %48, i64 0
  %87 = extractelement <4 x float> %67, i64 0
  %88 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %85, float %86) #5
  %89 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %87, float %84) #5
  %90 = bitcast <2 x half> %88 to <2 x i16>
  %91 = bitcast <2 x half> %89 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %90, <2 x i16> %91, i1 true, i1 true) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.c.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.c.2darray.v4f32.f32(i32 immarg, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubetc(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubesc(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubema(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.cubeid(float, float, float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.c.cube.v4f32.f32(i32 immarg, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
