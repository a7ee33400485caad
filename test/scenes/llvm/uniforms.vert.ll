; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_vs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %2, i32 inreg %3, i32 %4, i32 %5, i32 %6, i32 %7) #0 {
main_body:
  %8 = ptrtoint ptr addrspace(6) %2 to i32
  %9 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %8, i64 0
  %10 = bitcast <2 x i32> %9 to i64
  %11 = inttoptr i64 %10 to ptr addrspace(4)
  %12 = load <4 x i32>, ptr addrspace(4) %11, align 16, !invariant.load !0
  %13 = add i32 %4, %1
  %14 = load <4 x i32>, ptr addrspace(6) %0, align 4, !invariant.load !0
  %15 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 0, i32 0, i32 22, i32 0) #6
  %16 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 4, i32 0, i32 22, i32 0) #6
  %17 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 8, i32 0, i32 22, i32 0) #6
  %18 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 12, i32 0, i32 22, i32 0) #6
  %19 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 48, i32 0) #6
  %20 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 52, i32 0) #6
  %21 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 56, i32 0) #6
  %22 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 60, i32 0) #6
  %23 = bitcast i32 %18 to float
  %24 = fmul float %19, %23
  %25 = fmul float %20, %23
  %26 = fmul float %21, %23
  %27 = fmul float %22, %23
  %28 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 32, i32 0) #6
  %29 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 36, i32 0) #6
  %30 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 40, i32 0) #6
  %31 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 44, i32 0) #6
  %32 = bitcast i32 %17 to float
  %33 = call float @llvm.fma.f32(float %28, float %32, float %24) #6
  %34 = call float @llvm.fma.f32(float %29, float %32, float %25) #6
  %35 = call float @llvm.fma.f32(float %30, float %32, float %26) #6
  %36 = call float @llvm.fma.f32(float %31, float %32, float %27) #6
  %37 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 16, i32 0) #6
  %38 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 20, i32 0) #6
  %39 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 24, i32 0) #6
  %40 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 28, i32 0) #6
  %41 = bitcast i32 %16 to float
  %42 = call float @llvm.fma.f32(float %37, float %41, float %33) #6
  %43 = call float @llvm.fma.f32(float %38, float %41, float %34) #6
  %44 = call float @llvm.fma.f32(float %39, float %41, float %35) #6
  %45 = call float @llvm.fma.f32(float %40, float %41, float %36) #6
  %46 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 0, i32 0) #6
  %47 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 4, i32 0) #6
  %48 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 8, i32 0) #6
  %49 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 12, i32 0) #6
  %50 = bitcast i32 %15 to float
  %51 = call float @llvm.fma.f32(float %46, float %50, float %42) #6
  %52 = call float @llvm.fma.f32(float %47, float %50, float %43) #6
  %53 = call float @llvm.fma.f32(float %48, float %50, float %44) #6
  %54 = call float @llvm.fma.f32(float %49, float %50, float %45) #6
  %55 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 16, i32 0, i32 22, i32 0) #6
  %56 = call i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32> %14, i32 %13, i32 20, i32 0, i32 22, i32 0) #6
  %57 = bitcast i32 %55 to float
  %58 = bitcast i32 %3 to float
  %59 = fmul float %57, %58
  %60 = bitcast i32 %56 to float
  %61 = fmul float %60, %58
  %62 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 64, i32 0) #6
  %63 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %12, i32 68, i32 0) #6
  %64 = fadd float %59, %62
  %65 = fadd float %61, %63
  call void @llvm.amdgcn.exp.f32(i32 12, i32 15, float %51, float %52, float %53, float %54, i1 true, i1 false) #7
  call void @llvm.amdgcn.exp.f32(i32 32, i32 3, float %64, float %65, float undef, float undef, i1 false, i1 false) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readonly willreturn
declare i32 @llvm.amdgcn.struct.tbuffer.load.i32(<4 x i32>, i32, i32, i32, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone willreturn
declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #4

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #5

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { nounwind readnone willreturn }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #6 = { nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
