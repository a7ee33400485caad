; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fptosi float %10 to i32
  %19 = call i32 @llvm.smax.i32(i32 %18, i32 -1)
  %20 = call i32 @llvm.smin.i32(i32 %19, i32 1)
  %21 = call i32 @llvm.abs.i32(i32 %18, i1 false)
  %22 = lshr i32 %21, 4
  %23 = mul nsw i32 %20, %22
  %24 = fptosi float %11 to i32
  %25 = sext i32 %24 to i64
  %26 = mul nsw i64 %25, 780903145
  %27 = ashr i64 %26, 32
  %28 = trunc i64 %27 to i32
  %29 = ashr i32 %28, 2
  %30 = lshr i32 %29, 31
  %31 = add nsw i32 %29, %30
  %32 = bitcast <2 x i32> %3 to <2 x float>
  %33 = extractelement <2 x float> %32, i64 0
  %34 = extractelement <2 x float> %32, i64 1
  %35 = call float @llvm.amdgcn.interp.p1(float %33, i32 0, i32 0, i32 %1) #6
  %36 = call float @llvm.amdgcn.interp.p2(float %35, float %34, i32 0, i32 0, i32 %1) #6
  %37 = fmul float %36, 4.000000e+00
  %38 = bitcast float %37 to i32
  %39 = call float @llvm.amdgcn.interp.p1(float %33, i32 1, i32 0, i32 %1) #6
  %40 = call float @llvm.amdgcn.interp.p2(float %39, float %34, i32 1, i32 0, i32 %1) #6
  %41 = fmul float %40, 4.000000e+00
  %42 = bitcast float %41 to i32
  %43 = ptrtoint ptr addrspace(6) %0 to i32
  %44 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %43, i64 0
  %45 = bitcast <2 x i32> %44 to i64
  %46 = inttoptr i64 %45 to ptr addrspace(4)
  %47 = load <8 x i32>, ptr addrspace(4) %46, align 32, !invariant.load !0
  %48 = getelementptr i8, ptr addrspace(4) %46, i64 80, !amdgpu.uniform !0
  %49 = load <4 x i32>, ptr addrspace(4) %48, align 16, !invariant.load !0
  %50 = call <4 x float> @llvm.amdgcn.image.getlod.2d.v4f32.f32(i32 15, float %37, float %41, <8 x i32> %47, <4 x i32> %49, i1 false, i32 0, i32 0) #7
  %51 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 0, i32 15, i32 15, i1 false) #7
  %52 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 85, i32 15, i32 15, i1 false) #7
  %53 = bitcast i32 %51 to float
  %54 = bitcast i32 %52 to float
  %55 = fsub float %54, %53
  %56 = call float @llvm.amdgcn.wqm.f32(float %55) #8
  %57 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %38, i32 %38, i32 170, i32 15, i32 15, i1 false) #7
  %58 = bitcast i32 %57 to float
  %59 = fsub float %58, %53
  %60 = call float @llvm.amdgcn.wqm.f32(float %59) #8
  %61 = call float @llvm.fabs.f32(float %60) #6
  %62 = call float @llvm.fabs.f32(float %56) #6
  %63 = fneg float %61
  %64 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %42, i32 %42, i32 0, i32 15, i32 15, i1 false) #7
  %65 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %42, i32 %42, i32 85, i32 15, i32 15, i1 false) #7
  %66 = bitcast i32 %64 to float
  %67 = bitcast i32 %65 to float
  %68 = fsub float %67, %66
  %69 = call float @llvm.amdgcn.wqm.f32(float %68) #8
  %70 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %42, i32 %42, i32 170, i32 15, i32 15, i1 false) #7
  %71 = bitcast i32 %70 to float
  %72 = fsub float %71, %66
  %73 = call float @llvm.amdgcn.wqm.f32(float %72) #8
  %74 = call float @llvm.fabs.f32(float %73) #6
  %75 = call float @llvm.fabs.f32(float %69) #6
  %76 = fneg float %74
  %77 = fcmp oeq float %75, %76
  %78 = fcmp oeq float %62, %63
  %79 = and i1 %78, %77
  switch i32 %23, label %else6 [
    i32 0, label %if1
    i32 1, label %if3
    i32 2, label %if5
  ]

