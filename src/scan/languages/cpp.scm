; The syntax that C++ adds to c.scm.

(raw_string_literal) @string
(raw_string_content) @string.text
(raw_string_delimiter) @string.delimiter
(user_defined_literal . (_) @operand) @concatenation
(init_declarator value: (argument_list . (_) @operand .) @concatenation)

(expression_statement (binary_expression operator: "<<") @stream)
(return_statement (binary_expression operator: "<<") @stream)
(throw_statement (binary_expression operator: "<<") @stream)
(binary_expression
  left: [(identifier) (qualified_identifier)] @name @call
  (#match? @name "^((std::)?w?(cerr|clog)|\\w*(ERROR|FATAL|WARN|WARNING|LOG[EW]))$"))
(binary_expression
  right: [(identifier) (qualified_identifier)] @newline
  (#match? @newline "^(std::|Qt::)?endl$"))

(call_expression
  function: [
    (template_function name: (_) @name)
    (qualified_identifier
      scope: (_) @receiver
      name: [(identifier) @name (template_function name: (_) @name)])
    (qualified_identifier name: (qualified_identifier scope: (_) @receiver name: (_) @name))
  ]
  arguments: (_) @operands) @call
(compound_literal_expression type: (_) @name value: (_) @operands) @constructor
(new_expression type: (_) @name arguments: (_) @operands) @constructor

; A constructor call has the syntax of a function call. The thrown one names the class.
((throw_statement
  [
    (call_expression function: (_) @name arguments: (_) @operands)
    (compound_literal_expression type: (_) @name value: (_) @operands)
  ]) @throw
  (#match? @name "^(std::\\w+|(\\w+::)*([A-Z]\\w*(Error|Exception)|\\w+_(error|exception)))$")
  (#not-match? @name "(?i)(^|::)(make|create|build|get)"))
(throw_statement (_) @operand) @throw
((field_initializer . (_) @_base [(argument_list) (initializer_list)] @operands) @super
  (#match? @_base "(?i)^std::|error$|exception$"))

(field_declaration declarator: (_) @name default_value: (_) @operand) @assignment
(assignment_expression left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

(function_definition
  declarator: [
    (function_declarator
      declarator: [
        (field_identifier) @name
        (operator_name) @name
        (destructor_name) @name
        (qualified_identifier scope: (_) @receiver name: (_) @name)
      ]
      parameters: (_) @parameters)
    (pointer_declarator
      declarator: (function_declarator
        declarator: [
          (field_identifier) @name
          (qualified_identifier scope: (_) @receiver name: (_) @name)
        ]
        parameters: (_) @parameters))
    (reference_declarator (function_declarator declarator: (_) @name parameters: (_) @parameters))
  ]) @function
(class_specifier name: (_) @name (base_class_clause)? @base body: (_)) @type
(struct_specifier name: (_) @name (base_class_clause)? @base body: (_)) @type
