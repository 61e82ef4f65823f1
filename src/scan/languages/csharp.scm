; The syntax of C#. `SyntaxRole` in source/outline.rs defines the captures.

[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)] @string
[(string_literal_content) (raw_string_content) (character_literal_content)] @string.text
(escape_sequence) @string.escape
[(raw_string_start) (raw_string_end)] @string.delimiter
(interpolated_string_expression) @interpolated.braces
[(interpolation_start) (interpolation_quote) (string_content)] @string.delimiter
(interpolation . (interpolation_brace) . (_) @operand) @concatenation
; `nameof(size)` is text within a message. As a whole argument, it names a parameter.
((interpolation (invocation_expression function: (_) @_name) @nameof) (#eq? @_name "nameof"))
((binary_expression (invocation_expression function: (_) @_name) @nameof) (#eq? @_name "nameof"))
((member_access_expression) @newline (#eq? @newline "Environment.NewLine"))

(binary_expression operator: "+") @concatenation
(binary_expression operator: "??") @conditional
[(parenthesized_expression) (arrow_expression_clause)] @concatenation
[(argument !name) (attribute_argument !name)] @concatenation
(argument name: (_) @name (_) @operand .) @pair
(attribute_argument name: (_) (_) @operand .) @concatenation
(lambda_expression body: (_) @operand) @concatenation
(conditional_expression consequence: (_) @operand alternative: (_) @operand) @conditional
[(initializer_expression) (collection_expression)] @collection

(invocation_expression
  function: [
    (identifier) @name
    (generic_name) @name
    (member_access_expression expression: _ @receiver name: (_) @name)
    (member_binding_expression "." @receiver name: (_) @name)
  ]
  arguments: (_) @operands) @call
((element_access_expression expression: (_) @name subscript: (_) @operands) @call
  (#match? @name "(?i)localizer$"))
(object_creation_expression type: (_) @name arguments: (_) @operands) @constructor
((attribute name: (_) @name (attribute_argument_list) @operands) @call (#eq? @name "LoggerMessage"))

(throw_statement (_) @operand) @throw
(throw_expression (_) @operand) @throw
(constructor_initializer (argument_list) @operands) @super
(primary_constructor_base_type (argument_list) @operands) @super
(base_list (argument_list) @operands @super)
(return_statement (_) @operand) @return
(arrow_expression_clause (_) @operand @return)
((attribute_argument name: (_) @_name (_) @operand .) @message (#eq? @_name "ErrorMessage"))
((assignment_expression left: (_) @_name operator: "=" right: (_) @operand) @message
  (#match? @_name "\\bErrorMessage$"))

(variable_declarator name: (_) @name "=" (_) @operand) @assignment
((property_declaration name: (_) @name value: (_) @operand) @assignment (#not-eq? @name "Message"))
(assignment_expression left: (_) @name operator: "=" right: (_) @operand) @assignment
(assignment_expression left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

[(block) (switch_section)] @block
(method_declaration name: (_) @name parameters: (_) @parameters) @function
(constructor_declaration name: (_) @name parameters: (_) @parameters) @function
(local_function_statement name: (_) @name parameters: (_) @parameters) @function
(property_declaration name: (_) @name accessors: (_) @function)
((property_declaration name: (_) @name value: (_)) @function (#eq? @name "Message"))
(class_declaration name: (_) @name (base_list)? @base) @type
(record_declaration name: (_) @name (base_list)? @base) @type
(struct_declaration name: (_) @name) @type

(using_directive !name [(identifier) (qualified_name)] @module) @import.wildcard
(namespace_declaration name: (_) @name @namespace)
(file_scoped_namespace_declaration name: (_) @name) @namespace
