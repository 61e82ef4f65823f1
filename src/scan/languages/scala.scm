; The syntax of Scala. `SyntaxRole` in source/outline.rs defines the captures.

(string) @interpolated.plain
(interpolated_string_expression (interpolated_string) @operand) @concatenation
((interpolated_string_expression interpolator: (_) @_name (interpolated_string) @interpolated.plain)
  (#not-eq? @_name "f"))
((interpolated_string_expression interpolator: (_) @_name (interpolated_string) @interpolated.printf)
  (#eq? @_name "f"))
(character_literal) @string
(escape_sequence) @string.escape

[(interpolation) (parenthesized_expression)] @concatenation
((infix_expression left: (_) @operand operator: (_) @_operator right: (_) @operand) @concatenation
  (#eq? @_operator "+"))
(if_expression consequence: (_) @operand alternative: (_) @operand) @conditional
(arguments (assignment_expression left: (_) @name right: (_) @operand) @pair)

(call_expression
  function: [
    (identifier) @name
    (field_expression value: (_) @receiver field: (_) @name)
    (generic_function function: (_) @name)
  ]
  arguments: [(arguments) (block)] @operands) @call
((infix_expression left: (_) @receiver operator: (identifier) @name right: (_) @operand) @call
  (#any-of? @name "error" "format" "warn"))
; A method without parameters has the syntax of a field.
((field_expression value: (_) @receiver field: (_) @name) @call
  (#any-of? @name "stripMargin" "toString" "trim"))
(instance_expression . (_) @name arguments: (_) @operands) @constructor

(throw_expression (_) @operand) @throw
(extends_clause arguments: (_) @operands) @super
(return_expression (_) @operand) @return
(function_definition body: (_) @operand @return)

(val_definition pattern: (identifier) @name value: (_) @operand) @assignment
(var_definition pattern: (identifier) @name value: (_) @operand) @assignment
((infix_expression left: (_) @name operator: (_) @_operator right: (_) @operand) @assignment.append
  (#any-of? @_operator "+=" "++="))
(block (assignment_expression left: (_) @name right: (_) @operand) @assignment)
(indented_block (assignment_expression left: (_) @name right: (_) @operand) @assignment)

[(block) (indented_block) (case_clause)] @block
(function_definition name: (_) @name parameters: (parameters)? @parameters) @function
(class_definition name: (_) @name extend: (_)? @base) @type
(object_definition name: (_) @name extend: (_)? @base) @type
(trait_definition name: (_) @name extend: (_)? @base) @type

(package_clause name: (_) @name) @namespace
