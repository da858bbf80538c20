; ModuleID = 'pick'
%node = type { i32, ptr }

define i32 @"pick one"(i32 %0, ptr) personality ptr @handler {
  %node = getelementptr %node, ptr %1, i32 0, i32 1
  %3 = add nsw i32 %0, 1, !dbg !7
  switch i32 %3, label %"a; b" [
    i32 1, label %4
    i32 -2, label %4
  ]

"a; b":                              ; preds = %4, %2
  invoke void @visit(ptr %node)
          to label %4 unwind label %pad

4:
  %5 = phi i32 [ 7, %2 ], [ 7, %2 ], [ %3, %"a; b" ]
  %6 = icmp slt i32 %5, 9
  br i1 %6, label %"a; b", label %7
  ret i32 %5

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
  resume { ptr, i32 } %caught
}
