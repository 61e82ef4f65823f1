; The syntax of Python. `SyntaxRole` in source/construct.rs defines the captures.

(string) @string
(string_content) @string.text
[(escape_sequence) (escape_interpolation)] @string.escape
[(string_start) (string_end)] @string.delimiter
(interpolation expression: (_) @operand) @concatenation

[(concatenated_string) (parenthesized_expression)] @concatenation
(binary_operator operator: "+") @concatenation
(list_comprehension body: (_) @operand) @repetition
(generator_expression body: (_) @operand) @repetition
(conditional_expression . (_) @operand "else" (_) @operand) @conditional
(boolean_operator operator: "or") @conditional
[(tuple) (list) (dictionary) (expression_list)] @collection
(pair key: (_) @name value: (_) @operand) @pair
(keyword_argument name: (_) @name value: (_) @operand) @pair

(call
  function: [(identifier) @name (attribute object: (_) @receiver attribute: (_) @name)]
  arguments: [(argument_list) @operands (generator_expression) @operand]) @call
(binary_operator left: (_) @receiver operator: "%" @name right: (_) @operand) @call

(raise_statement . (_) @operand) @throw
(assert_statement "," (_) @operand) @assert
(return_statement (_) @operand) @return

(assignment left: (_) @name right: (_) @operand) @assignment
[(default_parameter name: (_) @name value: (string) @operand)
 (typed_default_parameter name: (_) @name value: (string) @operand)] @assignment
(augmented_assignment left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

(block) @block
(function_definition name: (_) @name parameters: (_) @parameters) @function
(class_definition name: (_) @name superclasses: (_)? @base) @type

(import_statement name: (dotted_name . (_) @module)) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement
  module_name: (_) @module
  name: [(dotted_name) @name (aliased_import name: (_) @name alias: (_) @alias)]) @import
(import_from_statement module_name: (_) @module (wildcard_import)) @import.wildcard
