; The syntax of JavaScript, which the TypeScript query also includes. `SyntaxRole` in
; source/construct.rs defines the captures.

[(string) (template_string)] @string
(string_fragment) @string.text
(escape_sequence) @string.escape

(binary_expression operator: "+") @concatenation
[(parenthesized_expression) (template_substitution)] @concatenation
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @conditional
(binary_expression operator: ["||" "??"]) @conditional
[(object) (array)] @collection
(pair key: (_) @name value: (_) @operand) @pair

(call_expression
  function: [(identifier) @name (member_expression object: (_) @receiver property: (_) @name)]
  arguments: [(arguments) @operands (template_string) @operand]) @call
(new_expression constructor: (_) @name arguments: (_) @operands) @constructor

(throw_statement (_) @operand) @throw
(call_expression function: (super) arguments: (_) @operands) @super
(return_statement (_) @operand) @return

(variable_declarator name: (_) @name value: (_) @operand) @assignment
(assignment_expression left: (_) @name right: (_) @operand) @assignment
(assignment_pattern left: (identifier) @name right: (string) @operand) @assignment
(export_statement "default" @name value: (object) @operand) @assignment
(augmented_assignment_expression left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

[(statement_block) (switch_case)] @block
(function_declaration name: (_) @name parameters: (_) @parameters) @function
(method_definition name: (_) @name parameters: (_) @parameters) @function
(function_expression parameters: (_) @parameters) @function
(arrow_function [(formal_parameters) (identifier)] @parameters "=>") @function
(class_declaration name: (_) @name (class_heritage)? @base) @type
(class name: (_) @name (class_heritage)? @base) @type

(import_statement
  (import_clause [
    (identifier) @alias
    (namespace_import (identifier) @alias)
    (named_imports (import_specifier name: (_) @name alias: (_)? @alias))
  ])
  source: (_) @module) @import
((variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (_) @alias)])
  ]
  value: (call_expression function: (identifier) @function.name arguments: (arguments . (string) @module))) @import
  (#eq? @function.name "require"))
