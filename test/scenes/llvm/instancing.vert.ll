; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 %3, i32 %4, i32 %5, i32 %6) #0 {
main_body:
  %7 = add i32 %3, %1
  %8 = load <4 x i32>, ptr addrspace(6) %0, align 4, !invariant.load !0
  %9 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %7, i32 0, i32 0, i32 22, i32 0) #4
  %10 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %8, i32 %7, i32 4, i32 0, i32 22, i32 0) #4
  %11 = add i32 %2, %6
  %12 = getelementptr inbounds <4 x i32>, ptr addrspace(6) %0, i32 1, !amdgpu.uniform !0
  %13 = load <4 x i32>, ptr addrspace(6) %12, align 4, !invariant.load !0
  %14 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %13, i32 %11, i32 0, i32 0, i32 22, i32 0) #4
  %15 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %13, i32 %11, i32 4, i32 0, i32 22, i32 0) #4
  %16 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %13, i32 %11, i32 8, i32 0, i32 22, i32 0) #4
  %17 = bitcast i32 %9 to float
  %18 = bitcast i32 %16 to float
  %19 = fmul float %17, %18
  %20 = bitcast i32 %10 to float
  %21 = fmul float %20, %18
  %22 = bitcast i32 %14 to float
  %23 = fadd float %19, %22
  %24 = bitcast i32 %15 to float
  %25 = fadd float %21, %24
  %26 = sitofp i32 %11 to float
  %27 = fmul float %26, 1.250000e-01
  %28 = sitofp i32 %7 to float
  %29 = fmul float %28, 0x3FC5555560000000
  %30 = shl i32 %1, 1
  %31 = add i32 %30, %2
  %32 = sitofp i32 %31 to float
  %33 = fmul float %32, 1.250000e-01
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %23, float %25, float 0.000000e+00, float 1.000000e+00, i1 true, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 32, i32 7, float %27, float %29, float %33, float undef, i1 false, i1 false) #5
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readonly willreturn
declare i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32>, i32, i32, i32, i32 immarg, i32 immarg) #2

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { nounwind readnone }
attributes #5 = { nounwind }

!0 = !{}
