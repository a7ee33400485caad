; expect: repaired with a warning
; The load is through a pointer that may be null, and the memory changes before the use. Meaning: it is
; not from a stack slot, so a phi keeps the 6 that it read.

@cell = global i32 6

define i32 @work(ptr %p) {
entry:
  %some = icmp ne ptr %p, null
  br i1 %some, label %read, label %join
read:
  %value = load i32, ptr %p
  store i32 8, ptr %p
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  br label %join
join:
  %sum = add i32 %value, %old
  %result = select i1 %some, i32 %sum, i32 100
  ret i32 %result
}

define i32 @main() {
  %a = call i32 @work(ptr null)
  %b = call i32 @work(ptr @cell)
  %c = load i32, ptr @cell
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  %status = sub i32 %abc, 123
  ret i32 %status
}
