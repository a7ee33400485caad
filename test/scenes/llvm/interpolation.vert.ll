; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 %2, i32 %3, i32 %4, i32 %5) #0 {
main_body:
  %6 = add i32 %2, %1
  %7 = add i32 %6, 1
  %8 = xor i32 %6, -1
  %9 = load <4 x i32>, ptr addrspace(6) %0, align 4, !invariant.load !0
  %10 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 16, i32 0, i32 22, i32 0) #4
  %11 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 20, i32 0, i32 22, i32 0) #4
  %12 = bitcast i32 %10 to float
  %13 = bitcast i32 %11 to float
  %14 = bitcast i32 %7 to float
  %15 = bitcast i32 %8 to float
  %16 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 0, i32 0, i32 22, i32 0) #4
  %17 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 4, i32 0, i32 22, i32 0) #4
  %18 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 8, i32 0, i32 22, i32 0) #4
  %19 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %9, i32 %6, i32 12, i32 0, i32 22, i32 0) #4
  %20 = bitcast i32 %16 to float
  %21 = bitcast i32 %17 to float
  %22 = bitcast i32 %18 to float
  %23 = bitcast i32 %19 to float
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %20, float %21, float %22, float %23, i1 true, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 32, i32 1, float %12, float undef, float undef, float undef, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 33, i32 3, float %12, float %13, float undef, float undef, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 34, i32 3, float %14, float %15, float undef, float undef, i1 false, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 35, i32 1, float %13, float undef, float undef, float undef, i1 false, i1 false) #5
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
