; The syntax of Kotlin. `SyntaxRole` in source/outline.rs defines the captures.

[(string_literal) (multiline_string_literal)] @interpolated.dollar
(character_literal) @string
(string_content) @string.delimiter
(escape_sequence) @string.escape

[(interpolation) (parenthesized_expression)] @concatenation
(binary_expression operator: "+") @concatenation
(binary_expression operator: "?:") @conditional
(if_expression condition: (_) . (_) @operand "else" (_) @operand) @conditional
(value_argument . (_) @operand .) @concatenation
(value_argument (identifier) @name "=" (_) @operand) @pair

(call_expression
  .
  [(identifier) @name (navigation_expression . (_) @receiver (identifier) @name .)]
  [(value_arguments) (annotated_lambda)] @operands) @call
; A trailing lambda after arguments, as in `require(size > 0) { "…" }`.
(call_expression
  .
  (call_expression
    .
    [(identifier) @name (navigation_expression . (_) @receiver (identifier) @name .)]
    (value_arguments . (value_argument) @operand))
  (annotated_lambda (lambda_literal) @operand)) @call

(throw_expression (_) @operand) @throw
(constructor_invocation (value_arguments) @operands) @super
(constructor_delegation_call (value_arguments) @operands) @super
(return_expression (_) @operand .) @return
(function_body "=" (_) @operand @return)

(property_declaration (variable_declaration . (identifier) @name) "=" . (_) @operand) @assignment
(property_declaration
  (variable_declaration . (identifier) @name)
  (getter (function_body "=" (_) @operand))) @assignment
(assignment left: (_) @name operator: "=" right: (_) @operand) @assignment
(assignment left: (_) @name operator: "+=" right: (_) @operand) @assignment.append
(enum_entry (identifier) @name (value_arguments) @operand) @assignment
(enum_entry (value_arguments) @collection)

[(block) (lambda_literal) (when_entry)] @block
(function_declaration name: (_) @name (function_value_parameters) @parameters) @function
(secondary_constructor (function_value_parameters) @parameters) @function
(anonymous_initializer) @function
(class_declaration name: (_) @name (delegation_specifiers)? @base) @type
(object_declaration name: (_) @name (delegation_specifiers)? @base) @type

(import (qualified_identifier) @module .) @import
(import (qualified_identifier) @module (identifier) @alias) @import
(import (qualified_identifier) @module "*") @import.wildcard
(package_header (qualified_identifier) @name) @namespace
