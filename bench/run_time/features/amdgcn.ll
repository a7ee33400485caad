; ModuleID = 'kernels.cu'
source_filename = "kernels.cu"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.float4 = type { float, float, float, float }

@_ZZ11vector_gemmE2ta = internal unnamed_addr addrspace(3) global [16 x [16 x %struct.float4]] undef, align 16
@_ZZ11vector_gemmE2tb = internal unnamed_addr addrspace(3) global [16 x [16 x %struct.float4]] undef, align 16
@_ZZ12block_reduceE1s = internal unnamed_addr addrspace(3) global [256 x i32] undef, align 16
@_ZZ10block_scanE1s = internal unnamed_addr addrspace(3) global [2 x [256 x i32]] undef, align 16
@_ZZ12shared_bytesE1s = internal unnamed_addr addrspace(3) global [272 x i8] undef, align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @vector_stream(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef captures(none) %1, float noundef %2) local_unnamed_addr #0 {
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %12
  %14 = load float, ptr addrspace(1) %13, align 16
  %15 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 4
  %16 = load float, ptr addrspace(1) %15, align 4
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 8
  %18 = load float, ptr addrspace(1) %17, align 8
  %19 = getelementptr inbounds nuw i8, ptr addrspace(1) %13, i64 12
  %20 = load float, ptr addrspace(1) %19, align 4
  %21 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %1, i64 %12
  %22 = load float, ptr addrspace(1) %21, align 16
  %23 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 4
  %24 = load float, ptr addrspace(1) %23, align 4
  %25 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 8
  %26 = load float, ptr addrspace(1) %25, align 8
  %27 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 12
  %28 = load float, ptr addrspace(1) %27, align 4
  %29 = tail call float @llvm.fma.f32(float %2, float %14, float %22)
  %30 = tail call float @llvm.fma.f32(float %2, float %16, float %24)
  %31 = tail call float @llvm.fma.f32(float %2, float %18, float %26)
  %32 = tail call float @llvm.fma.f32(float %2, float %20, float %28)
  store float %29, ptr addrspace(1) %21, align 16
  store float %30, ptr addrspace(1) %23, align 4
  store float %31, ptr addrspace(1) %25, align 8
  store float %32, ptr addrspace(1) %27, align 4
  ret void
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #1

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fma.f32(float, float, float) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #1

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @vector_gather(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1, ptr addrspace(1) noundef writeonly captures(none) %2) local_unnamed_addr #3 {
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %12
  %14 = load i32, ptr addrspace(1) %13, align 4
  br label %20

15:                                               ; preds = %20
  %16 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %2, i64 %12
  store float %151, ptr addrspace(1) %16, align 16
  %17 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 4
  store float %152, ptr addrspace(1) %17, align 4
  %18 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 8
  store float %153, ptr addrspace(1) %18, align 8
  %19 = getelementptr inbounds nuw i8, ptr addrspace(1) %16, i64 12
  store float %154, ptr addrspace(1) %19, align 4
  ret void

20:                                               ; preds = %20, %3
  %21 = phi i32 [ %14, %3 ], [ %150, %20 ]
  %22 = phi float [ 0.000000e+00, %3 ], [ %151, %20 ]
  %23 = phi float [ 0.000000e+00, %3 ], [ %152, %20 ]
  %24 = phi float [ 0.000000e+00, %3 ], [ %153, %20 ]
  %25 = phi float [ 0.000000e+00, %3 ], [ %154, %20 ]
  %26 = phi i32 [ 0, %3 ], [ %155, %20 ]
  %27 = lshr i32 %21, 20
  %28 = zext nneg i32 %27 to i64
  %29 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %28
  %30 = load float, ptr addrspace(1) %29, align 16
  %31 = getelementptr inbounds nuw i8, ptr addrspace(1) %29, i64 4
  %32 = load float, ptr addrspace(1) %31, align 4
  %33 = getelementptr inbounds nuw i8, ptr addrspace(1) %29, i64 8
  %34 = load float, ptr addrspace(1) %33, align 8
  %35 = getelementptr inbounds nuw i8, ptr addrspace(1) %29, i64 12
  %36 = load float, ptr addrspace(1) %35, align 4
  %37 = mul i32 %21, 1664525
  %38 = add i32 %37, 1013904223
  %39 = fadd float %22, %30
  %40 = fadd float %23, %32
  %41 = fadd float %24, %34
  %42 = fadd float %25, %36
  %43 = lshr i32 %38, 20
  %44 = zext nneg i32 %43 to i64
  %45 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %44
  %46 = load float, ptr addrspace(1) %45, align 16
  %47 = getelementptr inbounds nuw i8, ptr addrspace(1) %45, i64 4
  %48 = load float, ptr addrspace(1) %47, align 4
  %49 = getelementptr inbounds nuw i8, ptr addrspace(1) %45, i64 8
  %50 = load float, ptr addrspace(1) %49, align 8
  %51 = getelementptr inbounds nuw i8, ptr addrspace(1) %45, i64 12
  %52 = load float, ptr addrspace(1) %51, align 4
  %53 = mul i32 %38, 1664525
  %54 = add i32 %53, 1013904223
  %55 = fadd float %39, %46
  %56 = fadd float %40, %48
  %57 = fadd float %41, %50
  %58 = fadd float %42, %52
  %59 = lshr i32 %54, 20
  %60 = zext nneg i32 %59 to i64
  %61 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %60
  %62 = load float, ptr addrspace(1) %61, align 16
  %63 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 4
  %64 = load float, ptr addrspace(1) %63, align 4
  %65 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 8
  %66 = load float, ptr addrspace(1) %65, align 8
  %67 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 12
  %68 = load float, ptr addrspace(1) %67, align 4
  %69 = mul i32 %54, 1664525
  %70 = add i32 %69, 1013904223
  %71 = fadd float %55, %62
  %72 = fadd float %56, %64
  %73 = fadd float %57, %66
  %74 = fadd float %58, %68
  %75 = lshr i32 %70, 20
  %76 = zext nneg i32 %75 to i64
  %77 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %76
  %78 = load float, ptr addrspace(1) %77, align 16
  %79 = getelementptr inbounds nuw i8, ptr addrspace(1) %77, i64 4
  %80 = load float, ptr addrspace(1) %79, align 4
  %81 = getelementptr inbounds nuw i8, ptr addrspace(1) %77, i64 8
  %82 = load float, ptr addrspace(1) %81, align 8
  %83 = getelementptr inbounds nuw i8, ptr addrspace(1) %77, i64 12
  %84 = load float, ptr addrspace(1) %83, align 4
  %85 = mul i32 %70, 1664525
  %86 = add i32 %85, 1013904223
  %87 = fadd float %71, %78
  %88 = fadd float %72, %80
  %89 = fadd float %73, %82
  %90 = fadd float %74, %84
  %91 = lshr i32 %86, 20
  %92 = zext nneg i32 %91 to i64
  %93 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %92
  %94 = load float, ptr addrspace(1) %93, align 16
  %95 = getelementptr inbounds nuw i8, ptr addrspace(1) %93, i64 4
  %96 = load float, ptr addrspace(1) %95, align 4
  %97 = getelementptr inbounds nuw i8, ptr addrspace(1) %93, i64 8
  %98 = load float, ptr addrspace(1) %97, align 8
  %99 = getelementptr inbounds nuw i8, ptr addrspace(1) %93, i64 12
  %100 = load float, ptr addrspace(1) %99, align 4
  %101 = mul i32 %86, 1664525
  %102 = add i32 %101, 1013904223
  %103 = fadd float %87, %94
  %104 = fadd float %88, %96
  %105 = fadd float %89, %98
  %106 = fadd float %90, %100
  %107 = lshr i32 %102, 20
  %108 = zext nneg i32 %107 to i64
  %109 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %108
  %110 = load float, ptr addrspace(1) %109, align 16
  %111 = getelementptr inbounds nuw i8, ptr addrspace(1) %109, i64 4
  %112 = load float, ptr addrspace(1) %111, align 4
  %113 = getelementptr inbounds nuw i8, ptr addrspace(1) %109, i64 8
  %114 = load float, ptr addrspace(1) %113, align 8
  %115 = getelementptr inbounds nuw i8, ptr addrspace(1) %109, i64 12
  %116 = load float, ptr addrspace(1) %115, align 4
  %117 = mul i32 %102, 1664525
  %118 = add i32 %117, 1013904223
  %119 = fadd float %103, %110
  %120 = fadd float %104, %112
  %121 = fadd float %105, %114
  %122 = fadd float %106, %116
  %123 = lshr i32 %118, 20
  %124 = zext nneg i32 %123 to i64
  %125 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %124
  %126 = load float, ptr addrspace(1) %125, align 16
  %127 = getelementptr inbounds nuw i8, ptr addrspace(1) %125, i64 4
  %128 = load float, ptr addrspace(1) %127, align 4
  %129 = getelementptr inbounds nuw i8, ptr addrspace(1) %125, i64 8
  %130 = load float, ptr addrspace(1) %129, align 8
  %131 = getelementptr inbounds nuw i8, ptr addrspace(1) %125, i64 12
  %132 = load float, ptr addrspace(1) %131, align 4
  %133 = mul i32 %118, 1664525
  %134 = add i32 %133, 1013904223
  %135 = fadd float %119, %126
  %136 = fadd float %120, %128
  %137 = fadd float %121, %130
  %138 = fadd float %122, %132
  %139 = lshr i32 %134, 20
  %140 = zext nneg i32 %139 to i64
  %141 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %0, i64 %140
  %142 = load float, ptr addrspace(1) %141, align 16
  %143 = getelementptr inbounds nuw i8, ptr addrspace(1) %141, i64 4
  %144 = load float, ptr addrspace(1) %143, align 4
  %145 = getelementptr inbounds nuw i8, ptr addrspace(1) %141, i64 8
  %146 = load float, ptr addrspace(1) %145, align 8
  %147 = getelementptr inbounds nuw i8, ptr addrspace(1) %141, i64 12
  %148 = load float, ptr addrspace(1) %147, align 4
  %149 = mul i32 %134, 1664525
  %150 = add i32 %149, 1013904223
  %151 = fadd float %135, %142
  %152 = fadd float %136, %144
  %153 = fadd float %137, %146
  %154 = fadd float %138, %148
  %155 = add nuw nsw i32 %26, 8
  %156 = icmp eq i32 %155, 32
  br i1 %156, label %15, label %20, !llvm.loop !7
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @vector_gemm(i32 noundef %0, ptr addrspace(1) noundef readonly captures(none) %1, ptr addrspace(1) noundef readonly captures(none) %2, ptr addrspace(1) noundef writeonly captures(none) %3) local_unnamed_addr #4 {
  %5 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %6 = and i32 %5, 15
  %7 = lshr i32 %5, 4
  %8 = icmp sgt i32 %0, 0
  %9 = tail call noundef i32 @llvm.amdgcn.workgroup.id.y()
  %10 = shl i32 %9, 6
  br i1 %8, label %16, label %11

11:                                               ; preds = %4
  %12 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %13 = shl i32 %12, 6
  %14 = zext i32 %13 to i64
  %15 = zext nneg i32 %6 to i64
  br label %158

