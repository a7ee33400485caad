; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(i32 inreg %0, <2 x i32> %1, <2 x i32> %2, <2 x i32> %3, <3 x i32> %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, float %8, float %9, float %10, float %11, float %12, i32 %13, i32 %14, i32 %15, i32 %16) #0 {
main_body:
  %17 = fptosi float %9 to i32
  %18 = fptosi float %10 to i32
  %19 = bitcast <2 x i32> %2 to <2 x float>
  %20 = extractelement <2 x float> %19, i64 0
  %21 = extractelement <2 x float> %19, i64 1
  %22 = call float @llvm.amdgcn.interp.p1(float %20, i32 0, i32 0, i32 %0) #3
  %23 = call float @llvm.amdgcn.interp.p2(float %22, float %21, i32 0, i32 0, i32 %0) #3
  %24 = fsub float 1.000000e+00, %23
  %25 = call float @llvm.amdgcn.interp.p1(float %20, i32 1, i32 0, i32 %0) #3
  %26 = call float @llvm.amdgcn.interp.p2(float %25, float %21, i32 1, i32 0, i32 %0) #3
  %27 = fsub float 1.000000e+00, %26
  %28 = fmul float %23, %26
  %29 = shl i32 %17, 1
  %30 = shl i32 %18, 1
  %31 = xor i32 %17, %18
  %32 = mul i32 %31, 3
  %33 = and i32 %32, 255
  %34 = fmul float %26, %26
  %35 = fmul float %23, %23
  %36 = add i32 %17, -48
  %37 = add i32 %18, -48
  %38 = sub i32 %17, %18
  %39 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %23, float %26) #3
  %40 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float 2.500000e-01, float 1.000000e+00) #3
  %41 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %24, float %27) #3
  %42 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %28, float 7.500000e-01) #3
  %43 = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 %29, i32 %30) #3
  %44 = call <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32 %33, i32 255) #3
  %45 = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %36, i32 %37) #3
  %46 = call <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32 %38, i32 127) #3
  %47 = bitcast <2 x half> %39 to <2 x i16>
  %48 = bitcast <2 x half> %40 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %47, <2 x i16> %48, i1 false, i1 false) #4
  %49 = bitcast <2 x half> %41 to <2 x i16>
  %50 = bitcast <2 x half> %42 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 1, i32 15, <2 x i16> %49, <2 x i16> %50, i1 false, i1 false) #4
  call void @llvm.amdgcn.exp.compr.v2i16(i32 2, i32 15, <2 x i16> %43, <2 x i16> %44, i1 false, i1 false) #4
  call void @llvm.amdgcn.exp.f32(i32 3, i32 3, float %34, float %35, float undef, float undef, i1 false, i1 false) #4
  call void @llvm.amdgcn.exp.compr.v2i16(i32 4, i32 15, <2 x i16> %45, <2 x i16> %46, i1 true, i1 true) #4
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x i16> @llvm.amdgcn.cvt.pk.u16(i32, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x i16> @llvm.amdgcn.cvt.pk.i16(i32, i32) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #2

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.f32(i32 immarg, i32 immarg, float, float, float, float, i1 immarg, i1 immarg) #2

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #3 = { nounwind readnone }
attributes #4 = { nounwind }
