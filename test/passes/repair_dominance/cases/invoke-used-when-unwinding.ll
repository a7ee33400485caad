; expect: refused
; The result of an invoke exists only where the call returns, and no path leads from there to the pad.

declare i32 @acquire()
declare i32 @personality(...)

define i32 @main() personality ptr @personality {
entry:
  %handle = invoke i32 @acquire() to label %done unwind label %pad
done:
  ret i32 %handle
pad:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 %handle
}