16:                                               ; preds = %4
  %17 = zext i32 %10 to i64
  %18 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %17
  %19 = zext nneg i32 %6 to i64
  %20 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %18, i64 %19
  %21 = getelementptr inbounds nuw [16 x %struct.float4], ptr addrspace(3) @_ZZ11vector_gemmE2ta, i32 %7
  %22 = getelementptr inbounds nuw %struct.float4, ptr addrspace(3) %21, i32 %6
  %23 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %24 = shl i32 %23, 6
  %25 = zext i32 %24 to i64
  %26 = getelementptr inbounds nuw float, ptr addrspace(1) %2, i64 %25
  %27 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %26, i64 %19
  %28 = getelementptr inbounds nuw [16 x %struct.float4], ptr addrspace(3) @_ZZ11vector_gemmE2tb, i32 %7
  %29 = getelementptr inbounds nuw %struct.float4, ptr addrspace(3) %28, i32 %6
  %30 = getelementptr inbounds nuw %struct.float4, ptr addrspace(3) @_ZZ11vector_gemmE2ta, i32 %7
  %31 = getelementptr inbounds nuw %struct.float4, ptr addrspace(3) @_ZZ11vector_gemmE2tb, i32 %6
  %32 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 4
  %33 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 8
  %34 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 12
  %35 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 4
  %36 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 8
  %37 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 12
  %38 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 256
  %39 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 260
  %40 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 264
  %41 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 268
  %42 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 256
  %43 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 260
  %44 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 264
  %45 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 268
  %46 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 512
  %47 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 516
  %48 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 520
  %49 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 524
  %50 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 512
  %51 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 516
  %52 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 520
  %53 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 524
  %54 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 768
  %55 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 772
  %56 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 776
  %57 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 780
  %58 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 768
  %59 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 772
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 776
  %61 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 780
  %62 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1024
  %63 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1028
  %64 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1032
  %65 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1036
  %66 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1024
  %67 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1028
  %68 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1032
  %69 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1036
  %70 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1280
  %71 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1284
  %72 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1288
  %73 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1292
  %74 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1280
  %75 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1284
  %76 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1288
  %77 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1292
  %78 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1536
  %79 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1540
  %80 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1544
  %81 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1548
  %82 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1536
  %83 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1540
  %84 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1544
  %85 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1548
  %86 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1792
  %87 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1796
  %88 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1800
  %89 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 1804
  %90 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1792
  %91 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1796
  %92 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1800
  %93 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 1804
  %94 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2048
  %95 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2052
  %96 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2056
  %97 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2060
  %98 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2048
  %99 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2052
  %100 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2056
  %101 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2060
  %102 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2304
  %103 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2308
  %104 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2312
  %105 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2316
  %106 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2304
  %107 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2308
  %108 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2312
  %109 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2316
  %110 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2560
  %111 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2564
  %112 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2568
  %113 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2572
  %114 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2560
  %115 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2564
  %116 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2568
  %117 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2572
  %118 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2816
  %119 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2820
  %120 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2824
  %121 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 2828
  %122 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2816
  %123 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2820
  %124 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2824
  %125 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 2828
  %126 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3072
  %127 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3076
  %128 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3080
  %129 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3084
  %130 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3072
  %131 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3076
  %132 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3080
  %133 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3084
  %134 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3328
  %135 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3332
  %136 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3336
  %137 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3340
  %138 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3328
  %139 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3332
  %140 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3336
  %141 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3340
  %142 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3584
  %143 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3588
  %144 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3592
  %145 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3596
  %146 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3584
  %147 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3588
  %148 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3592
  %149 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3596
  %150 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3840
  %151 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3844
  %152 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3848
  %153 = getelementptr inbounds nuw i8, ptr addrspace(3) %30, i32 3852
  %154 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3840
  %155 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3844
  %156 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3848
  %157 = getelementptr inbounds nuw i8, ptr addrspace(3) %31, i32 3852
  br label %208

158:                                              ; preds = %208, %11
  %159 = phi i64 [ %15, %11 ], [ %19, %208 ]
  %160 = phi i64 [ %14, %11 ], [ %25, %208 ]
  %161 = phi float [ 0.000000e+00, %11 ], [ %599, %208 ]
  %162 = phi float [ 0.000000e+00, %11 ], [ %600, %208 ]
  %163 = phi float [ 0.000000e+00, %11 ], [ %601, %208 ]
  %164 = phi float [ 0.000000e+00, %11 ], [ %602, %208 ]
  %165 = phi float [ 0.000000e+00, %11 ], [ %603, %208 ]
  %166 = phi float [ 0.000000e+00, %11 ], [ %604, %208 ]
  %167 = phi float [ 0.000000e+00, %11 ], [ %605, %208 ]
  %168 = phi float [ 0.000000e+00, %11 ], [ %606, %208 ]
  %169 = phi float [ 0.000000e+00, %11 ], [ %607, %208 ]
  %170 = phi float [ 0.000000e+00, %11 ], [ %608, %208 ]
  %171 = phi float [ 0.000000e+00, %11 ], [ %609, %208 ]
  %172 = phi float [ 0.000000e+00, %11 ], [ %610, %208 ]
  %173 = phi float [ 0.000000e+00, %11 ], [ %611, %208 ]
  %174 = phi float [ 0.000000e+00, %11 ], [ %612, %208 ]
  %175 = phi float [ 0.000000e+00, %11 ], [ %613, %208 ]
  %176 = phi float [ 0.000000e+00, %11 ], [ %614, %208 ]
  %177 = shl nuw nsw i32 %7, 2
  %178 = add i32 %177, %10
  %179 = getelementptr inbounds nuw float, ptr addrspace(1) %3, i64 %160
  %180 = getelementptr inbounds nuw %struct.float4, ptr addrspace(1) %179, i64 %159
  %181 = mul i32 %178, %0
  %182 = zext i32 %181 to i64
  %183 = getelementptr inbounds nuw float, ptr addrspace(1) %180, i64 %182
  store float %161, ptr addrspace(1) %183, align 16
  %184 = getelementptr inbounds nuw i8, ptr addrspace(1) %183, i64 4
  store float %162, ptr addrspace(1) %184, align 4
  %185 = getelementptr inbounds nuw i8, ptr addrspace(1) %183, i64 8
  store float %163, ptr addrspace(1) %185, align 8
  %186 = getelementptr inbounds nuw i8, ptr addrspace(1) %183, i64 12
  store float %164, ptr addrspace(1) %186, align 4
  %187 = or disjoint i32 %178, 1
  %188 = mul i32 %187, %0
  %189 = zext i32 %188 to i64
  %190 = getelementptr inbounds nuw float, ptr addrspace(1) %180, i64 %189
  store float %165, ptr addrspace(1) %190, align 16
  %191 = getelementptr inbounds nuw i8, ptr addrspace(1) %190, i64 4
  store float %166, ptr addrspace(1) %191, align 4
  %192 = getelementptr inbounds nuw i8, ptr addrspace(1) %190, i64 8
  store float %167, ptr addrspace(1) %192, align 8
  %193 = getelementptr inbounds nuw i8, ptr addrspace(1) %190, i64 12
  store float %168, ptr addrspace(1) %193, align 4
  %194 = or disjoint i32 %178, 2
  %195 = mul i32 %194, %0
  %196 = zext i32 %195 to i64
  %197 = getelementptr inbounds nuw float, ptr addrspace(1) %180, i64 %196
  store float %169, ptr addrspace(1) %197, align 16
  %198 = getelementptr inbounds nuw i8, ptr addrspace(1) %197, i64 4
  store float %170, ptr addrspace(1) %198, align 4
  %199 = getelementptr inbounds nuw i8, ptr addrspace(1) %197, i64 8
  store float %171, ptr addrspace(1) %199, align 8
  %200 = getelementptr inbounds nuw i8, ptr addrspace(1) %197, i64 12
  store float %172, ptr addrspace(1) %200, align 4
  %201 = or disjoint i32 %178, 3
  %202 = mul i32 %201, %0
  %203 = zext i32 %202 to i64
  %204 = getelementptr inbounds nuw float, ptr addrspace(1) %180, i64 %203
  store float %173, ptr addrspace(1) %204, align 16
  %205 = getelementptr inbounds nuw i8, ptr addrspace(1) %204, i64 4
  store float %174, ptr addrspace(1) %205, align 4
  %206 = getelementptr inbounds nuw i8, ptr addrspace(1) %204, i64 8
  store float %175, ptr addrspace(1) %206, align 8
  %207 = getelementptr inbounds nuw i8, ptr addrspace(1) %204, i64 12
  store float %176, ptr addrspace(1) %207, align 4
  ret void

