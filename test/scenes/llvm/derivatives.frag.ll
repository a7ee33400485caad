; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = fmul float %9, 1.562500e-02
  %18 = fmul float %17, %10
  %19 = call float @llvm.amdgcn.fract.f32(float %18) #5
  %20 = bitcast <2 x i32> %2 to <2 x float>
  %21 = extractelement <2 x float> %20, i64 0
  %22 = extractelement <2 x float> %20, i64 1
  %23 = call float @llvm.amdgcn.interp.p1(float %21, i32 1, i32 0, i32 %0) #5
  %24 = call float @llvm.amdgcn.interp.p2(float %23, float %22, i32 1, i32 0, i32 %0) #5
  %25 = call float @llvm.amdgcn.interp.p1(float %21, i32 0, i32 0, i32 %0) #5
  %26 = call float @llvm.amdgcn.interp.p2(float %25, float %22, i32 0, i32 0, i32 %0) #5
  %27 = fmul float %26, %24
  %28 = fadd float %19, %27
  %29 = bitcast float %28 to i32
  %30 = fmul float %10, 1.250000e-01
  %31 = fmul float %9, 1.250000e-01
  %32 = call float @llvm.floor.f32(float %30) #5
  %33 = call float @llvm.floor.f32(float %31) #5
  %34 = fmul float %32, 6.250000e-02
  %35 = fmul float %33, 6.250000e-02
  %36 = fadd float %34, -2.500000e-01
  %37 = fadd float %35, -2.500000e-01
  %38 = fmul float %37, %10
  %39 = call float @llvm.fma.f32(float %9, float %36, float %38) #5
  %40 = bitcast float %39 to i32
  %41 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %29, i32 %29, i32 160, i32 15, i32 15, i1 false) #6
  %42 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %29, i32 %29, i32 245, i32 15, i32 15, i1 false) #6
  %43 = bitcast i32 %41 to float
  %44 = bitcast i32 %42 to float
  %45 = fsub float %44, %43
  %46 = call float @llvm.amdgcn.wqm.f32(float %45) #7
  %47 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %29, i32 %29, i32 68, i32 15, i32 15, i1 false) #6
  %48 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %29, i32 %29, i32 238, i32 15, i32 15, i1 false) #6
  %49 = bitcast i32 %47 to float
  %50 = bitcast i32 %48 to float
  %51 = fsub float %50, %49
  %52 = call float @llvm.amdgcn.wqm.f32(float %51) #7
  %53 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %40, i32 %40, i32 0, i32 15, i32 15, i1 false) #6
  %54 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %40, i32 %40, i32 85, i32 15, i32 15, i1 false) #6
  %55 = bitcast i32 %53 to float
  %56 = bitcast i32 %54 to float
  %57 = fsub float %56, %55
  %58 = call float @llvm.amdgcn.wqm.f32(float %57) #7
  %59 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %40, i32 %40, i32 170, i32 15, i32 15, i1 false) #6
  %60 = bitcast i32 %59 to float
  %61 = fsub float %60, %55
  %62 = call float @llvm.amdgcn.wqm.f32(float %61) #7
  %63 = fmul float %46, 5.000000e-01
  %64 = fmul float %52, 5.000000e-01
  %65 = fmul float %58, 5.000000e-01
  %66 = fmul float %62, 5.000000e-01
  %67 = fadd float %63, 5.000000e-01
  %68 = fadd float %64, 5.000000e-01
  %69 = fadd float %65, 5.000000e-01
  %70 = fadd float %66, 5.000000e-01
  %71 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %67, float %68) #5
  %72 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %69, float %70) #5
  %73 = bitcast <2 x half> %71 to <2 x i16>
  %74 = bitcast <2 x half> %72 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %73, <2 x i16> %74, i1 true, i1 true) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fract.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.floor.f32(float) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #2

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }
