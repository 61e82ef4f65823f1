; The syntax of PHP. `SyntaxRole` in source/construct.rs defines the captures.

[(string) (encapsed_string) (heredoc) (heredoc_body) (nowdoc) (nowdoc_body)] @string
[(string_content) (nowdoc_string)] @string.text
(escape_sequence) @string.escape
[(heredoc_start) (heredoc_end)] @string.delimiter

(binary_expression operator: ".") @concatenation
(parenthesized_expression) @concatenation
(conditional_expression body: (_) @operand alternative: (_) @operand) @conditional
(binary_expression operator: "??") @conditional
(match_expression body: (_) @operands) @conditional
[(match_conditional_expression return_expression: (_) @operand) (match_default_expression return_expression: (_) @operand)] @concatenation
(array_creation_expression) @collection
(array_element_initializer . (_) @operand .) @concatenation
(array_element_initializer (_) @name "=>" (_) @operand) @pair
(argument !name) @concatenation
(argument name: (_) @name (_) @operand) @pair

(function_call_expression function: (_) @name arguments: (_) @operands) @call
(member_call_expression object: (_) @receiver name: (_) @name arguments: (_) @operands) @call
(nullsafe_member_call_expression object: (_) @receiver name: (_) @name arguments: (_) @operands) @call
(scoped_call_expression scope: (_) @receiver name: (_) @name arguments: (_) @operands) @call
(object_creation_expression . (_) @name (arguments) @operands) @constructor

(throw_expression (_) @operand) @throw
(exit_statement (_) @operand) @throw
(return_statement (_) @operand) @return

(assignment_expression left: (_) @name right: (_) @operand) @assignment
(const_element (name) @name "=" (_) @operand) @assignment
(property_element name: (_) @name default_value: (_) @operand) @assignment
(enum_case name: (_) @name value: (_) @operand) @assignment
(augmented_assignment_expression left: (_) @name operator: ".=" right: (_) @operand) @assignment.append

[(compound_statement) (case_statement)] @block
(function_definition name: (_) @name parameters: (_) @parameters) @function
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(anonymous_function parameters: (_) @parameters) @function
(class_declaration name: (_) @name (base_clause)? @base) @type
(enum_declaration name: (_) @name) @type
(trait_declaration name: (_) @name) @type
(interface_declaration name: (_) @name) @type

(namespace_definition name: (_) @name) @namespace
(namespace_use_clause . (qualified_name) @module alias: (_)? @alias) @import