208:                                              ; preds = %16, %208
  %209 = phi float [ 0.000000e+00, %16 ], [ %599, %208 ]
  %210 = phi float [ 0.000000e+00, %16 ], [ %600, %208 ]
  %211 = phi float [ 0.000000e+00, %16 ], [ %601, %208 ]
  %212 = phi float [ 0.000000e+00, %16 ], [ %602, %208 ]
  %213 = phi float [ 0.000000e+00, %16 ], [ %603, %208 ]
  %214 = phi float [ 0.000000e+00, %16 ], [ %604, %208 ]
  %215 = phi float [ 0.000000e+00, %16 ], [ %605, %208 ]
  %216 = phi float [ 0.000000e+00, %16 ], [ %606, %208 ]
  %217 = phi float [ 0.000000e+00, %16 ], [ %607, %208 ]
  %218 = phi float [ 0.000000e+00, %16 ], [ %608, %208 ]
  %219 = phi float [ 0.000000e+00, %16 ], [ %609, %208 ]
  %220 = phi float [ 0.000000e+00, %16 ], [ %610, %208 ]
  %221 = phi float [ 0.000000e+00, %16 ], [ %611, %208 ]
  %222 = phi float [ 0.000000e+00, %16 ], [ %612, %208 ]
  %223 = phi float [ 0.000000e+00, %16 ], [ %613, %208 ]
  %224 = phi float [ 0.000000e+00, %16 ], [ %614, %208 ]
  %225 = phi i32 [ 0, %16 ], [ %615, %208 ]
  %226 = add nuw i32 %225, %7
  %227 = mul i32 %226, %0
  %228 = zext i32 %227 to i64
  %229 = getelementptr inbounds nuw float, ptr addrspace(1) %20, i64 %228
  tail call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) noundef align 16 dereferenceable(16) %22, ptr addrspace(1) noundef align 16 dereferenceable(16) %229, i64 16, i1 false)
  %230 = getelementptr inbounds nuw float, ptr addrspace(1) %27, i64 %228
  tail call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) noundef align 16 dereferenceable(16) %29, ptr addrspace(1) noundef align 16 dereferenceable(16) %230, i64 16, i1 false)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %231 = load float, ptr addrspace(3) %30, align 16
  %232 = load float, ptr addrspace(3) %32, align 4
  %233 = load float, ptr addrspace(3) %33, align 8
  %234 = load float, ptr addrspace(3) %34, align 4
  %235 = load float, ptr addrspace(3) %31, align 16
  %236 = load float, ptr addrspace(3) %35, align 4
  %237 = load float, ptr addrspace(3) %36, align 8
  %238 = load float, ptr addrspace(3) %37, align 4
  %239 = tail call float @llvm.fma.f32(float %231, float %235, float %209)
  %240 = tail call float @llvm.fma.f32(float %231, float %236, float %210)
  %241 = tail call float @llvm.fma.f32(float %231, float %237, float %211)
  %242 = tail call float @llvm.fma.f32(float %231, float %238, float %212)
  %243 = tail call float @llvm.fma.f32(float %232, float %235, float %213)
  %244 = tail call float @llvm.fma.f32(float %232, float %236, float %214)
  %245 = tail call float @llvm.fma.f32(float %232, float %237, float %215)
  %246 = tail call float @llvm.fma.f32(float %232, float %238, float %216)
  %247 = tail call float @llvm.fma.f32(float %233, float %235, float %217)
  %248 = tail call float @llvm.fma.f32(float %233, float %236, float %218)
  %249 = tail call float @llvm.fma.f32(float %233, float %237, float %219)
  %250 = tail call float @llvm.fma.f32(float %233, float %238, float %220)
  %251 = tail call float @llvm.fma.f32(float %234, float %235, float %221)
  %252 = tail call float @llvm.fma.f32(float %234, float %236, float %222)
  %253 = tail call float @llvm.fma.f32(float %234, float %237, float %223)
  %254 = tail call float @llvm.fma.f32(float %234, float %238, float %224)
  %255 = load float, ptr addrspace(3) %38, align 16
  %256 = load float, ptr addrspace(3) %39, align 4
  %257 = load float, ptr addrspace(3) %40, align 8
  %258 = load float, ptr addrspace(3) %41, align 4
  %259 = load float, ptr addrspace(3) %42, align 16
  %260 = load float, ptr addrspace(3) %43, align 4
  %261 = load float, ptr addrspace(3) %44, align 8
  %262 = load float, ptr addrspace(3) %45, align 4
  %263 = tail call float @llvm.fma.f32(float %255, float %259, float %239)
  %264 = tail call float @llvm.fma.f32(float %255, float %260, float %240)
  %265 = tail call float @llvm.fma.f32(float %255, float %261, float %241)
  %266 = tail call float @llvm.fma.f32(float %255, float %262, float %242)
  %267 = tail call float @llvm.fma.f32(float %256, float %259, float %243)
  %268 = tail call float @llvm.fma.f32(float %256, float %260, float %244)
  %269 = tail call float @llvm.fma.f32(float %256, float %261, float %245)
  %270 = tail call float @llvm.fma.f32(float %256, float %262, float %246)
  %271 = tail call float @llvm.fma.f32(float %257, float %259, float %247)
  %272 = tail call float @llvm.fma.f32(float %257, float %260, float %248)
  %273 = tail call float @llvm.fma.f32(float %257, float %261, float %249)
  %274 = tail call float @llvm.fma.f32(float %257, float %262, float %250)
  %275 = tail call float @llvm.fma.f32(float %258, float %259, float %251)
  %276 = tail call float @llvm.fma.f32(float %258, float %260, float %252)
  %277 = tail call float @llvm.fma.f32(float %258, float %261, float %253)
  %278 = tail call float @llvm.fma.f32(float %258, float %262, float %254)
  %279 = load float, ptr addrspace(3) %46, align 16
  %280 = load float, ptr addrspace(3) %47, align 4
  %281 = load float, ptr addrspace(3) %48, align 8
  %282 = load float, ptr addrspace(3) %49, align 4
  %283 = load float, ptr addrspace(3) %50, align 16
  %284 = load float, ptr addrspace(3) %51, align 4
  %285 = load float, ptr addrspace(3) %52, align 8
  %286 = load float, ptr addrspace(3) %53, align 4
  %287 = tail call float @llvm.fma.f32(float %279, float %283, float %263)
  %288 = tail call float @llvm.fma.f32(float %279, float %284, float %264)
  %289 = tail call float @llvm.fma.f32(float %279, float %285, float %265)
  %290 = tail call float @llvm.fma.f32(float %279, float %286, float %266)
  %291 = tail call float @llvm.fma.f32(float %280, float %283, float %267)
  %292 = tail call float @llvm.fma.f32(float %280, float %284, float %268)
  %293 = tail call float @llvm.fma.f32(float %280, float %285, float %269)
  %294 = tail call float @llvm.fma.f32(float %280, float %286, float %270)
  %295 = tail call float @llvm.fma.f32(float %281, float %283, float %271)
  %296 = tail call float @llvm.fma.f32(float %281, float %284, float %272)
  %297 = tail call float @llvm.fma.f32(float %281, float %285, float %273)
  %298 = tail call float @llvm.fma.f32(float %281, float %286, float %274)
  %299 = tail call float @llvm.fma.f32(float %282, float %283, float %275)
  %300 = tail call float @llvm.fma.f32(float %282, float %284, float %276)
  %301 = tail call float @llvm.fma.f32(float %282, float %285, float %277)
  %302 = tail call float @llvm.fma.f32(float %282, float %286, float %278)
  %303 = load float, ptr addrspace(3) %54, align 16
  %304 = load float, ptr addrspace(3) %55, align 4
  %305 = load float, ptr addrspace(3) %56, align 8
  %306 = load float, ptr addrspace(3) %57, align 4
  %307 = load float, ptr addrspace(3) %58, align 16
  %308 = load float, ptr addrspace(3) %59, align 4
  %309 = load float, ptr addrspace(3) %60, align 8
  %310 = load float, ptr addrspace(3) %61, align 4
  %311 = tail call float @llvm.fma.f32(float %303, float %307, float %287)
  %312 = tail call float @llvm.fma.f32(float %303, float %308, float %288)
  %313 = tail call float @llvm.fma.f32(float %303, float %309, float %289)
  %314 = tail call float @llvm.fma.f32(float %303, float %310, float %290)
  %315 = tail call float @llvm.fma.f32(float %304, float %307, float %291)
  %316 = tail call float @llvm.fma.f32(float %304, float %308, float %292)
  %317 = tail call float @llvm.fma.f32(float %304, float %309, float %293)
  %318 = tail call float @llvm.fma.f32(float %304, float %310, float %294)
  %319 = tail call float @llvm.fma.f32(float %305, float %307, float %295)
  %320 = tail call float @llvm.fma.f32(float %305, float %308, float %296)
  %321 = tail call float @llvm.fma.f32(float %305, float %309, float %297)
  %322 = tail call float @llvm.fma.f32(float %305, float %310, float %298)
  %323 = tail call float @llvm.fma.f32(float %306, float %307, float %299)
  %324 = tail call float @llvm.fma.f32(float %306, float %308, float %300)
  %325 = tail call float @llvm.fma.f32(float %306, float %309, float %301)
  %326 = tail call float @llvm.fma.f32(float %306, float %310, float %302)
  %327 = load float, ptr addrspace(3) %62, align 16
  %328 = load float, ptr addrspace(3) %63, align 4
  %329 = load float, ptr addrspace(3) %64, align 8
  %330 = load float, ptr addrspace(3) %65, align 4
  %331 = load float, ptr addrspace(3) %66, align 16
  %332 = load float, ptr addrspace(3) %67, align 4
  %333 = load float, ptr addrspace(3) %68, align 8
  %334 = load float, ptr addrspace(3) %69, align 4
  %335 = tail call float @llvm.fma.f32(float %327, float %331, float %311)
  %336 = tail call float @llvm.fma.f32(float %327, float %332, float %312)
  %337 = tail call float @llvm.fma.f32(float %327, float %333, float %313)
  %338 = tail call float @llvm.fma.f32(float %327, float %334, float %314)
  %339 = tail call float @llvm.fma.f32(float %328, float %331, float %315)
  %340 = tail call float @llvm.fma.f32(float %328, float %332, float %316)
  %341 = tail call float @llvm.fma.f32(float %328, float %333, float %317)
  %342 = tail call float @llvm.fma.f32(float %328, float %334, float %318)
  %343 = tail call float @llvm.fma.f32(float %329, float %331, float %319)
  %344 = tail call float @llvm.fma.f32(float %329, float %332, float %320)
  %345 = tail call float @llvm.fma.f32(float %329, float %333, float %321)
  %346 = tail call float @llvm.fma.f32(float %329, float %334, float %322)
  %347 = tail call float @llvm.fma.f32(float %330, float %331, float %323)
  %348 = tail call float @llvm.fma.f32(float %330, float %332, float %324)
  %349 = tail call float @llvm.fma.f32(float %330, float %333, float %325)
  %350 = tail call float @llvm.fma.f32(float %330, float %334, float %326)
  %351 = load float, ptr addrspace(3) %70, align 16
  %352 = load float, ptr addrspace(3) %71, align 4
  %353 = load float, ptr addrspace(3) %72, align 8
  %354 = load float, ptr addrspace(3) %73, align 4
  %355 = load float, ptr addrspace(3) %74, align 16
  %356 = load float, ptr addrspace(3) %75, align 4
  %357 = load float, ptr addrspace(3) %76, align 8
  %358 = load float, ptr addrspace(3) %77, align 4
  %359 = tail call float @llvm.fma.f32(float %351, float %355, float %335)
  %360 = tail call float @llvm.fma.f32(float %351, float %356, float %336)
  %361 = tail call float @llvm.fma.f32(float %351, float %357, float %337)
  %362 = tail call float @llvm.fma.f32(float %351, float %358, float %338)
  %363 = tail call float @llvm.fma.f32(float %352, float %355, float %339)
  %364 = tail call float @llvm.fma.f32(float %352, float %356, float %340)
  %365 = tail call float @llvm.fma.f32(float %352, float %357, float %341)
  %366 = tail call float @llvm.fma.f32(float %352, float %358, float %342)
  %367 = tail call float @llvm.fma.f32(float %353, float %355, float %343)
  %368 = tail call float @llvm.fma.f32(float %353, float %356, float %344)
  %369 = tail call float @llvm.fma.f32(float %353, float %357, float %345)
  %370 = tail call float @llvm.fma.f32(float %353, float %358, float %346)
  %371 = tail call float @llvm.fma.f32(float %354, float %355, float %347)
  %372 = tail call float @llvm.fma.f32(float %354, float %356, float %348)
  %373 = tail call float @llvm.fma.f32(float %354, float %357, float %349)
  %374 = tail call float @llvm.fma.f32(float %354, float %358, float %350)
  %375 = load float, ptr addrspace(3) %78, align 16
  %376 = load float, ptr addrspace(3) %79, align 4
  %377 = load float, ptr addrspace(3) %80, align 8
  %378 = load float, ptr addrspace(3) %81, align 4
  %379 = load float, ptr addrspace(3) %82, align 16
  %380 = load float, ptr addrspace(3) %83, align 4
  %381 = load float, ptr addrspace(3) %84, align 8
  %382 = load float, ptr addrspace(3) %85, align 4
  %383 = tail call float @llvm.fma.f32(float %375, float %379, float %359)
  %384 = tail call float @llvm.fma.f32(float %375, float %380, float %360)
  %385 = tail call float @llvm.fma.f32(float %375, float %381, float %361)
  %386 = tail call float @llvm.fma.f32(float %375, float %382, float %362)
  %387 = tail call float @llvm.fma.f32(float %376, float %379, float %363)
  %388 = tail call float @llvm.fma.f32(float %376, float %380, float %364)
  %389 = tail call float @llvm.fma.f32(float %376, float %381, float %365)
  %390 = tail call float @llvm.fma.f32(float %376, float %382, float %366)
  %391 = tail call float @llvm.fma.f32(float %377, float %379, float %367)
  %392 = tail call float @llvm.fma.f32(float %377, float %380, float %368)
  %393 = tail call float @llvm.fma.f32(float %377, float %381, float %369)
  %394 = tail call float @llvm.fma.f32(float %377, float %382, float %370)
  %395 = tail call float @llvm.fma.f32(float %378, float %379, float %371)
  %396 = tail call float @llvm.fma.f32(float %378, float %380, float %372)
  %397 = tail call float @llvm.fma.f32(float %378, float %381, float %373)
  %398 = tail call float @llvm.fma.f32(float %378, float %382, float %374)
  %399 = load float, ptr addrspace(3) %86, align 16
  %400 = load float, ptr addrspace(3) %87, align 4
  %401 = load float, ptr addrspace(3) %88, align 8
  %402 = load float, ptr addrspace(3) %89, align 4
  %403 = load float, ptr addrspace(3) %90, align 16
  %404 = load float, ptr addrspace(3) %91, align 4
  %405 = load float, ptr addrspace(3) %92, align 8
  %406 = load float, ptr addrspace(3) %93, align 4
  %407 = tail call float @llvm.fma.f32(float %399, float %403, float %383)
  %408 = tail call float @llvm.fma.f32(float %399, float %404, float %384)
  %409 = tail call float @llvm.fma.f32(float %399, float %405, float %385)
  %410 = tail call float @llvm.fma.f32(float %399, float %406, float %386)
  %411 = tail call float @llvm.fma.f32(float %400, float %403, float %387)
  %412 = tail call float @llvm.fma.f32(float %400, float %404, float %388)
  %413 = tail call float @llvm.fma.f32(float %400, float %405, float %389)
  %414 = tail call float @llvm.fma.f32(float %400, float %406, float %390)
  %415 = tail call float @llvm.fma.f32(float %401, float %403, float %391)
  %416 = tail call float @llvm.fma.f32(float %401, float %404, float %392)
  %417 = tail call float @llvm.fma.f32(float %401, float %405, float %393)
  %418 = tail call float @llvm.fma.f32(float %401, float %406, float %394)
  %419 = tail call float @llvm.fma.f32(float %402, float %403, float %395)
  %420 = tail call float @llvm.fma.f32(float %402, float %404, float %396)
  %421 = tail call float @llvm.fma.f32(float %402, float %405, float %397)
  %422 = tail call float @llvm.fma.f32(float %402, float %406, float %398)
  %423 = load float, ptr addrspace(3) %94, align 16
  %424 = load float, ptr addrspace(3) %95, align 4
  %425 = load float, ptr addrspace(3) %96, align 8
  %426 = load float, ptr addrspace(3) %97, align 4
  %427 = load float, ptr addrspace(3) %98, align 16
  %428 = load float, ptr addrspace(3) %99, align 4
  %429 = load float, ptr addrspace(3) %100, align 8
  %430 = load float, ptr addrspace(3) %101, align 4
  %431 = tail call float @llvm.fma.f32(float %423, float %427, float %407)
  %432 = tail call float @llvm.fma.f32(float %423, float %428, float %408)
  %433 = tail call float @llvm.fma.f32(float %423, float %429, float %409)
  %434 = tail call float @llvm.fma.f32(float %423, float %430, float %410)
  %435 = tail call float @llvm.fma.f32(float %424, float %427, float %411)
  %436 = tail call float @llvm.fma.f32(float %424, float %428, float %412)
  %437 = tail call float @llvm.fma.f32(float %424, float %429, float %413)
  %438 = tail call float @llvm.fma.f32(float %424, float %430, float %414)
  %439 = tail call float @llvm.fma.f32(float %425, float %427, float %415)
  %440 = tail call float @llvm.fma.f32(float %425, float %428, float %416)
  %441 = tail call float @llvm.fma.f32(float %425, float %429, float %417)
  %442 = tail call float @llvm.fma.f32(float %425, float %430, float %418)
  %443 = tail call float @llvm.fma.f32(float %426, float %427, float %419)
  %444 = tail call float @llvm.fma.f32(float %426, float %428, float %420)
  %445 = tail call float @llvm.fma.f32(float %426, float %429, float %421)
  %446 = tail call float @llvm.fma.f32(float %426, float %430, float %422)
  %447 = load float, ptr addrspace(3) %102, align 16
  %448 = load float, ptr addrspace(3) %103, align 4
  %449 = load float, ptr addrspace(3) %104, align 8
  %450 = load float, ptr addrspace(3) %105, align 4
  %451 = load float, ptr addrspace(3) %106, align 16
  %452 = load float, ptr addrspace(3) %107, align 4
  %453 = load float, ptr addrspace(3) %108, align 8
  %454 = load float, ptr addrspace(3) %109, align 4
  %455 = tail call float @llvm.fma.f32(float %447, float %451, float %431)
  %456 = tail call float @llvm.fma.f32(float %447, float %452, float %432)
  %457 = tail call float @llvm.fma.f32(float %447, float %453, float %433)
  %458 = tail call float @llvm.fma.f32(float %447, float %454, float %434)
  %459 = tail call float @llvm.fma.f32(float %448, float %451, float %435)
  %460 = tail call float @llvm.fma.f32(float %448, float %452, float %436)
  %461 = tail call float @llvm.fma.f32(float %448, float %453, float %437)
  %462 = tail call float @llvm.fma.f32(float %448, float %454, float %438)
  %463 = tail call float @llvm.fma.f32(float %449, float %451, float %439)
  %464 = tail call float @llvm.fma.f32(float %449, float %452, float %440)
  %465 = tail call float @llvm.fma.f32(float %449, float %453, float %441)
  %466 = tail call float @llvm.fma.f32(float %449, float %454, float %442)
  %467 = tail call float @llvm.fma.f32(float %450, float %451, float %443)
  %468 = tail call float @llvm.fma.f32(float %450, float %452, float %444)
  %469 = tail call float @llvm.fma.f32(float %450, float %453, float %445)
  %470 = tail call float @llvm.fma.f32(float %450, float %454, float %446)
  %471 = load float, ptr addrspace(3) %110, align 16
  %472 = load float, ptr addrspace(3) %111, align 4
  %473 = load float, ptr addrspace(3) %112, align 8
  %474 = load float, ptr addrspace(3) %113, align 4
  %475 = load float, ptr addrspace(3) %114, align 16
  %476 = load float, ptr addrspace(3) %115, align 4
  %477 = load float, ptr addrspace(3) %116, align 8
  %478 = load float, ptr addrspace(3) %117, align 4
  %479 = tail call float @llvm.fma.f32(float %471, float %475, float %455)
  %480 = tail call float @llvm.fma.f32(float %471, float %476, float %456)
  %481 = tail call float @llvm.fma.f32(float %471, float %477, float %457)
  %482 = tail call float @llvm.fma.f32(float %471, float %478, float %458)
  %483 = tail call float @llvm.fma.f32(float %472, float %475, float %459)
  %484 = tail call float @llvm.fma.f32(float %472, float %476, float %460)
  %485 = tail call float @llvm.fma.f32(float %472, float %477, float %461)
  %486 = tail call float @llvm.fma.f32(float %472, float %478, float %462)
  %487 = tail call float @llvm.fma.f32(float %473, float %475, float %463)
  %488 = tail call float @llvm.fma.f32(float %473, float %476, float %464)
  %489 = tail call float @llvm.fma.f32(float %473, float %477, float %465)
  %490 = tail call float @llvm.fma.f32(float %473, float %478, float %466)
  %491 = tail call float @llvm.fma.f32(float %474, float %475, float %467)
  %492 = tail call float @llvm.fma.f32(float %474, float %476, float %468)
  %493 = tail call float @llvm.fma.f32(float %474, float %477, float %469)
  %494 = tail call float @llvm.fma.f32(float %474, float %478, float %470)
  %495 = load float, ptr addrspace(3) %118, align 16
  %496 = load float, ptr addrspace(3) %119, align 4
  %497 = load float, ptr addrspace(3) %120, align 8
  %498 = load float, ptr addrspace(3) %121, align 4
  %499 = load float, ptr addrspace(3) %122, align 16
  %500 = load float, ptr addrspace(3) %123, align 4
  %501 = load float, ptr addrspace(3) %124, align 8
  %502 = load float, ptr addrspace(3) %125, align 4
  %503 = tail call float @llvm.fma.f32(float %495, float %499, float %479)
  %504 = tail call float @llvm.fma.f32(float %495, float %500, float %480)
  %505 = tail call float @llvm.fma.f32(float %495, float %501, float %481)
  %506 = tail call float @llvm.fma.f32(float %495, float %502, float %482)
  %507 = tail call float @llvm.fma.f32(float %496, float %499, float %483)
  %508 = tail call float @llvm.fma.f32(float %496, float %500, float %484)
  %509 = tail call float @llvm.fma.f32(float %496, float %501, float %485)
  %510 = tail call float @llvm.fma.f32(float %496, float %502, float %486)
  %511 = tail call float @llvm.fma.f32(float %497, float %499, float %487)
  %512 = tail call float @llvm.fma.f32(float %497, float %500, float %488)
  %513 = tail call float @llvm.fma.f32(float %497, float %501, float %489)
  %514 = tail call float @llvm.fma.f32(float %497, float %502, float %490)
  %515 = tail call float @llvm.fma.f32(float %498, float %499, float %491)
  %516 = tail call float @llvm.fma.f32(float %498, float %500, float %492)
  %517 = tail call float @llvm.fma.f32(float %498, float %501, float %493)
  %518 = tail call float @llvm.fma.f32(float %498, float %502, float %494)
  %519 = load float, ptr addrspace(3) %126, align 16
  %520 = load float, ptr addrspace(3) %127, align 4
  %521 = load float, ptr addrspace(3) %128, align 8
  %522 = load float, ptr addrspace(3) %129, align 4
  %523 = load float, ptr addrspace(3) %130, align 16
  %524 = load float, ptr addrspace(3) %131, align 4
  %525 = load float, ptr addrspace(3) %132, align 8
  %526 = load float, ptr addrspace(3) %133, align 4
  %527 = tail call float @llvm.fma.f32(float %519, float %523, float %503)
  %528 = tail call float @llvm.fma.f32(float %519, float %524, float %504)
  %529 = tail call float @llvm.fma.f32(float %519, float %525, float %505)
  %530 = tail call float @llvm.fma.f32(float %519, float %526, float %506)
  %531 = tail call float @llvm.fma.f32(float %520, float %523, float %507)
  %532 = tail call float @llvm.fma.f32(float %520, float %524, float %508)
  %533 = tail call float @llvm.fma.f32(float %520, float %525, float %509)
  %534 = tail call float @llvm.fma.f32(float %520, float %526, float %510)
  %535 = tail call float @llvm.fma.f32(float %521, float %523, float %511)
  %536 = tail call float @llvm.fma.f32(float %521, float %524, float %512)
  %537 = tail call float @llvm.fma.f32(float %521, float %525, float %513)
  %538 = tail call float @llvm.fma.f32(float %521, float %526, float %514)
  %539 = tail call float @llvm.fma.f32(float %522, float %523, float %515)
  %540 = tail call float @llvm.fma.f32(float %522, float %524, float %516)
  %541 = tail call float @llvm.fma.f32(float %522, float %525, float %517)
  %542 = tail call float @llvm.fma.f32(float %522, float %526, float %518)
  %543 = load float, ptr addrspace(3) %134, align 16
  %544 = load float, ptr addrspace(3) %135, align 4
  %545 = load float, ptr addrspace(3) %136, align 8
  %546 = load float, ptr addrspace(3) %137, align 4
  %547 = load float, ptr addrspace(3) %138, align 16
  %548 = load float, ptr addrspace(3) %139, align 4
  %549 = load float, ptr addrspace(3) %140, align 8
  %550 = load float, ptr addrspace(3) %141, align 4
  %551 = tail call float @llvm.fma.f32(float %543, float %547, float %527)
  %552 = tail call float @llvm.fma.f32(float %543, float %548, float %528)
  %553 = tail call float @llvm.fma.f32(float %543, float %549, float %529)
  %554 = tail call float @llvm.fma.f32(float %543, float %550, float %530)
  %555 = tail call float @llvm.fma.f32(float %544, float %547, float %531)
  %556 = tail call float @llvm.fma.f32(float %544, float %548, float %532)
  %557 = tail call float @llvm.fma.f32(float %544, float %549, float %533)
  %558 = tail call float @llvm.fma.f32(float %544, float %550, float %534)
  %559 = tail call float @llvm.fma.f32(float %545, float %547, float %535)
  %560 = tail call float @llvm.fma.f32(float %545, float %548, float %536)
  %561 = tail call float @llvm.fma.f32(float %545, float %549, float %537)
  %562 = tail call float @llvm.fma.f32(float %545, float %550, float %538)
  %563 = tail call float @llvm.fma.f32(float %546, float %547, float %539)
  %564 = tail call float @llvm.fma.f32(float %546, float %548, float %540)
  %565 = tail call float @llvm.fma.f32(float %546, float %549, float %541)
  %566 = tail call float @llvm.fma.f32(float %546, float %550, float %542)
  %567 = load float, ptr addrspace(3) %142, align 16
  %568 = load float, ptr addrspace(3) %143, align 4
  %569 = load float, ptr addrspace(3) %144, align 8
  %570 = load float, ptr addrspace(3) %145, align 4
  %571 = load float, ptr addrspace(3) %146, align 16
  %572 = load float, ptr addrspace(3) %147, align 4
  %573 = load float, ptr addrspace(3) %148, align 8
  %574 = load float, ptr addrspace(3) %149, align 4
  %575 = tail call float @llvm.fma.f32(float %567, float %571, float %551)
  %576 = tail call float @llvm.fma.f32(float %567, float %572, float %552)
  %577 = tail call float @llvm.fma.f32(float %567, float %573, float %553)
  %578 = tail call float @llvm.fma.f32(float %567, float %574, float %554)
  %579 = tail call float @llvm.fma.f32(float %568, float %571, float %555)
  %580 = tail call float @llvm.fma.f32(float %568, float %572, float %556)
  %581 = tail call float @llvm.fma.f32(float %568, float %573, float %557)
  %582 = tail call float @llvm.fma.f32(float %568, float %574, float %558)
  %583 = tail call float @llvm.fma.f32(float %569, float %571, float %559)
  %584 = tail call float @llvm.fma.f32(float %569, float %572, float %560)
  %585 = tail call float @llvm.fma.f32(float %569, float %573, float %561)
  %586 = tail call float @llvm.fma.f32(float %569, float %574, float %562)
  %587 = tail call float @llvm.fma.f32(float %570, float %571, float %563)
  %588 = tail call float @llvm.fma.f32(float %570, float %572, float %564)
  %589 = tail call float @llvm.fma.f32(float %570, float %573, float %565)
  %590 = tail call float @llvm.fma.f32(float %570, float %574, float %566)
  %591 = load float, ptr addrspace(3) %150, align 16
  %592 = load float, ptr addrspace(3) %151, align 4
  %593 = load float, ptr addrspace(3) %152, align 8
  %594 = load float, ptr addrspace(3) %153, align 4
  %595 = load float, ptr addrspace(3) %154, align 16
  %596 = load float, ptr addrspace(3) %155, align 4
  %597 = load float, ptr addrspace(3) %156, align 8
  %598 = load float, ptr addrspace(3) %157, align 4
  %599 = tail call float @llvm.fma.f32(float %591, float %595, float %575)
  %600 = tail call float @llvm.fma.f32(float %591, float %596, float %576)
  %601 = tail call float @llvm.fma.f32(float %591, float %597, float %577)
  %602 = tail call float @llvm.fma.f32(float %591, float %598, float %578)
  %603 = tail call float @llvm.fma.f32(float %592, float %595, float %579)
  %604 = tail call float @llvm.fma.f32(float %592, float %596, float %580)
  %605 = tail call float @llvm.fma.f32(float %592, float %597, float %581)
  %606 = tail call float @llvm.fma.f32(float %592, float %598, float %582)
  %607 = tail call float @llvm.fma.f32(float %593, float %595, float %583)
  %608 = tail call float @llvm.fma.f32(float %593, float %596, float %584)
  %609 = tail call float @llvm.fma.f32(float %593, float %597, float %585)
  %610 = tail call float @llvm.fma.f32(float %593, float %598, float %586)
  %611 = tail call float @llvm.fma.f32(float %594, float %595, float %587)
  %612 = tail call float @llvm.fma.f32(float %594, float %596, float %588)
  %613 = tail call float @llvm.fma.f32(float %594, float %597, float %589)
  %614 = tail call float @llvm.fma.f32(float %594, float %598, float %590)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %615 = add nuw nsw i32 %225, 16
  %616 = icmp slt i32 %615, %0
  br i1 %616, label %208, label %158, !llvm.loop !9
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @block_reduce(ptr addrspace(1) noundef readonly captures(none) %0, i32 noundef %1, ptr addrspace(1) noundef captures(none) %2) local_unnamed_addr #5 {
  %4 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %5 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %6 = tail call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %6, i64 12
  %8 = load i16, ptr addrspace(4) %7, align 4, !range !5, !invariant.load !6, !noundef !6
  %9 = zext nneg i16 %8 to i32
  %10 = mul i32 %5, %9
  %11 = add i32 %10, %4
  %12 = icmp ult i32 %11, %1
  br i1 %12, label %13, label %16

