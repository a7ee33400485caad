; ModuleID = 'mesa-shader'
source_filename = "mesa-shader"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7"
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_ps void @main(ptr addrspace(6) inreg noalias align 4 dereferenceable(18446744073709551615) %0, i32 inreg %1, i32 inreg %2, i32 inreg %3, i32 inreg %4, i32 inreg %5, i32 inreg %6, i32 inreg %7, i32 inreg %8, i32 inreg %9, i32 inreg %10, <2 x i32> %11, <2 x i32> %12, <2 x i32> %13, <3 x i32> %14, <2 x i32> %15, <2 x i32> %16, <2 x i32> %17, float %18, float %19, float %20, float %21, float %22, i32 %23, i32 %24, i32 %25, i32 %26) #0 {
main_body:
  %27 = bitcast i32 %3 to float
  %28 = fmul float %27, %27
  %29 = bitcast i32 %2 to float
  %30 = call float @llvm.fma.f32(float %29, float %29, float %28) #6
  %31 = bitcast i32 %1 to float
  %32 = call float @llvm.fma.f32(float %31, float %31, float %30) #6
  %33 = call float @llvm.amdgcn.rsq.f32(float %32) #6
  %34 = fmul float %33, %31
  %35 = fmul float %33, %29
  %36 = fmul float %33, %27
  %37 = bitcast i32 %6 to float
  %38 = fmul float %37, %37
  %39 = bitcast i32 %5 to float
  %40 = call float @llvm.fma.f32(float %39, float %39, float %38) #6
  %41 = bitcast i32 %4 to float
  %42 = call float @llvm.fma.f32(float %41, float %41, float %40) #6
  %43 = call float @llvm.amdgcn.rsq.f32(float %42) #6
  %44 = fmul float %43, %41
  %45 = fmul float %43, %39
  %46 = fmul float %43, %37
  %47 = bitcast <2 x i32> %12 to <2 x float>
  %48 = extractelement <2 x float> %47, i64 0
  %49 = extractelement <2 x float> %47, i64 1
  %50 = call float @llvm.amdgcn.interp.p1(float %48, i32 0, i32 0, i32 %10) #6
  %51 = call float @llvm.amdgcn.interp.p2(float %50, float %49, i32 0, i32 0, i32 %10) #6
  %52 = bitcast float %51 to i32
  %53 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %52, i32 %52, i32 0, i32 15, i32 15, i1 false) #7
  %54 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %52, i32 %52, i32 85, i32 15, i32 15, i1 false) #7
  %55 = call float @llvm.amdgcn.interp.p1(float %48, i32 1, i32 0, i32 %10) #6
  %56 = call float @llvm.amdgcn.interp.p2(float %55, float %49, i32 1, i32 0, i32 %10) #6
  %57 = bitcast float %56 to i32
  %58 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %57, i32 %57, i32 0, i32 15, i32 15, i1 false) #7
  %59 = call i32 @llvm.amdgcn.update.dpp.i32(i32 %57, i32 %57, i32 85, i32 15, i32 15, i1 false) #7
  %60 = fmul float %56, %56
  %61 = call float @llvm.fma.f32(float %51, float %51, float %60) #6
  %62 = fmul float %51, 0x3FECCCCCC0000000
  %63 = fmul float %56, 0x3FECCCCCC0000000
  %64 = fadd float %62, 2.000000e+01
  %65 = fadd float %63, 2.000000e+01
  %66 = ptrtoint ptr addrspace(6) %0 to i32
  %67 = insertelement <2 x i32> <i32 poison, i32 -32768>, i32 %66, i64 0
  %68 = bitcast <2 x i32> %67 to i64
  %69 = inttoptr i64 %68 to ptr addrspace(4)
  %70 = getelementptr i8, ptr addrspace(4) %69, i64 80
  br label %loop1

loop1:                                            ; preds = %endif2, %main_body
  %.in = phi float [ %65, %main_body ], [ %105, %endif2 ]
  %.in7 = phi float [ %64, %main_body ], [ %104, %endif2 ]
  %71 = phi float [ 0.000000e+00, %main_body ], [ %101, %endif2 ]
  %72 = phi float [ 0.000000e+00, %main_body ], [ %100, %endif2 ]
  %73 = phi float [ 5.000000e-01, %main_body ], [ %106, %endif2 ]
  %74 = fcmp ule float %73, 0x3F947AE140000000
  br i1 %74, label %endloop1, label %endif2

