; The control flow of C. C++ also uses these patterns. `MarkerRole` in source/context/markers.rs
; defines the captures.

(if_statement condition: (_) @condition consequence: (_) @then) @if
(while_statement condition: (_) @condition body: (_) @then) @if
(conditional_expression condition: (_) @condition consequence: (_) @then) @if

(switch_statement condition: (_) @subject) @switch
(case_statement) @case
(case_statement value: (_) @pattern) @case
(case_statement) @fallthrough

[(compound_statement) (case_statement)] @statements
(return_statement) @exit.return
[(break_statement) (continue_statement) (goto_statement)] @exit.jump
((call_expression function: (_) @_name) @exit.process
  (#match? @_name "^(std::)?(_?exit|_Exit|abort|terminate|die|die_errno|errx)$"))
((call_expression function: (identifier) @_name arguments: (argument_list . (_) @_level)) @exit.throw
  (#any-of? @_name "elog" "ereport")
  (#eq? @_level "ERROR"))

(init_declarator declarator: (_) @target value: (_) @value) @write
(assignment_expression left: (_) @target) @write
(assignment_expression operator: "=" right: (_) @value) @write
(update_expression) @write
(argument_list (pointer_expression operator: "&" argument: (_) @target) @write)
[(for_statement) (while_statement) (do_statement)] @loop
(labeled_statement) @label
