; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(i32 inreg %0, i32 %1, i32 %2, i32 %3, i32 %4) #0 {
main_body:
  %5 = add i32 %1, %0
  %6 = icmp eq i32 %5, 1
  %7 = select i1 %6, i32 1063256064, i32 -1086324736
  %8 = icmp eq i32 %5, 0
  %9 = select i1 %8, i32 1040187392, i32 %7
  %10 = sitofp i32 %5 to float
  %11 = fmul float %10, 1.250000e-01
  %12 = fadd float %11, 5.000000e-01
  %13 = select i1 %8, float 1.000000e+00, float 0.000000e+00
  %14 = select i1 %6, float 1.000000e+00, float 0.000000e+00
  %15 = icmp eq i32 %5, 2
  %16 = select i1 %15, float 1.000000e+00, float 0.000000e+00
  %17 = bitcast i32 %9 to float
  %18 = select i1 %8, float -8.750000e-01, float %12
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %17, float %18, float 0.000000e+00, float 1.000000e+00, i1 true, i1 false) #3
  call void @llvm.amdgcn.exp.f32(i32 32, i32 7, float %13, float %14, float %16, float undef, i1 false, i1 false) #3
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nounwind }
