; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fptosi float %10 to i32
  %19 = fptosi float %11 to i32
  %20 = call i32 @llvm.smax.i32(i32 %18, i32 -1)
  %21 = call i32 @llvm.smin.i32(i32 %20, i32 1)
  %22 = call i32 @llvm.abs.i32(i32 %18, i1 false)
  %23 = lshr i32 %22, 5
  %24 = mul nsw i32 %21, %23
  %25 = and i32 %18, 15
  %26 = and i32 %19, 15
  %27 = and i32 %24, 31
  %28 = lshr i32 %25, %27
  %29 = lshr i32 %26, %27
  %30 = ptrtoint ptr addrspace(6) %0 to i32
  %31 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %30, i64 0
  %32 = bitcast <2 x i32> %31 to i64
  %33 = inttoptr i64 %32 to ptr addrspace(4)
  %34 = load <8 x i32>, ptr addrspace(4) %33, align 32, !invariant.load !0
  %35 = call <4 x float> @llvm.amdgcn.image.load.mip.2d.v4f32.i32(i32 15, i32 %28, i32 %29, i32 %24, <8 x i32> %34, i32 0, i32 0) #5
  %36 = lshr i32 %22, 1
  %37 = mul i32 %21, %36
  %38 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %39 = call i32 @llvm.smin.i32(i32 %38, i32 1)
  %40 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %41 = lshr i32 %40, 1
  %42 = mul i32 %39, %41
  %43 = and i32 %37, 7
  %44 = and i32 %42, 7
  %45 = getelementptr i8, ptr addrspace(4) %33, i64 96, !amdgpu.uniform !0
  %46 = load <8 x i32>, ptr addrspace(4) %45, align 32, !invariant.load !0
  %47 = call <4 x float> @llvm.amdgcn.image.load.2darray.v4f32.i32(i32 15, i32 %43, i32 %44, i32 %24, <8 x i32> %46, i32 0, i32 0) #5
  %48 = bitcast <4 x float> %47 to <4 x i32>
  %49 = extractelement <4 x i32> %48, i64 2
  %50 = uitofp i32 %49 to float
  %51 = fmul float %50, 0x3F70101020000000
  %52 = and i32 %18, 7
  %53 = and i32 %19, 7
  %54 = lshr i32 %40, 4
  %55 = mul nsw i32 %39, %54
  %56 = getelementptr i8, ptr addrspace(4) %33, i64 192, !amdgpu.uniform !0
  %57 = load <8 x i32>, ptr addrspace(4) %56, align 32, !invariant.load !0
  %58 = call <4 x float> @llvm.amdgcn.image.load.3d.v4f32.i32(i32 15, i32 %52, i32 %53, i32 %55, <8 x i32> %57, i32 0, i32 0) #5
  %59 = bitcast <4 x float> %58 to <4 x i32>
  %60 = extractelement <4 x i32> %59, i64 0
  %61 = sitofp i32 %60 to float
  %62 = fmul float %61, 3.906250e-03
  %63 = fadd float %62, 5.000000e-01
  %64 = add i32 %18, %19
  %65 = and i32 %64, 31
  %66 = getelementptr i8, ptr addrspace(4) %33, i64 288, !amdgpu.uniform !0
  %67 = load <4 x i32>, ptr addrspace(4) %66, align 16, !invariant.load !0
  %68 = call <4 x float> @llvm.amdgcn.struct.buffer.load.format.v4f32(<4 x i32> %67, i32 %65, i32 0, i32 0, i32 0) #5
  %69 = extractelement <4 x float> %35, i64 1
  %70 = extractelement <4 x float> %68, i64 3
  %71 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %69, float %51) #5
  %72 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %63, float %70) #5
  %73 = bitcast <2 x half> %71 to <2 x i16>
  %74 = bitcast <2 x half> %72 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %73, <2 x i16> %74, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.mip.2d.v4f32.i32(i32 immarg, i32, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2darray.v4f32.i32(i32 immarg, i32, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.3d.v4f32.i32(i32 immarg, i32, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.struct.buffer.load.format.v4f32(<4 x i32>, i32, i32, i32, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #3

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
