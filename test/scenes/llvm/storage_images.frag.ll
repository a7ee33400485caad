; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, <2 x i32> %2, <2 x i32> %3, <2 x i32> %4, <3 x i32> %5, <2 x i32> %6, <2 x i32> %7, <2 x i32> %8, float %9, float %10, float %11, float %12, float %13, i32 %14, i32 %15, i32 %16, i32 %17) #0 {
main_body:
  %18 = fptosi float %10 to i32
  %19 = fptosi float %11 to i32
  %20 = ptrtoint ptr addrspace(6) %0 to i32
  %21 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %20, i64 0
  %22 = bitcast <2 x i32> %21 to i64
  %23 = inttoptr i64 %22 to ptr addrspace(4)
  %24 = load <8 x i32>, ptr addrspace(4) %23, align 32, !invariant.load !0
  %25 = extractelement <8 x i32> %24, i64 1
  %26 = call i32 @llvm.amdgcn.ubfe.i32(i32 %25, i32 30, i32 2) #7
  %27 = extractelement <8 x i32> %24, i64 2
  %28 = shl i32 %27, 2
  %29 = and i32 %28, 16380
  %30 = call i32 @llvm.amdgcn.ubfe.i32(i32 %27, i32 14, i32 14) #7
  %31 = add i32 %26, 1
  %32 = add i32 %31, %29
  %33 = add i32 %30, 1
  %34 = extractelement <8 x i32> %24, i64 3
  %35 = call i32 @llvm.amdgcn.ubfe.i32(i32 %34, i32 12, i32 4) #7
  %36 = and i32 %35, 31
  %37 = lshr i32 %32, %36
  %38 = lshr i32 %33, %36
  %.not = icmp eq i32 %37, 0
  %39 = select i1 %.not, i32 1, i32 %37
  %.not1 = icmp eq i32 %38, 0
  %40 = select i1 %.not1, i32 1, i32 %38
  %41 = icmp eq i32 %25, 0
  %42 = select i1 %41, i32 0, i32 %39
  %43 = select i1 %41, i32 0, i32 %40
  %44 = call i32 @llvm.abs.i32(i32 %18, i1 false)
  %45 = call i32 @llvm.abs.i32(i32 %42, i1 false)
  %46 = uitofp i32 %45 to float
  %47 = call float @llvm.amdgcn.rcp.f32(float %46) #7
  %48 = fmul float %47, 0x41EFFFFFC0000000
  %49 = fptoui float %48 to i32
  %50 = mul i32 %45, %49
  %51 = sub i32 0, %50
  %52 = zext i32 %49 to i64
  %53 = zext i32 %51 to i64
  %54 = mul nuw i64 %52, %53
  %55 = lshr i64 %54, 32
  %56 = trunc i64 %55 to i32
  %57 = add i32 %49, %56
  %58 = zext i32 %44 to i64
  %59 = zext i32 %57 to i64
  %60 = mul nuw i64 %58, %59
  %61 = lshr i64 %60, 32
  %62 = trunc i64 %61 to i32
  %63 = mul i32 %45, %62
  %64 = sub i32 %44, %63
  %.not2 = icmp ult i32 %64, %45
  %65 = select i1 %.not2, i32 0, i32 %45
  %66 = sub i32 %64, %65
  %.not3 = icmp ult i32 %66, %45
  %67 = select i1 %.not3, i32 0, i32 %45
  %68 = sub i32 %66, %67
  %69 = sub i32 0, %68
  %70 = icmp slt i32 %18, 0
  %71 = select i1 %70, i32 %69, i32 %68
  %72 = xor i32 %42, %18
  %73 = icmp sgt i32 %72, -1
  %74 = icmp eq i32 %71, 0
  %75 = or i1 %73, %74
  %76 = select i1 %75, i32 0, i32 %42
  %77 = add i32 %71, %76
  %78 = call i32 @llvm.abs.i32(i32 %19, i1 false)
  %79 = call i32 @llvm.abs.i32(i32 %43, i1 false)
  %80 = uitofp i32 %79 to float
  %81 = call float @llvm.amdgcn.rcp.f32(float %80) #7
  %82 = fmul float %81, 0x41EFFFFFC0000000
  %83 = fptoui float %82 to i32
  %84 = mul i32 %79, %83
  %85 = sub i32 0, %84
  %86 = zext i32 %83 to i64
  %87 = zext i32 %85 to i64
  %88 = mul nuw i64 %86, %87
  %89 = lshr i64 %88, 32
  %90 = trunc i64 %89 to i32
  %91 = add i32 %83, %90
  %92 = zext i32 %78 to i64
  %93 = zext i32 %91 to i64
  %94 = mul nuw i64 %92, %93
  %95 = lshr i64 %94, 32
  %96 = trunc i64 %95 to i32
  %97 = mul i32 %79, %96
  %98 = sub i32 %78, %97
  %.not4 = icmp ult i32 %98, %79
  %99 = select i1 %.not4, i32 0, i32 %79
  %100 = sub i32 %98, %99
  %.not5 = icmp ult i32 %100, %79
  %101 = select i1 %.not5, i32 0, i32 %79
  %102 = sub i32 %100, %101
  %103 = sub i32 0, %102
  %104 = icmp slt i32 %19, 0
  %105 = select i1 %104, i32 %103, i32 %102
  %106 = xor i32 %43, %19
  %107 = icmp sgt i32 %106, -1
  %108 = icmp eq i32 %105, 0
  %109 = or i1 %107, %108
  %110 = select i1 %109, i32 0, i32 %43
  %111 = add i32 %105, %110
  %112 = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %77, i32 %111, <8 x i32> %24, i32 0, i32 0) #8
  %113 = sub i32 95, %18
  %114 = getelementptr i8, ptr addrspace(4) %23, i64 32, !amdgpu.uniform !0
  %115 = load <8 x i32>, ptr addrspace(4) %114, align 32, !invariant.load !0
  %116 = bitcast <2 x i32> %3 to <2 x float>
  %117 = extractelement <2 x float> %116, i64 0
  %118 = extractelement <2 x float> %116, i64 1
  %119 = call float @llvm.amdgcn.interp.p1(float %117, i32 0, i32 0, i32 %1) #7
  %120 = call float @llvm.amdgcn.interp.p2(float %119, float %118, i32 0, i32 0, i32 %1) #7
  %121 = bitcast float %120 to i32
  %122 = call float @llvm.amdgcn.interp.p1(float %117, i32 1, i32 0, i32 %1) #7
  %123 = call float @llvm.amdgcn.interp.p2(float %122, float %118, i32 1, i32 0, i32 %1) #7
  %124 = bitcast float %123 to i32
  %125 = insertelement <4 x i32> <i32 poison, i32 poison, i32 poison, i32 1065353216>, i32 %121, i64 0
  %126 = insertelement <4 x i32> %125, i32 %124, i64 1
  %127 = bitcast <4 x i32> %126 to <4 x float>
  %128 = shufflevector <4 x float> %127, <4 x float> %112, <4 x i32> <i32 0, i32 1, i32 6, i32 3>
  call void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float> %128, i32 15, i32 %113, i32 %19, <8 x i32> %115, i32 0, i32 1) #9
  %129 = call i32 @llvm.smax.i32(i32 %18, i32 -1)
  %130 = call i32 @llvm.smin.i32(i32 %129, i32 1)
  %131 = lshr i32 %44, 1
  %132 = mul i32 %130, %131
  %133 = call i32 @llvm.smax.i32(i32 %19, i32 -1)
  %134 = call i32 @llvm.smin.i32(i32 %133, i32 1)
  %135 = lshr i32 %78, 2
  %136 = mul nsw i32 %134, %135
  %137 = getelementptr i8, ptr addrspace(4) %23, i64 64, !amdgpu.uniform !0
  %138 = load <8 x i32>, ptr addrspace(4) %137, align 32, !invariant.load !0
  %139 = call i32 @llvm.amdgcn.image.atomic.add.2d.i32.i32(i32 30, i32 %132, i32 %136, <8 x i32> %138, i32 0, i32 0) #9
  %140 = lshr i32 %78, 1
  %141 = mul i32 %134, %140
  %142 = and i32 %19, 1
  %143 = sitofp i32 %142 to float
  %144 = bitcast float %143 to i32
  %145 = getelementptr i8, ptr addrspace(4) %23, i64 96, !amdgpu.uniform !0
  %146 = load <8 x i32>, ptr addrspace(4) %145, align 32, !invariant.load !0
  %147 = insertelement <4 x i32> <i32 poison, i32 poison, i32 poison, i32 1065353216>, i32 %124, i64 0
  %148 = insertelement <4 x i32> %147, i32 %121, i64 1
  %149 = insertelement <4 x i32> %148, i32 %144, i64 2
  %150 = bitcast <4 x i32> %149 to <4 x float>
  call void @llvm.amdgcn.image.store.2darray.v4f32.i32(<4 x float> %150, i32 15, i32 %18, i32 %141, i32 %142, <8 x i32> %146, i32 0, i32 1) #9
  %151 = extractelement <4 x float> %112, i64 0
  %152 = extractelement <4 x float> %112, i64 1
  %153 = extractelement <4 x float> %112, i64 2
  %154 = extractelement <4 x float> %112, i64 3
  %155 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %151, float %152) #7
  %156 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %153, float %154) #7
  %157 = bitcast <2 x half> %155 to <2 x i16>
  %158 = bitcast <2 x half> %156 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %157, <2 x i16> %158, i1 true, i1 true) #9
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare i32 @llvm.amdgcn.ubfe.i32(i32, i32, i32) #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind willreturn writeonly
declare void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float>, i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind willreturn
declare i32 @llvm.amdgcn.image.atomic.add.2d.i32.i32(i32, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #4

; Function Attrs: nounwind willreturn writeonly
declare void @llvm.amdgcn.image.store.2darray.v4f32.i32(<4 x float>, i32 immarg, i32, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #5

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smax.i32(i32, i32) #6

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.abs.i32(i32, i1 immarg) #6

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare i32 @llvm.smin.i32(i32, i32) #6

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { nounwind willreturn writeonly }
attributes #4 = { nounwind willreturn }
attributes #5 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #6 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #7 = { nounwind readnone }
attributes #8 = { nounwind readonly }
attributes #9 = { nounwind }

!0 = !{}
