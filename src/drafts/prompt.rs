//! Renders the prompt for one error from a Tera template.

use std::{error::Error as _, path::PathBuf};

use super::context::{ContextFormat, ErrorContext};
use crate::{
    decode,
    diagnostic::{Diagnostic, Problem, Result},
};

const BUILTIN_TEMPLATE: &str = include_str!("prompt.md");
/// The number of bytes of a rejected answer that the second prompt quotes.
const MAX_QUOTED_ANSWER_SIZE: usize = 8000;

pub struct PromptTemplate {
    source: String,
    path: PathBuf,
}

impl PromptTemplate {
    /// Reads the template at `path`, or returns the built-in one.
    pub fn read(path: Option<&PathBuf>) -> Result<Self> {
        let source = path.map(|path| decode::read_text(path)).transpose()?;
        Ok(Self {
            source: source.unwrap_or_else(|| BUILTIN_TEMPLATE.to_owned()),
            path: path.cloned().unwrap_or_else(|| "prompt.md".into()),
        })
    }

    /// `language` is the language tag of the site.
    pub fn render(&self, context: &ErrorContext<'_>, language: &str) -> Result<String> {
        let variables = tera::context! {
            context => context.serialize_as(ContextFormat::Markdown).trim_end(),
            error => context,
            language => language,
        };
        tera::Tera::one_off(&self.source, &variables, false).map_err(|error| {
            let reason = match error.source() {
                Some(cause) => format!("{error}: {cause}"),
                None => error.to_string(),
            };
            let hint = "the variables of a prompt are `context`, `error` and `language`";
            Problem::Template { reason }
                .report_in_file(&self.path)
                .with_hint(hint.to_owned())
                .into()
        })
    }
}

/// Returns `answer` with LF line endings, and without a code fence around all of it, which chat
/// models often add.
pub fn normalize_answer(answer: &str) -> String {
    let answer = answer.replace("\r\n", "\n").replace('\r', "\n");
    let answer = answer.trim_start_matches('\u{feff}').trim();
    let fenced = answer
        .strip_prefix("```")
        .and_then(|text| text.split_once('\n')?.1.rsplit_once('\n'))
        .filter(|(_, last_line)| last_line.starts_with("```"));
    format!("{}\n", fenced.map_or(answer, |(content, _)| content))
}

/// Returns the prompt for a second attempt, after `answer` was rejected with `diagnostics`.
pub fn append_rejection(prompt: &str, answer: &str, diagnostics: &[Diagnostic]) -> String {
    let answer = &answer[..answer.floor_char_boundary(MAX_QUOTED_ANSWER_SIZE)];
    let mut prompt = format!("{prompt}\n# Your previous answer was rejected\n\n");
    prompt.extend(answer.lines().map(|line| format!("> {line}\n")));
    prompt.extend(diagnostics.iter().map(|problem| format!("\n{problem}\n")));
    prompt + "\nCorrect these problems, and answer with the complete file and nothing else.\n"
}
