; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fptosi float %10 to i32
  %19 = fptosi float %11 to i32
  %20 = fmul float %10, 1.562500e-02
  %21 = fmul float %11, 3.125000e-02
  %22 = call i32 @llvm.smax.i32(i32 %18, i32 -1)
  %23 = call i32 @llvm.smin.i32(i32 %22, i32 1)
  %24 = call i32 @llvm.abs.i32(i32 %18, i1 false)
  %25 = lshr i32 %24, 4
  %26 = mul nsw i32 %23, %25
  %27 = icmp eq i32 %26, 4
  br i1 %27, label %if1, label %endif1

if1:                                              ; preds = %main_body
  %28 = ptrtoint ptr addrspace(6) %0 to i32
  %29 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %28, i64 0
  %30 = bitcast <2 x i32> %29 to i64
  %31 = inttoptr i64 %30 to ptr addrspace(4)
  %32 = getelementptr i8, ptr addrspace(4) %31, i64 96, !amdgpu.uniform !0
  %33 = load <8 x i32>, ptr addrspace(4) %32, align 32, !invariant.load !0
  %34 = getelementptr i8, ptr addrspace(4) %31, i64 176, !amdgpu.uniform !0
  %35 = load <4 x i32>, ptr addrspace(4) %34, align 16, !invariant.load !0
  %36 = extractelement <4 x i32> %35, i64 0
  %37 = and i32 %36, -134217729
  %38 = insertelement <4 x i32> %35, i32 %37, i64 0
  %39 = call <4 x float> @llvm.amdgcn.image.gather4.c.2d.v4f32.f32(i32 1, float 5.000000e-01, float %20, float %21, <8 x i32> %33, <4 x i32> %38, i1 false, i32 0, i32 0) #5
  %40 = bitcast <4 x float> %39 to <4 x i32>
  %41 = extractelement <4 x i32> %40, i64 2
  %42 = extractelement <4 x i32> %40, i64 3
  %43 = extractelement <4 x i32> %40, i64 0
  %44 = extractelement <4 x i32> %40, i64 1
  br label %endif1

endif1:                                           ; preds = %main_body, %if1
  %45 = phi i32 [ %43, %if1 ], [ undef, %main_body ]
  %46 = phi i32 [ %44, %if1 ], [ undef, %main_body ]
  %47 = phi i32 [ %41, %if1 ], [ undef, %main_body ]
  %48 = phi i32 [ %42, %if1 ], [ undef, %main_body ]
  %49 = icmp eq i32 %26, 3
  br i1 %49, label %if4, label %endif4

if4:                                              ; preds = %endif1
  %50 = sext i32 %18 to i64
  %51 = mul nsw i64 %50, 1717986919
  %52 = lshr i64 %51, 32
  %53 = trunc i64 %52 to i32
  %54 = ashr i32 %53, 1
  %55 = lshr i32 %54, 31
  %56 = add nsw i32 %54, %55
  %.neg = mul i32 %56, -5
  %57 = add i32 %.neg, %18
  %58 = add i32 %57, 5
  %59 = icmp sgt i32 %18, -1
  %60 = icmp eq i32 %57, 0
  %61 = or i1 %60, %59
  %62 = select i1 %61, i32 %57, i32 %58
  %63 = sext i32 %19 to i64
  %64 = mul nsw i64 %63, 1717986919
  %65 = lshr i64 %64, 32
  %66 = trunc i64 %65 to i32
  %67 = ashr i32 %66, 1
  %68 = lshr i32 %67, 31
  %69 = add nsw i32 %67, %68
  %.neg1 = mul i32 %69, -5
  %70 = add i32 %.neg1, %19
  %71 = icmp sgt i32 %19, -1
  %72 = icmp eq i32 %70, 0
  %73 = or i1 %72, %71
  %74 = add i32 %62, 62
  %75 = ptrtoint ptr addrspace(6) %0 to i32
  %76 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %75, i64 0
  %77 = bitcast <2 x i32> %76 to i64
  %78 = inttoptr i64 %77 to ptr addrspace(4)
  %79 = load <8 x i32>, ptr addrspace(4) %78, align 32, !invariant.load !0
  %80 = getelementptr i8, ptr addrspace(4) %78, i64 80, !amdgpu.uniform !0
  %81 = load <4 x i32>, ptr addrspace(4) %80, align 16, !invariant.load !0
  %82 = extractelement <4 x i32> %81, i64 0
  %83 = and i32 %82, -134217729
  %84 = and i32 %74, 63
  %85 = shl i32 %70, 8
  %86 = add i32 %85, 1280
  %87 = select i1 %73, i32 %85, i32 %86
  %88 = add i32 %87, 15872
  %89 = and i32 %88, 16128
  %90 = or i32 %84, %89
  %91 = insertelement <4 x i32> %81, i32 %83, i64 0
  %92 = call <4 x float> @llvm.amdgcn.image.gather4.o.2d.v4f32.f32(i32 8, i32 %90, float %20, float %21, <8 x i32> %79, <4 x i32> %91, i1 false, i32 0, i32 0) #5
  %93 = bitcast <4 x float> %92 to <4 x i32>
  %94 = extractelement <4 x i32> %93, i64 2
  %95 = extractelement <4 x i32> %93, i64 3
  %96 = extractelement <4 x i32> %93, i64 0
  %97 = extractelement <4 x i32> %93, i64 1
  br label %endif4

