; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = fptoui float %9 to i32
  %18 = fptoui float %10 to i32
  %19 = mul i32 %17, 37
  %20 = mul i32 %18, 101
  %21 = add i32 %19, %20
  %22 = and i32 %21, 255
  %23 = uitofp i32 %22 to float
  %24 = fmul float %23, 0x3F70101020000000
  %25 = bitcast float %24 to i32
  %26 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %25, i32 %25, i32 177, i32 15, i32 15, i1 false) #4
  %27 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %25, i32 %25, i32 78, i32 15, i32 15, i1 false) #4
  %28 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %25, i32 %25, i32 27, i32 15, i32 15, i1 false) #4
  %29 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %25, i32 %25, i32 170, i32 15, i32 15, i1 false) #4
  %30 = bitcast i32 %26 to float
  %31 = bitcast i32 %27 to float
  %32 = bitcast i32 %28 to float
  %33 = bitcast i32 %29 to float
  %34 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %30, float %31) #5
  %35 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %32, float %33) #5
  %36 = bitcast <2 x half> %34 to <2 x i16>
  %37 = bitcast <2 x half> %35 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %36, <2 x i16> %37, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { convergent nounwind readnone willreturn }
attributes #3 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #4 = { convergent nounwind readnone }
attributes #5 = { nounwind readnone }
attributes #6 = { nounwind }
