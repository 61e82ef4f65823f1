; The control flow of Scala. `MarkerRole` in source/context/markers.rs defines the captures.

(if_expression condition: (_) @condition consequence: (_) @then) @if
(while_expression condition: (_) @condition body: (_) @then) @if
((call_expression function: (field_expression value: (_) @condition field: (_) @_name)) @failure
  (#eq? @_name "getOrElse"))

(match_expression value: (_) @subject) @switch
(match_expression body: (_ (case_clause pattern: (_) @pattern) @case))
(match_expression body: (_ (case_clause (guard condition: (_) @condition)) @case))

(try_expression
  body: (_) @then
  (catch_clause
    (_
      (case_clause
        pattern: [
          (typed_pattern pattern: (_) @target type: (_) @pattern)
          (case_class_pattern type: (_) @pattern pattern: (_) @target)
        ]) @catch)))

[(block) (indented_block) (case_clause)] @statements
(return_expression) @exit.return
(throw_expression) @exit.throw
((call_expression function: (_) @_name) @exit.throw (#eq? @_name "sys.error"))
((call_expression function: (_) @_name) @exit.process (#any-of? @_name "sys.exit" "System.exit"))

(val_definition pattern: (_) @target value: (_) @value) @write
(var_definition pattern: (_) @target value: (_) @value) @write
(assignment_expression left: (_) @target right: (_) @value) @write
((infix_expression left: (_) @target operator: (_) @_operator) @write
  (#match? @_operator "^[-+*/|&:]+=$"))
[(for_expression) (while_expression) (do_while_expression)] @loop
(lambda_expression) @closure
(call_expression arguments: (case_block) @closure)