endif4:                                           ; preds = %endif1, %if4
  %98 = phi i32 [ %96, %if4 ], [ %45, %endif1 ]
  %99 = phi i32 [ %97, %if4 ], [ %46, %endif1 ]
  %100 = phi i32 [ %94, %if4 ], [ %47, %endif1 ]
  %101 = phi i32 [ %95, %if4 ], [ %48, %endif1 ]
  %102 = icmp eq i32 %26, 2
  br i1 %102, label %if7, label %endif7

if7:                                              ; preds = %endif4
  %103 = ptrtoint ptr addrspace(6) %0 to i32
  %104 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %103, i64 0
  %105 = bitcast <2 x i32> %104 to i64
  %106 = inttoptr i64 %105 to ptr addrspace(4)
  %107 = load <8 x i32>, ptr addrspace(4) %106, align 32, !invariant.load !0
  %108 = getelementptr i8, ptr addrspace(4) %106, i64 80, !amdgpu.uniform !0
  %109 = load <4 x i32>, ptr addrspace(4) %108, align 16, !invariant.load !0
  %110 = extractelement <4 x i32> %109, i64 0
  %111 = and i32 %110, -134217729
  %112 = insertelement <4 x i32> %109, i32 %111, i64 0
  %113 = call <4 x float> @llvm.amdgcn.image.gather4.o.2d.v4f32.f32(i32 2, i32 573, float %20, float %21, <8 x i32> %107, <4 x i32> %112, i1 false, i32 0, i32 0) #5
  %114 = bitcast <4 x float> %113 to <4 x i32>
  %115 = extractelement <4 x i32> %114, i64 2
  %116 = extractelement <4 x i32> %114, i64 3
  %117 = extractelement <4 x i32> %114, i64 0
  %118 = extractelement <4 x i32> %114, i64 1
  br label %endif7

endif7:                                           ; preds = %endif4, %if7
  %119 = phi i32 [ %117, %if7 ], [ %98, %endif4 ]
  %120 = phi i32 [ %118, %if7 ], [ %99, %endif4 ]
  %121 = phi i32 [ %115, %if7 ], [ %100, %endif4 ]
  %122 = phi i32 [ %116, %if7 ], [ %101, %endif4 ]
  %123 = icmp eq i32 %26, 1
  br i1 %123, label %if10, label %endif10

if10:                                             ; preds = %endif7
  %124 = ptrtoint ptr addrspace(6) %0 to i32
  %125 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %124, i64 0
  %126 = bitcast <2 x i32> %125 to i64
  %127 = inttoptr i64 %126 to ptr addrspace(4)
  %128 = load <8 x i32>, ptr addrspace(4) %127, align 32, !invariant.load !0
  %129 = getelementptr i8, ptr addrspace(4) %127, i64 80, !amdgpu.uniform !0
  %130 = load <4 x i32>, ptr addrspace(4) %129, align 16, !invariant.load !0
  %131 = extractelement <4 x i32> %130, i64 0
  %132 = and i32 %131, -134217729
  %133 = insertelement <4 x i32> %130, i32 %132, i64 0
  %134 = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 4, float %20, float %21, <8 x i32> %128, <4 x i32> %133, i1 false, i32 0, i32 0) #5
  %135 = bitcast <4 x float> %134 to <4 x i32>
  %136 = extractelement <4 x i32> %135, i64 2
  %137 = extractelement <4 x i32> %135, i64 3
  %138 = extractelement <4 x i32> %135, i64 0
  %139 = extractelement <4 x i32> %135, i64 1
  br label %endif10

endif10:                                          ; preds = %endif7, %if10
  %140 = phi i32 [ %138, %if10 ], [ %119, %endif7 ]
  %141 = phi i32 [ %139, %if10 ], [ %120, %endif7 ]
  %142 = phi i32 [ %136, %if10 ], [ %121, %endif7 ]
  %143 = phi i32 [ %137, %if10 ], [ %122, %endif7 ]
  %144 = icmp eq i32 %26, 0
  br i1 %144, label %if13, label %endif13

