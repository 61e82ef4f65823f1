; The syntax of Go. `SyntaxRole` in source/construct.rs defines the captures.

[(interpreted_string_literal) (raw_string_literal)] @string
[(interpreted_string_literal_content) (raw_string_literal_content)] @string.text
(escape_sequence) @string.escape

(binary_expression operator: "+") @concatenation
[(parenthesized_expression) (literal_element)] @concatenation
(literal_value) @collection
(keyed_element key: (_) @name value: (_) @operand) @pair

(call_expression
  function: [(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)]
  arguments: (_) @operands) @call
(composite_literal type: [(type_identifier) (qualified_type)] @name body: (_) @operands) @constructor
(composite_literal type: [(map_type) (slice_type) (implicit_length_array_type)] body: (_) @operands) @collection
(unary_expression operator: "&" operand: (composite_literal) @operand) @concatenation

(return_statement (expression_list . (_) @operand .)) @return

(const_spec . name: (_) @name value: (expression_list . (_) @operand)) @assignment
(var_spec . name: (_) @name value: (expression_list . (_) @operand)) @assignment
(short_var_declaration
  left: (expression_list . (_) @name)
  right: (expression_list . (_) @operand)) @assignment
(assignment_statement
  left: (expression_list . (_) @name)
  operator: "="
  right: (expression_list . (_) @operand)) @assignment
(assignment_statement
  left: (expression_list . (_) @name)
  operator: "+="
  right: (expression_list . (_) @operand)) @assignment.append

(statement_list) @block
(function_declaration name: (_) @name parameters: (_) @parameters) @function
(func_literal parameters: (_) @parameters) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @receiver))
  name: (_) @name
  parameters: (_) @parameters) @function

(import_spec name: (package_identifier)? @alias path: (_) @module) @import
(import_spec name: (dot) path: (_) @module) @import.wildcard
