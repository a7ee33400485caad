; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, i32 inreg %4, <2 x i32> %5, <2 x i32> %6, <2 x i32> %7, <3 x i32> %8, <2 x i32> %9, <2 x i32> %10, <2 x i32> %11, float %12, float %13, float %14, float %15, float %16, i32 %17, i32 %18, i32 %19, i32 %20) #0 {
main_body:
  %21 = fptosi float %13 to i32
  %22 = fptosi float %14 to i32
  %23 = bitcast <2 x i32> %6 to <2 x float>
  %24 = extractelement <2 x float> %23, i64 0
  %25 = extractelement <2 x float> %23, i64 1
  %26 = call float @llvm.amdgcn.interp.p1(float %24, i32 0, i32 0, i32 %4) #5
  %27 = call float @llvm.amdgcn.interp.p2(float %26, float %25, i32 0, i32 0, i32 %4) #5
  %28 = bitcast float %27 to i32
  %29 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %28, i32 %28, i32 160, i32 15, i32 15, i1 false) #6
  %30 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %28, i32 %28, i32 245, i32 15, i32 15, i1 false) #6
  %31 = bitcast i32 %29 to float
  %32 = bitcast i32 %30 to float
  %33 = fsub float %32, %31
  %34 = call float @llvm.amdgcn.wqm.f32(float %33) #7
  %35 = call float @llvm.amdgcn.interp.p1(float %24, i32 1, i32 0, i32 %4) #5
  %36 = call float @llvm.amdgcn.interp.p2(float %35, float %25, i32 1, i32 0, i32 %4) #5
  %37 = bitcast float %36 to i32
  %38 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %37, i32 %37, i32 160, i32 15, i32 15, i1 false) #6
  %39 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %37, i32 %37, i32 245, i32 15, i32 15, i1 false) #6
  %40 = bitcast i32 %38 to float
  %41 = bitcast i32 %39 to float
  %42 = fsub float %41, %40
  %43 = call float @llvm.amdgcn.wqm.f32(float %42) #7
  %44 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %28, i32 %28, i32 68, i32 15, i32 15, i1 false) #6
  %45 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %28, i32 %28, i32 238, i32 15, i32 15, i1 false) #6
  %46 = bitcast i32 %44 to float
  %47 = bitcast i32 %45 to float
  %48 = fsub float %47, %46
  %49 = call float @llvm.amdgcn.wqm.f32(float %48) #7
  %50 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %37, i32 %37, i32 68, i32 15, i32 15, i1 false) #6
  %51 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %37, i32 %37, i32 238, i32 15, i32 15, i1 false) #6
  %52 = bitcast i32 %50 to float
  %53 = bitcast i32 %51 to float
  %54 = fsub float %53, %52
  %55 = call float @llvm.amdgcn.wqm.f32(float %54) #7
  %56 = bitcast i32 %1 to float
  %57 = bitcast i32 %2 to float
  %58 = ptrtoint ptr addrspace(6) %0 to i32
  %59 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %58, i64 0
  %60 = bitcast <2 x i32> %59 to i64
  %61 = inttoptr i64 %60 to ptr addrspace(4)
  %62 = getelementptr i8, ptr addrspace(4) %61, i64 80
  %63 = xor i32 %21, %22
  %64 = sext i32 %63 to i64
  %65 = mul nsw i64 %64, -1840700269
  %66 = lshr i64 %65, 32
  %67 = trunc i64 %66 to i32
  %68 = add i32 %63, %67
  %69 = ashr i32 %68, 2
  %70 = lshr i32 %69, 31
  %71 = add nsw i32 %69, %70
  %.neg = mul i32 %71, -7
  %72 = add i32 %.neg, %63
  %73 = add i32 %72, 7
  %74 = icmp sgt i32 %63, -1
  %75 = icmp eq i32 %72, 0
  %76 = or i1 %75, %74
  %77 = select i1 %76, i32 %72, i32 %73
  br label %loop1