endif2:                                           ; preds = %loop1
  %75 = call float @llvm.amdgcn.fract.f32(float %.in7) #6
  %76 = call float @llvm.amdgcn.fract.f32(float %.in) #6
  %77 = call float @llvm.floor.f32(float %.in7) #6
  %78 = call float @llvm.floor.f32(float %.in) #6
  %79 = fmul float %75, %75
  %80 = fmul float %76, %76
  %81 = fmul float %75, 2.000000e+00
  %82 = fmul float %76, 2.000000e+00
  %83 = fsub float 3.000000e+00, %81
  %84 = fsub float 3.000000e+00, %82
  %85 = fmul float %79, %83
  %86 = fmul float %80, %84
  %87 = fadd float %77, 5.000000e-01
  %88 = fadd float %87, %85
  %89 = fadd float %78, 5.000000e-01
  %90 = fadd float %89, %86
  %91 = fmul float %88, 1.562500e-02
  %92 = fmul float %90, 1.562500e-02
  %93 = load <8 x i32>, ptr addrspace(4) %69, align 32, !invariant.load !0
  %94 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %95 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %91, float %92, <8 x i32> %93, <4 x i32> %94, i1 false, i32 0, i32 0) #6
  %96 = extractelement <4 x float> %95, i64 0
  %97 = fmul float %96, %73
  %98 = extractelement <4 x float> %95, i64 1
  %99 = fmul float %98, %73
  %100 = fadd float %72, %97
  %101 = fadd float %71, %99
  %102 = fmul float %.in7, 0x40003D70A0000000
  %103 = fmul float %.in, 0x40003D70A0000000
  %104 = fadd float %102, 7.000000e+00
  %105 = fadd float %103, 7.000000e+00
  %106 = fmul float %73, 5.000000e-01
  br label %loop1

endloop1:                                         ; preds = %loop1
  %107 = load <8 x i32>, ptr addrspace(4) %69, align 32, !invariant.load !0
  %108 = bitcast i32 %7 to float
  %109 = fsub float %51, %108
  %110 = bitcast i32 %8 to float
  %111 = fsub float %56, %110
  %112 = bitcast i32 %9 to float
  %113 = call float @llvm.amdgcn.rcp.f32(float %112) #6
  %114 = fmul float %109, %113
  %115 = fmul float %111, %113
  %116 = fmul float %114, 2.500000e+00
  %117 = fmul float %115, 2.500000e+00
  %118 = fadd float %116, 9.000000e+00
  %119 = fadd float %117, 9.000000e+00
  br label %loop6

loop6:                                            ; preds = %endif7, %endloop1
  %.in8 = phi float [ %119, %endloop1 ], [ %149, %endif7 ]
  %.in9 = phi float [ %118, %endloop1 ], [ %148, %endif7 ]
  %120 = phi float [ 0.000000e+00, %endloop1 ], [ %145, %endif7 ]
  %121 = phi float [ 5.000000e-01, %endloop1 ], [ %150, %endif7 ]
  %122 = fcmp ule float %121, 0x3F947AE140000000
  br i1 %122, label %endloop6, label %endif7

endif7:                                           ; preds = %loop6
  %123 = call float @llvm.amdgcn.fract.f32(float %.in9) #6
  %124 = call float @llvm.amdgcn.fract.f32(float %.in8) #6
  %125 = call float @llvm.floor.f32(float %.in9) #6
  %126 = call float @llvm.floor.f32(float %.in8) #6
  %127 = fmul float %123, %123
  %128 = fmul float %124, %124
  %129 = fmul float %123, 2.000000e+00
  %130 = fmul float %124, 2.000000e+00
  %131 = fsub float 3.000000e+00, %129
  %132 = fsub float 3.000000e+00, %130
  %133 = fmul float %127, %131
  %134 = fmul float %128, %132
  %135 = fadd float %125, 5.000000e-01
  %136 = fadd float %135, %133
  %137 = fadd float %126, 5.000000e-01
  %138 = fadd float %137, %134
  %139 = fmul float %136, 1.562500e-02
  %140 = fmul float %138, 1.562500e-02
  %141 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %142 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %139, float %140, <8 x i32> %107, <4 x i32> %141, i1 false, i32 0, i32 0) #6
  %143 = extractelement <4 x float> %142, i64 2
  %144 = fmul float %143, %121
  %145 = fadd float %120, %144
  %146 = fmul float %.in9, 0x40003D70A0000000
  %147 = fmul float %.in8, 0x40003D70A0000000
  %148 = fadd float %146, 7.000000e+00
  %149 = fadd float %147, 7.000000e+00
  %150 = fmul float %121, 5.000000e-01
  br label %loop6

endloop6:                                         ; preds = %loop6
  %151 = fsub float 1.000000e+00, %61
  %152 = call float @llvm.maxnum.f32(float %151, float 0x3F60624DE0000000) #6
  %153 = call float @llvm.sqrt.f32(float %152) #6
  %154 = fmul float %153, %46
  %155 = call float @llvm.fma.f32(float %56, float %45, float %154) #6
  %156 = call float @llvm.fma.f32(float %51, float %44, float %155) #6
  %157 = fmul float %51, 4.000000e+00
  %158 = fmul float %156, 1.100000e+01
  %159 = fadd float %157, 3.000000e+01
  %160 = fadd float %158, 3.000000e+01
  br label %loop11

