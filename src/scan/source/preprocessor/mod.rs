//! Rewrites C and C++ source so that the grammars, which do not expand macros, can parse it. Every
//! token stays on its line.

mod conditionals;
mod lexer;
mod macros;

use std::ops::Range;

use self::lexer::TokenStream;

/// Returns `source` with its directives and common uses of macros replaced by ordinary syntax.
pub fn preprocess_source(source: &str) -> String {
    let mut stream = TokenStream::new(source);
    let mut edits = SourceEdits::default();
    let removed_ranges = conditionals::simplify_conditionals(&stream, &mut edits);
    for directive in &stream.directives {
        if directive.get_name() == "define" && stream.is_statement_boundary(directive.code_index) {
            macros::rewrite_definition(directive, &mut edits);
        } else if !conditionals::is_conditional(directive) {
            edits.replace(directive.get_range(), "");
        }
    }
    stream.remove_code(removed_ranges);
    macros::rewrite_uses(&stream.code, &mut edits);
    edits.apply(source)
}

/// Replacements of byte ranges. An edit within the range of another edit has no effect.
#[derive(Default)]
struct SourceEdits(Vec<(Range<usize>, &'static str)>);

impl SourceEdits {
    fn replace(&mut self, range: Range<usize>, text: &'static str) {
        self.0.push((range, text));
    }

    fn insert(&mut self, offset: usize, text: &'static str) {
        self.replace(offset..offset, text);
    }

    /// Returns the edited `source`. The line breaks of each replaced range are kept.
    fn apply(mut self, source: &str) -> String {
        self.0
            .sort_by_key(|(range, _)| (range.start, !range.is_empty(), usize::MAX - range.end));
        let mut output = String::with_capacity(source.len());
        let mut offset = 0;
        for (range, text) in self.0 {
            if range.start >= offset {
                output.extend([&source[offset..range.start], text]);
                offset = range.end;
                output.extend(source[range].matches('\n'));
            }
        }
        output + &source[offset..]
    }
}
