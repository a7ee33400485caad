; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, <2 x i32> %3, <2 x i32> %4, <2 x i32> %5, <3 x i32> %6, <2 x i32> %7, <2 x i32> %8, <2 x i32> %9, float %10, float %11, float %12, float %13, float %14, i32 %15, i32 %16, i32 %17, i32 %18) #0 {
main_body:
  %19 = fptosi float %11 to i32
  %20 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %21 = call i32 @llvm.smin.i32(i32 %20, i32 1)
  %22 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %23 = lshr i32 %22, 2
  %24 = mul nsw i32 %21, %23
  %25 = sext i32 %24 to i64
  %26 = mul nsw i64 %25, 1431655766
  %27 = lshr i64 %26, 32
  %28 = trunc i64 %27 to i32
  %29 = lshr i32 %28, 31
  %30 = add i32 %29, %28
  %.neg = mul i32 %30, -3
  %31 = add i32 %.neg, %24
  %32 = icmp sgt i32 %24, -1
  %33 = icmp eq i32 %31, 0
  %34 = or i1 %33, %32
  %35 = ptrtoint ptr addrspace(6) %0 to i32
  %36 = shl i32 %31, 5
  %37 = add i32 %36, 96
  %38 = select i1 %34, i32 %36, i32 %37
  %39 = add i32 %38, 32
  %40 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %35, i64 0
  %41 = bitcast <2 x i32> %40 to i64
  %42 = inttoptr i64 %41 to ptr addrspace(4)
  %43 = load <4 x i32>, ptr addrspace(4) %42, align 16, !invariant.load !0
  %44 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 %39, i32 0) #5
  %45 = add i32 %38, 36
  %46 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 %45, i32 0) #5
  %47 = add i32 %38, 40
  %48 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 %47, i32 0) #5
  %49 = bitcast i32 %1 to float
  %50 = fmul float %44, %49
  %51 = fmul float %46, %49
  %52 = fmul float %48, %49
  %53 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 0, i32 0) #5
  %54 = bitcast float %53 to i32
  %55 = icmp sgt i32 %54, 0
  br i1 %55, label %if1, label %endif1

if1:                                              ; preds = %main_body
  %56 = bitcast <2 x i32> %4 to <2 x float>
  %57 = extractelement <2 x float> %56, i64 0
  %58 = extractelement <2 x float> %56, i64 1
  %59 = call float @llvm.amdgcn.interp.p1(float %57, i32 0, i32 0, i32 %2) #5
  %60 = call float @llvm.amdgcn.interp.p2(float %59, float %58, i32 0, i32 0, i32 %2) #5
  %61 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 16, i32 0) #5
  %62 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 20, i32 0) #5
  %63 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 24, i32 0) #5
  %64 = fsub float %60, %61
  %65 = call float @llvm.amdgcn.interp.p1(float %57, i32 1, i32 0, i32 %2) #5
  %66 = call float @llvm.amdgcn.interp.p2(float %65, float %58, i32 1, i32 0, i32 %2) #5
  %67 = fsub float %66, %62
  %68 = fmul float %67, %67
  %69 = call float @llvm.fma.f32(float %64, float %64, float %68) #5
  %70 = fmul float %63, %69
  %71 = fadd float %70, 1.000000e+00
  %72 = call float @llvm.amdgcn.rcp.f32(float %71) #5
  %73 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 32, i32 0) #5
  %74 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 36, i32 0) #5
  %75 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 40, i32 0) #5
  %76 = fmul float %73, %72
  %77 = fmul float %74, %72
  %78 = fmul float %75, %72
  %79 = fadd float %50, %76
  %80 = fadd float %51, %77
  %81 = fadd float %52, %78
  %.not = icmp eq i32 %54, 1
  br i1 %.not, label %endif1, label %if2

if2:                                              ; preds = %if1
  %82 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 48, i32 0) #5
  %83 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 52, i32 0) #5
  %84 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 56, i32 0) #5
  %85 = fsub float %60, %82
  %86 = fsub float %66, %83
  %87 = fmul float %86, %86
  %88 = call float @llvm.fma.f32(float %85, float %85, float %87) #5
  %89 = fmul float %84, %88
  %90 = fadd float %89, 1.000000e+00
  %91 = call float @llvm.amdgcn.rcp.f32(float %90) #5
  %92 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 64, i32 0) #5
  %93 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 68, i32 0) #5
  %94 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 72, i32 0) #5
  %95 = fmul float %92, %91
  %96 = fmul float %93, %91
  %97 = fmul float %94, %91
  %98 = fadd float %79, %95
  %99 = fadd float %80, %96
  %100 = fadd float %81, %97
  %101 = icmp sgt i32 %54, 2
  br i1 %101, label %if3, label %endif1

if3:                                              ; preds = %if2
  %102 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 80, i32 0) #5
  %103 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 84, i32 0) #5
  %104 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 88, i32 0) #5
  %105 = fsub float %60, %102
  %106 = fsub float %66, %103
  %107 = fmul float %106, %106
  %108 = call float @llvm.fma.f32(float %105, float %105, float %107) #5
  %109 = fmul float %104, %108
  %110 = fadd float %109, 1.000000e+00
  %111 = call float @llvm.amdgcn.rcp.f32(float %110) #5
  %112 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 96, i32 0) #5
  %113 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 100, i32 0) #5
  %114 = call float @llvm.amdgcn.s.buffer.load.f32(<4 x i32> %43, i32 104, i32 0) #5
  %115 = fmul float %112, %111
  %116 = fmul float %113, %111
  %117 = fmul float %114, %111
  %118 = fadd float %98, %115
  %119 = fadd float %99, %116
  %120 = fadd float %100, %117
  br label %loop4

loop4:                                            ; preds = %endif5, %if3
  %121 = phi i32 [ 3, %if3 ], [ %125, %endif5 ]
  %122 = phi float [ %118, %if3 ], [ 0x7FF8000000000000, %endif5 ]
  %123 = phi float [ %119, %if3 ], [ 0x7FF8000000000000, %endif5 ]
  %124 = phi float [ %120, %if3 ], [ 0x7FF8000000000000, %endif5 ]
  %.not6 = icmp slt i32 %121, %54
  br i1 %.not6, label %endif5, label %endif1

endif5:                                           ; preds = %loop4
  %125 = add i32 %121, 1
  br label %loop4

endif1:                                           ; preds = %main_body, %if2, %loop4, %if1
  %126 = phi float [ %124, %loop4 ], [ %100, %if2 ], [ %81, %if1 ], [ %52, %main_body ]
  %127 = phi float [ %123, %loop4 ], [ %99, %if2 ], [ %80, %if1 ], [ %51, %main_body ]
  %128 = phi float [ %122, %loop4 ], [ %98, %if2 ], [ %79, %if1 ], [ %50, %main_body ]
  %129 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %128, float %127) #5
  %130 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %126, float 1.000000e+00) #5
  %131 = bitcast <2 x half> %129 to <2 x i16>
  %132 = bitcast <2 x half> %130 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %131, <2 x i16> %132, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone willreturn
declare float @llvm.amdgcn.s.buffer.load.f32(<4 x i32>, i32, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #3

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readnone willreturn }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
