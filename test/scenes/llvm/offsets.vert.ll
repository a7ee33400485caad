; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 %2, i32 %3, i32 %4, i32 %5) #0 {
main_body:
  %6 = add i32 %2, %1
  %7 = load <4 x i32>, ptr addrspace(6) %0, align 4, !invariant.load !0
  %8 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 16, i32 0, i32 22, i32 0) #4
  %9 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 20, i32 0, i32 22, i32 0) #4
  %10 = bitcast i32 %8 to float
  %11 = bitcast i32 %9 to float
  %12 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 0, i32 0, i32 22, i32 0) #4
  %13 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 4, i32 0, i32 22, i32 0) #4
  %14 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 8, i32 0, i32 22, i32 0) #4
  %15 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %7, i32 %6, i32 12, i32 0, i32 22, i32 0) #4
  %16 = bitcast i32 %12 to float
  %17 = bitcast i32 %13 to float
  %18 = bitcast i32 %14 to float
  %19 = bitcast i32 %15 to float
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %16, float %17, float %18, float %19, i1 true, i1 false) #5
  call void @llvm.amdgcn.exp.f32(i32 32, i32 3, float %10, float %11, float undef, float undef, i1 false, i1 false) #5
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
