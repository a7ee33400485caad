; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(i32 inreg %0, i32 inreg %1, ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %2, i32 %3, i32 %4, i32 %5, i32 %6) #0 {
main_body:
  %7 = add i32 %3, %0
  %8 = call i32 @llvm.smax.i32(i32 %7, i32 -1)
  %9 = call i32 @llvm.smin.i32(i32 %8, i32 1)
  %10 = call i32 @llvm.abs.i32(i32 %7, i1 false)
  %11 = lshr i32 %10, 1
  %12 = mul i32 %9, %11
  %13 = add i32 %6, %1
  %14 = and i32 %7, 1
  %15 = add i32 %13, %14
  %16 = sitofp i32 %12 to float
  %17 = fmul float %16, 1.250000e-01
  %18 = fadd float %17, -1.000000e+00
  %19 = ptrtoint ptr addrspace(6) %2 to i32
  %20 = shl i32 %15, 2
  %21 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %19, i64 0
  %22 = bitcast <2 x i32> %21 to i64
  %23 = inttoptr i64 %22 to ptr addrspace(4)
  %24 = getelementptr i8, ptr addrspace(4) %23, i64 96, !amdgpu.uniform !0
  %25 = load <4 x i32>, ptr addrspace(4) %24, align 16, !invariant.load !0
  %26 = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %25, i32 %20, i32 0, i32 0) #5
  %bc = bitcast float %26 to <1 x float>
  %27 = extractelement <1 x float> %bc, i64 0
  %28 = fadd float %18, %27
  %29 = sitofp i32 %15 to float
  %30 = fmul float %29, 2.500000e-01
  %31 = fadd float %30, -1.000000e+00
  %32 = fmul float %16, 6.250000e-02
  %33 = fmul float %29, 1.250000e-01
  %34 = load <8 x i32>, ptr addrspace(4) %23, align 32, !invariant.load !0
  %35 = getelementptr i8, ptr addrspace(4) %23, i64 80, !amdgpu.uniform !0
  %36 = load <4 x i32>, ptr addrspace(4) %35, align 16, !invariant.load !0
  %37 = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %32, float %33, float 5.000000e-01, <8 x i32> %34, <4 x i32> %36, i1 false, i32 0, i32 0) #5
  %38 = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %12, i32 %15, <8 x i32> %34, i32 0, i32 0) #5
  %39 = extractelement <4 x float> %37, i64 0
  %40 = extractelement <4 x float> %37, i64 1
  %41 = extractelement <4 x float> %38, i64 2
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %28, float %31, float 0.000000e+00, float 1.000000e+00, i1 true, i1 false) #6
  call void @llvm.amdgcn.exp.f32(i32 32, i32 7, float %39, float %40, float %41, float undef, i1 false, i1 false) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readonly willreturn
declare float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32>, i32, i32, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #3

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
attributes #6 = { nounwind }

!0 = !{}
