; expect: repaired with a warning
; The sum is computed from itself, so recomputing it would never end. Meaning: a phi carries it round the loop.

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %i.next, %loop ]
  %first = icmp eq i32 %i, 1
  %before = select i1 %first, i32 0, i32 %sum
  %sum = add i32 %before, %i
  %i.next = add i32 %i, 1
  %done = icmp eq i32 %i, 4
  br i1 %done, label %exit, label %loop
exit:
  %status = sub i32 %sum, 10
  ret i32 %status
}