loop11:                                           ; preds = %endif12, %endloop6
  %.in10 = phi float [ %160, %endloop6 ], [ %190, %endif12 ]
  %.in11 = phi float [ %159, %endloop6 ], [ %189, %endif12 ]
  %161 = phi float [ 0.000000e+00, %endloop6 ], [ %186, %endif12 ]
  %162 = phi float [ 5.000000e-01, %endloop6 ], [ %191, %endif12 ]
  %163 = fcmp ule float %162, 0x3F947AE140000000
  br i1 %163, label %endloop11, label %endif12

endif12:                                          ; preds = %loop11
  %164 = call float @llvm.amdgcn.fract.f32(float %.in11) #6
  %165 = call float @llvm.amdgcn.fract.f32(float %.in10) #6
  %166 = call float @llvm.floor.f32(float %.in11) #6
  %167 = call float @llvm.floor.f32(float %.in10) #6
  %168 = fmul float %164, %164
  %169 = fmul float %165, %165
  %170 = fmul float %164, 2.000000e+00
  %171 = fmul float %165, 2.000000e+00
  %172 = fsub float 3.000000e+00, %170
  %173 = fsub float 3.000000e+00, %171
  %174 = fmul float %168, %172
  %175 = fmul float %169, %173
  %176 = fadd float %166, 5.000000e-01
  %177 = fadd float %176, %174
  %178 = fadd float %167, 5.000000e-01
  %179 = fadd float %178, %175
  %180 = fmul float %177, 1.562500e-02
  %181 = fmul float %179, 1.562500e-02
  %182 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %183 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %180, float %181, <8 x i32> %107, <4 x i32> %182, i1 false, i32 0, i32 0) #6
  %184 = extractelement <4 x float> %183, i64 1
  %185 = fmul float %184, %162
  %186 = fadd float %161, %185
  %187 = fmul float %.in11, 0x40003D70A0000000
  %188 = fmul float %.in10, 0x40003D70A0000000
  %189 = fadd float %187, 7.000000e+00
  %190 = fadd float %188, 7.000000e+00
  %191 = fmul float %162, 5.000000e-01
  br label %loop11

endloop11:                                        ; preds = %loop11
  %192 = fmul float %161, 0x3FB1EB8520000000
  %193 = fadd float %156, %192
  %194 = fmul float %193, 6.000000e+00
  %195 = fadd float %194, 4.000000e+01
  br label %loop16

loop16:                                           ; preds = %endif17, %endloop11
  %196 = phi float [ 1.100000e+01, %endloop11 ], [ %226, %endif17 ]
  %.in12 = phi float [ %195, %endloop11 ], [ %225, %endif17 ]
  %197 = phi float [ 0.000000e+00, %endloop11 ], [ %222, %endif17 ]
  %198 = phi float [ 5.000000e-01, %endloop11 ], [ %227, %endif17 ]
  %199 = fcmp ule float %198, 0x3F947AE140000000
  br i1 %199, label %endloop16, label %endif17

endif17:                                          ; preds = %loop16
  %200 = call float @llvm.amdgcn.fract.f32(float %.in12) #6
  %201 = call float @llvm.amdgcn.fract.f32(float %196) #6
  %202 = call float @llvm.floor.f32(float %.in12) #6
  %203 = call float @llvm.floor.f32(float %196) #6
  %204 = fmul float %200, %200
  %205 = fmul float %201, %201
  %206 = fmul float %200, 2.000000e+00
  %207 = fmul float %201, 2.000000e+00
  %208 = fsub float 3.000000e+00, %206
  %209 = fsub float 3.000000e+00, %207
  %210 = fmul float %204, %208
  %211 = fmul float %205, %209
  %212 = fadd float %202, 5.000000e-01
  %213 = fadd float %212, %210
  %214 = fadd float %203, 5.000000e-01
  %215 = fadd float %214, %211
  %216 = fmul float %213, 1.562500e-02
  %217 = fmul float %215, 1.562500e-02
  %218 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %219 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %216, float %217, <8 x i32> %107, <4 x i32> %218, i1 false, i32 0, i32 0) #6
  %220 = extractelement <4 x float> %219, i64 0
  %221 = fmul float %220, %198
  %222 = fadd float %197, %221
  %223 = fmul float %.in12, 0x40003D70A0000000
  %224 = fmul float %196, 0x40003D70A0000000
  %225 = fadd float %223, 7.000000e+00
  %226 = fadd float %224, 7.000000e+00
  %227 = fmul float %198, 5.000000e-01
  br label %loop16

endloop16:                                        ; preds = %loop16
  %228 = fmul float %36, %46
  %229 = call float @llvm.fma.f32(float %35, float %45, float %228) #6
  %230 = call float @llvm.fma.f32(float %34, float %44, float %229) #6
  %231 = call float @llvm.amdgcn.rcp.f32(float %230) #6
  %232 = fneg float %156
  %233 = fmul float %231, %232
  %234 = call float @llvm.maxnum.f32(float %233, float 0.000000e+00) #6
  %235 = fmul float %34, %234
  %236 = fmul float %35, %234
  %237 = fmul float %36, %234
  %238 = fadd float %51, %235
  %239 = fadd float %56, %236
  %240 = fadd float %153, %237
  %241 = fmul float %240, %240
  %242 = call float @llvm.fma.f32(float %239, float %239, float %241) #6
  %243 = call float @llvm.fma.f32(float %238, float %238, float %242) #6
  %244 = call float @llvm.sqrt.f32(float %243) #6
  %245 = fmul float %244, 9.000000e+00
  br label %loop21

