; The syntax of Rust. `SyntaxRole` in source/construct.rs defines the captures.

[(string_literal) (raw_string_literal)] @string
(string_content) @string.text
(escape_sequence) @string.escape

(binary_expression operator: "+") @concatenation
[(parenthesized_expression) (else_clause)] @concatenation
(reference_expression value: (_) @operand) @concatenation
(closure_expression body: (_) @operand) @concatenation
(match_arm value: (_) @operand) @concatenation
(if_expression consequence: (_) @operand alternative: (_) @operand) @conditional
(match_expression body: (_) @operands) @conditional
(array_expression) @collection
(field_initializer field: (_) @name value: (_) @operand) @pair

(call_expression
  function: [
    (identifier) @name
    (scoped_identifier path: (_) @receiver name: (_) @name)
    (field_expression value: (_) @receiver field: (_) @name)
  ]
  arguments: (_) @operands) @call
(struct_expression
  name: [(type_identifier) @name (scoped_type_identifier path: (_) @receiver name: (_) @name)]
  body: (_) @operands) @constructor

; The grammar does not parse macro arguments, so a nested macro call is a sequence of tokens.
(macro_invocation macro: (_) @name (token_tree) @tokens) @call
(token_tree (identifier) @name . "!" . (token_tree) @tokens @call)

; Matches the attributes #[error("…")] and #[snafu(display("…"))].
((attribute (identifier) @name arguments: (_) @tokens) @attribute.message (#eq? @name "error"))
((attribute arguments: (token_tree (identifier) @name . (token_tree) @tokens)) @attribute.message
  (#eq? @name "display"))

(return_expression (_) @operand) @return
(block (string_literal) @operand @return)
(match_arm value: (string_literal) @operand @return)

(let_declaration pattern: (_) @name value: (_) @operand) @assignment
(const_item name: (_) @name value: (_) @operand) @assignment
(static_item name: (_) @name value: (_) @operand) @assignment
(assignment_expression left: (_) @name right: (_) @operand) @assignment
(compound_assignment_expr left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

(block) @block
(function_item name: (_) @name parameters: (_) @parameters) @function
(enum_item name: (_) @name) @type
(struct_item name: (_) @name) @type
(impl_item trait: (_)? @base type: (_) @name) @type

(use_declaration argument: (scoped_identifier) @module) @import
(use_declaration argument: (use_as_clause path: (_) @module alias: (_) @alias)) @import
(scoped_use_list
  path: (_) @module
  list: (use_list [(identifier) @name (scoped_identifier) @name (use_as_clause path: (_) @name alias: (_) @alias)])) @import
(use_wildcard (_) @module) @import.wildcard

((attribute_item) @attribute.test
  (#match? @attribute.test "^#\\[(cfg\\((all\\()?test[,)]|([a-z_]+::)?(test|bench)[(\\]])"))