13:                                               ; preds = %3
  %14 = load i32, ptr addrspace(4) %6, align 4
  %15 = mul i32 %14, %9
  br label %20

16:                                               ; preds = %20, %3
  %17 = phi i32 [ 0, %3 ], [ %26, %20 ]
  %18 = getelementptr inbounds nuw i32, ptr addrspace(3) @_ZZ12block_reduceE1s, i32 %4
  store i32 %17, ptr addrspace(3) %18, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %19 = icmp samesign ult i32 %4, 128
  br i1 %19, label %29, label %34

20:                                               ; preds = %13, %20
  %21 = phi i32 [ %11, %13 ], [ %27, %20 ]
  %22 = phi i32 [ 0, %13 ], [ %26, %20 ]
  %23 = zext i32 %21 to i64
  %24 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %23
  %25 = load i32, ptr addrspace(1) %24, align 4
  %26 = add i32 %25, %22
  %27 = add i32 %15, %21
  %28 = icmp ult i32 %27, %1
  br i1 %28, label %20, label %16, !llvm.loop !10

29:                                               ; preds = %16
  %30 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 512
  %31 = load i32, ptr addrspace(3) %30, align 4
  %32 = load i32, ptr addrspace(3) %18, align 4
  %33 = add i32 %32, %31
  store i32 %33, ptr addrspace(3) %18, align 4
  br label %34

