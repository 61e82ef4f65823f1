; The control flow that C++ adds to c.scm.

(catch_clause) @catch
(catch_clause parameters: (parameter_list (parameter_declaration type: (_) @pattern))) @catch
(catch_clause
  parameters: (parameter_list
    (parameter_declaration
      declarator: [(identifier) @target (reference_declarator (identifier) @target)]))) @catch

(throw_statement) @exit.throw
(co_return_statement) @exit.return
(for_range_loop) @loop
(lambda_expression) @closure
