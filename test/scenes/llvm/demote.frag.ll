; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fptosi float %10 to i32
  %19 = fptosi float %11 to i32
  %20 = shl i32 %19, 1
  %21 = add i32 %20, %18
  %22 = sext i32 %21 to i64
  %23 = mul nsw i64 %22, 1717986919
  %24 = lshr i64 %23, 32
  %25 = trunc i64 %24 to i32
  %26 = ashr i32 %25, 1
  %27 = lshr i32 %26, 31
  %28 = add nsw i32 %26, %27
  %.neg = mul i32 %28, -5
  %29 = add i32 %.neg, %21
  %30 = add i32 %29, 5
  %31 = icmp sgt i32 %21, -1
  %32 = icmp eq i32 %29, 0
  %33 = or i1 %32, %31
  %34 = select i1 %33, i32 %29, i32 %30
  %35 = sext i32 %18 to i64
  %36 = mul nsw i64 %35, 715827883
  %37 = ashr i64 %36, 32
  %38 = trunc i64 %37 to i32
  %39 = lshr i32 %38, 31
  %40 = add i32 %39, %38
  %41 = sext i32 %19 to i64
  %42 = mul nsw i64 %41, 715827883
  %43 = ashr i64 %42, 32
  %44 = trunc i64 %43 to i32
  %45 = lshr i32 %44, 31
  %46 = add i32 %45, %44
  %47 = add i32 %40, %46
  %48 = and i32 %47, 3
  %49 = call i32 @llvm.umin.i32(i32 %34, i32 %48)
  %50 = icmp ne i32 %49, 0
  call void @llvm.amdgcn.wqm.demote(i1 %50) #8
  %51 = bitcast <2 x i32> %3 to <2 x float>
  %52 = extractelement <2 x float> %51, i64 0
  %53 = extractelement <2 x float> %51, i64 1
  %54 = call float @llvm.amdgcn.interp.p1(float %52, i32 0, i32 0, i32 %1) #9
  %55 = call float @llvm.amdgcn.interp.p2(float %54, float %53, i32 0, i32 0, i32 %1) #9
  %56 = fmul float %55, 2.000000e+00
  %57 = call float @llvm.amdgcn.interp.p1(float %52, i32 1, i32 0, i32 %1) #9
  %58 = call float @llvm.amdgcn.interp.p2(float %57, float %53, i32 1, i32 0, i32 %1) #9
  %59 = fmul float %58, 2.000000e+00
  %60 = ptrtoint ptr addrspace(6) %0 to i32
  %61 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %60, i64 0
  %62 = bitcast <2 x i32> %61 to i64
  %63 = inttoptr i64 %62 to ptr addrspace(4)
  %64 = load <8 x i32>, ptr addrspace(4) %63, align 32, !invariant.load !0
  %65 = getelementptr i8, ptr addrspace(4) %63, i64 80, !amdgpu.uniform !0
  %66 = load <4 x i32>, ptr addrspace(4) %65, align 16, !invariant.load !0
  %67 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %55, float %58, <8 x i32> %64, <4 x i32> %66, i1 false, i32 0, i32 0) #10
  %68 = extractelement <4 x float> %67, i64 0
  %69 = fmul float %68, 0x3FC99999A0000000
  %70 = extractelement <4 x float> %67, i64 1
  %71 = fmul float %70, 0x3FC99999A0000000
  %72 = fadd float %56, %69
  %73 = bitcast float %72 to i32
  %74 = fadd float %59, %71
  %75 = call i1 @llvm.amdgcn.live.mask() #11
  %76 = select i1 %75, i32 0, i32 1065353216
  %77 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %72, float %74, <8 x i32> %64, <4 x i32> %66, i1 false, i32 0, i32 0) #10
  %78 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %73, i32 %73, i32 160, i32 15, i32 15, i1 false) #10
  %79 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %73, i32 %73, i32 245, i32 15, i32 15, i1 false) #10
  %80 = bitcast i32 %78 to float
  %81 = bitcast i32 %79 to float
  %82 = fsub float %81, %80
  %83 = call float @llvm.amdgcn.wqm.f32(float %82) #8
  %84 = fmul float %83, 4.000000e+00
  %85 = fadd float %84, 5.000000e-01
  %86 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %76, i32 %76, i32 68, i32 15, i32 15, i1 false) #10
  %87 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %76, i32 %76, i32 238, i32 15, i32 15, i1 false) #10
  %88 = bitcast i32 %86 to float
  %89 = bitcast i32 %87 to float
  %90 = fsub float %89, %88
  %91 = call float @llvm.amdgcn.wqm.f32(float %90) #8
  %92 = call float @llvm.fabs.f32(float %91) #9
  %93 = extractelement <4 x float> %77, i64 0
  %94 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %93, float %85) #9
  %95 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %92, float 1.000000e+00) #9
  %96 = bitcast <2 x half> %94 to <2 x i16>
  %97 = bitcast <2 x half> %95 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %96, <2 x i16> %97, i1 true, i1 true) #8
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: inaccessiblememonly nounwind writeonly
declare void @llvm.amdgcn.wqm.demote(i1) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: inaccessiblememonly nounwind readonly willreturn
declare i1 @llvm.amdgcn.live.mask() #4

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #5

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #6

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #7

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.umin.i32(i32, i32) #6

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind writeonly }
attributes #3 = { nounwind readonly willreturn }
attributes #4 = { inaccessiblememonly nounwind readonly willreturn }
attributes #5 = { convergent nounwind readnone willreturn }
attributes #6 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #7 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #8 = { nounwind }
attributes #9 = { nounwind readnone }
attributes #10 = { convergent nounwind readnone }
attributes #11 = { inaccessiblememonly nounwind readonly }

!0 = !{}
