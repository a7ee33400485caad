; Every form of LLVM 22's instructions, constants and globals that the C and C++ programs do not reach.
source_filename = "every \22form\22.c"
target datalayout = "e-m:e-p270:32:32-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-windows-msvc"
module asm "# first"
module asm "# \22second\22"

%0 = type { i8, %1 }
%1 = type <{ i16, [2 x i1] }>
%"a name" = type { ptr, {}, <{}>, [0 x %0] }
%hidden = type opaque

$group = comdat any
$"quoted group" = comdat largest

@0 = private unnamed_addr constant [4 x i8] c"\00\FF\\\22", align 1
@integers = global { i1, i7, i8, i16, i32, i64, i64, i65, i256 } { i1 true, i7 -64, i8 255, i16 -32768, i32 4294967295, i64 -9223372036854775808, i64 4503599627370497, i65 18446744073709551616, i256 -3 }
@halves = global { half, half, bfloat } { half 1.5, half 0xH7C01, bfloat 0xRFF81 }
@floats = global [7 x float] [float -0.0, float 0x36A0000000000000, float 0x7FF0000020000000, float 0xFFF8000000000000, float 0xFFF0000000000000, float 0x3FB99999A0000000, float 1.0e10]
@doubles = global [6 x double] [double 0x1, double 1.0e-100, double 0x7FF0000000000001, double 0.1, double -1.7976931348623157e308, double 1.0e21]
@wide = global { x86_fp80, fp128, ppc_fp128, x86_fp80 } { x86_fp80 0xK3FFDAAAAAAAAAAAAAAAB, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000003C90000000000000, x86_fp80 0xK00000000000000000001 }
@nested = internal global %0 { i8 undef, %1 <{ i16 poison, [2 x i1] [i1 true, i1 false] }> }, section "data", comdat($group), align 8, !note !0
@empty = global %"a name" { ptr @0, {} {}, <{}> <{}>, [0 x %0] zeroinitializer }
@"with space" = weak_odr hidden thread_local(initialexec) addrspace(3) externally_initialized global <2 x i32> splat (i32 9), comdat($"quoted group") #1
@outside = external dllimport global %hidden
@maybe = extern_weak global i8
@expressions = global { i32, ptr, ptr addrspace(1), i64, ptr } { i32 trunc (i64 sub (i64 ptrtoint (ptr @0 to i64), i64 ptrtoint (ptr @maybe to i64)) to i32), ptr getelementptr inbounds nuw inrange(-1, 2) (i8, ptr @0, i64 1), ptr addrspace(1) addrspacecast (ptr @0 to ptr addrspace(1)), i64 add nuw (i64 ptrtoaddr (ptr @0 to i64), i64 4), ptr inttoptr (i64 64 to ptr) }
@labels = constant [2 x ptr] [ptr blockaddress(@branches, %"odd label"), ptr blockaddress(@numbered, %7)]
@equivalent = constant [2 x ptr] [ptr dso_local_equivalent @arithmetic, ptr no_cfi @arithmetic]

@plain = alias i8, ptr @0
@inner = internal alias i8, getelementptr (i8, ptr @0, i64 2)
@far = alias i8, addrspacecast (ptr @0 to ptr addrspace(1))
@chosen = ifunc void (), ptr @resolver

declare void @1()

declare !note !0 i32 @personality(...)
declare fastcc noundef signext i8 @callee(ptr byval(%0) align 4, i32 inreg) #0
declare void @varargs(i32, ...)
declare void @swift(ptr swifterror)
declare void @stacked(ptr inalloca(i32))
declare i64 @llvm.read_register.i64(metadata)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare target("spirv.Image", float, 1, 0) @handle()

define internal ptr @resolver() {
  ret ptr null
}

define i32 @numbered(i32 %0, i32 %3) {
  %5 = add i32 %0, %3
  br label %7
7:
  %"8" = add i32 %5, 1
  %20 = add i32 %"8", 1
  ret i32 %20
}

define dso_local i32 @arithmetic(i32 %a, i32 %"b c", <4 x float> %v, <vscale x 2 x i64> %s) local_unnamed_addr #0 section "code" comdat($group) align 32 gc "shadow-stack" prefix i32 1 prologue i8 144 !note !0 {
  %add = add nuw nsw i32 %a, %"b c"
  %div = udiv exact i32 %add, 3
  %rem = srem i32 %div, -1
  %or = or disjoint i32 %rem, poison
  %shift = ashr exact i32 %or, undef
  %less = icmp samesign ult i32 %shift, 0
  %neg = fneg nnan ninf <4 x float> %v
  %frem = frem fast <4 x float> %neg, <float 1.0, float poison, float undef, float -0.0>
  %never = fcmp nsz false <4 x float> %frem, zeroinitializer
  %pick = select reassoc <4 x i1> %never, <4 x float> %v, <4 x float> splat (float 2.0)
  %narrow = trunc nuw nsw i32 %a to i3
  %wider = zext nneg i3 %narrow to i77
  %real = uitofp nneg i77 %wider to fp128
  %half = fptrunc contract fp128 %real to half
  %lane = extractelement <4 x float> %pick, i3 %narrow
  %put = insertelement <vscale x 2 x i64> %s, i64 -1, i64 0
  %all = shufflevector <vscale x 2 x i64> %put, <vscale x 2 x i64> poison, <vscale x 2 x i32> zeroinitializer
  %mixed = shufflevector <4 x float> %v, <4 x float> %pick, <3 x i32> <i32 7, i32 poison, i32 0>
  %record = insertvalue %0 zeroinitializer, i1 %less, 1, 1, 0
  %member = extractvalue %0 %record, 1
  %frozen = freeze %1 %member
  ret i32 %shift
}

