; expect: repaired
; Each division is guarded, and used after the join. Meaning: it is recomputed, with the right result
; wherever it has one, and does not trap on the paths that the guard kept it from.

define i32 @work(i32 %x, i32 %y, i1 %safe, i1 %divide) {
entry:
  %xs = insertelement <2 x i32> <i32 8, i32 8>, i32 %x, i32 0
  %ys = insertelement <2 x i32> <i32 2, i32 2>, i32 %y, i32 0
  br i1 %divide, label %arm, label %join
arm:
  %quotient = sdiv i32 %x, %y
  %rest = urem i32 %x, %y
  %both = srem <2 x i32> %xs, %ys
  %negated = sdiv i32 %x, -1
  br label %join
join:
  %lane = extractelement <2 x i32> %both, i32 0
  %a = add i32 %quotient, %rest
  %b = add i32 %lane, %negated
  %sum = add i32 %a, %b
  %result = select i1 %safe, i32 %sum, i32 77
  ret i32 %result
}

define i32 @main() {
  %a = call i32 @work(i32 47, i32 5, i1 true, i1 false)
  %b = call i32 @work(i32 47, i32 0, i1 false, i1 false)
  %c = call i32 @work(i32 -2147483648, i32 -1, i1 false, i1 false)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %bad = icmp ne i32 %abc, 120
  %status = zext i1 %bad to i32
  ret i32 %status
}