34:                                               ; preds = %29, %16
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %35 = icmp samesign ult i32 %4, 64
  br i1 %35, label %36, label %41

36:                                               ; preds = %34
  %37 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 256
  %38 = load i32, ptr addrspace(3) %37, align 4
  %39 = load i32, ptr addrspace(3) %18, align 4
  %40 = add i32 %39, %38
  store i32 %40, ptr addrspace(3) %18, align 4
  br label %41

41:                                               ; preds = %36, %34
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %42 = icmp samesign ult i32 %4, 32
  br i1 %42, label %43, label %48

43:                                               ; preds = %41
  %44 = getelementptr inbounds nuw i8, ptr addrspace(3) %18, i32 128
  %45 = load i32, ptr addrspace(3) %44, align 4
  %46 = load i32, ptr addrspace(3) %18, align 4
  %47 = add i32 %46, %45
  store i32 %47, ptr addrspace(3) %18, align 4
  br label %48

48:                                               ; preds = %43, %41
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %49 = icmp samesign ugt i32 %4, 31
  br i1 %49, label %87, label %50

50:                                               ; preds = %48
  %51 = load i32, ptr addrspace(3) %18, align 4
  %52 = tail call noundef i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %53 = and i32 %52, 31
  %54 = and i32 %52, 16
  %55 = xor i32 %54, 16
  %56 = add nuw nsw i32 %55, %53
  %57 = shl nuw nsw i32 %56, 2
  %58 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %57, i32 %51)
  %59 = add i32 %58, %51
  %60 = icmp samesign ugt i32 %53, 23
  %61 = select i1 %60, i32 0, i32 8
  %62 = add nuw nsw i32 %61, %53
  %63 = shl nuw nsw i32 %62, 2
  %64 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %63, i32 %59)
  %65 = add i32 %64, %59
  %66 = icmp samesign ugt i32 %53, 27
  %67 = select i1 %66, i32 0, i32 4
  %68 = add nuw nsw i32 %67, %53
  %69 = shl nuw nsw i32 %68, 2
  %70 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %69, i32 %65)
  %71 = add i32 %70, %65
  %72 = icmp samesign ugt i32 %53, 29
  %73 = select i1 %72, i32 0, i32 2
  %74 = add nuw nsw i32 %73, %53
  %75 = shl nuw nsw i32 %74, 2
  %76 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %75, i32 %71)
  %77 = add i32 %76, %71
  %78 = icmp ne i32 %53, 31
  %79 = zext i1 %78 to i32
  %80 = add nuw nsw i32 %53, %79
  %81 = shl nuw nsw i32 %80, 2
  %82 = tail call noundef i32 @llvm.amdgcn.ds.bpermute(i32 %81, i32 %77)
  %83 = icmp eq i32 %4, 0
  br i1 %83, label %84, label %87

84:                                               ; preds = %50
  %85 = add i32 %82, %77
  %86 = atomicrmw add ptr addrspace(1) %2, i32 %85 syncscope("agent") monotonic, align 4, !amdgpu.no.fine.grained.memory !6, !amdgpu.no.remote.memory !6
  br label %87

87:                                               ; preds = %50, %84, %48
  ret void
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @block_scan(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #6 {
  %3 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = add i32 %9, %3
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %11
  %13 = load i32, ptr addrspace(1) %12, align 4
  %14 = getelementptr i32, ptr addrspace(3) @_ZZ10block_scanE1s, i32 %3
  store i32 %13, ptr addrspace(3) %14, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %15 = load i32, ptr addrspace(3) %14, align 4
  %16 = icmp eq i32 %3, 0
  br i1 %16, label %22, label %17

17:                                               ; preds = %2
  %18 = getelementptr i32, ptr addrspace(3) @_ZZ10block_scanE1s, i32 %3
  %19 = getelementptr i8, ptr addrspace(3) %18, i32 -4
  %20 = load i32, ptr addrspace(3) %19, align 4
  %21 = add i32 %20, %15
  br label %22

22:                                               ; preds = %17, %2
  %23 = phi i32 [ %21, %17 ], [ %15, %2 ]
  %24 = getelementptr i8, ptr addrspace(3) %14, i32 1024
  store i32 %23, ptr addrspace(3) %24, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %25 = getelementptr inbounds nuw i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZ10block_scanE1s, i32 1024), i32 %3
  %26 = load i32, ptr addrspace(3) %25, align 4
  %27 = icmp samesign ult i32 %3, 2
  br i1 %27, label %33, label %28

28:                                               ; preds = %22
  %29 = getelementptr i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZ10block_scanE1s, i32 1024), i32 %3
  %30 = getelementptr i8, ptr addrspace(3) %29, i32 -8
  %31 = load i32, ptr addrspace(3) %30, align 4
  %32 = add i32 %31, %26
  br label %33

33:                                               ; preds = %28, %22
  %34 = phi i32 [ %32, %28 ], [ %26, %22 ]
  store i32 %34, ptr addrspace(3) %14, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %35 = load i32, ptr addrspace(3) %14, align 4
  %36 = icmp samesign ult i32 %3, 4
  br i1 %36, label %42, label %37

37:                                               ; preds = %33
  %38 = getelementptr i32, ptr addrspace(3) @_ZZ10block_scanE1s, i32 %3
  %39 = getelementptr i8, ptr addrspace(3) %38, i32 -16
  %40 = load i32, ptr addrspace(3) %39, align 4
  %41 = add i32 %40, %35
  br label %42

42:                                               ; preds = %37, %33
  %43 = phi i32 [ %41, %37 ], [ %35, %33 ]
  store i32 %43, ptr addrspace(3) %24, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %44 = load i32, ptr addrspace(3) %25, align 4
  %45 = icmp samesign ult i32 %3, 8
  br i1 %45, label %51, label %46

46:                                               ; preds = %42
  %47 = getelementptr i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZ10block_scanE1s, i32 1024), i32 %3
  %48 = getelementptr i8, ptr addrspace(3) %47, i32 -32
  %49 = load i32, ptr addrspace(3) %48, align 4
  %50 = add i32 %49, %44
  br label %51

51:                                               ; preds = %46, %42
  %52 = phi i32 [ %50, %46 ], [ %44, %42 ]
  store i32 %52, ptr addrspace(3) %14, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %53 = load i32, ptr addrspace(3) %14, align 4
  %54 = icmp samesign ult i32 %3, 16
  br i1 %54, label %60, label %55

55:                                               ; preds = %51
  %56 = getelementptr i32, ptr addrspace(3) @_ZZ10block_scanE1s, i32 %3
  %57 = getelementptr i8, ptr addrspace(3) %56, i32 -64
  %58 = load i32, ptr addrspace(3) %57, align 4
  %59 = add i32 %58, %53
  br label %60

60:                                               ; preds = %55, %51
  %61 = phi i32 [ %59, %55 ], [ %53, %51 ]
  store i32 %61, ptr addrspace(3) %24, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %62 = load i32, ptr addrspace(3) %25, align 4
  %63 = icmp samesign ult i32 %3, 32
  br i1 %63, label %69, label %64

64:                                               ; preds = %60
  %65 = getelementptr i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZ10block_scanE1s, i32 1024), i32 %3
  %66 = getelementptr i8, ptr addrspace(3) %65, i32 -128
  %67 = load i32, ptr addrspace(3) %66, align 4
  %68 = add i32 %67, %62
  br label %69

69:                                               ; preds = %64, %60
  %70 = phi i32 [ %68, %64 ], [ %62, %60 ]
  store i32 %70, ptr addrspace(3) %14, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %71 = load i32, ptr addrspace(3) %14, align 4
  %72 = icmp samesign ult i32 %3, 64
  br i1 %72, label %78, label %73

73:                                               ; preds = %69
  %74 = getelementptr i32, ptr addrspace(3) @_ZZ10block_scanE1s, i32 %3
  %75 = getelementptr i8, ptr addrspace(3) %74, i32 -256
  %76 = load i32, ptr addrspace(3) %75, align 4
  %77 = add i32 %76, %71
  br label %78

78:                                               ; preds = %73, %69
  %79 = phi i32 [ %77, %73 ], [ %71, %69 ]
  store i32 %79, ptr addrspace(3) %24, align 4
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %80 = load i32, ptr addrspace(3) %25, align 4
  %81 = icmp samesign ult i32 %3, 128
  br i1 %81, label %87, label %82

82:                                               ; preds = %78
  %83 = getelementptr i32, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @_ZZ10block_scanE1s, i32 1024), i32 %3
  %84 = getelementptr i8, ptr addrspace(3) %83, i32 -512
  %85 = load i32, ptr addrspace(3) %84, align 4
  %86 = add i32 %85, %80
  br label %87