if13:                                             ; preds = %endif10
  %145 = ptrtoint ptr addrspace(6) %0 to i32
  %146 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %145, i64 0
  %147 = bitcast <2 x i32> %146 to i64
  %148 = inttoptr i64 %147 to ptr addrspace(4)
  %149 = load <8 x i32>, ptr addrspace(4) %148, align 32, !invariant.load !0
  %150 = getelementptr i8, ptr addrspace(4) %148, i64 80, !amdgpu.uniform !0
  %151 = load <4 x i32>, ptr addrspace(4) %150, align 16, !invariant.load !0
  %152 = extractelement <4 x i32> %151, i64 0
  %153 = and i32 %152, -134217729
  %154 = insertelement <4 x i32> %151, i32 %153, i64 0
  %155 = call <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 1, float %20, float %21, <8 x i32> %149, <4 x i32> %154, i1 false, i32 0, i32 0) #5
  %156 = bitcast <4 x float> %155 to <4 x i32>
  %157 = extractelement <4 x i32> %156, i64 2
  %158 = extractelement <4 x i32> %156, i64 3
  %159 = extractelement <4 x i32> %156, i64 0
  %160 = extractelement <4 x i32> %156, i64 1
  br label %endif13

endif13:                                          ; preds = %endif10, %if13
  %161 = phi i32 [ %159, %if13 ], [ %140, %endif10 ]
  %162 = phi i32 [ %160, %if13 ], [ %141, %endif10 ]
  %163 = phi i32 [ %157, %if13 ], [ %142, %endif10 ]
  %164 = phi i32 [ %158, %if13 ], [ %143, %endif10 ]
  %165 = icmp ugt i32 %26, 4
  br i1 %165, label %if16, label %endif16

if16:                                             ; preds = %endif13
  %166 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %167 = call i32 @llvm.smin.i32(i32 %166, i32 1)
  %168 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %169 = lshr i32 %168, 5
  %170 = mul nsw i32 %167, %169
  %171 = sitofp i32 %170 to float
  %172 = ptrtoint ptr addrspace(6) %0 to i32
  %173 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %172, i64 0
  %174 = bitcast <2 x i32> %173 to i64
  %175 = inttoptr i64 %174 to ptr addrspace(4)
  %176 = getelementptr i8, ptr addrspace(4) %175, i64 192, !amdgpu.uniform !0
  %177 = load <8 x i32>, ptr addrspace(4) %176, align 32, !invariant.load !0
  %178 = getelementptr i8, ptr addrspace(4) %175, i64 272, !amdgpu.uniform !0
  %179 = load <4 x i32>, ptr addrspace(4) %178, align 16, !invariant.load !0
  %180 = extractelement <4 x i32> %179, i64 0
  %181 = and i32 %180, -134217729
  %182 = insertelement <4 x i32> %179, i32 %181, i64 0
  %183 = call <4 x float> @llvm.amdgcn.image.gather4.2darray.v4f32.f32(i32 2, float %20, float %21, float %171, <8 x i32> %177, <4 x i32> %182, i1 false, i32 0, i32 0) #5
  %184 = bitcast <4 x float> %183 to <4 x i32>
  %185 = extractelement <4 x i32> %184, i64 2
  %186 = extractelement <4 x i32> %184, i64 3
  %187 = extractelement <4 x i32> %184, i64 0
  %188 = extractelement <4 x i32> %184, i64 1
  br label %endif16

endif16:                                          ; preds = %endif13, %if16
  %189 = phi i32 [ %187, %if16 ], [ %161, %endif13 ]
  %190 = phi i32 [ %188, %if16 ], [ %162, %endif13 ]
  %191 = phi i32 [ %185, %if16 ], [ %163, %endif13 ]
  %192 = phi i32 [ %186, %if16 ], [ %164, %endif13 ]
  %193 = bitcast i32 %189 to float
  %194 = bitcast i32 %190 to float
  %195 = bitcast i32 %191 to float
  %196 = bitcast i32 %192 to float
  %197 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %193, float %194) #5
  %198 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %195, float %196) #5
  %199 = bitcast <2 x half> %197 to <2 x i16>
  %200 = bitcast <2 x half> %198 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %199, <2 x i16> %200, i1 true, i1 true) #6
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.gather4.c.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.gather4.o.2d.v4f32.f32(i32 immarg, i32, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.gather4.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.rint.f32(float) #3

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.gather4.2darray.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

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
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #4 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #5 = { nounwind readnone }
attributes #6 = { nounwind }

!0 = !{}