if1:                                              ; preds = %main_body
  %80 = extractelement <8 x i32> %47, i64 1
  %81 = call i32 @llvm.amdgcn.ubfe.i32(i32 %80, i32 30, i32 2) #6
  %82 = extractelement <8 x i32> %47, i64 2
  %83 = shl i32 %82, 2
  %84 = and i32 %83, 16380
  %85 = call i32 @llvm.amdgcn.ubfe.i32(i32 %82, i32 14, i32 14) #6
  %86 = add i32 %81, 1
  %87 = add i32 %86, %84
  %88 = add i32 %85, 1
  %89 = extractelement <8 x i32> %47, i64 3
  %90 = call i32 @llvm.amdgcn.ubfe.i32(i32 %89, i32 12, i32 4) #6
  %91 = and i32 %90, 31
  %92 = lshr i32 %87, %91
  %93 = lshr i32 %88, %91
  %.not7 = icmp eq i32 %92, 0
  %94 = select i1 %.not7, i32 1, i32 %92
  %.not8 = icmp eq i32 %93, 0
  %95 = select i1 %.not8, i32 1, i32 %93
  %96 = icmp eq i32 %80, 0
  %97 = select i1 %96, i32 0, i32 %94
  %98 = select i1 %96, i32 0, i32 %95
  %99 = call i32 @llvm.amdgcn.ubfe.i32(i32 %89, i32 16, i32 4) #6
  %100 = add i32 %99, 1
  %101 = sub i32 %100, %90
  %102 = select i1 %96, i32 0, i32 %101
  br label %endif1

if3:                                              ; preds = %main_body
  %103 = getelementptr i8, ptr addrspace(4) %46, i64 96, !amdgpu.uniform !0
  %104 = load <8 x i32>, ptr addrspace(4) %103, align 32, !invariant.load !0
  %105 = extractelement <8 x i32> %104, i64 1
  %106 = call i32 @llvm.amdgcn.ubfe.i32(i32 %105, i32 30, i32 2) #6
  %107 = extractelement <8 x i32> %104, i64 2
  %108 = shl i32 %107, 2
  %109 = and i32 %108, 16380
  %110 = call i32 @llvm.amdgcn.ubfe.i32(i32 %107, i32 14, i32 14) #6
  %111 = extractelement <8 x i32> %104, i64 4
  %112 = and i32 %111, 8191
  %113 = call i32 @llvm.amdgcn.ubfe.i32(i32 %111, i32 16, i32 13) #6
  %114 = add i32 %106, 1
  %115 = add i32 %114, %109
  %116 = add i32 %110, 1
  %117 = add nuw nsw i32 %112, 1
  %118 = sub i32 %117, %113
  %119 = extractelement <8 x i32> %104, i64 3
  %120 = call i32 @llvm.amdgcn.ubfe.i32(i32 %119, i32 12, i32 4) #6
  %121 = and i32 %120, 31
  %122 = lshr i32 %115, %121
  %123 = lshr i32 %116, %121
  %.not5 = icmp eq i32 %122, 0
  %124 = select i1 %.not5, i32 1, i32 %122
  %.not6 = icmp eq i32 %123, 0
  %125 = select i1 %.not6, i32 1, i32 %123
  %126 = icmp eq i32 %105, 0
  %127 = select i1 %126, i32 0, i32 %124
  %128 = select i1 %126, i32 0, i32 %125
  %129 = select i1 %126, i32 0, i32 %118
  br label %endif1

if5:                                              ; preds = %main_body
  %130 = getelementptr i8, ptr addrspace(4) %46, i64 192, !amdgpu.uniform !0
  %131 = load <8 x i32>, ptr addrspace(4) %130, align 32, !invariant.load !0
  %132 = extractelement <8 x i32> %131, i64 1
  %133 = call i32 @llvm.amdgcn.ubfe.i32(i32 %132, i32 30, i32 2) #6
  %134 = extractelement <8 x i32> %131, i64 2
  %135 = shl i32 %134, 2
  %136 = and i32 %135, 16380
  %137 = call i32 @llvm.amdgcn.ubfe.i32(i32 %134, i32 14, i32 14) #6
  %138 = extractelement <8 x i32> %131, i64 4
  %139 = and i32 %138, 8191
  %140 = add i32 %133, 1
  %141 = add i32 %140, %136
  %142 = add i32 %137, 1
  %143 = add nuw nsw i32 %139, 1
  %144 = extractelement <8 x i32> %131, i64 3
  %145 = call i32 @llvm.amdgcn.ubfe.i32(i32 %144, i32 12, i32 4) #6
  %146 = add i32 %145, 1
  %147 = and i32 %146, 31
  %148 = lshr i32 %141, %147
  %149 = lshr i32 %142, %147
  %150 = lshr i32 %143, %147
  %.not = icmp eq i32 %148, 0
  %151 = select i1 %.not, i32 1, i32 %148
  %.not3 = icmp eq i32 %149, 0
  %152 = select i1 %.not3, i32 1, i32 %149
  %.not4 = icmp eq i32 %150, 0
  %153 = select i1 %.not4, i32 1, i32 %150
  %154 = icmp eq i32 %132, 0
  %155 = select i1 %154, i32 0, i32 %151
  %156 = select i1 %154, i32 0, i32 %152
  %157 = select i1 %154, i32 0, i32 %153
  br label %endif1