87:                                               ; preds = %82, %78
  %88 = phi i32 [ %86, %82 ], [ %80, %78 ]
  store i32 %88, ptr addrspace(3) %14, align 4
  %89 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %11
  store i32 %88, ptr addrspace(1) %89, align 4
  ret void
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind willreturn
define protected amdgpu_kernel void @shared_bytes(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #6 {
  %3 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = add i32 %9, %3
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw i8, ptr addrspace(1) %0, i64 %11
  %13 = load i8, ptr addrspace(1) %12, align 1
  %14 = getelementptr inbounds nuw i8, ptr addrspace(3) @_ZZ12shared_bytesE1s, i32 %3
  store i8 %13, ptr addrspace(3) %14, align 1
  %15 = icmp samesign ult i32 %3, 16
  br i1 %15, label %16, label %19

16:                                               ; preds = %2
  %17 = getelementptr inbounds nuw i8, ptr addrspace(3) %14, i32 256
  %18 = trunc nuw nsw i32 %3 to i8
  store i8 %18, ptr addrspace(3) %17, align 1
  br label %19

19:                                               ; preds = %16, %2
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %20 = load <16 x i8>, ptr addrspace(3) %14, align 1
  %21 = zext <16 x i8> %20 to <16 x i16>
  %22 = tail call i16 @llvm.vector.reduce.add.v16i16(<16 x i16> %21)
  %23 = lshr i16 %22, 4
  %24 = trunc nuw i16 %23 to i8
  %25 = getelementptr inbounds nuw i8, ptr addrspace(1) %1, i64 %11
  store i8 %24, ptr addrspace(1) %25, align 1
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite)
define protected amdgpu_kernel void @private_array(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #0 {
  %3 = alloca [64 x i32], align 16, addrspace(5)
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %12
  %14 = load i32, ptr addrspace(1) %13, align 4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %3) #14
  store i32 0, ptr addrspace(5) %3, align 16
  %15 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 4
  store i32 1, ptr addrspace(5) %15, align 4
  %16 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 8
  store i32 2, ptr addrspace(5) %16, align 8
  %17 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 12
  store i32 3, ptr addrspace(5) %17, align 4
  %18 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 16
  store i32 4, ptr addrspace(5) %18, align 16
  %19 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 20
  store i32 5, ptr addrspace(5) %19, align 4
  %20 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 24
  store i32 6, ptr addrspace(5) %20, align 8
  %21 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 28
  store i32 7, ptr addrspace(5) %21, align 4
  %22 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 32
  store i32 8, ptr addrspace(5) %22, align 16
  %23 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 36
  store i32 9, ptr addrspace(5) %23, align 4
  %24 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 40
  store i32 10, ptr addrspace(5) %24, align 8
  %25 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 44
  store i32 11, ptr addrspace(5) %25, align 4
  %26 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 48
  store i32 12, ptr addrspace(5) %26, align 16
  %27 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 52
  store i32 13, ptr addrspace(5) %27, align 4
  %28 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 56
  store i32 14, ptr addrspace(5) %28, align 8
  %29 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 60
  store i32 15, ptr addrspace(5) %29, align 4
  %30 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 64
  store i32 16, ptr addrspace(5) %30, align 16
  %31 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 68
  store i32 17, ptr addrspace(5) %31, align 4
  %32 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 72
  store i32 18, ptr addrspace(5) %32, align 8
  %33 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 76
  store i32 19, ptr addrspace(5) %33, align 4
  %34 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 80
  store i32 20, ptr addrspace(5) %34, align 16
  %35 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 84
  store i32 21, ptr addrspace(5) %35, align 4
  %36 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 88
  store i32 22, ptr addrspace(5) %36, align 8
  %37 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 92
  store i32 23, ptr addrspace(5) %37, align 4
  %38 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 96
  store i32 24, ptr addrspace(5) %38, align 16
  %39 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 100
  store i32 25, ptr addrspace(5) %39, align 4
  %40 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 104
  store i32 26, ptr addrspace(5) %40, align 8
  %41 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 108
  store i32 27, ptr addrspace(5) %41, align 4
  %42 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 112
  store i32 28, ptr addrspace(5) %42, align 16
  %43 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 116
  store i32 29, ptr addrspace(5) %43, align 4
  %44 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 120
  store i32 30, ptr addrspace(5) %44, align 8
  %45 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 124
  store i32 31, ptr addrspace(5) %45, align 4
  %46 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 128
  store i32 32, ptr addrspace(5) %46, align 16
  %47 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 132
  store i32 33, ptr addrspace(5) %47, align 4
  %48 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 136
  store i32 34, ptr addrspace(5) %48, align 8
  %49 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 140
  store i32 35, ptr addrspace(5) %49, align 4
  %50 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 144
  store i32 36, ptr addrspace(5) %50, align 16
  %51 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 148
  store i32 37, ptr addrspace(5) %51, align 4
  %52 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 152
  store i32 38, ptr addrspace(5) %52, align 8
  %53 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 156
  store i32 39, ptr addrspace(5) %53, align 4
  %54 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 160
  store i32 40, ptr addrspace(5) %54, align 16
  %55 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 164
  store i32 41, ptr addrspace(5) %55, align 4
  %56 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 168
  store i32 42, ptr addrspace(5) %56, align 8
  %57 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 172
  store i32 43, ptr addrspace(5) %57, align 4
  %58 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 176
  store i32 44, ptr addrspace(5) %58, align 16
  %59 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 180
  store i32 45, ptr addrspace(5) %59, align 4
  %60 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 184
  store i32 46, ptr addrspace(5) %60, align 8
  %61 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 188
  store i32 47, ptr addrspace(5) %61, align 4
  %62 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 192
  store i32 48, ptr addrspace(5) %62, align 16
  %63 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 196
  store i32 49, ptr addrspace(5) %63, align 4
  %64 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 200
  store i32 50, ptr addrspace(5) %64, align 8
  %65 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 204
  store i32 51, ptr addrspace(5) %65, align 4
  %66 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 208
  store i32 52, ptr addrspace(5) %66, align 16
  %67 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 212
  store i32 53, ptr addrspace(5) %67, align 4
  %68 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 216
  store i32 54, ptr addrspace(5) %68, align 8
  %69 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 220
  store i32 55, ptr addrspace(5) %69, align 4
  %70 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 224
  store i32 56, ptr addrspace(5) %70, align 16
  %71 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 228
  store i32 57, ptr addrspace(5) %71, align 4
  %72 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 232
  store i32 58, ptr addrspace(5) %72, align 8
  %73 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 236
  store i32 59, ptr addrspace(5) %73, align 4
  %74 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 240
  store i32 60, ptr addrspace(5) %74, align 16
  %75 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 244
  store i32 61, ptr addrspace(5) %75, align 4
  %76 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 248
  store i32 62, ptr addrspace(5) %76, align 8
  %77 = getelementptr inbounds nuw i8, ptr addrspace(5) %3, i32 252
  store i32 63, ptr addrspace(5) %77, align 4
  %78 = lshr i32 %14, 26
  %79 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %78
  %80 = load i32, ptr addrspace(5) %79, align 4
  %81 = add i32 %80, %14
  store i32 %81, ptr addrspace(5) %79, align 4
  %82 = mul i32 %14, 69069
  %83 = add i32 %82, 1
  %84 = lshr i32 %83, 26
  %85 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %84
  %86 = load i32, ptr addrspace(5) %85, align 4
  %87 = add i32 %86, %83
  store i32 %87, ptr addrspace(5) %85, align 4
  %88 = mul i32 %83, 69069
  %89 = add i32 %88, 1
  %90 = lshr i32 %89, 26
  %91 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %90
  %92 = load i32, ptr addrspace(5) %91, align 4
  %93 = add i32 %92, %89
  store i32 %93, ptr addrspace(5) %91, align 4
  %94 = mul i32 %89, 69069
  %95 = add i32 %94, 1
  %96 = lshr i32 %95, 26
  %97 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %96
  %98 = load i32, ptr addrspace(5) %97, align 4
  %99 = add i32 %98, %95
  store i32 %99, ptr addrspace(5) %97, align 4
  %100 = mul i32 %95, 69069
  %101 = add i32 %100, 1
  %102 = lshr i32 %101, 26
  %103 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %102
  %104 = load i32, ptr addrspace(5) %103, align 4
  %105 = add i32 %104, %101
  store i32 %105, ptr addrspace(5) %103, align 4
  %106 = mul i32 %101, 69069
  %107 = add i32 %106, 1
  %108 = lshr i32 %107, 26
  %109 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %108
  %110 = load i32, ptr addrspace(5) %109, align 4
  %111 = add i32 %110, %107
  store i32 %111, ptr addrspace(5) %109, align 4
  %112 = mul i32 %107, 69069
  %113 = add i32 %112, 1
  %114 = lshr i32 %113, 26
  %115 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %114
  %116 = load i32, ptr addrspace(5) %115, align 4
  %117 = add i32 %116, %113
  store i32 %117, ptr addrspace(5) %115, align 4
  %118 = mul i32 %113, 69069
  %119 = add i32 %118, 1
  %120 = lshr i32 %119, 26
  %121 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %120
  %122 = load i32, ptr addrspace(5) %121, align 4
  %123 = add i32 %122, %119
  store i32 %123, ptr addrspace(5) %121, align 4
  %124 = mul i32 %119, 69069
  %125 = add i32 %124, 1
  %126 = lshr i32 %125, 26
  %127 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %126
  %128 = load i32, ptr addrspace(5) %127, align 4
  %129 = add i32 %128, %125
  store i32 %129, ptr addrspace(5) %127, align 4
  %130 = mul i32 %125, 69069
  %131 = add i32 %130, 1
  %132 = lshr i32 %131, 26
  %133 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %132
  %134 = load i32, ptr addrspace(5) %133, align 4
  %135 = add i32 %134, %131
  store i32 %135, ptr addrspace(5) %133, align 4
  %136 = mul i32 %131, 69069
  %137 = add i32 %136, 1
  %138 = lshr i32 %137, 26
  %139 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %138
  %140 = load i32, ptr addrspace(5) %139, align 4
  %141 = add i32 %140, %137
  store i32 %141, ptr addrspace(5) %139, align 4
  %142 = mul i32 %137, 69069
  %143 = add i32 %142, 1
  %144 = lshr i32 %143, 26
  %145 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %144
  %146 = load i32, ptr addrspace(5) %145, align 4
  %147 = add i32 %146, %143
  store i32 %147, ptr addrspace(5) %145, align 4
  %148 = mul i32 %143, 69069
  %149 = add i32 %148, 1
  %150 = lshr i32 %149, 26
  %151 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %150
  %152 = load i32, ptr addrspace(5) %151, align 4
  %153 = add i32 %152, %149
  store i32 %153, ptr addrspace(5) %151, align 4
  %154 = mul i32 %149, 69069
  %155 = add i32 %154, 1
  %156 = lshr i32 %155, 26
  %157 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %156
  %158 = load i32, ptr addrspace(5) %157, align 4
  %159 = add i32 %158, %155
  store i32 %159, ptr addrspace(5) %157, align 4
  %160 = mul i32 %155, 69069
  %161 = add i32 %160, 1
  %162 = lshr i32 %161, 26
  %163 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %162
  %164 = load i32, ptr addrspace(5) %163, align 4
  %165 = add i32 %164, %161
  store i32 %165, ptr addrspace(5) %163, align 4
  %166 = mul i32 %161, 69069
  %167 = add i32 %166, 1
  %168 = lshr i32 %167, 26
  %169 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %168
  %170 = load i32, ptr addrspace(5) %169, align 4
  %171 = add i32 %170, %167
  store i32 %171, ptr addrspace(5) %169, align 4
  %172 = mul i32 %167, 69069
  %173 = add i32 %172, 1
  %174 = lshr i32 %173, 26
  %175 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %174
  %176 = load i32, ptr addrspace(5) %175, align 4
  %177 = add i32 %176, %173
  store i32 %177, ptr addrspace(5) %175, align 4
  %178 = mul i32 %173, 69069
  %179 = add i32 %178, 1
  %180 = lshr i32 %179, 26
  %181 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %180
  %182 = load i32, ptr addrspace(5) %181, align 4
  %183 = add i32 %182, %179
  store i32 %183, ptr addrspace(5) %181, align 4
  %184 = mul i32 %179, 69069
  %185 = add i32 %184, 1
  %186 = lshr i32 %185, 26
  %187 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %186
  %188 = load i32, ptr addrspace(5) %187, align 4
  %189 = add i32 %188, %185
  store i32 %189, ptr addrspace(5) %187, align 4
  %190 = mul i32 %185, 69069
  %191 = add i32 %190, 1
  %192 = lshr i32 %191, 26
  %193 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %192
  %194 = load i32, ptr addrspace(5) %193, align 4
  %195 = add i32 %194, %191
  store i32 %195, ptr addrspace(5) %193, align 4
  %196 = mul i32 %191, 69069
  %197 = add i32 %196, 1
  %198 = lshr i32 %197, 26
  %199 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %198
  %200 = load i32, ptr addrspace(5) %199, align 4
  %201 = add i32 %200, %197
  store i32 %201, ptr addrspace(5) %199, align 4
  %202 = mul i32 %197, 69069
  %203 = add i32 %202, 1
  %204 = lshr i32 %203, 26
  %205 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %204
  %206 = load i32, ptr addrspace(5) %205, align 4
  %207 = add i32 %206, %203
  store i32 %207, ptr addrspace(5) %205, align 4
  %208 = mul i32 %203, 69069
  %209 = add i32 %208, 1
  %210 = lshr i32 %209, 26
  %211 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %210
  %212 = load i32, ptr addrspace(5) %211, align 4
  %213 = add i32 %212, %209
  store i32 %213, ptr addrspace(5) %211, align 4
  %214 = mul i32 %209, 69069
  %215 = add i32 %214, 1
  %216 = lshr i32 %215, 26
  %217 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %216
  %218 = load i32, ptr addrspace(5) %217, align 4
  %219 = add i32 %218, %215
  store i32 %219, ptr addrspace(5) %217, align 4
  %220 = mul i32 %215, 69069
  %221 = add i32 %220, 1
  %222 = lshr i32 %221, 26
  %223 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %222
  %224 = load i32, ptr addrspace(5) %223, align 4
  %225 = add i32 %224, %221
  store i32 %225, ptr addrspace(5) %223, align 4
  %226 = mul i32 %221, 69069
  %227 = add i32 %226, 1
  %228 = lshr i32 %227, 26
  %229 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %228
  %230 = load i32, ptr addrspace(5) %229, align 4
  %231 = add i32 %230, %227
  store i32 %231, ptr addrspace(5) %229, align 4
  %232 = mul i32 %227, 69069
  %233 = add i32 %232, 1
  %234 = lshr i32 %233, 26
  %235 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %234
  %236 = load i32, ptr addrspace(5) %235, align 4
  %237 = add i32 %236, %233
  store i32 %237, ptr addrspace(5) %235, align 4
  %238 = mul i32 %233, 69069
  %239 = add i32 %238, 1
  %240 = lshr i32 %239, 26
  %241 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %240
  %242 = load i32, ptr addrspace(5) %241, align 4
  %243 = add i32 %242, %239
  store i32 %243, ptr addrspace(5) %241, align 4
  %244 = mul i32 %239, 69069
  %245 = add i32 %244, 1
  %246 = lshr i32 %245, 26
  %247 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %246
  %248 = load i32, ptr addrspace(5) %247, align 4
  %249 = add i32 %248, %245
  store i32 %249, ptr addrspace(5) %247, align 4
  %250 = mul i32 %245, 69069
  %251 = add i32 %250, 1
  %252 = lshr i32 %251, 26
  %253 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %252
  %254 = load i32, ptr addrspace(5) %253, align 4
  %255 = add i32 %254, %251
  store i32 %255, ptr addrspace(5) %253, align 4
  %256 = mul i32 %251, 69069
  %257 = add i32 %256, 1
  %258 = lshr i32 %257, 26
  %259 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %258
  %260 = load i32, ptr addrspace(5) %259, align 4
  %261 = add i32 %260, %257
  store i32 %261, ptr addrspace(5) %259, align 4
  %262 = mul i32 %257, 69069
  %263 = add i32 %262, 1
  %264 = lshr i32 %263, 26
  %265 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %264
  %266 = load i32, ptr addrspace(5) %265, align 4
  %267 = add i32 %266, %263
  store i32 %267, ptr addrspace(5) %265, align 4
  %268 = mul i32 %263, 69069
  %269 = add i32 %268, 1
  %270 = lshr i32 %269, 26
  %271 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %270
  %272 = load i32, ptr addrspace(5) %271, align 4
  %273 = add i32 %272, %269
  store i32 %273, ptr addrspace(5) %271, align 4
  %274 = mul i32 %269, 69069
  %275 = add i32 %274, 1
  %276 = lshr i32 %275, 26
  %277 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %276
  %278 = load i32, ptr addrspace(5) %277, align 4
  %279 = add i32 %278, %275
  store i32 %279, ptr addrspace(5) %277, align 4
  %280 = mul i32 %275, 69069
  %281 = add i32 %280, 1
  %282 = lshr i32 %281, 26
  %283 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %282
  %284 = load i32, ptr addrspace(5) %283, align 4
  %285 = add i32 %284, %281
  store i32 %285, ptr addrspace(5) %283, align 4
  %286 = mul i32 %281, 69069
  %287 = add i32 %286, 1
  %288 = lshr i32 %287, 26
  %289 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %288
  %290 = load i32, ptr addrspace(5) %289, align 4
  %291 = add i32 %290, %287
  store i32 %291, ptr addrspace(5) %289, align 4
  %292 = mul i32 %287, 69069
  %293 = add i32 %292, 1
  %294 = lshr i32 %293, 26
  %295 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %294
  %296 = load i32, ptr addrspace(5) %295, align 4
  %297 = add i32 %296, %293
  store i32 %297, ptr addrspace(5) %295, align 4
  %298 = mul i32 %293, 69069
  %299 = add i32 %298, 1
  %300 = lshr i32 %299, 26
  %301 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %300
  %302 = load i32, ptr addrspace(5) %301, align 4
  %303 = add i32 %302, %299
  store i32 %303, ptr addrspace(5) %301, align 4
  %304 = mul i32 %299, 69069
  %305 = add i32 %304, 1
  %306 = lshr i32 %305, 26
  %307 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %306
  %308 = load i32, ptr addrspace(5) %307, align 4
  %309 = add i32 %308, %305
  store i32 %309, ptr addrspace(5) %307, align 4
  %310 = mul i32 %305, 69069
  %311 = add i32 %310, 1
  %312 = lshr i32 %311, 26
  %313 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %312
  %314 = load i32, ptr addrspace(5) %313, align 4
  %315 = add i32 %314, %311
  store i32 %315, ptr addrspace(5) %313, align 4
  %316 = mul i32 %311, 69069
  %317 = add i32 %316, 1
  %318 = lshr i32 %317, 26
  %319 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %318
  %320 = load i32, ptr addrspace(5) %319, align 4
  %321 = add i32 %320, %317
  store i32 %321, ptr addrspace(5) %319, align 4
  %322 = mul i32 %317, 69069
  %323 = add i32 %322, 1
  %324 = lshr i32 %323, 26
  %325 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %324
  %326 = load i32, ptr addrspace(5) %325, align 4
  %327 = add i32 %326, %323
  store i32 %327, ptr addrspace(5) %325, align 4
  %328 = mul i32 %323, 69069
  %329 = add i32 %328, 1
  %330 = lshr i32 %329, 26
  %331 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %330
  %332 = load i32, ptr addrspace(5) %331, align 4
  %333 = add i32 %332, %329
  store i32 %333, ptr addrspace(5) %331, align 4
  %334 = mul i32 %329, 69069
  %335 = add i32 %334, 1
  %336 = lshr i32 %335, 26
  %337 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %336
  %338 = load i32, ptr addrspace(5) %337, align 4
  %339 = add i32 %338, %335
  store i32 %339, ptr addrspace(5) %337, align 4
  %340 = mul i32 %335, 69069
  %341 = add i32 %340, 1
  %342 = lshr i32 %341, 26
  %343 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %342
  %344 = load i32, ptr addrspace(5) %343, align 4
  %345 = add i32 %344, %341
  store i32 %345, ptr addrspace(5) %343, align 4
  %346 = mul i32 %341, 69069
  %347 = add i32 %346, 1
  %348 = lshr i32 %347, 26
  %349 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %348
  %350 = load i32, ptr addrspace(5) %349, align 4
  %351 = add i32 %350, %347
  store i32 %351, ptr addrspace(5) %349, align 4
  %352 = mul i32 %347, 69069
  %353 = add i32 %352, 1
  %354 = lshr i32 %353, 26
  %355 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %354
  %356 = load i32, ptr addrspace(5) %355, align 4
  %357 = add i32 %356, %353
  store i32 %357, ptr addrspace(5) %355, align 4
  %358 = mul i32 %353, 69069
  %359 = add i32 %358, 1
  %360 = lshr i32 %359, 26
  %361 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %360
  %362 = load i32, ptr addrspace(5) %361, align 4
  %363 = add i32 %362, %359
  store i32 %363, ptr addrspace(5) %361, align 4
  %364 = mul i32 %359, 69069
  %365 = add i32 %364, 1
  %366 = lshr i32 %365, 26
  %367 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %366
  %368 = load i32, ptr addrspace(5) %367, align 4
  %369 = add i32 %368, %365
  store i32 %369, ptr addrspace(5) %367, align 4
  %370 = mul i32 %365, 69069
  %371 = add i32 %370, 1
  %372 = lshr i32 %371, 26
  %373 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %372
  %374 = load i32, ptr addrspace(5) %373, align 4
  %375 = add i32 %374, %371
  store i32 %375, ptr addrspace(5) %373, align 4
  %376 = mul i32 %371, 69069
  %377 = add i32 %376, 1
  %378 = lshr i32 %377, 26
  %379 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %378
  %380 = load i32, ptr addrspace(5) %379, align 4
  %381 = add i32 %380, %377
  store i32 %381, ptr addrspace(5) %379, align 4
  %382 = mul i32 %377, 69069
  %383 = add i32 %382, 1
  %384 = lshr i32 %383, 26
  %385 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %384
  %386 = load i32, ptr addrspace(5) %385, align 4
  %387 = add i32 %386, %383
  store i32 %387, ptr addrspace(5) %385, align 4
  %388 = mul i32 %383, 69069
  %389 = add i32 %388, 1
  %390 = lshr i32 %389, 26
  %391 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %390
  %392 = load i32, ptr addrspace(5) %391, align 4
  %393 = add i32 %392, %389
  store i32 %393, ptr addrspace(5) %391, align 4
  %394 = mul i32 %389, 69069
  %395 = add i32 %394, 1
  %396 = lshr i32 %395, 26
  %397 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %396
  %398 = load i32, ptr addrspace(5) %397, align 4
  %399 = add i32 %398, %395
  store i32 %399, ptr addrspace(5) %397, align 4
  %400 = mul i32 %395, 69069
  %401 = add i32 %400, 1
  %402 = lshr i32 %401, 26
  %403 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %402
  %404 = load i32, ptr addrspace(5) %403, align 4
  %405 = add i32 %404, %401
  store i32 %405, ptr addrspace(5) %403, align 4
  %406 = mul i32 %401, 69069
  %407 = add i32 %406, 1
  %408 = lshr i32 %407, 26
  %409 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %408
  %410 = load i32, ptr addrspace(5) %409, align 4
  %411 = add i32 %410, %407
  store i32 %411, ptr addrspace(5) %409, align 4
  %412 = mul i32 %407, 69069
  %413 = add i32 %412, 1
  %414 = lshr i32 %413, 26
  %415 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %414
  %416 = load i32, ptr addrspace(5) %415, align 4
  %417 = add i32 %416, %413
  store i32 %417, ptr addrspace(5) %415, align 4
  %418 = mul i32 %413, 69069
  %419 = add i32 %418, 1
  %420 = lshr i32 %419, 26
  %421 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %420
  %422 = load i32, ptr addrspace(5) %421, align 4
  %423 = add i32 %422, %419
  store i32 %423, ptr addrspace(5) %421, align 4
  %424 = mul i32 %419, 69069
  %425 = add i32 %424, 1
  %426 = lshr i32 %425, 26
  %427 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %426
  %428 = load i32, ptr addrspace(5) %427, align 4
  %429 = add i32 %428, %425
  store i32 %429, ptr addrspace(5) %427, align 4
  %430 = mul i32 %425, 69069
  %431 = add i32 %430, 1
  %432 = lshr i32 %431, 26
  %433 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %432
  %434 = load i32, ptr addrspace(5) %433, align 4
  %435 = add i32 %434, %431
  store i32 %435, ptr addrspace(5) %433, align 4
  %436 = mul i32 %431, 69069
  %437 = add i32 %436, 1
  %438 = lshr i32 %437, 26
  %439 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %438
  %440 = load i32, ptr addrspace(5) %439, align 4
  %441 = add i32 %440, %437
  store i32 %441, ptr addrspace(5) %439, align 4
  %442 = mul i32 %437, 69069
  %443 = add i32 %442, 1
  %444 = lshr i32 %443, 26
  %445 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %444
  %446 = load i32, ptr addrspace(5) %445, align 4
  %447 = add i32 %446, %443
  store i32 %447, ptr addrspace(5) %445, align 4
  %448 = mul i32 %443, 69069
  %449 = add i32 %448, 1
  %450 = lshr i32 %449, 26
  %451 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %450
  %452 = load i32, ptr addrspace(5) %451, align 4
  %453 = add i32 %452, %449
  store i32 %453, ptr addrspace(5) %451, align 4
  %454 = mul i32 %449, 69069
  %455 = add i32 %454, 1
  %456 = lshr i32 %455, 26
  %457 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %456
  %458 = load i32, ptr addrspace(5) %457, align 4
  %459 = add i32 %458, %455
  store i32 %459, ptr addrspace(5) %457, align 4
  %460 = mul i32 %455, 69069
  %461 = add i32 %460, 1
  %462 = lshr i32 %461, 26
  %463 = getelementptr inbounds nuw i32, ptr addrspace(5) %3, i32 %462
  %464 = load i32, ptr addrspace(5) %463, align 4
  %465 = load i32, ptr addrspace(5) %17, align 4
  %466 = add i32 %465, %464
  %467 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %12
  store i32 %466, ptr addrspace(1) %467, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %3) #14
  ret void
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @integer_divide(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1, i32 noundef %2) local_unnamed_addr #3 {
  %4 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %5 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr inbounds nuw i8, ptr addrspace(4) %5, i64 12
  %7 = load i16, ptr addrspace(4) %6, align 4, !range !5, !invariant.load !6, !noundef !6
  %8 = zext nneg i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  %12 = zext i32 %11 to i64
  %13 = getelementptr inbounds nuw i32, ptr addrspace(1) %0, i64 %12
  %14 = load i32, ptr addrspace(1) %13, align 4
  %15 = zext i32 %14 to i64
  %16 = and i32 %11, 255
  br label %22

