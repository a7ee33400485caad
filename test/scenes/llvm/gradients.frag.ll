; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fmul float %10, 0x3F647AE140000000
  %19 = fmul float %11, 0x3F747AE140000000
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
  %30 = call float @llvm.amdgcn.interp.p1(float %28, i32 0, i32 0, i32 %1) #6
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %29, i32 0, i32 0, i32 %1) #6
  %32 = bitcast float %31 to i32
  %33 = call float @llvm.amdgcn.interp.p1(float %28, i32 1, i32 0, i32 %1) #6
  %34 = call float @llvm.amdgcn.interp.p2(float %33, float %29, i32 1, i32 0, i32 %1) #6
  %35 = bitcast float %34 to i32
  %36 = call <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f32(i32 15, float %18, float 0x3F847AE140000000, float 0xBF947AE140000000, float %19, float %31, float %34, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #6
  %37 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %32, i32 %32, i32 160, i32 15, i32 15, i1 false) #7
  %38 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %32, i32 %32, i32 245, i32 15, i32 15, i1 false) #7
  %39 = bitcast i32 %37 to float
  %40 = bitcast i32 %38 to float
  %41 = fsub float %40, %39
  %42 = call float @llvm.amdgcn.wqm.f32(float %41) #8
  %43 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %35, i32 %35, i32 160, i32 15, i32 15, i1 false) #7
  %44 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %35, i32 %35, i32 245, i32 15, i32 15, i1 false) #7
  %45 = bitcast i32 %43 to float
  %46 = bitcast i32 %44 to float
  %47 = fsub float %46, %45
  %48 = call float @llvm.amdgcn.wqm.f32(float %47) #8
  %49 = fmul float %42, 3.000000e+00
  %50 = fmul float %48, 3.000000e+00
  %51 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %32, i32 %32, i32 68, i32 15, i32 15, i1 false) #7
  %52 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %32, i32 %32, i32 238, i32 15, i32 15, i1 false) #7
  %53 = bitcast i32 %51 to float
  %54 = bitcast i32 %52 to float
  %55 = fsub float %54, %53
  %56 = call float @llvm.amdgcn.wqm.f32(float %55) #8
  %57 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %35, i32 %35, i32 68, i32 15, i32 15, i1 false) #7
  %58 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %35, i32 %35, i32 238, i32 15, i32 15, i1 false) #7
  %59 = bitcast i32 %57 to float
  %60 = bitcast i32 %58 to float
  %61 = fsub float %60, %59
  %62 = call float @llvm.amdgcn.wqm.f32(float %61) #8
  %63 = fmul float %56, 2.000000e+00
  %64 = fmul float %62, 2.000000e+00
  %65 = call <4 x float> @llvm.amdgcn.image.sample.d.o.2d.v4f32.f32.f32(i32 15, i32 16130, float %49, float %50, float %63, float %64, float %31, float %34, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #6
  %66 = fmul float %10, 0x3F547AE140000000
  %67 = getelementptr i8, ptr addrspace(4) %23, i64 96, !amdgpu.uniform !0
  %68 = load <8 x i32>, ptr addrspace(4) %67, align 32, !invariant.load !0
  %69 = getelementptr i8, ptr addrspace(4) %23, i64 176, !amdgpu.uniform !0
  %70 = load <4 x i32>, ptr addrspace(4) %69, align 16, !invariant.load !0
  %71 = call <4 x float> @llvm.amdgcn.image.sample.d.2darray.v4f32.f32.f32(i32 15, float 0xBF947AE140000000, float %19, float %66, float 0x3F747AE140000000, float %31, float %34, float 1.000000e+00, <8 x i32> %68, <4 x i32> %70, i1 false, i32 0, i32 0) #6
  %72 = extractelement <4 x float> %36, i64 0
  %73 = extractelement <4 x float> %65, i64 1
  %74 = extractelement <4 x float> %71, i64 2
  %75 = extractelement <4 x float> %71, i64 3
  %76 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %72, float %73) #6
  %77 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %74, float %75) #6
  %78 = bitcast <2 x half> %76 to <2 x i16>
  %79 = bitcast <2 x half> %77 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %78, <2 x i16> %79, i1 true, i1 true) #8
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
declare <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f32(i32 immarg, float, float, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.d.o.2d.v4f32.f32.f32(i32 immarg, i32, float, float, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #4

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.d.2darray.v4f32.f32.f32(i32 immarg, float, float, float, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #5

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #6 = { nounwind readnone }
attributes #7 = { convergent nounwind readnone }
attributes #8 = { nounwind }

!0 = !{}