loop21:                                           ; preds = %endif22, %endloop16
  %246 = phi float [ 3.000000e+00, %endloop16 ], [ %276, %endif22 ]
  %.in13 = phi float [ %245, %endloop16 ], [ %275, %endif22 ]
  %247 = phi float [ 0.000000e+00, %endloop16 ], [ %272, %endif22 ]
  %248 = phi float [ 5.000000e-01, %endloop16 ], [ %277, %endif22 ]
  %249 = fcmp ule float %248, 0x3F947AE140000000
  br i1 %249, label %endloop21, label %endif22

endif22:                                          ; preds = %loop21
  %250 = call float @llvm.amdgcn.fract.f32(float %.in13) #6
  %251 = call float @llvm.amdgcn.fract.f32(float %246) #6
  %252 = call float @llvm.floor.f32(float %.in13) #6
  %253 = call float @llvm.floor.f32(float %246) #6
  %254 = fmul float %250, %250
  %255 = fmul float %251, %251
  %256 = fmul float %250, 2.000000e+00
  %257 = fmul float %251, 2.000000e+00
  %258 = fsub float 3.000000e+00, %256
  %259 = fsub float 3.000000e+00, %257
  %260 = fmul float %254, %258
  %261 = fmul float %255, %259
  %262 = fadd float %252, 5.000000e-01
  %263 = fadd float %262, %260
  %264 = fadd float %253, 5.000000e-01
  %265 = fadd float %264, %261
  %266 = fmul float %263, 1.562500e-02
  %267 = fmul float %265, 1.562500e-02
  %268 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %269 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %266, float %267, <8 x i32> %107, <4 x i32> %268, i1 false, i32 0, i32 0) #6
  %270 = extractelement <4 x float> %269, i64 0
  %271 = fmul float %270, %248
  %272 = fadd float %247, %271
  %273 = fmul float %.in13, 0x40003D70A0000000
  %274 = fmul float %246, 0x40003D70A0000000
  %275 = fadd float %273, 7.000000e+00
  %276 = fadd float %274, 7.000000e+00
  %277 = fmul float %248, 5.000000e-01
  br label %loop21

endloop21:                                        ; preds = %loop21
  %278 = fmul float %56, %45
  %279 = call float @llvm.fma.f32(float %51, float %44, float %278) #6
  %280 = call float @llvm.amdgcn.rcp.f32(float %46) #6
  %281 = fmul float %279, %280
  %282 = fmul float %281, %281
  %283 = call float @llvm.fma.f32(float %56, float %56, float %282) #6
  %284 = call float @llvm.fma.f32(float %51, float %51, float %283) #6
  %285 = call float @llvm.sqrt.f32(float %284) #6
  %286 = load <4 x i32>, ptr addrspace(4) %70, align 16, !invariant.load !0
  %287 = fmul float %285, 9.000000e+00
  br label %loop26

loop26:                                           ; preds = %endif27, %endloop21
  %288 = phi float [ 3.000000e+00, %endloop21 ], [ %317, %endif27 ]
  %.in14 = phi float [ %287, %endloop21 ], [ %316, %endif27 ]
  %289 = phi float [ 0.000000e+00, %endloop21 ], [ %313, %endif27 ]
  %290 = phi float [ 5.000000e-01, %endloop21 ], [ %318, %endif27 ]
  %291 = fcmp ule float %290, 0x3F947AE140000000
  br i1 %291, label %endloop26, label %endif27

endif27:                                          ; preds = %loop26
  %292 = call float @llvm.amdgcn.fract.f32(float %.in14) #6
  %293 = call float @llvm.amdgcn.fract.f32(float %288) #6
  %294 = call float @llvm.floor.f32(float %.in14) #6
  %295 = call float @llvm.floor.f32(float %288) #6
  %296 = fmul float %292, %292
  %297 = fmul float %293, %293
  %298 = fmul float %292, 2.000000e+00
  %299 = fmul float %293, 2.000000e+00
  %300 = fsub float 3.000000e+00, %298
  %301 = fsub float 3.000000e+00, %299
  %302 = fmul float %296, %300
  %303 = fmul float %297, %301
  %304 = fadd float %294, 5.000000e-01
  %305 = fadd float %304, %302
  %306 = fadd float %295, 5.000000e-01
  %307 = fadd float %306, %303
  %308 = fmul float %305, 1.562500e-02
  %309 = fmul float %307, 1.562500e-02
  %310 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %308, float %309, <8 x i32> %107, <4 x i32> %286, i1 false, i32 0, i32 0) #6
  %311 = extractelement <4 x float> %310, i64 0
  %312 = fmul float %311, %290
  %313 = fadd float %289, %312
  %314 = fmul float %.in14, 0x40003D70A0000000
  %315 = fmul float %288, 0x40003D70A0000000
  %316 = fadd float %314, 7.000000e+00
  %317 = fadd float %315, 7.000000e+00
  %318 = fmul float %290, 5.000000e-01
  br label %loop26

