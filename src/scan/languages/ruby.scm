; The syntax of Ruby. `SyntaxRole` in source/construct.rs defines the captures.

(string) @string
[(string_content) (heredoc_content)] @string.text
(escape_sequence) @string.escape
(heredoc_beginning) @heredoc
(heredoc_body) @heredoc.body
(heredoc_end) @string.delimiter

(binary operator: "+") @concatenation
[(chained_string) (parenthesized_statements) (interpolation)] @concatenation
(conditional consequence: (_) @operand alternative: (_) @operand) @conditional
[(if consequence: (_) @operand alternative: (_) @operand)
 (elsif consequence: (_) @operand alternative: (_) @operand)
 (case)] @conditional
[(when body: (_) @operand) (block body: (_) @operand) (do_block body: (_) @operand)] @concatenation
(binary operator: "||") @conditional
[(array) (hash)] @collection
(pair key: (_) @name value: (_) @operand) @pair

(call receiver: (_)? @receiver method: [(identifier) (constant)] @name arguments: (_) @operands) @call
(call receiver: (_)? @receiver method: [(identifier) (constant)] @name !arguments block: (_)? @operand) @call
(binary left: (_) @receiver operator: ["%" "<<"] @name right: (_) @operand) @call

(call method: (super) arguments: (_) @operands) @super
(return (argument_list . (_) @operand .)) @return
(method body: (body_statement [(string) (chained_string) (binary) (heredoc_beginning)] @operand @return))

(assignment left: (_) @name right: (_) @operand) @assignment
(optional_parameter name: (_) @name value: (string) @operand) @assignment
(operator_assignment left: (_) @name operator: "+=" right: (_) @operand) @assignment.append

[(body_statement) (block_body) (then) (else) (if_modifier) (unless_modifier)] @block
(method name: (_) @name parameters: (_)? @parameters) @function
(singleton_method name: (_) @name parameters: (_)? @parameters) @function
(class name: (_) @name superclass: (_)? @base) @type
(module name: (_) @name) @type
