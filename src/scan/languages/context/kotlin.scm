; The control flow of Kotlin. `MarkerRole` in source/context/markers.rs defines the captures.

(if_expression condition: (_) @condition . (_) @then) @if
(while_statement condition: (_) @condition (block) @then) @if
(binary_expression left: (call_expression) @condition operator: "?:" right: (_) @then) @failure

(when_expression) @switch
(when_expression (when_subject (_) @subject .)) @switch
(when_entry) @case
(when_entry . condition: (_) @pattern) @case
((when_entry "," @_comma . condition: (_) @pattern) @case (#eq? @_comma ","))
((when_entry "," @_comma . condition: (_) @condition) @case (#not-eq? @_comma ","))

(catch_block (identifier) @target (user_type) @pattern) @catch

[(block) (lambda_literal)] @statements
(return_expression) @exit.return
(throw_expression) @exit.throw
((block (identifier) @exit.jump) (#any-of? @exit.jump "break" "continue"))
((if_expression (identifier) @exit.jump) (#any-of? @exit.jump "break" "continue"))
((call_expression . (identifier) @_name) @exit.throw (#eq? @_name "error"))
((call_expression . (_) @_name) @exit.process (#any-of? @_name "exitProcess" "System.exit"))

(property_declaration (variable_declaration . (identifier) @target) "=" . (_) @value) @write
(assignment left: (_) @target) @write
(assignment operator: "=" right: (_) @value) @write
(unary_expression operator: ["++" "--"]) @write
[(for_statement) (while_statement) (do_while_statement)] @loop
[(lambda_literal) (anonymous_function)] @closure
