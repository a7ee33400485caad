; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = fcmp uge float %9, 2.400000e+01
  br i1 %17, label %if1, label %else2

if1:                                              ; preds = %main_body
  %18 = bitcast <2 x i32> %2 to <2 x float>
  %19 = extractelement <2 x float> %18, i64 0
  %20 = extractelement <2 x float> %18, i64 1
  %21 = call float @llvm.amdgcn.interp.p1(float %19, i32 0, i32 3, i32 %0) #3
  %22 = call float @llvm.amdgcn.interp.p2(float %21, float %20, i32 0, i32 3, i32 %0) #3
  %23 = fcmp olt float %9, 7.200000e+01
  %24 = call float @llvm.amdgcn.interp.p1(float %19, i32 0, i32 2, i32 %0) #3
  %25 = call float @llvm.amdgcn.interp.p2(float %24, float %20, i32 0, i32 2, i32 %0) #3
  %.v = select i1 %23, float %25, float %22
  %26 = call float @llvm.amdgcn.interp.p1(float %19, i32 1, i32 3, i32 %0) #3
  %27 = call float @llvm.amdgcn.interp.p2(float %26, float %20, i32 1, i32 3, i32 %0) #3
  %28 = call float @llvm.amdgcn.interp.p1(float %19, i32 1, i32 2, i32 %0) #3
  %29 = call float @llvm.amdgcn.interp.p2(float %28, float %20, i32 1, i32 2, i32 %0) #3
  %.v1 = select i1 %23, float %29, float %27
  %30 = call float @llvm.amdgcn.interp.p1(float %19, i32 2, i32 3, i32 %0) #3
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %20, i32 2, i32 3, i32 %0) #3
  %32 = call float @llvm.amdgcn.interp.p1(float %19, i32 2, i32 2, i32 %0) #3
  %33 = call float @llvm.amdgcn.interp.p2(float %32, float %20, i32 2, i32 2, i32 %0) #3
  %.v2 = select i1 %23, float %33, float %31
  %34 = call float @llvm.amdgcn.interp.p1(float %19, i32 3, i32 3, i32 %0) #3
  %35 = call float @llvm.amdgcn.interp.p2(float %34, float %20, i32 3, i32 3, i32 %0) #3
  %36 = call float @llvm.amdgcn.interp.p1(float %19, i32 3, i32 2, i32 %0) #3
  %37 = call float @llvm.amdgcn.interp.p2(float %36, float %20, i32 3, i32 2, i32 %0) #3
  %.v3 = select i1 %23, float %37, float %35
  %38 = call float @llvm.amdgcn.interp.p1(float %19, i32 0, i32 1, i32 %0) #3
  %39 = call float @llvm.amdgcn.interp.p2(float %38, float %20, i32 0, i32 1, i32 %0) #3
  %40 = fcmp olt float %9, 4.800000e+01
  %.v4 = select i1 %40, float %39, float %.v
  %41 = call float @llvm.amdgcn.interp.p1(float %19, i32 1, i32 1, i32 %0) #3
  %42 = call float @llvm.amdgcn.interp.p2(float %41, float %20, i32 1, i32 1, i32 %0) #3
  %.v5 = select i1 %40, float %42, float %.v1
  %43 = call float @llvm.amdgcn.interp.p1(float %19, i32 2, i32 1, i32 %0) #3
  %44 = call float @llvm.amdgcn.interp.p2(float %43, float %20, i32 2, i32 1, i32 %0) #3
  %.v7 = select i1 %40, float %44, float %.v2
  %45 = call float @llvm.amdgcn.interp.p1(float %19, i32 3, i32 1, i32 %0) #3
  %46 = call float @llvm.amdgcn.interp.p2(float %45, float %20, i32 3, i32 1, i32 %0) #3
  %.v9 = select i1 %40, float %46, float %.v3
  br label %endif1

else2:                                            ; preds = %main_body
  %47 = bitcast <2 x i32> %2 to <2 x float>
  %48 = extractelement <2 x float> %47, i64 0
  %49 = extractelement <2 x float> %47, i64 1
  %50 = call float @llvm.amdgcn.interp.p1(float %48, i32 2, i32 0, i32 %0) #3
  %51 = call float @llvm.amdgcn.interp.p2(float %50, float %49, i32 2, i32 0, i32 %0) #3
  %52 = call float @llvm.amdgcn.interp.p1(float %48, i32 3, i32 0, i32 %0) #3
  %53 = call float @llvm.amdgcn.interp.p2(float %52, float %49, i32 3, i32 0, i32 %0) #3
  %54 = call float @llvm.amdgcn.interp.p1(float %48, i32 0, i32 0, i32 %0) #3
  %55 = call float @llvm.amdgcn.interp.p2(float %54, float %49, i32 0, i32 0, i32 %0) #3
  %56 = call float @llvm.amdgcn.interp.p1(float %48, i32 1, i32 0, i32 %0) #3
  %57 = call float @llvm.amdgcn.interp.p2(float %56, float %49, i32 1, i32 0, i32 %0) #3
  br label %endif1

endif1:                                           ; preds = %else2, %if1
  %.in = phi float [ %55, %else2 ], [ %.v4, %if1 ]
  %.in6 = phi float [ %57, %else2 ], [ %.v5, %if1 ]
  %.in8 = phi float [ %51, %else2 ], [ %.v7, %if1 ]
  %.in10 = phi float [ %53, %else2 ], [ %.v9, %if1 ]
  %58 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %.in, float %.in6) #3
  %59 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %.in8, float %.in10) #3
  %60 = bitcast <2 x half> %58 to <2 x i16>
  %61 = bitcast <2 x half> %59 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %60, <2 x i16> %61, i1 true, i1 true) #4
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

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nounwind readnone }
attributes #4 = { nounwind }
