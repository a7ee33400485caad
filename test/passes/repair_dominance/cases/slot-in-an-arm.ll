; expect: repaired with a warning
; The slot itself exists on one path only. Meaning: it is merged, not copied, and loses its lifetime
; markers. The load is merged too, since loading again would read through poison on the other path.

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

define i32 @work(i1 %wanted) {
entry:
  br i1 %wanted, label %open, label %middle
open:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i32 6, ptr %slot
  %value = load i32, ptr %slot
  br label %middle
middle:
  %first = select i1 %wanted, i32 %value, i32 100
  br i1 %wanted, label %close, label %skip
close:
  %second = load i32, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %sum = add i32 %first, %second
  ret i32 %sum
skip:
  ret i32 %first
}

define i32 @main() {
  %a = call i32 @work(i1 true)
  %b = call i32 @work(i1 false)
  %ab = add i32 %a, %b
  %status = sub i32 %ab, 112
  ret i32 %status
}
