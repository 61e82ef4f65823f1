//! Splits C and C++ source into preprocessor directives and the tokens outside them.

use std::ops::Range;

use logos::{Lexer, Logos};

#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq)]
#[logos(skip r"[ \t\r]+")]
pub enum CTokenKind {
    #[token("//", |lexer| consume_until(lexer, "\n", 0))]
    #[token("/*", |lexer| consume_until(lexer, "*/", 2))]
    Comment,
    #[regex(r#"(u8|[uUL])?""#, |lexer| consume_quoted(lexer, b'"'))]
    #[regex(r#"(u8|[uUL])?R"[A-Za-z0-9_*=-]*\("#, consume_raw_string)]
    String,
    #[token("'", |lexer| consume_quoted(lexer, b'\''))]
    Character,
    #[regex(r"[0-9][0-9A-Za-z_']*")]
    Number,
    #[regex(r"[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[token("\\\n")]
    Continuation,
    #[token("\n")]
    Newline,
    /// Any other character is also a token of this kind.
    #[token("...")]
    #[token("##")]
    #[token("#")]
    #[token(".")]
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct CToken<'s> {
    pub kind: CTokenKind,
    pub text: &'s str,
    pub start: usize,
}

pub struct Directive<'s> {
    /// Starts with `#`.
    pub tokens: Vec<CToken<'s>>,
    /// The offset of each backslash that continues a line.
    pub continuation_offsets: Vec<usize>,
    /// The index in `TokenStream::code` of the first token after the directive.
    pub code_index: usize,
}

/// The tokens of a file, without comments and white space.
#[derive(Default)]
pub struct TokenStream<'s> {
    pub code: Vec<CToken<'s>>,
    pub directives: Vec<Directive<'s>>,
}

impl CToken<'_> {
    pub fn get_end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn get_range(&self) -> Range<usize> {
        self.start..self.get_end()
    }

    /// Returns 1 for an opening bracket, -1 for a closing bracket, and otherwise 0.
    pub fn get_depth_change(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

impl<'s> Directive<'s> {
    pub fn get_name(&self) -> &'s str {
        self.tokens.get(1).map_or("", |token| token.text)
    }

    pub fn get_range(&self) -> Range<usize> {
        let token_end = self.tokens.last().map(CToken::get_end);
        let continuation_end = self.continuation_offsets.last().map(|offset| offset + 1);
        self.tokens[0].start..token_end.max(continuation_end).unwrap_or_default()
    }
}

impl<'s> TokenStream<'s> {
    pub fn new(source: &'s str) -> Self {
        let mut stream = Self::default();
        let mut directive: Option<Directive<'s>> = None;
        for (kind, range) in CTokenKind::lexer(source).spanned() {
            let token = CToken {
                kind: kind.unwrap_or(CTokenKind::Punctuation),
                start: range.start,
                text: &source[range],
            };
            match (token.kind, &mut directive) {
                (CTokenKind::Newline, _) => stream.directives.extend(directive.take()),
                (CTokenKind::Continuation, Some(directive)) => {
                    directive.continuation_offsets.push(token.start)
                }
                (CTokenKind::Comment | CTokenKind::Continuation, _) => {}
                (_, Some(directive)) => directive.tokens.push(token),
                (_, None) if token.text == "#" => {
                    directive = Some(Directive {
                        tokens: vec![token],
                        continuation_offsets: Vec::new(),
                        code_index: stream.code.len(),
                    })
                }
                (_, None) => stream.code.push(token),
            }
        }
        stream.directives.extend(directive);
        stream
    }

    /// Returns the text of the token before `code_index`, or `;` at the start of the file.
    pub fn get_previous_text(&self, code_index: usize) -> &'s str {
        self.code[..code_index]
            .last()
            .map_or(";", |token| token.text)
    }

    /// Returns `true` if a statement or a declaration can start at `code_index`.
    pub fn is_statement_boundary(&self, code_index: usize) -> bool {
        let next_text = self.code.get(code_index).map(|token| token.text);
        matches!(self.get_previous_text(code_index), ";" | "{" | "}")
            && !matches!(next_text, Some("else" | "catch" | "," | ";"))
    }

    /// Removes the tokens in `index_ranges`, which can be nested, from `code`.
    pub fn remove_code(&mut self, mut index_ranges: Vec<Range<usize>>) {
        index_ranges.sort_by_key(|range| range.start);
        let mut code = Vec::with_capacity(self.code.len());
        let mut index = 0;
        for range in index_ranges {
            code.extend_from_slice(self.code.get(index..range.start).unwrap_or_default());
            index = index.max(range.end);
        }
        code.extend_from_slice(&self.code[index..]);
        self.code = code;
    }
}

/// Extends the token up to `terminator`, and by the first `included_length` bytes of it.
fn consume_until(lexer: &mut Lexer<'_, CTokenKind>, terminator: &str, included_length: usize) {
    let remainder = lexer.remainder();
    let end = remainder.find(terminator);
    lexer.bump(end.map_or(remainder.len(), |offset| offset + included_length));
}

/// Extends the token to the closing `quote`, or to the end of the line if there is none.
fn consume_quoted(lexer: &mut Lexer<'_, CTokenKind>, quote: u8) {
    let bytes = lexer.remainder().as_bytes();
    let mut length = 0;
    while let Some(&byte) = bytes.get(length).filter(|&&byte| byte != b'\n') {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == quote {
            break;
        }
    }
    lexer.bump(length.min(bytes.len()));
}

fn consume_raw_string(lexer: &mut Lexer<'_, CTokenKind>) {
    let delimiter = lexer.slice().split(['"', '(']).nth(1).unwrap_or_default();
    let terminator = format!("){delimiter}\"");
    consume_until(lexer, &terminator, terminator.len());
}
