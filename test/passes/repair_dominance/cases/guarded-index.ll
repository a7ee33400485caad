; expect: repaired
; An element of a stack array is read behind a bounds check, and used after the join. Meaning: it is
; loaded again, up to the last element, and an index far out of bounds reads nothing outside the array.

define i32 @work(i64 %index) {
entry:
  %table = alloca [3 x i32]
  store [3 x i32] [i32 1, i32 2, i32 3], ptr %table
  %valid = icmp ult i64 %index, 3
  br i1 %valid, label %read, label %join
read:
  %element = getelementptr inbounds [3 x i32], ptr %table, i64 0, i64 %index
  %value = load i32, ptr %element
  br label %join
join:
  store [3 x i32] [i32 10, i32 20, i32 30], ptr %table
  store volatile i32 %value, ptr @sink
  %result = select i1 %valid, i32 %value, i32 100
  ret i32 %result
}

@sink = global i32 0

define i32 @main() {
  %a = call i32 @work(i64 2)
  %b = call i32 @work(i64 1125899906842624)
  %c = call i32 @work(i64 -1125899906842624)
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %status = sub i32 %abc, 230
  ret i32 %status
}