loop1:                                            ; preds = %endif8, %main_body
  %78 = phi i32 [ 0, %main_body ], [ %88, %endif8 ]
  %79 = phi float [ 0.000000e+00, %main_body ], [ %96, %endif8 ]
  %80 = phi float [ 0.000000e+00, %main_body ], [ %98, %endif8 ]
  %81 = phi float [ 0.000000e+00, %main_body ], [ %110, %endif8 ]
  %82 = phi float [ 0.000000e+00, %main_body ], [ %102, %endif8 ]
  %.not = icmp slt i32 %78, %3
  br i1 %.not, label %endif2, label %endloop1

endif2:                                           ; preds = %loop1
  %83 = sitofp i32 %78 to float
  %84 = fmul float %56, %83
  %85 = fmul float %57, %83
  %86 = fadd float %27, %84
  %87 = fadd float %36, %85
  %88 = add i32 %78, 1
  %89 = sitofp i32 %88 to float
  %90 = fmul float %34, %89
  %91 = fmul float %43, %89
  %92 = load <8 x i32>, ptr addrspace(4) %61, align 32, !invariant.load !0
  %93 = load <4 x i32>, ptr addrspace(4) %62, align 16, !invariant.load !0
  %94 = call <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f32(i32 15, float %90, float %91, float %49, float %55, float %86, float %87, <8 x i32> %92, <4 x i32> %93, i1 false, i32 0, i32 0) #5
  %95 = extractelement <4 x float> %94, i64 0
  %96 = fadd float %95, %79
  %97 = extractelement <4 x float> %94, i64 1
  %98 = fadd float %97, %80
  %99 = extractelement <4 x float> %94, i64 2
  %100 = fadd float %99, %81
  %101 = extractelement <4 x float> %94, i64 3
  %102 = fadd float %101, %82
  %103 = icmp slt i32 %77, %88
  br i1 %103, label %endloop1, label %endif5

endif5:                                           ; preds = %endif2
  %104 = add i32 %88, %21
  %105 = and i32 %104, 3
  %.not15 = icmp eq i32 %105, 0
  br i1 %.not15, label %endif8, label %if8

if8:                                              ; preds = %endif5
  %106 = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %36, float %27, float %89, <8 x i32> %92, <4 x i32> %93, i1 false, i32 0, i32 0) #5
  %107 = extractelement <4 x float> %106, i64 0
  %108 = fmul float %107, 2.500000e-01
  %109 = fadd float %100, %108
  br label %endif8

endif8:                                           ; preds = %endif5, %if8
  %110 = phi float [ %109, %if8 ], [ %100, %endif5 ]
  br label %loop1

endloop1:                                         ; preds = %endif2, %loop1
  %111 = phi i32 [ %78, %loop1 ], [ %88, %endif2 ]
  %112 = phi float [ %79, %loop1 ], [ %96, %endif2 ]
  %113 = phi float [ %80, %loop1 ], [ %98, %endif2 ]
  %114 = phi float [ %81, %loop1 ], [ %100, %endif2 ]
  %115 = phi float [ %82, %loop1 ], [ %102, %endif2 ]
  %116 = sitofp i32 %111 to float
  %117 = call float @llvm.amdgcn.rcp.f32(float %116) #5
  %118 = fmul float %112, %117
  %119 = fmul float %113, %117
  %120 = fmul float %114, %117
  %121 = fmul float %115, %117
  %122 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %118, float %119) #5
  %123 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %120, float %121) #5
  %124 = bitcast <2 x half> %122 to <2 x i16>
  %125 = bitcast <2 x half> %123 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %124, <2 x i16> %125, i1 true, i1 true) #7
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

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.d.2d.v4f32.f32.f32(i32 immarg, float, float, float, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { convergent nounwind readnone willreturn }
attributes #3 = { nounwind readonly willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { convergent nounwind readnone }
attributes #7 = { nounwind }

!0 = !{}