endloop26:                                        ; preds = %loop26
  %319 = fmul float %285, 1.400000e+01
  %320 = call float @llvm.floor.f32(float %319) #6
  %321 = fadd float %320, 5.000000e-01
  %322 = call float @llvm.amdgcn.fract.f32(float %319) #6
  %323 = fmul float %322, %322
  %324 = fmul float %322, 2.000000e+00
  %325 = fsub float 3.000000e+00, %324
  %326 = fmul float %323, %325
  %327 = fadd float %321, %326
  %328 = fmul float %327, 1.562500e-02
  %329 = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %328, float 8.593750e-02, <8 x i32> %107, <4 x i32> %286, i1 false, i32 0, i32 0) #6
  %330 = extractelement <4 x float> %329, i64 1
  %331 = fmul float %330, 0x3FDEB851E0000000
  %332 = fadd float %331, 0x3FCC28F5C0000000
  %333 = fmul float %332, 0x3FE99999A0000000
  %334 = fneg float %281
  %335 = fmul float %36, %334
  %336 = call float @llvm.fma.f32(float %56, float %35, float %335) #6
  %337 = call float @llvm.fma.f32(float %51, float %34, float %336) #6
  %338 = call float @llvm.minnum.f32(float %337, float 0.000000e+00) #6
  %339 = fmul float %34, %338
  %340 = fsub float %51, %339
  %341 = fmul float %35, %338
  %342 = fsub float %56, %341
  %343 = fneg float %281
  %344 = fmul float %36, %338
  %345 = fsub float %343, %344
  %346 = fmul float %345, %345
  %347 = call float @llvm.fma.f32(float %342, float %342, float %346) #6
  %348 = call float @llvm.fma.f32(float %340, float %340, float %347) #6
  %349 = call float @llvm.sqrt.f32(float %348) #6
  %350 = fadd float %349, 0xBFEEB851E0000000
  %351 = fmul float %350, 0x4029000060000000
  %352 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %351) #6
  %353 = call float @llvm.fma.f32(float %352, float -2.000000e+00, float 3.000000e+00) #6
  %354 = fmul float %352, %353
  %355 = fmul float %352, %354
  %356 = fadd float %355, 0x3F947AE140000000
  %357 = fmul float %333, %356
  %358 = fmul float %330, 0x3FDF5C2900000000
  %359 = fadd float %358, 0x3FD70A3D80000000
  %360 = fmul float %359, 0x3FE99999A0000000
  %361 = fmul float %360, %356
  %362 = fmul float %330, 0x3FD9999980000000
  %363 = fadd float %362, 0x3FE19999A0000000
  %364 = fmul float %363, 0x3FE99999A0000000
  %365 = fmul float %364, %356
  %366 = fmul float %120, 0x3FECCCCCC0000000
  %367 = fmul float %115, %115
  %368 = call float @llvm.fma.f32(float %114, float %114, float %367) #6
  %369 = fsub float 1.000000e+00, %368
  %370 = call float @llvm.maxnum.f32(float %369, float 0x3F60624DE0000000) #6
  %371 = call float @llvm.sqrt.f32(float %370) #6
  %372 = fmul float %371, %36
  %373 = call float @llvm.fma.f32(float %115, float %35, float %372) #6
  %374 = call float @llvm.fma.f32(float %114, float %34, float %373) #6
  %375 = call float @llvm.maxnum.f32(float %374, float 0.000000e+00) #6
  %376 = fmul float %375, 0x3FF6666660000000
  %377 = fadd float %376, 0x3F847AE140000000
  %378 = fmul float %366, %377
  %379 = call float @llvm.sqrt.f32(float %368) #6
  %380 = fadd float %379, -1.000000e+00
  %381 = fmul float %380, %112
  %382 = bitcast i32 %54 to float
  %383 = bitcast i32 %53 to float
  %384 = fsub float %382, %383
  %385 = call float @llvm.amdgcn.wqm.f32(float %384) #8
  %386 = bitcast i32 %59 to float
  %387 = bitcast i32 %58 to float
  %388 = fsub float %386, %387
  %389 = call float @llvm.amdgcn.wqm.f32(float %388) #8
  %390 = fmul float %389, %389
  %391 = call float @llvm.fma.f32(float %385, float %385, float %390) #6
  %392 = call float @llvm.sqrt.f32(float %391) #6
  %393 = fadd float %381, %392
  %394 = fadd float %392, %392
  %395 = call float @llvm.amdgcn.rcp.f32(float %394) #6
  %396 = fmul float %393, %395
  %397 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %396) #6
  %398 = call float @llvm.fma.f32(float %397, float -2.000000e+00, float 3.000000e+00) #6
  %399 = fmul float %397, %398
  %400 = fmul float %397, %399
  %401 = call float @llvm.log2.f32(float %72) #6
  %402 = fmul float %401, 3.000000e+00
  %403 = call float @llvm.exp2.f32(float %402) #6
  %404 = fmul float %403, 0x3FB70A3D80000000
  %405 = fadd float %404, 0x3F847AE140000000
  %406 = fmul float %71, %71
  %407 = fmul float %406, %406
  %408 = fmul float %407, 0x3FB47AE140000000
  %409 = fadd float %405, %408
  %410 = fmul float %51, 7.000000e+00
  %411 = fadd float %410, 0x4059003120000000
  %412 = call float @llvm.floor.f32(float %411) #6
  %413 = fptosi float %412 to i32
  %414 = and i32 %413, 63
  %415 = fmul float %56, 7.000000e+00
  %416 = fadd float %415, 0x4059003120000000
  %417 = call float @llvm.floor.f32(float %416) #6
  %418 = fptosi float %417 to i32
  %419 = and i32 %418, 63
  %420 = call <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 15, i32 %414, i32 %419, <8 x i32> %107, i32 0, i32 0) #6
  %421 = extractelement <4 x float> %420, i64 3
  %422 = fmul float %421, 0x3FD9999980000000
  %423 = fadd float %422, 0x3FE3333340000000
  %424 = extractelement <4 x float> %420, i64 2
  %425 = call float @llvm.log2.f32(float %424) #6
  %426 = fmul float %425, 9.000000e+00
  %427 = call float @llvm.exp2.f32(float %426) #6
  %428 = fmul float %423, %427
  %429 = call float @llvm.amdgcn.fract.f32(float %411) #6
  %430 = fadd float %429, 0xBFC99999A0000000
  %431 = extractelement <4 x float> %420, i64 0
  %432 = fmul float %431, 0x3FE3333340000000
  %433 = fsub float %430, %432
  %434 = fmul float %433, 0x3FC24924A0000000
  %435 = call float @llvm.amdgcn.fract.f32(float %416) #6
  %436 = fadd float %435, 0xBFC99999A0000000
  %437 = extractelement <4 x float> %420, i64 1
  %438 = fmul float %437, 0x3FE3333340000000
  %439 = fsub float %436, %438
  %440 = fmul float %439, 0x3FC24924A0000000
  %441 = fmul float %440, %440
  %442 = call float @llvm.fma.f32(float %434, float %434, float %441) #6
  %443 = fmul float %442, 0xC0D95C20A0000000
  %444 = call float @llvm.exp2.f32(float %443) #6
  %445 = fmul float %428, %444
  %446 = fadd float %409, %445
  %447 = call float @llvm.sqrt.f32(float %61) #6
  %448 = fadd float %447, -1.000000e+00
  %449 = call float @llvm.maxnum.f32(float %448, float 0.000000e+00) #6
  %450 = fmul float %449, 0xC044329E80000000
  %451 = call float @llvm.exp2.f32(float %450) #6
  %452 = fmul float %451, 0x3FD99999A0000000
  %453 = call float @llvm.fma.f32(float %51, float %34, float 0x3FD99999A0000000) #6
  %454 = fmul float %56, %35
  %455 = fadd float %453, %454
  %456 = fmul float %455, 0x3FE6DB6DC0000000
  %457 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %456) #6
  %458 = call float @llvm.fma.f32(float %457, float -2.000000e+00, float 3.000000e+00) #6
  %459 = fmul float %457, %458
  %460 = fmul float %457, %459
  %461 = fmul float %452, %460
  %462 = fadd float %446, %461
  %463 = fsub float %462, %378
  %464 = fmul float %400, %463
  %465 = fadd float %378, %464
  %466 = fadd float %448, %392
  %467 = fmul float %466, %395
  %468 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %467) #6
  %469 = call float @llvm.fma.f32(float %468, float -2.000000e+00, float 3.000000e+00) #6
  %470 = fmul float %468, %469
  %471 = fmul float %468, %470
  %472 = fsub float 1.000000e+00, %471
  %473 = fadd float %197, -2.500000e-01
  %474 = fmul float %473, 0x4001C71C80000000
  %475 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %474) #6
  %476 = call float @llvm.fma.f32(float %475, float -2.000000e+00, float 3.000000e+00) #6
  %477 = fmul float %475, %476
  %478 = fmul float %475, %477
  %479 = fmul float %478, 0x3FDC28F5C0000000
  %480 = fadd float %479, 0x3FA47AE140000000
  %481 = call float @llvm.fma.f32(float %51, float %34, float 0x3FB99999A0000000) #6
  %482 = call float @llvm.fma.f32(float %153, float %36, float %481) #6
  %483 = call float @llvm.fma.f32(float %56, float %35, float %482) #6
  %484 = fmul float %483, 0x3FED1745C0000000
  %485 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %484) #6
  %486 = call float @llvm.fma.f32(float %485, float -2.000000e+00, float 3.000000e+00) #6
  %487 = fmul float %485, %486
  %488 = fmul float %485, %487
  %489 = fmul float %488, 1.250000e+00
  %490 = fmul float %247, 0x3FF19999A0000000
  %491 = fadd float %490, 2.500000e-01
  %492 = call float @llvm.minnum.f32(float %491, float 0x3FEE666660000000) #6
  %493 = fmul float %492, 0x3FEB333340000000
  %494 = fadd float %244, 0xBFFDC28F60000000
  %495 = call float @llvm.fabs.f32(float %494) #6
  %496 = fadd float %495, 0xBF8EB851E0000000
  %497 = fmul float %496, 0x403C924920000000
  %498 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %497) #6
  %499 = call float @llvm.fma.f32(float %498, float -2.000000e+00, float 3.000000e+00) #6
  %500 = fmul float %498, %499
  %501 = fmul float %498, %500
  %502 = fmul float %493, %501
  %503 = fadd float %244, -1.250000e+00
  %504 = fmul float %503, 0x4013FFFFC0000000
  %505 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %504) #6
  %506 = call float @llvm.fma.f32(float %505, float -2.000000e+00, float 3.000000e+00) #6
  %507 = fmul float %505, %506
  %508 = fmul float %505, %507
  %509 = fmul float %502, %508
  %510 = fadd float %244, 0xC0019999A0000000
  %511 = fmul float %510, 0x4024000140000000
  %512 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %511) #6
  %513 = call float @llvm.fma.f32(float %512, float -2.000000e+00, float 3.000000e+00) #6
  %514 = fmul float %512, %513
  %515 = fmul float %512, %514
  %516 = fsub float 1.000000e+00, %515
  %517 = fmul float %509, %516
  %518 = fsub float 1.000000e+00, %517
  %519 = fmul float %489, %518
  %520 = fadd float %519, 0x3F889374C0000000
  %521 = fmul float %480, %520
  %522 = fsub float %521, %465
  %523 = fsub float 1.000000e+00, %153
  %524 = call float @llvm.log2.f32(float %523) #6
  %525 = fmul float %524, 3.000000e+00
  %526 = call float @llvm.exp2.f32(float %525) #6
  %527 = fmul float %526, 0x3FE6666660000000
  %528 = fadd float %488, 0x3F9EB851E0000000
  %529 = fmul float %527, %528
  %530 = fadd float %522, %529
  %531 = fmul float %472, %530
  %532 = fadd float %465, %531
  %533 = fmul float %120, 0x3FE99999A0000000
  %534 = fmul float %533, %377
  %535 = fmul float %403, 0x3F8EB851E0000000
  %536 = fadd float %535, 0x3F689374C0000000
  %537 = fmul float %407, 0x3FA47AE140000000
  %538 = fadd float %536, %537
  %539 = fmul float %427, 0x3FE99999A0000000
  %540 = fmul float %539, %444
  %541 = fadd float %538, %540
  %542 = fmul float %451, 0x3FC99999A0000000
  %543 = fmul float %542, %460
  %544 = fadd float %541, %543
  %545 = fsub float %544, %534
  %546 = fmul float %400, %545
  %547 = fadd float %534, %546
  %548 = fmul float %478, 0x3FE47AE140000000
  %549 = fadd float %548, 0x3FC1EB8520000000
  %550 = fmul float %549, %520
  %551 = fsub float %550, %547
  %552 = fmul float %526, 0x3FD6666660000000
  %553 = fmul float %552, %528
  %554 = fadd float %551, %553
  %555 = fmul float %472, %554
  %556 = fadd float %547, %555
  %557 = fmul float %120, 7.500000e-01
  %558 = fmul float %557, %377
  %559 = fmul float %403, 0x3FA99999A0000000
  %560 = fadd float %559, 0x3F60624DE0000000
  %561 = fmul float %421, 0xBFD9999980000000
  %562 = fadd float %561, 1.000000e+00
  %563 = fmul float %562, %427
  %564 = fmul float %563, %444
  %565 = fadd float %560, %564
  %566 = fmul float %451, 1.250000e-01
  %567 = fmul float %566, %460
  %568 = fadd float %565, %567
  %569 = fsub float %568, %558
  %570 = fmul float %400, %569
  %571 = fadd float %558, %570
  %572 = fmul float %478, 5.000000e-01
  %573 = fadd float %572, 5.000000e-01
  %574 = fmul float %573, %520
  %575 = fsub float %574, %571
  %576 = fmul float %526, 0x3FC99999A0000000
  %577 = fmul float %576, %528
  %578 = fadd float %575, %577
  %579 = fmul float %472, %578
  %580 = fadd float %571, %579
  %581 = fmul float %289, 0x3FF19999A0000000
  %582 = fadd float %581, 2.500000e-01
  %583 = fadd float %285, 0xBFFDC28F60000000
  %584 = call float @llvm.fabs.f32(float %583) #6
  %585 = fadd float %584, 0xBF8EB851E0000000
  %586 = fmul float %585, 0x403C924920000000
  %587 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %586) #6
  %588 = call float @llvm.fma.f32(float %587, float -2.000000e+00, float 3.000000e+00) #6
  %589 = fmul float %587, %588
  %590 = fmul float %587, %589
  %591 = call float @llvm.minnum.f32(float %582, float 0x3FEE666660000000) #6
  %592 = fmul float %591, %590
  %593 = fadd float %285, -1.250000e+00
  %594 = fmul float %593, 0x4013FFFFC0000000
  %595 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %594) #6
  %596 = call float @llvm.fma.f32(float %595, float -2.000000e+00, float 3.000000e+00) #6
  %597 = fmul float %595, %596
  %598 = fmul float %595, %597
  %599 = fmul float %592, %598
  %600 = fadd float %285, 0xC0019999A0000000
  %601 = fmul float %600, 0x4024000140000000
  %602 = call float @llvm.amdgcn.fmed3.f32(float 0.000000e+00, float 1.000000e+00, float %601) #6
  %603 = call float @llvm.fma.f32(float %602, float -2.000000e+00, float 3.000000e+00) #6
  %604 = fmul float %602, %603
  %605 = fmul float %602, %604
  %606 = fsub float 1.000000e+00, %605
  %607 = fmul float %599, %606
  %608 = fcmp olt float %281, 0.000000e+00
  %609 = select i1 %608, float 1.000000e+00, float %471
  %610 = fmul float %607, %609
  %611 = fsub float %365, %580
  %612 = fmul float %610, %611
  %613 = fadd float %580, %612
  %614 = fsub float %361, %556
  %615 = fmul float %610, %614
  %616 = fadd float %556, %615
  %617 = fsub float %357, %532
  %618 = fmul float %610, %617
  %619 = fadd float %532, %618
  %620 = call float @llvm.sqrt.f32(float %613) #6
  %621 = call float @llvm.sqrt.f32(float %616) #6
  %622 = call float @llvm.sqrt.f32(float %619) #6
  %623 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %620, float %621) #6
  %624 = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %622, float 1.000000e+00) #6
  %625 = bitcast <2 x half> %623 to <2 x i16>
  %626 = bitcast <2 x half> %624 to <2 x i16>
  call void @llvm.amdgcn.exp.compr.v2i16(i32 0, i32 15, <2 x i16> %625, <2 x i16> %626, i1 true, i1 true) #8
  ret void
}

