; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, i32 inreg %4, i32 inreg %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, <3 x i32> %9, <2 x i32> %10, <2 x i32> %11, <2 x i32> %12, float %13, float %14, float %15, float %16, float %17, i32 %18, i32 %19, i32 %20, i32 %21) #0 {
main_body:
  %22 = ptrtoint ptr addrspace(6) %0 to i32
  %23 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %22, i64 0
  %24 = bitcast <2 x i32> %23 to i64
  %25 = inttoptr i64 %24 to ptr addrspace(4)
  %26 = load <8 x i32>, ptr addrspace(4) %25, align 32, !invariant.load !0
  %27 = getelementptr i8, ptr addrspace(4) %25, i64 80, !amdgpu.uniform !0
  %28 = load <4 x i32>, ptr addrspace(4) %27, align 16, !invariant.load !0
  %29 = bitcast <2 x i32> %7 to <2 x float>
  %30 = extractelement <2 x float> %29, i64 0
  %31 = extractelement <2 x float> %29, i64 1
  %32 = call float @llvm.amdgcn.interp.p1(float %30, i32 1, i32 0, i32 %5) #7
  %33 = call float @llvm.amdgcn.interp.p2(float %32, float %31, i32 1, i32 0, i32 %5) #7
  %34 = call float @llvm.amdgcn.interp.p1(float %30, i32 0, i32 0, i32 %5) #7
  %35 = call float @llvm.amdgcn.interp.p2(float %34, float %31, i32 0, i32 0, i32 %5) #7
  %36 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %35, float %33, <8 x i32> %26, <4 x i32> %28, i1 false, i32 0, i32 0) #8
  %37 = bitcast <4 x float> %36 to <4 x i32>
  %38 = extractelement <4 x i32> %37, i64 3
  %39 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 68, i32 15, i32 15, i1 false) #8
  %40 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 238, i32 15, i32 15, i1 false) #8
  %41 = bitcast i32 %39 to float
  %42 = bitcast i32 %40 to float
  %43 = fsub float %42, %41
  %44 = call float @llvm.amdgcn.wqm.f32(float %43) #5
  %45 = call float @llvm.fabs.f32(float %44) #7
  %46 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 160, i32 15, i32 15, i1 false) #8
  %47 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 245, i32 15, i32 15, i1 false) #8
  %48 = bitcast i32 %46 to float
  %49 = bitcast i32 %47 to float
  %50 = fsub float %49, %48
  %51 = call float @llvm.amdgcn.wqm.f32(float %50) #5
  %52 = call float @llvm.fabs.f32(float %51) #7
  %53 = fadd float %52, %45
  %54 = bitcast i32 %38 to float
  %55 = bitcast i32 %4 to float
  %56 = fcmp uge float %54, %55
  call void @llvm.amdgcn.kill(i1 %56) #5
  %57 = fsub float %54, %55
  %58 = fmul float %53, 3.000000e+00
  %59 = fadd float %58, 0x3FA99999A0000000
  %60 = call float @llvm.amdgcn.rcp.f32(float %59) #7
  %61 = fmul float %57, %60
  %62 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %61) #7
  %63 = extractelement <4 x float> %36, i64 0
  %64 = bitcast i32 %1 to float
  %65 = fsub float %63, %64
  %66 = fmul float %62, %65
  %67 = fadd float %66, %64
  %68 = extractelement <4 x float> %36, i64 1
  %69 = bitcast i32 %2 to float
  %70 = fsub float %68, %69
  %71 = fmul float %62, %70
  %72 = fadd float %71, %69
  %73 = extractelement <4 x float> %36, i64 2
  %74 = bitcast i32 %3 to float
  %75 = fsub float %73, %74
  %76 = fmul float %62, %75
  %77 = fadd float %76, %74
  %78 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %67, float %72) #7
  %79 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %77, float 1.000000e+00) #7
  %80 = bitcast <2 x half> %78 to <2 x i16>
  %81 = bitcast <2 x half> %79 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %80, <2 x i16> %81, i1 true, i1 true) #5
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #4

; Function Attrs: nounwind
declare void @llvm.amdgcn.kill(i1) #5

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fmed3.f32(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #6

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { nounwind }
attributes #6 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #7 = { nounwind readnone }
attributes #8 = { convergent nounwind readnone }

!0 = !{}