define void @memory(ptr %p, ptr addrspace(1) %g, <2 x i64> %steps) {
  %one = alloca i32
  %many = alloca %0, i16 3, align 16, addrspace(5)
  %error = alloca swifterror ptr
  %argument = alloca inalloca i32
  call void @swift(ptr swifterror %error)
  call void @stacked(ptr inalloca(i32) %argument)
  %field = getelementptr nusw nuw %0, ptr %p, i64 -1, i32 1, i32 1, i8 1
  %same = getelementptr i8, ptr %p
  %spread = getelementptr inbounds i32, ptr %p, <2 x i64> %steps
  %address = ptrtoaddr ptr %field to i64
  %a = load volatile i32, ptr %p, !nontemporal !1, !note !0
  %b = load atomic volatile float, ptr addrspace(1) %g syncscope("one \22agent\22") acquire, align 4
  %c = load atomic <2 x i16>, ptr %p unordered, align 4
  store atomic ptr %p, ptr %p syncscope("singlethread") release, align 8
  store volatile [2 x i8] c"ab", ptr %p, align 4294967296
  %d = atomicrmw volatile usub_sat ptr %p, i8 1 monotonic
  %e = atomicrmw fmaximum ptr %p, <2 x half> zeroinitializer syncscope("agent") acq_rel, align 8, !note !0
  %f = atomicrmw xchg ptr %p, ptr null seq_cst
  %h = cmpxchg weak volatile ptr %p, i128 0, i128 1 syncscope("agent") release acquire, align 16
  fence syncscope("workgroup") seq_cst
  %next = va_arg ptr %p, { i64, double }
  ret void
}

define void @calls(i32 %x, ptr addrspace(2) %target) strictfp {
  %a = notail call fastcc noundef signext i8 @callee(ptr byval(%0) align 4 @nested, i32 inreg %x) #0 [ "deopt"(i32 %x, ptr null), "empty"() ], !note !0
  tail call void (i32, ...) @varargs(i32 1, double 2.0, %1 zeroinitializer)
  %b = call nnan cc42 addrspace(2) float %target()
  %c = call { i32, i32 } asm sideeffect alignstack inteldialect "mov $0, \22x\22", "=r,=r,*m"(ptr elementtype(i32) @0)
  %d = call i64 @llvm.read_register.i64(metadata !2)
  %e = call float @llvm.experimental.constrained.fadd.f32(float %b, float 1.0, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  %f = call target("spirv.Image", float, 1, 0) @handle()
  call void @varargs()
  ret void
}

define void @forward(i32 %x, ...) {
  musttail call void (i32, ...) @varargs(i32 %x, ...)
  ret void
}

define float @branches(i1 %c, i128 %x, ptr %p) {
entry:
  switch i128 %x, label %join [
    i128 0, label %join
    i128 -1, label %"odd label"
    i128 18446744073709551616, label %join
    i128 2, label %jump
  ], !note !0
"odd label":
  indirectbr ptr %p, [label %join, label %"odd label", label %join]
jump:
  %r = callbr i32 asm "", "=r,!i,!i"() to label %empty [label %join, label %"odd label"]
empty:
  switch i32 %r, label %join []
join:
  %value = phi nsz float [ 1.0, %entry ], [ 1.0, %entry ], [ 1.0, %entry ], [ 2.0, %"odd label" ], [ 2.0, %"odd label" ], [ 3.0, %jump ], [ 4.0, %empty ], !note !0
  ret float %value
dead:
  %self = add i32 %self, 1
  indirectbr ptr %p, []
alone:
  %nothing = phi i32
  unreachable
}

define i32 @landing() personality ptr @personality {
  %1 = invoke fastcc i8 @callee(ptr byval(%0) null, i32 inreg 0) to label %2 unwind label %3
2:
  ret i32 0
3:
  %4 = landingpad { ptr, i32 } cleanup catch ptr @0 filter [1 x ptr] [ptr @maybe] filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %4
}

define i32 @twice(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %both, label %both, !prof !3
both:
  %x = phi i32 [ 1, %entry ], [ 1, %entry ]
  invoke void @1() to label %done unwind label %pad
pad:
  %token = landingpad token cleanup
  br label %done
done:
  ret i32 %x
}

define void @funclets() personality ptr @personality {
entry:
  invoke void @1() to label %next unwind label %dispatch
next:
  invoke void @1() to label %done unwind label %clean
dispatch:
  %switch = catchswitch within none [label %first, label %second] unwind label %clean
first:
  %caught = catchpad within %switch [ptr @0, i32 8, ptr null]
  call void @1() [ "funclet"(token %caught) ]
  catchret from %caught to label %done
second:
  %any = catchpad within %switch []
  catchret from %any to label %done
clean:
  %pad = cleanuppad within none [i32 1]
  cleanupret from %pad unwind label %last
last:
  %outer = catchswitch within none [label %final] unwind to caller
final:
  %handler = catchpad within %outer []
  invoke void @1() [ "funclet"(token %handler) ] to label %never unwind label %inside
inside:
  %nested = cleanuppad within %handler []
  cleanupret from %nested unwind to caller
never:
  unreachable
done:
  ret void
}

attributes #0 = { nounwind memory(read, argmem: readwrite) "key"="a \22value\22" }
attributes #1 = { "bss-section"="zeros" }

!named = !{!0, !1}
!0 = !{!"text", null, ptr @0, i64 -1, float 1.5, !{}}
!1 = !{i32 1}
!2 = !{!"rsp"}
!3 = !{!"branch_weights", i32 1, i32 9}
