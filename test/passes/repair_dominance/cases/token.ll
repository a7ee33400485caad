; expect: refused
; The token reaches its use, but no phi may carry a token.

declare token @llvm.coro.save(ptr)
declare i8 @llvm.coro.suspend(token, i1)

define i8 @work(i1 %wanted) {
entry:
  br i1 %wanted, label %save, label %join
save:
  %token = call token @llvm.coro.save(ptr null)
  br label %join
join:
  %result = call i8 @llvm.coro.suspend(token %token, i1 false)
  ret i8 %result
}
