; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, <2 x i32> %4, <2 x i32> %5, <2 x i32> %6, <3 x i32> %7, <2 x i32> %8, <2 x i32> %9, <2 x i32> %10, float %11, float %12, float %13, float %14, float %15, i32 %16, i32 %17, i32 %18, i32 %19) #0 {
main_body:
  %20 = ptrtoint ptr addrspace(6) %0 to i32
  %21 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %20, i64 0
  %22 = bitcast <2 x i32> %21 to i64
  %23 = inttoptr i64 %22 to ptr addrspace(4)
  %24 = load <8 x i32>, ptr addrspace(4) %23, align 32, !invariant.load !0
  %25 = getelementptr i8, ptr addrspace(4) %23, i64 80, !amdgpu.uniform !0
  %26 = load <4 x i32>, ptr addrspace(4) %25, align 16, !invariant.load !0
  %27 = bitcast <2 x i32> %5 to <2 x float>
  %28 = extractelement <2 x float> %27, i64 0
  %29 = extractelement <2 x float> %27, i64 1
  %30 = call float @llvm.amdgcn.interp.p1(float %28, i32 1, i32 0, i32 %3) #4
  %31 = call float @llvm.amdgcn.interp.p2(float %30, float %29, i32 1, i32 0, i32 %3) #4
  %32 = call float @llvm.amdgcn.interp.p1(float %28, i32 0, i32 0, i32 %3) #4
  %33 = call float @llvm.amdgcn.interp.p2(float %32, float %29, i32 0, i32 0, i32 %3) #4
  %34 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %33, float %31, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #5
  %35 = bitcast <4 x float> %34 to <4 x i32>
  %36 = bitcast i32 %1 to float
  %37 = call <4 x float> @llvm.amdgcn.image.sample.b.2d.v4f32.f32.f32(i32 15, float %36, float %33, float %31, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #5
  %38 = bitcast <4 x float> %37 to <4 x i32>
  %39 = bitcast i32 %2 to float
  %40 = fmul float %39, %13
  %41 = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %33, float %31, float %40, <8 x i32> %24, <4 x i32> %26, i1 false, i32 0, i32 0) #4
  %42 = bitcast <4 x float> %41 to <4 x i32>
  %43 = fcmp olt float %12, 6.400000e+01
  %44 = extractelement <4 x i32> %38, i64 0
  %45 = extractelement <4 x i32> %42, i64 0
  %46 = select i1 %43, i32 %44, i32 %45
  %47 = extractelement <4 x i32> %38, i64 1
  %48 = extractelement <4 x i32> %42, i64 1
  %49 = select i1 %43, i32 %47, i32 %48
  %50 = extractelement <4 x i32> %38, i64 2
  %51 = extractelement <4 x i32> %42, i64 2
  %52 = select i1 %43, i32 %50, i32 %51
  %53 = extractelement <4 x i32> %38, i64 3
  %54 = extractelement <4 x i32> %42, i64 3
  %55 = select i1 %43, i32 %53, i32 %54
  %56 = fcmp olt float %12, 3.200000e+01
  %57 = extractelement <4 x i32> %35, i64 0
  %58 = select i1 %56, i32 %57, i32 %46
  %59 = extractelement <4 x i32> %35, i64 1
  %60 = select i1 %56, i32 %59, i32 %49
  %61 = extractelement <4 x i32> %35, i64 2
  %62 = select i1 %56, i32 %61, i32 %52
  %63 = extractelement <4 x i32> %35, i64 3
  %64 = select i1 %56, i32 %63, i32 %55
  %65 = bitcast i32 %58 to float
  %66 = bitcast i32 %60 to float
  %67 = bitcast i32 %62 to float
  %68 = bitcast i32 %64 to float
  %69 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %65, float %66) #4
  %70 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %67, float %68) #4
  %71 = bitcast <2 x half> %69 to <2 x i16>
  %72 = bitcast <2 x half> %70 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %71, <2 x i16> %72, i1 true, i1 true) #6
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

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.b.2d.v4f32.f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { convergent nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