17:                                               ; preds = %22
  %18 = lshr i64 %78, 32
  %19 = trunc nuw i64 %18 to i32
  %20 = xor i32 %71, %19
  %21 = getelementptr inbounds nuw i32, ptr addrspace(1) %1, i64 %12
  store i32 %20, ptr addrspace(1) %21, align 4
  ret void

22:                                               ; preds = %22, %3
  %23 = phi i32 [ 0, %3 ], [ %67, %22 ]
  %24 = phi i64 [ %15, %3 ], [ %78, %22 ]
  %25 = phi i32 [ 0, %3 ], [ %71, %22 ]
  %26 = phi i32 [ %14, %3 ], [ %73, %22 ]
  %27 = urem i32 %26, %2
  %28 = or disjoint i32 %23, 1
  %29 = add nuw nsw i32 %28, %16
  %30 = udiv i32 %26, %29
  %31 = add i32 %27, %25
  %32 = add i32 %31, %30
  %33 = mul i32 %26, 69069
  %34 = add i32 %33, 1
  %35 = lshr i64 %24, 29
  %36 = xor i64 %35, %24
  %37 = mul i64 %36, -4658895280553007687
  %38 = zext i32 %32 to i64
  %39 = add i64 %37, %38
  %40 = urem i32 %34, %2
  %41 = or disjoint i32 %23, 2
  %42 = add nuw nsw i32 %41, %16
  %43 = udiv i32 %34, %42
  %44 = add i32 %40, %32
  %45 = add i32 %44, %43
  %46 = mul i32 %34, 69069
  %47 = add i32 %46, 1
  %48 = lshr i64 %39, 29
  %49 = xor i64 %48, %39
  %50 = mul i64 %49, -4658895280553007687
  %51 = zext i32 %45 to i64
  %52 = add i64 %50, %51
  %53 = urem i32 %47, %2
  %54 = or disjoint i32 %23, 3
  %55 = add nuw nsw i32 %54, %16
  %56 = udiv i32 %47, %55
  %57 = add i32 %53, %45
  %58 = add i32 %57, %56
  %59 = mul i32 %47, 69069
  %60 = add i32 %59, 1
  %61 = lshr i64 %52, 29
  %62 = xor i64 %61, %52
  %63 = mul i64 %62, -4658895280553007687
  %64 = zext i32 %58 to i64
  %65 = add i64 %63, %64
  %66 = urem i32 %60, %2
  %67 = add nuw nsw i32 %23, 4
  %68 = add nuw nsw i32 %67, %16
  %69 = udiv i32 %60, %68
  %70 = add i32 %66, %58
  %71 = add i32 %70, %69
  %72 = mul i32 %60, 69069
  %73 = add i32 %72, 1
  %74 = lshr i64 %65, 29
  %75 = xor i64 %74, %65
  %76 = mul i64 %75, -4658895280553007687
  %77 = zext i32 %71 to i64
  %78 = add i64 %76, %77
  %79 = icmp eq i32 %67, 32
  br i1 %79, label %17, label %22, !llvm.loop !11
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @f32_divide_root(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #3 {
  %3 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %4 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr inbounds nuw i8, ptr addrspace(4) %4, i64 12
  %6 = load i16, ptr addrspace(4) %5, align 4, !range !5, !invariant.load !6, !noundef !6
  %7 = zext nneg i16 %6 to i32
  %8 = mul i32 %3, %7
  %9 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %10 = add i32 %8, %9
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %11
  %13 = load float, ptr addrspace(1) %12, align 4
  %14 = fadd float %13, 3.000000e+00
  br label %17

15:                                               ; preds = %17
  %16 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %11
  store float %39, ptr addrspace(1) %16, align 4
  ret void

17:                                               ; preds = %17, %2
  %18 = phi i32 [ 0, %2 ], [ %40, %17 ]
  %19 = phi float [ 1.000000e+00, %2 ], [ %39, %17 ]
  %20 = fadd float %14, %19
  %21 = tail call float @llvm.sqrt.f32(float %20)
  %22 = fadd float %19, 1.000000e+00
  %23 = fdiv float %14, %22
  %24 = fadd float %21, %23
  %25 = fadd float %14, %24
  %26 = tail call float @llvm.sqrt.f32(float %25)
  %27 = fadd float %24, 1.000000e+00
  %28 = fdiv float %14, %27
  %29 = fadd float %26, %28
  %30 = fadd float %14, %29
  %31 = tail call float @llvm.sqrt.f32(float %30)
  %32 = fadd float %29, 1.000000e+00
  %33 = fdiv float %14, %32
  %34 = fadd float %31, %33
  %35 = fadd float %14, %34
  %36 = tail call float @llvm.sqrt.f32(float %35)
  %37 = fadd float %34, 1.000000e+00
  %38 = fdiv float %14, %37
  %39 = fadd float %36, %38
  %40 = add nuw nsw i32 %18, 4
  %41 = icmp eq i32 %40, 32
  br i1 %41, label %15, label %17, !llvm.loop !12
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.sqrt.f32(float) #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @f64_divide_root(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #3 {
  %3 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %4 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr inbounds nuw i8, ptr addrspace(4) %4, i64 12
  %6 = load i16, ptr addrspace(4) %5, align 4, !range !5, !invariant.load !6, !noundef !6
  %7 = zext nneg i16 %6 to i32
  %8 = mul i32 %3, %7
  %9 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %10 = add i32 %8, %9
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %11
  %13 = load float, ptr addrspace(1) %12, align 4
  %14 = fpext float %13 to double
  %15 = fadd double %14, 3.000000e+00
  br label %19

16:                                               ; preds = %19
  %17 = fptrunc double %41 to float
  %18 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %11
  store float %17, ptr addrspace(1) %18, align 4
  ret void

19:                                               ; preds = %19, %2
  %20 = phi i32 [ 0, %2 ], [ %42, %19 ]
  %21 = phi double [ 1.000000e+00, %2 ], [ %41, %19 ]
  %22 = fadd double %15, %21
  %23 = tail call double @llvm.sqrt.f64(double %22)
  %24 = fadd double %21, 1.000000e+00
  %25 = fdiv double %15, %24
  %26 = fadd double %23, %25
  %27 = fadd double %15, %26
  %28 = tail call double @llvm.sqrt.f64(double %27)
  %29 = fadd double %26, 1.000000e+00
  %30 = fdiv double %15, %29
  %31 = fadd double %28, %30
  %32 = fadd double %15, %31
  %33 = tail call double @llvm.sqrt.f64(double %32)
  %34 = fadd double %31, 1.000000e+00
  %35 = fdiv double %15, %34
  %36 = fadd double %33, %35
  %37 = fadd double %15, %36
  %38 = tail call double @llvm.sqrt.f64(double %37)
  %39 = fadd double %36, 1.000000e+00
  %40 = fdiv double %15, %39
  %41 = fadd double %38, %40
  %42 = add nuw nsw i32 %20, 4
  %43 = icmp eq i32 %42, 32
  br i1 %43, label %16, label %19, !llvm.loop !13
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.sqrt.f64(double) #2

; Function Attrs: convergent mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @min_max_convert(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1) local_unnamed_addr #7 {
  %3 = tail call noundef i32 @llvm.amdgcn.workgroup.id.x()
  %4 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %5 = getelementptr inbounds nuw i8, ptr addrspace(4) %4, i64 12
  %6 = load i16, ptr addrspace(4) %5, align 4, !range !5, !invariant.load !6, !noundef !6
  %7 = zext nneg i16 %6 to i32
  %8 = mul i32 %3, %7
  %9 = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %10 = add i32 %8, %9
  %11 = zext i32 %10 to i64
  %12 = getelementptr inbounds nuw float, ptr addrspace(1) %0, i64 %11
  %13 = load float, ptr addrspace(1) %12, align 4
  %14 = fneg float %13
  br label %20

15:                                               ; preds = %20
  %16 = fadd float %91, %94
  %17 = sitofp i32 %97 to float
  %18 = fadd float %16, %17
  %19 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %11
  store float %18, ptr addrspace(1) %19, align 4
  ret void

20:                                               ; preds = %20, %2
  %21 = phi i32 [ 0, %2 ], [ %98, %20 ]
  %22 = phi i32 [ 0, %2 ], [ %97, %20 ]
  %23 = phi float [ %14, %2 ], [ %94, %20 ]
  %24 = phi float [ %13, %2 ], [ %91, %20 ]
  %25 = phi float [ %13, %2 ], [ %89, %20 ]
  %26 = tail call float @llvm.fma.f32(float %25, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %27 = fadd float %24, 0x3F847AE140000000
  %28 = tail call float @llvm.minnum.f32(float %27, float %26)
  %29 = fadd float %23, 0xBF847AE140000000
  %30 = tail call float @llvm.fabs.f32(float %26)
  %31 = tail call float @llvm.maxnum.f32(float %29, float %30)
  %32 = fmul float %31, 1.000000e+02
  %33 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %32) #15
  %34 = add nsw i32 %33, %22
  %35 = tail call float @llvm.fma.f32(float %26, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %36 = fadd float %28, 0x3F847AE140000000
  %37 = tail call float @llvm.minnum.f32(float %36, float %35)
  %38 = fadd float %31, 0xBF847AE140000000
  %39 = tail call float @llvm.fabs.f32(float %35)
  %40 = tail call float @llvm.maxnum.f32(float %38, float %39)
  %41 = fmul float %40, 1.000000e+02
  %42 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %41) #15
  %43 = add nsw i32 %42, %34
  %44 = tail call float @llvm.fma.f32(float %35, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %45 = fadd float %37, 0x3F847AE140000000
  %46 = tail call float @llvm.minnum.f32(float %45, float %44)
  %47 = fadd float %40, 0xBF847AE140000000
  %48 = tail call float @llvm.fabs.f32(float %44)
  %49 = tail call float @llvm.maxnum.f32(float %47, float %48)
  %50 = fmul float %49, 1.000000e+02
  %51 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %50) #15
  %52 = add nsw i32 %51, %43
  %53 = tail call float @llvm.fma.f32(float %44, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %54 = fadd float %46, 0x3F847AE140000000
  %55 = tail call float @llvm.minnum.f32(float %54, float %53)
  %56 = fadd float %49, 0xBF847AE140000000
  %57 = tail call float @llvm.fabs.f32(float %53)
  %58 = tail call float @llvm.maxnum.f32(float %56, float %57)
  %59 = fmul float %58, 1.000000e+02
  %60 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %59) #15
  %61 = add nsw i32 %60, %52
  %62 = tail call float @llvm.fma.f32(float %53, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %63 = fadd float %55, 0x3F847AE140000000
  %64 = tail call float @llvm.minnum.f32(float %63, float %62)
  %65 = fadd float %58, 0xBF847AE140000000
  %66 = tail call float @llvm.fabs.f32(float %62)
  %67 = tail call float @llvm.maxnum.f32(float %65, float %66)
  %68 = fmul float %67, 1.000000e+02
  %69 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %68) #15
  %70 = add nsw i32 %69, %61
  %71 = tail call float @llvm.fma.f32(float %62, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %72 = fadd float %64, 0x3F847AE140000000
  %73 = tail call float @llvm.minnum.f32(float %72, float %71)
  %74 = fadd float %67, 0xBF847AE140000000
  %75 = tail call float @llvm.fabs.f32(float %71)
  %76 = tail call float @llvm.maxnum.f32(float %74, float %75)
  %77 = fmul float %76, 1.000000e+02
  %78 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %77) #15
  %79 = add nsw i32 %78, %70
  %80 = tail call float @llvm.fma.f32(float %71, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %81 = fadd float %73, 0x3F847AE140000000
  %82 = tail call float @llvm.minnum.f32(float %81, float %80)
  %83 = fadd float %76, 0xBF847AE140000000
  %84 = tail call float @llvm.fabs.f32(float %80)
  %85 = tail call float @llvm.maxnum.f32(float %83, float %84)
  %86 = fmul float %85, 1.000000e+02
  %87 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %86) #15
  %88 = add nsw i32 %87, %79
  %89 = tail call float @llvm.fma.f32(float %80, float 0xBFF028F5C0000000, float 0x3F847AE140000000)
  %90 = fadd float %82, 0x3F847AE140000000
  %91 = tail call float @llvm.minnum.f32(float %90, float %89)
  %92 = fadd float %85, 0xBF847AE140000000
  %93 = tail call float @llvm.fabs.f32(float %89)
  %94 = tail call float @llvm.maxnum.f32(float %92, float %93)
  %95 = fmul float %94, 1.000000e+02
  %96 = tail call noundef i32 @llvm.fptosi.sat.i32.f32(float noundef %95) #15
  %97 = add nsw i32 %96, %88
  %98 = add nuw nsw i32 %21, 8
  %99 = icmp eq i32 %98, 64
  br i1 %99, label %15, label %20, !llvm.loop !14
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.minnum.f32(float, float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fabs.f32(float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.maxnum.f32(float, float) #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fptosi.sat.i32.f32(float) #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #8

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #8

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #8

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #9

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #8

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32) #10

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn memory(none)
declare i32 @llvm.amdgcn.ds.bpermute(i32, i32) #11

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) noalias writeonly captures(none), ptr addrspace(1) noalias readonly captures(none), i64, i1 immarg) #12

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.vector.reduce.add.v16i16(<16 x i16>) #13

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #4 = { convergent mustprogress nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #5 = { convergent mustprogress nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #6 = { convergent mustprogress nofree norecurse nounwind willreturn "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #7 = { convergent mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1024" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="gfx1030" "target-features"="+16-bit-insts,+atomic-fmin-fmax-global-f32,+atomic-fmin-fmax-global-f64,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot1-insts,+dot10-insts,+dot2-insts,+dot5-insts,+dot6-insts,+dot7-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+s-memrealtime,+s-memtime-inst,+sad-insts,+wavefrontsize32" "uniform-work-group-size"="true" }
attributes #8 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #9 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #10 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind willreturn memory(none) }
attributes #11 = { convergent mustprogress nocallback nofree nounwind willreturn memory(none) }
attributes #12 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #13 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #14 = { nounwind }
attributes #15 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.ident = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!5 = !{i16 1, i16 1025}
!6 = !{}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
!9 = distinct !{!9, !8}
!10 = distinct !{!10, !8}
!11 = distinct !{!11, !8}
!12 = distinct !{!12, !8}
!13 = distinct !{!13, !8}
!14 = distinct !{!14, !8}
