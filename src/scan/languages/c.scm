; The syntax of C, after source/preprocessor has rewritten it. C++ also uses these patterns.
; `SyntaxRole` in source/outline.rs defines the captures.

[(string_literal) (char_literal)] @string
[(string_content) (character)] @string.text
(escape_sequence) @string.escape

[(concatenated_string) (parenthesized_expression)] @concatenation
(binary_expression operator: "+") @concatenation
(cast_expression value: (_) @operand) @concatenation
(conditional_expression consequence: (_) @operand alternative: (_) @operand) @conditional
(initializer_list) @collection
(initializer_pair designator: (_) @name value: (_) @operand) @pair

(call_expression
  function: [(identifier) @name (field_expression argument: (_) @receiver field: (_) @name)]
  arguments: (_) @operands) @call

(return_statement (_) @operand) @return

; Without exceptions, a function reports an error by storing its text for the caller.
((assignment_expression left: (_) @_target operator: "=" right: (_) @operand) @message
  (#match? @_target "(?i)(\\b|_)err(or)?_?(msg|message|str|string|text)?$"))
((initializer_pair designator: (field_designator) @_target value: (_) @operand) @message
  (#match? @_target "(?i)^.err(or)?_?(msg|message)$"))
((call_expression
  function: (identifier) @_function
  arguments: (argument_list . (_) @_target) @operands) @message
  (#match? @_function "(?i)printf|str[ln]?cpy|append")
  (#match? @_target "(?i)(\\b|_)err(or)?_?(buf|buffer|msg|message|str|string|text)?$"))

(init_declarator declarator: (_) @name value: (_) @operand) @assignment
(assignment_expression left: (_) @name operator: "=" right: (_) @operand) @assignment

[(compound_statement) (case_statement) (preproc_if) (preproc_ifdef)] @block
(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name parameters: (_) @parameters)
    (pointer_declarator
      declarator: [
        (function_declarator declarator: (identifier) @name parameters: (_) @parameters)
        (pointer_declarator
          declarator: (function_declarator declarator: (_) @name parameters: (_) @parameters))
      ])
  ]) @function

; A function such as `curl_easy_strerror` is a table of messages.
((function_definition
  declarator: (_) @_declarator
  body: (compound_statement
    (switch_statement
      body: (compound_statement (case_statement (return_statement (_) @operand) @message)))))
  (#match? @_declarator "(?i)^[^(]*(strerr|err(or)?_?(code)?_?(to)?_?(str|msg|message|text))"))
