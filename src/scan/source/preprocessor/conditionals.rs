//! Simplifies `#if` groups. The grammars parse a group only if each branch consists of complete
//! statements or declarations.

use std::ops::Range;

use super::{
    SourceEdits,
    lexer::{Directive, TokenStream},
};

pub fn is_conditional(directive: &Directive<'_>) -> bool {
    ["if", "el", "endif"]
        .iter()
        .any(|prefix| directive.get_name().starts_with(prefix))
}

/// Removes the directives and branches that cannot be parsed, and the code under `#if 0`. Returns
/// the index ranges of the removed tokens in `stream.code`.
pub fn simplify_conditionals(
    stream: &TokenStream<'_>,
    edits: &mut SourceEdits,
) -> Vec<Range<usize>> {
    let mut depths = vec![0];
    for (index, token) in stream.code.iter().enumerate() {
        depths.push(depths[index] + token.get_depth_change());
    }
    let mut removed_ranges = Vec::new();
    for group in list_groups(stream) {
        let is_balanced = group
            .iter()
            .all(|directive| depths[directive.code_index] == depths[group[0].code_index]);
        let has_dead_branch = group[0]
            .tokens
            .get(2)
            .is_some_and(|token| token.text == "0")
            && group[0].tokens.len() == 3;
        let is_parsable = group
            .iter()
            .all(|directive| stream.is_statement_boundary(directive.code_index));
        if is_balanced && is_parsable && !has_dead_branch {
            continue;
        }
        // Branches that end like statements or list items are valid in sequence. Of other
        // branches, only the first is kept.
        let is_sequence = is_balanced
            && group[1..].iter().all(|directive| {
                matches!(
                    stream.get_previous_text(directive.code_index),
                    ";" | "}" | ","
                )
            });
        // After `if (…)` or `else`, such a sequence becomes one block.
        let is_body = is_sequence
            && matches!(stream.get_previous_text(group[0].code_index), ")" | "else")
            && group.len() > 2;
        for (index, directive) in group.iter().enumerate() {
            let replacement = match index {
                0 if is_body => "{",
                _ if is_body && directive.get_name() == "endif" => "}",
                _ => "",
            };
            edits.replace(directive.get_range(), replacement);
        }
        let first_index = usize::from(has_dead_branch);
        for (index, branch) in group.windows(2).enumerate() {
            if index < first_index || (index > first_index && !is_sequence) {
                edits.replace(branch[0].get_range().end..branch[1].get_range().start, "");
                removed_ranges.push(branch[0].code_index..branch[1].code_index);
            }
        }
    }
    removed_ranges
}

/// Returns the directives of each group, from its `#if` to its `#endif`.
fn list_groups<'a, 's>(stream: &'a TokenStream<'s>) -> Vec<Vec<&'a Directive<'s>>> {
    let mut groups = Vec::new();
    let mut open_groups: Vec<Vec<_>> = Vec::new();
    for directive in stream.directives.iter().filter(|item| is_conditional(item)) {
        if directive.get_name().starts_with("if") {
            open_groups.push(Vec::new());
        }
        if let Some(group) = open_groups.last_mut() {
            group.push(directive);
        }
        if directive.get_name() == "endif" {
            groups.extend(open_groups.pop());
        }
    }
    groups
}
