; expect: refused
; Two values need each other, and there is no loop to carry either.

define i32 @main() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %b
}