; Function Attrs: nounwind readnone speculatable willreturn
declare align 4 ptr addrspace(4) @llvm.amdgcn.implicit.buffer.ptr() #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fma.f32(float, float, float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rsq.f32(float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p1(float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.interp.p2(float, float, i32 immarg, i32 immarg, i32) #1

; Function Attrs: convergent nounwind readnone willreturn
declare i32 @llvm.amdgcn.update.dpp.i32(i32, i32, i32 immarg, i32 immarg, i32 immarg, i1 immarg) #3

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.wqm.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.sqrt.f32(float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fract.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.floor.f32(float) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 immarg, float, float, <8 x i32>, <4 x i32>, i1 immarg, i32 immarg, i32 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.log2.f32(float) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.exp2.f32(float) #2

; Function Attrs: nounwind readonly willreturn
declare <4 x float> @llvm.amdgcn.image.load.2d.v4f32.i32(i32 immarg, i32, i32, <8 x i32>, i32 immarg, i32 immarg) #4

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.maxnum.f32(float, float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.fmed3.f32(float, float, float) #1

; Function Attrs: nounwind readnone speculatable willreturn
declare float @llvm.amdgcn.rcp.f32(float) #1

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.fabs.f32(float) #2

; Function Attrs: nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.minnum.f32(float, float) #2

; Function Attrs: nounwind readnone speculatable willreturn
declare <2 x half> @llvm.amdgcn.cvt.pkrtz(float, float) #1

; Function Attrs: inaccessiblememonly nounwind willreturn writeonly
declare void @llvm.amdgcn.exp.compr.v2i16(i32 immarg, i32 immarg, <2 x i16>, <2 x i16>, i1 immarg, i1 immarg) #5

attributes #0 = { "amdgpu-32bit-address-high-bits"="0xffff8000" "amdgpu-flat-work-group-size"="64,64" "denormal-fp-math"="ieee,ieee" "denormal-fp-math-f32"="preserve-sign,preserve-sign" "target-features"="+DumpCode,+wavefrontsize64,-wavefrontsize32" }
attributes #1 = { nounwind readnone speculatable willreturn }
attributes #2 = { nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #3 = { convergent nounwind readnone willreturn }
attributes #4 = { nounwind readonly willreturn }
attributes #5 = { inaccessiblememonly nounwind willreturn writeonly }
attributes #6 = { nounwind readnone }
attributes #7 = { convergent nounwind readnone }
attributes #8 = { nounwind }

!0 = !{}
