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
  %34 = fptosi float %10 to i32
  %35 = call i32 @llvm.smax.i32(i32 %34, i32 -1)
  %36 = call i32 @llvm.smin.i32(i32 %35, i32 1)
  %37 = call i32 @llvm.abs.i32(i32 %34, i1 false)
  %38 = lshr i32 %37, 3
  %39 = mul nsw i32 %36, %38
  %40 = sext i32 %39 to i64
  %41 = mul nsw i64 %40, 1431655766
  %42 = lshr i64 %41, 32
  %43 = trunc i64 %42 to i32
  %44 = lshr i32 %43, 31
  %45 = add i32 %44, %43
  %.neg = mul i32 %45, -3
  %46 = add i32 %.neg, %39
  %47 = add i32 %46, 3
  %48 = icmp sgt i32 %39, -1
  %49 = icmp eq i32 %46, 0
  %50 = or i1 %49, %48
  %51 = select i1 %50, i32 %46, i32 %47
  %52 = sitofp i32 %51 to float
  %53 = ptrtoint ptr addrspace(6) %0 to i32
  %54 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %53, i64 0
  %55 = bitcast <2 x i32> %54 to i64
  %56 = inttoptr i64 %55 to ptr addrspace(4)
  %57 = load <8 x i32>, ptr addrspace(4) %56, align 32, !invariant.load !0
  %58 = getelementptr i8, ptr addrspace(4) %56, i64 80, !amdgpu.uniform !0
  %59 = load <4 x i32>, ptr addrspace(4) %58, align 16, !invariant.load !0
  %60 = call float @llvm.amdgcn.cubetc(float %29, float %30, float %33) #5
  %61 = call float @llvm.amdgcn.cubesc(float %29, float %30, float %33) #5
  %62 = call float @llvm.amdgcn.cubema(float %29, float %30, float %33) #5
  %63 = call float @llvm.amdgcn.cubeid(float %29, float %30, float %33) #5
  %64 = call float @llvm.fabs.f32(float %62) #5
  %65 = call float @llvm.amdgcn.rcp.f32(float %64) #5
  %66 = fmul float %61, %65
  %67 = fmul float %60, %65
  %68 = fadd float %66, 1.500000e+00
  %69 = fadd float %67, 1.500000e+00
  %70 = call float @llvm.fma.f32(float %52, float 8.000000e+00, float %63) #5
  %71 = call <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f32(i32 15, float %68, float %69, float %70, <8 x i32> %57, <4 x i32> %59, i1 false, i32 0, i32 0) #5
  %72 = extractelement <4 x float> %71, i64 0
  %73 = extractelement <4 x float> %71, i64 1
  %74 = extractelement <4 x float> %71, i64 2
  %75 = extractelement <4 x float> %71, i64 3
  %76 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %72, float %73) #5
  %77 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %74, float %75) #5
  %78 = bitcast <2 x half> %76 to <2 x i16>
  %79 = bitcast <2 x half> %77 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %78, <2 x i16> %79, i1 true, i1 true) #6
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
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #2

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

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.cube.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { nounwind readonly willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
