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
  %23 = lshr i32 %22, 3
  %24 = mul nsw i32 %21, %23
  %25 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %26 = call i32 @llvm.smin.i32(i32 %25, i32 1)
  %27 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %28 = lshr i32 %27, 3
  %29 = mul nsw i32 %26, %28
  %30 = add i32 %24, %29
  %31 = ptrtoint ptr addrspace(6) %0 to i32
  %32 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %31, i64 0
  %33 = bitcast <2 x i32> %32 to i64
  %34 = inttoptr i64 %33 to ptr addrspace(4)
  %35 = load <4 x i32>, ptr addrspace(4) %34, align 16, !invariant.load !0
  %36 = extractelement <4 x i32> %35, i64 2
  %37 = lshr i32 %36, 4
  %38 = call i32 @llvm.abs.i32(i32 %30, i1 false)
  %39 = uitofp i32 %37 to float
  %40 = call float @llvm.amdgcn.rcp.f32(float %39) #9
  %41 = fmul float %40, 0x41EFFFFFC0000000
  %42 = fptoui float %41 to i32
  %43 = mul i32 %37, %42
  %44 = sub i32 0, %43
  %45 = zext i32 %42 to i64
  %46 = zext i32 %44 to i64
  %47 = mul nuw i64 %45, %46
  %48 = lshr i64 %47, 32
  %49 = trunc i64 %48 to i32
  %50 = add i32 %42, %49
  %51 = zext i32 %38 to i64
  %52 = zext i32 %50 to i64
  %53 = mul nuw i64 %51, %52
  %54 = lshr i64 %53, 32
  %55 = trunc i64 %54 to i32
  %56 = mul i32 %37, %55
  %57 = sub i32 %38, %56
  %.not = icmp ult i32 %57, %37
  %58 = select i1 %.not, i32 0, i32 %37
  %59 = sub i32 %57, %58
  %.not1 = icmp ult i32 %59, %37
  %60 = select i1 %.not1, i32 0, i32 %37
  %61 = sub i32 %59, %60
  %62 = sub i32 0, %61
  %63 = icmp slt i32 %30, 0
  %64 = select i1 %63, i32 %62, i32 %61
  %65 = icmp ne i32 %59, %60
  %66 = and i1 %63, %65
  %67 = select i1 %66, i32 %37, i32 0
  %68 = add i32 %64, %67
  %69 = shl i32 %68, 4
  %70 = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %35, i32 %69, i32 0, i32 0) #9
  %71 = bitcast <2 x i32> %3 to <2 x float>
  %72 = extractelement <2 x float> %71, i64 0
  %73 = extractelement <2 x float> %71, i64 1
  %74 = call float @llvm.amdgcn.interp.p1(float %72, i32 0, i32 0, i32 %1) #9
  %75 = call float @llvm.amdgcn.interp.p2(float %74, float %73, i32 0, i32 0, i32 %1) #9
  %76 = bitcast float %75 to i32
  %77 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %76, i32 %76, i32 160, i32 15, i32 15, i1 false) #10
  %78 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %76, i32 %76, i32 245, i32 15, i32 15, i1 false) #10
  %79 = bitcast i32 %77 to float
  %80 = bitcast i32 %78 to float
  %81 = fsub float %80, %79
  %82 = call float @llvm.amdgcn.wqm.f32(float %81) #4
  %83 = fmul float %82, 8.000000e+00
  %84 = extractelement <4 x float> %70, i64 2
  %85 = fadd float %84, %83
  %86 = and i32 %18, %19
  %87 = and i32 %86, 4
  %.not4 = icmp eq i32 %87, 0
  call void @llvm.amdgcn.kill(i1 %.not4) #4
  %88 = mul i32 %19, 96
  %89 = add i32 %88, %18
  %90 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %75) #9
  %91 = call float @llvm.amdgcn.interp.p1(float %72, i32 1, i32 0, i32 %1) #9
  %92 = call float @llvm.amdgcn.interp.p2(float %91, float %73, i32 1, i32 0, i32 %1) #9
  %93 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %92) #9
  %94 = extractelement <4 x float> %70, i64 0
  %95 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %94) #9
  %96 = fmul float %90, 2.550000e+02
  %97 = fmul float %93, 2.550000e+02
  %98 = fmul float %95, 2.550000e+02
  %99 = call float @llvm.rint.f32(float %96) #9
  %100 = call float @llvm.rint.f32(float %97) #9
  %101 = call float @llvm.rint.f32(float %98) #9
  %102 = fptoui float %99 to i32
  %103 = fptoui float %100 to i32
  %104 = fptoui float %101 to i32
  %105 = and i32 %102, 255
  %106 = shl i32 %103, 8
  %107 = and i32 %106, 65280
  %108 = or i32 %107, %105
  %109 = shl i32 %104, 16
  %110 = or i32 %109, %108
  %111 = or i32 %110, -16777216
  %112 = shl i32 %89, 2
  %113 = getelementptr i8, ptr addrspace(4) %34, i64 16, !amdgpu.uniform !0
  %114 = load <4 x i32>, ptr addrspace(4) %113, align 16, !invariant.load !0
  %115 = bitcast i32 %111 to float
  call void @llvm.amdgcn.raw.buffer.store.f32(float %115, <4 x i32> %114, i32 %112, i32 0, i32 1) #11
  %116 = lshr i32 %27, 2
  %117 = mul nsw i32 %26, 96
  %118 = mul i32 %117, %116
  %119 = add i32 %118, %18
  %120 = shl i32 %119, 2
  %121 = getelementptr i8, ptr addrspace(4) %34, i64 32, !amdgpu.uniform !0
  %122 = load <4 x i32>, ptr addrspace(4) %121, align 16, !invariant.load !0
  %123 = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 1058021424, <4 x i32> %122, i32 %120, i32 0, i32 0) #4
  %124 = extractelement <4 x float> %70, i64 0
  %125 = extractelement <4 x float> %70, i64 1
  %126 = extractelement <4 x float> %70, i64 3
  %127 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %124, float %125) #9
  %128 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %85, float %126) #9
  %129 = bitcast <2 x half> %127 to <2 x i16>
  %130 = bitcast <2 x half> %128 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %129, <2 x i16> %130, i1 true, i1 true) #4
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32>, i32, i32, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nounwind
declare void @llvm.amdgcn.kill(i1) #4

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fmed3.f32(float, float, float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #5

; Function Attrs: nounwind willreturn writeonly
declare void @llvm.amdgcn.raw.buffer.store.f32(float, <4 x i32>, i32, i32, i32 immarg) #6

; Function Attrs: nounwind willreturn
declare i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32, <4 x i32>, i32, i32, i32 immarg) #7

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #8

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #5

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { nounwind }
attributes #5 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #6 = { nounwind willreturn writeonly }
attributes #7 = { nounwind willreturn }
attributes #8 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #9 = { nounwind readnone }
attributes #10 = { convergent nounwind readnone }
attributes #11 = { inaccessiblememonly nounwind }

!0 = !{}
