; The control flow of C#. `MarkerRole` in source/context/markers.rs defines the captures.

(if_statement condition: (_) @condition consequence: (_) @then) @if
(while_statement condition: (_) @condition body: (_) @then) @if
(conditional_expression condition: (_) @condition consequence: (_) @then) @if
(binary_expression left: (invocation_expression) @condition right: (throw_expression) @then) @failure

(switch_statement value: (_) @subject) @switch
(switch_section) @case
(switch_section "case" . (_) @pattern) @case
(switch_section (when_clause (_) @condition)) @case
(switch_section) @fallthrough
(switch_expression . (_) @subject) @switch
(switch_expression_arm . (_) @pattern) @case
(switch_expression_arm (when_clause (_) @condition)) @case

(catch_clause) @catch
(catch_clause (catch_declaration type: (_) @pattern name: (_)? @target)) @catch

[(block) (switch_section)] @statements
(return_statement) @exit.return
[(throw_statement) (throw_expression)] @exit.throw
[(break_statement) (continue_statement) (goto_statement)] @exit.jump
((invocation_expression function: (_) @_name) @exit.throw
  (#match? @_name "^ThrowHelper\\.Throw")
  (#not-match? @_name "If|Unless"))
((invocation_expression function: (_) @_name) @exit.process
  (#any-of? @_name "Environment.Exit" "Environment.FailFast"))

(variable_declarator name: (_) @target "=" (_) @value) @write
(assignment_expression left: (_) @target) @write
(assignment_expression operator: "=" right: (_) @value) @write
(postfix_unary_expression ["++" "--"]) @write
(prefix_unary_expression ["++" "--"]) @write
(argument ["out" "ref"] (_) @target) @write
[(for_statement) (foreach_statement) (while_statement) (do_statement)] @loop
(labeled_statement) @label
[(lambda_expression) (anonymous_method_expression)] @closure
