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
  %23 = lshr i32 %22, 1
  %24 = mul i32 %21, %23
  %25 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %26 = call i32 @llvm.smin.i32(i32 %25, i32 1)
  %27 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %28 = lshr i32 %27, 1
  %29 = mul nsw i32 %26, 3
  %30 = mul i32 %29, %28
  %31 = add i32 %24, %30
  %32 = and i32 %31, 3
  %33 = bitcast <2 x i32> %3 to <2 x float>
  %34 = extractelement <2 x float> %33, i64 0
  %35 = extractelement <2 x float> %33, i64 1
  %36 = call float @llvm.amdgcn.interp.p1(float %34, i32 0, i32 0, i32 %1) #5
  %37 = call float @llvm.amdgcn.interp.p2(float %36, float %35, i32 0, i32 0, i32 %1) #5
  %38 = call float @llvm.amdgcn.interp.p1(float %34, i32 1, i32 0, i32 %1) #5
  %39 = call float @llvm.amdgcn.interp.p2(float %38, float %35, i32 1, i32 0, i32 %1) #5
  %40 = ptrtoint ptr addrspace(6) %0 to i32
  %41 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %40, i64 0
  %42 = bitcast <2 x i32> %41 to i64
  %43 = inttoptr i64 %42 to ptr addrspace(4)
  %44 = load <8 x i32>, ptr addrspace(4) %43, align 32, !invariant.load !0
  %45 = getelementptr i8, ptr addrspace(4) %43, i64 80, !amdgpu.uniform !0
  %46 = load <4 x i32>, ptr addrspace(4) %45, align 16, !invariant.load !0
  br label %loop1

loop1:                                            ; preds = %endif2, %main_body
  %.in = phi float [ %39, %main_body ], [ %64, %endif2 ]
  %.in4 = phi float [ %37, %main_body ], [ %63, %endif2 ]
  %47 = phi float [ 0.000000e+00, %main_body ], [ %60, %endif2 ]
  %48 = phi float [ 0.000000e+00, %main_body ], [ %58, %endif2 ]
  %49 = phi float [ 0.000000e+00, %main_body ], [ %56, %endif2 ]
  %50 = phi float [ 0.000000e+00, %main_body ], [ %54, %endif2 ]
  %51 = phi i32 [ 0, %main_body ], [ %65, %endif2 ]
  %.not.not = icmp sgt i32 %51, %32
  br i1 %.not.not, label %endloop1, label %endif2

endif2:                                           ; preds = %loop1
  %52 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %.in4, float %.in, <8 x i32> %44, <4 x i32> %46, i1 false, i32 0, i32 0) #6
  %53 = extractelement <4 x float> %52, i64 0
  %54 = fadd float %50, %53
  %55 = extractelement <4 x float> %52, i64 1
  %56 = fadd float %49, %55
  %57 = extractelement <4 x float> %52, i64 2
  %58 = fadd float %48, %57
  %59 = extractelement <4 x float> %52, i64 3
  %60 = fadd float %47, %59
  %61 = fmul float %.in, 1.750000e+00
  %62 = fmul float %.in4, 1.750000e+00
  %63 = fadd float %61, 1.250000e-01
  %64 = fadd float %62, 1.250000e-01
  %65 = add i32 %51, 1
  br label %loop1

endloop1:                                         ; preds = %loop1
  %66 = add nuw nsw i32 %32, 1
  %67 = sitofp i32 %66 to float
  %68 = call float @llvm.amdgcn.rcp.f32(float %67) #5
  %69 = fmul float %50, %68
  %70 = fmul float %49, %68
  %71 = fmul float %48, %68
  %72 = fmul float %47, %68
  %73 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %69, float %70) #5
  %74 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %71, float %72) #5
  %75 = bitcast <2 x half> %73 to <2 x i16>
  %76 = bitcast <2 x half> %74 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %75, <2 x i16> %76, i1 true, i1 true) #7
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

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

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
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
