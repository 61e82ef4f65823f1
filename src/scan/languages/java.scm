; The syntax of Java. `SyntaxRole` in source/construct.rs defines the captures.

[(string_literal) (character_literal)] @string
[(string_fragment) (multiline_string_fragment)] @string.text
(escape_sequence) @string.escape

(binary_expression operator: "+") @concatenation
(parenthesized_expression) @concatenation
(lambda_expression body: (_) @operand) @concatenation
(ternary_expression consequence: (_) @operand alternative: (_) @operand) @conditional
(switch_expression body: (_) @operands) @conditional
(switch_rule (expression_statement (_) @operand)) @concatenation

(method_invocation object: (_)? @receiver name: (_) @name arguments: (_) @operands) @call
(object_creation_expression type: (_) @name arguments: (_) @operands) @constructor

(throw_statement (_) @operand) @throw
(assert_statement ":" (_) @operand) @assert
(explicit_constructor_invocation arguments: (_) @operands) @super
(return_statement (_) @operand) @return

(variable_declarator name: (_) @name value: (_) @operand) @assignment
(assignment_expression left: (_) @name operator: "=" right: (_) @operand) @assignment
(assignment_expression left: (_) @name operator: "+=" right: (_) @operand) @assignment.append
(enum_constant name: (_) @name arguments: (_) @operand) @assignment
(enum_constant arguments: (_) @collection)

[(block) (switch_block_statement_group)] @block
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(class_declaration name: (_) @name superclass: (_)? @base) @type
(enum_declaration name: (_) @name interfaces: (_)? @base) @type
(interface_declaration name: (_) @name) @type

(package_declaration (_) @name .) @namespace
(import_declaration (scoped_identifier) @module .) @import
(import_declaration (_) @module . (asterisk)) @import.wildcard
