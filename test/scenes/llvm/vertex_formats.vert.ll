; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 %2, i32 %3, i32 %4, i32 %5) #0 {
main_body:
  %6 = add i32 %2, %1
  %7 = getelementptr inbounds <4 x i32>, ptr addrspace(6) %0, i32 1, !amdgpu.uniform !0
  %8 = load <4 x i32>, ptr addrspace(6) %7, align 4, !invariant.load !0
  %9 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 2, i32 0, i32 11, i32 0) #4
  %10 = uitofp i32 %9 to float
  %11 = fmul float %10, 0x3EF179ECA0000000
  %12 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 4, i32 0, i32 6, i32 0) #4
  %13 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 7, i32 0, i32 6, i32 0) #4
  %14 = sitofp i32 %12 to float
  %15 = sitofp i32 %13 to float
  %16 = fmul float %14, 3.906250e-03
  %17 = fmul float %15, 3.906250e-03
  %18 = fadd float %16, 5.000000e-01
  %19 = fadd float %17, 5.000000e-01
  %20 = load <4 x i32>, ptr addrspace(6) %0, align 4, !invariant.load !0
  %21 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 4, i32 0, i32 1, i32 0) #4
  %22 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 5, i32 0, i32 1, i32 0) #4
  %23 = bitcast i32 %21 to float
  %24 = bitcast i32 %22 to float
  %25 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 8, i32 0, i32 1, i32 0) #4
  %26 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 10, i32 0, i32 1, i32 0) #4
  %27 = bitcast i32 %26 to float
  %28 = bitcast i32 %25 to float
  %29 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 8, i32 0, i32 13, i32 0) #4
  %30 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 10, i32 0, i32 13, i32 0) #4
  %31 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 12, i32 0, i32 13, i32 0) #4
  %32 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 14, i32 0, i32 13, i32 0) #4
  %33 = bitcast i32 %29 to float
  %34 = bitcast i32 %30 to float
  %35 = bitcast i32 %31 to float
  %36 = bitcast i32 %32 to float
  %37 = call <4 x i32> @llvm.amdgcn.struct.tbuffer.load.v4i32(<4 x i32> %20, i32 %6, i32 16, i32 0, i32 50, i32 0) #4
  %bc = bitcast <4 x i32> %37 to <4 x float>
  %38 = extractelement <4 x float> %bc, i64 0
  %bc1 = bitcast <4 x i32> %37 to <4 x float>
  %39 = extractelement <4 x float> %bc1, i64 1
  %bc2 = bitcast <4 x i32> %37 to <4 x float>
  %40 = extractelement <4 x float> %bc2, i64 2
  %bc3 = bitcast <4 x i32> %37 to <4 x float>
  %41 = extractelement <4 x float> %bc3, i64 3
  %42 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %6, i32 12, i32 0, i32 22, i32 0) #4
  %43 = bitcast i32 %42 to float
  %44 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 0, i32 0, i32 8, i32 0) #4
  %45 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %20, i32 %6, i32 2, i32 0, i32 8, i32 0) #4
  %46 = bitcast i32 %44 to float
  %47 = bitcast i32 %45 to float
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %46, float %47, float 0.000000e+00, float 1.000000e+00, i1 true, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 32, i32 15, float %23, float %24, float %27, float %28, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 33, i32 15, float %33, float %34, float %35, float %36, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 34, i32 15, float %38, float %39, float %40, float %41, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 35, i32 15, float %11, float %18, float %19, float %43, i1 false, i1 false) #5
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readonly willreturn
declare i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32>, i32, i32, i32, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x i32> @llvm.amdgcn.struct.tbuffer.load.v4i32(<4 x i32>, i32, i32, i32, i32 immarg, i32 immarg) #2

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { nounwind }

!0 = !{}
