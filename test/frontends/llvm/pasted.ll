; Function Attrs: noinline
define linkonce_odr i64 @area(%Shape* %0, i8* %context) #3 comdat personality ptr @handler !dbg !40 {
decls:
%1 = alloca %Text, align 8
br label %entry
entry: ; preds = %decls
store %Text { i8* getelementptr inbounds ([4 x i8], [4 x i8]* @"name$1", i64 0, i64 0), i64 3 }, %Text* %1, align 8, !tbaa !7
call void @llvm.dbg.declare(metadata %Text* %1, metadata !41, metadata !DIExpression()), !dbg !42
#dbg_value(i32 1, !43, !DIExpression(), !42)
%2 = getelementptr inbounds %Shape, %Shape* %0, i32 0, i32 0
%3 = call fastcc i64 @measure(%Base* %2, i8* %context) #5, !dbg !42
%4 = add i64 %3, 1
%5 = load i32, i32 addrspace(1)* @7, align 4
%6 = call i32 (i8*, ...) @log(ptr @2, i32 %5)
ret i64 %4
}