else6:                                            ; preds = %main_body
  %158 = getelementptr i8, ptr addrspace(4) %46, i64 288, !amdgpu.uniform !0
  %159 = load <8 x i32>, ptr addrspace(4) %158, align 32, !invariant.load !0
  %160 = extractelement <8 x i32> %159, i64 2
  %161 = call i32 @llvm.amdgcn.ubfe.i32(i32 %160, i32 14, i32 14) #6
  %162 = add i32 %161, 1
  %163 = extractelement <8 x i32> %159, i64 3
  %164 = call i32 @llvm.amdgcn.ubfe.i32(i32 %163, i32 12, i32 4) #6
  %165 = add i32 %164, 2
  %166 = and i32 %165, 31
  %167 = lshr i32 %162, %166
  %168 = extractelement <8 x i32> %159, i64 1
  %169 = icmp eq i32 %168, 0
  %170 = select i1 %169, i32 0, i32 %167
  %171 = call i32 @llvm.amdgcn.ubfe.i32(i32 %163, i32 16, i32 4) #6
  %172 = add i32 %171, 1
  %173 = sub i32 %172, %164
  %174 = select i1 %169, i32 0, i32 %173
  br label %endif1

endif1:                                           ; preds = %if3, %else6, %if5, %if1
  %175 = phi i32 [ %97, %if1 ], [ %127, %if3 ], [ %155, %if5 ], [ %170, %else6 ]
  %176 = phi i32 [ %98, %if1 ], [ %128, %if3 ], [ %156, %if5 ], [ %170, %else6 ]
  %177 = phi i32 [ %102, %if1 ], [ %129, %if3 ], [ %157, %if5 ], [ %174, %else6 ]
  %178 = icmp slt i32 %23, 4
  br i1 %178, label %if10, label %else11

if10:                                             ; preds = %endif1
  %179 = add i32 %175, %31
  %180 = add i32 %176, %31
  %181 = add i32 %177, %31
  %182 = sitofp i32 %179 to float
  %183 = sitofp i32 %180 to float
  %184 = sitofp i32 %181 to float
  %185 = fmul float %182, 0x3F9C71C720000000
  %186 = fmul float %183, 0x3F9C71C720000000
  %187 = bitcast float %186 to i32
  %188 = fmul float %184, 0x3F9C71C720000000
  br label %endif10

else11:                                           ; preds = %endif1
  %189 = extractelement <4 x float> %50, i64 0
  %190 = fmul float %189, 0x3FC99999A0000000
  %191 = extractelement <4 x float> %50, i64 1
  %192 = fmul float %191, 0x3FC99999A0000000
  %193 = bitcast float %192 to i32
  %194 = select i1 %79, i32 -28521268, i32 %193
  br label %endif10

endif10:                                          ; preds = %else11, %if10
  %.in = phi float [ %185, %if10 ], [ %190, %else11 ]
  %195 = phi i32 [ %187, %if10 ], [ %194, %else11 ]
  %196 = phi float [ %188, %if10 ], [ 0.000000e+00, %else11 ]
  %197 = bitcast i32 %195 to float
  %198 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %.in, float %197) #6
  %199 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %196, float 1.000000e+00) #6
  %200 = bitcast <2 x half> %198 to <2 x i16>
  %201 = bitcast <2 x half> %199 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %200, <2 x i16> %201, i1 true, i1 true) #8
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

; Function Attrs: nounwind readnone willreturn
declare <4 x float> @llvm.amdgcn.image.getlod.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #4

; Function Attrs: nounwind readnone speculatable willreturn
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #4

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readnone willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #6 = { nounwind readnone }
attributes #7 = { convergent nounwind readnone }
attributes #8 = { nounwind }

!0 = !{}
