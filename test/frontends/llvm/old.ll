; What LLVM 11 to 14 wrote, and LLVM 22 reads differently or not at all.
source_filename = "old.c"
target triple = "x86_64-unknown-linux-gnu"

%list = type { %list*, %pair }
%pair = type { i32, i8 }

$once = comdat noduplicates

@weak = extern_weak global i32
@table = constant { [2 x i8*] } { [2 x i8*] [i8* bitcast (i32 ()* @main to i8*), i8* null] }, comdat($once)
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)
@cell = global i32 5
@half = alias i16, bitcast (i32* @cell to i16*)

define i32 @first(%pair* byval align 4 %in) {
  %1 = getelementptr %pair, %pair* %in, i64 0, i32 0
  %2 = load i32, i32* %1, align 4
  ret i32 %2
}

define webkit_jscc void @old(x86_mmx %m, i32* %p) {
entry:
  call void asm sideeffect "incl $0", "=*m,*m,~{flags}"(i32* %p, i32* %p)
  callbr void asm sideeffect "jmp ${1:l}", "r,X,~{flags}"(i32 1, i8* blockaddress(@old, %far)) to label %near [label %far]
near:
  ret void
far:
  ret void
}

define i32 @main() !dbg !4 {
entry:
  %pair = alloca %pair, align 4
  %out = alloca %pair, align 4
  call void @llvm.dbg.declare(metadata %pair* %pair, metadata !6, metadata !DIExpression()), !dbg !8
  call void @llvm.dbg.addr(metadata %pair* %out, metadata !9, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 8)), !dbg !8
  %bytes = bitcast %pair* %pair to i8*
  call void @llvm.lifetime.start.p0i8(i64 8, i8* %bytes)
  store %pair { i32 select (i1 icmp eq (i32* @weak, i32* null), i32 30, i32 1), i8 2 }, %pair* %pair, align 4
  %got = call i32 @first(%pair* byval align 4 %pair), !dbg !8
  call void @llvm.dbg.value(metadata !DIArgList(i32 %got, i32 %more), metadata !10, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !8
  br i1 true, label %join, label %join
join:
  %more = phi i32 [ mul (i32 zext (i1 icmp eq (i32* @weak, i32* null) to i32), i32 12), %entry ], [ mul (i32 zext (i1 icmp eq (i32* @weak, i32* null) to i32), i32 12), %entry ]
  %sum = add i32 %got, %more
  ret i32 %sum
}

declare void @make(%pair* noalias sret)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.addr(metadata, metadata, metadata)
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture) #0

attributes #0 = { argmemonly nounwind willreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!roots = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "old; not a comment.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 ()* @main, !{i8* bitcast (i32* @cell to i8*), null}, !"end"}
!4 = distinct !DISubprogram(name: "main", file: !1, type: !5, flags: DIFlagPrototyped | DIFlagArtificial, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!7})
!6 = !DILocalVariable(name: "pair", scope: !4, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 1, scope: !4)
!9 = !DILocalVariable(name: "out", scope: !4, type: !7)
!10 = !DILocalVariable(name: "sum", scope: !4, type: !7)
