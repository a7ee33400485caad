; expect: repaired
; An intrinsic, a function that promises to be pure, a freeze and a field of a stack slot, all in the
; sibling of their use. Meaning: each is recomputed.

declare i32 @llvm.umax.i32(i32, i32)

define i32 @twice(i32 %x) #0 {
  %y = shl i32 %x, 1
  ret i32 %y
}

define i32 @work(i32 %x, i32 %index, i1 %take_left) {
entry:
  %pair = alloca [2 x i32]
  store [2 x i32] [i32 3, i32 9], ptr %pair
  br i1 %take_left, label %left, label %right
left:
  %field = getelementptr [2 x i32], ptr %pair, i32 0, i32 %index
  %least = load i32, ptr %field, !noundef !0
  %most = call i32 @llvm.umax.i32(i32 %x, i32 %least)
  %doubled = call i32 @twice(i32 %most)
  %frozen = freeze i32 %doubled
  ret i32 %frozen
right:
  ret i32 %frozen
}

define i32 @main() {
  %a = call i32 @work(i32 5, i32 1, i1 false)
  %status = sub i32 %a, 18
  ret i32 %status
}

attributes #0 = { nounwind willreturn memory(none) }
!0 = !{}
