//! Converts C++'s chains of `<<` into constructs that other languages also have.

use foldhash::HashMap;
use tree_sitter::Node;

use super::construct::{Construct, Operands, SyntaxRole, list_named_children};

/// The prefixes of the operands that change the state of a stream, and print nothing.
#[rustfmt::skip]
const MANIPULATORS: &[&str] = &[
    "std::boolalpha", "std::dec", "std::fixed", "std::flush", "std::hex", "std::left", "std::oct",
    "std::right", "std::scientific", "std::set", "std::show",
];

/// Replaces each construct with the role `Stream`. If the chain starts with a call, as in
/// `LOG(ERROR) << a << b`, the concatenation of its operands becomes the last argument of that
/// call. Otherwise, each operand is appended to the variable with which the chain starts.
pub fn convert_streams<'t>(constructs: &mut Vec<Construct<'t>>, source: &str) {
    let streams: Vec<_> = constructs
        .extract_if(.., |construct| construct.role == SyntaxRole::Stream)
        .collect();
    if streams.is_empty() {
        return;
    }
    let call_indexes: HashMap<usize, usize> = constructs
        .iter()
        .enumerate()
        .filter(|(_, construct)| construct.role == SyntaxRole::Call)
        .map(|(index, call)| (call.node.id(), index))
        .collect();
    for stream in streams {
        let (target, mut operands) = split_chain(stream.node);
        operands.retain(|operand| {
            let text = &source[operand.byte_range()];
            !MANIPULATORS.iter().any(|prefix| text.starts_with(prefix))
        });
        let Some(&call_index) = call_indexes.get(&target.id()) else {
            constructs.extend(operands.into_iter().map(|operand| Construct {
                role: SyntaxRole::Append,
                node: operand,
                name: Some(target),
                operands: Operands::Nodes(vec![operand]),
                ..stream
            }));
            continue;
        };
        let call = &mut constructs[call_index];
        let mut arguments = match call.operands {
            Operands::List(list) => list_named_children(list),
            _ => Vec::new(),
        };
        arguments.push(stream.node);
        call.operands = Operands::Nodes(arguments);
        constructs.push(Construct {
            role: SyntaxRole::Join,
            operands: Operands::Nodes(operands),
            ..stream
        });
    }
}

/// Returns the leftmost operand of `chain`, and its other operands in source order.
fn split_chain(mut chain: Node<'_>) -> (Node<'_>, Vec<Node<'_>>) {
    let mut operands = Vec::new();
    while let [Some(left), Some(operator), Some(right)] =
        ["left", "operator", "right"].map(|field| chain.child_by_field_name(field))
        && operator.kind() == "<<"
    {
        operands.push(right);
        chain = left;
    }
    operands.reverse();
    (chain, operands)
}
