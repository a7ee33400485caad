; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

@compute_lds = external addrspace(3) global [1024 x i8], align 65536

define amdgpu_cs void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, i32 inreg %4, i32 inreg %5, <3 x i32> %6) #0 {
main_body:
  %7 = shl i32 %4, 3
  %8 = shl i32 %5, 3
  %9 = extractelement <3 x i32> %6, i64 0
  %10 = add i32 %7, %9
  %11 = extractelement <3 x i32> %6, i64 1
  %12 = add i32 %8, %11
  %13 = uitofp i32 %10 to float
  %14 = uitofp i32 %12 to float
  %15 = fadd float %13, 5.000000e-01
  %16 = fadd float %14, 5.000000e-01
  %17 = bitcast i32 %1 to float
  %18 = fmul float %15, %17
  %19 = bitcast i32 %2 to float
  %20 = fmul float %16, %19
  %21 = ptrtoint ptr addrspace(6) %0 to i32
  %22 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %21, i64 0
  %23 = bitcast <2 x i32> %22 to i64
  %24 = inttoptr i64 %23 to ptr addrspace(4)
  %25 = load <8 x i32>, ptr addrspace(4) %24, align 32, !invariant.load !0
  %26 = getelementptr i8, ptr addrspace(4) %24, i64 80, !amdgpu.uniform !0
  %27 = load <4 x i32>, ptr addrspace(4) %26, align 16, !invariant.load !0
  %28 = bitcast i32 %3 to float
  %29 = call <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 15, float %18, float %20, float %28, <8 x i32> %25, <4 x i32> %27, i1 false, i32 0, i32 0) #6
  %30 = bitcast <4 x float> %29 to <4 x i32>
  %31 = shl i32 %11, 7
  %32 = shl i32 %9, 4
  %33 = add nuw i32 %31, %32
  %34 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %33
  %35 = extractelement <4 x i32> %30, i64 0
  store i32 %35, ptr addrspace(3) %34, align 16
  %36 = extractelement <4 x i32> %30, i64 1
  %37 = getelementptr i32, ptr addrspace(3) %34, i32 1
  store i32 %36, ptr addrspace(3) %37, align 4
  %38 = extractelement <4 x i32> %30, i64 2
  %39 = getelementptr i32, ptr addrspace(3) %34, i32 2
  store i32 %38, ptr addrspace(3) %39, align 8
  %40 = extractelement <4 x i32> %30, i64 3
  %41 = getelementptr i32, ptr addrspace(3) %34, i32 3
  store i32 %40, ptr addrspace(3) %41, align 4
  call void @llvm.amdgcn.s.waitcnt(i32 49279) #7
  call void @llvm.amdgcn.s.barrier() #8
  %42 = load float, ptr addrspace(3) %34, align 16
  %43 = load float, ptr addrspace(3) %37, align 4
  %44 = load float, ptr addrspace(3) %39, align 8
  %45 = load float, ptr addrspace(3) %41, align 4
  %46 = fmul float %42, 2.000000e+00
  %47 = fmul float %43, 2.000000e+00
  %48 = fmul float %44, 2.000000e+00
  %49 = fmul float %45, 2.000000e+00
  %50 = shl i32 %9, 4
  %51 = xor i32 %50, 16
  %52 = add nuw i32 %31, %51
  %53 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %52
  %54 = load float, ptr addrspace(3) %53, align 16
  %55 = getelementptr i32, ptr addrspace(3) %53, i32 1
  %56 = load float, ptr addrspace(3) %55, align 4
  %57 = getelementptr i32, ptr addrspace(3) %53, i32 2
  %58 = load float, ptr addrspace(3) %57, align 8
  %59 = getelementptr i32, ptr addrspace(3) %53, i32 3
  %60 = load float, ptr addrspace(3) %59, align 4
  %61 = fadd float %46, %54
  %62 = fadd float %47, %56
  %63 = fadd float %48, %58
  %64 = fadd float %49, %60
  %.neg = mul i32 %11, -128
  %65 = add i32 %.neg, 896
  %66 = add i32 %65, %32
  %67 = getelementptr i8, ptr addrspace(3) @compute_lds, i32 %66
  %68 = load float, ptr addrspace(3) %67, align 16
  %69 = getelementptr i32, ptr addrspace(3) %67, i32 1
  %70 = load float, ptr addrspace(3) %69, align 4
  %71 = getelementptr i32, ptr addrspace(3) %67, i32 2
  %72 = load float, ptr addrspace(3) %71, align 8
  %73 = getelementptr i32, ptr addrspace(3) %67, i32 3
  %74 = load float, ptr addrspace(3) %73, align 4
  %75 = fadd float %61, %68
  %76 = fadd float %62, %70
  %77 = fadd float %63, %72
  %78 = fadd float %64, %74
  %79 = fmul float %75, 2.500000e-01
  %80 = fmul float %76, 2.500000e-01
  %81 = fmul float %77, 2.500000e-01
  %82 = fmul float %78, 2.500000e-01
  %83 = getelementptr i8, ptr addrspace(4) %24, i64 96, !amdgpu.uniform !0
  %84 = load <8 x i32>, ptr addrspace(4) %83, align 32, !invariant.load !0
  %85 = insertelement <4 x float> undef, float %79, i64 0
  %86 = insertelement <4 x float> %85, float %80, i64 1
  %87 = insertelement <4 x float> %86, float %81, i64 2
  %88 = insertelement <4 x float> %87, float %82, i64 3
  call void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float> %88, i32 15, i32 %10, i32 %12, <8 x i32> %84, i32 0, i32 1) #7
  %89 = add i32 %9, %4
  %90 = getelementptr i8, ptr addrspace(4) %24, i64 128, !amdgpu.uniform !0
  %91 = load <4 x i32>, ptr addrspace(4) %90, align 16, !invariant.load !0
  %92 = call i32 @llvm.amdgcn.struct.buffer.atomic.add.i32(i32 %89, <4 x i32> %91, i32 %4, i32 0, i32 0, i32 0) #7
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.l.2d.v4f32.f32(i32 immarg, float, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #2

; Function Attrs: nounwind willreturn
declare void @llvm.amdgcn.s.waitcnt(i32 immarg) #3

; Function Attrs: convergent nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nounwind willreturn writeonly
declare void @llvm.amdgcn.image.store.2d.v4f32.i32(<4 x float>, i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #5

; Function Attrs: nounwind willreturn
declare i32 @llvm.amdgcn.struct.buffer.atomic.add.i32(i32, <4 x i32>, i32, i32, i32, i32 immarg) #3

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nounwind readonly willreturn }
attributes #3 = { nounwind willreturn }
attributes #4 = { convergent nounwind willreturn }
attributes #5 = { nounwind willreturn writeonly }
attributes #6 = { nounwind readnone }
attributes #7 = { nounwind }
attributes #8 = { convergent nounwind }

!0 = !{}
