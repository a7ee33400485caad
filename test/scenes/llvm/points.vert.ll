; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(i32 inreg %0, i32 %1, i32 %2, i32 %3, i32 %4) #0 {
main_body:
  %5 = add i32 %1, %0
  %6 = and i32 %5, 3
  %7 = sitofp i32 %6 to float
  %8 = fmul float %7, 5.000000e-01
  %9 = fadd float %8, -7.500000e-01
  %10 = call i32 @llvm.smax.i32(i32 %5, i32 -1)
  %11 = call i32 @llvm.smin.i32(i32 %10, i32 1)
  %12 = call i32 @llvm.abs.i32(i32 %5, i1 false)
  %13 = lshr i32 %12, 2
  %14 = mul nsw i32 %11, %13
  %15 = sitofp i32 %14 to float
  %16 = fmul float %15, 6.250000e-01
  %17 = fadd float %16, -6.250000e-01
  %18 = sext i32 %5 to i64
  %19 = mul nsw i64 %18, -1840700269
  %20 = lshr i64 %19, 32
  %21 = trunc i64 %20 to i32
  %22 = add i32 %5, %21
  %23 = ashr i32 %22, 2
  %24 = lshr i32 %23, 31
  %25 = add nsw i32 %23, %24
  %.neg = mul i32 %25, -7
  %26 = add i32 %.neg, %5
  %27 = icmp sgt i32 %5, -1
  %28 = icmp eq i32 %26, 0
  %29 = or i1 %28, %27
  %30 = shl i32 %26, 1
  %31 = add i32 %30, 14
  %32 = select i1 %29, i32 %30, i32 %31
  %33 = add i32 %32, 6
  %34 = sitofp i32 %33 to float
  %35 = sitofp i32 %5 to float
  %36 = fmul float %35, 0x3FB745D180000000
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %9, float %17, float 0.000000e+00, float 1.000000e+00, i1 false, i1 false) #4
  call void @llvm.amdgcn.exp.f32(i32 13, i32 1, float %34, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, i1 true, i1 false) #4
  call void @llvm.amdgcn.exp.f32(i32 32, i32 1, float %36, float undef, float undef, float undef, i1 false, i1 false) #4
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { nounwind }
