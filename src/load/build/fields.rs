//! Reads typed values from the fields of a document, accepting every unambiguous spelling.

use jiff::Timestamp;

use super::time::{parse_local_timestamp, parse_timestamp};
use crate::{
    diagnostic::{Diagnostic, Level, Location, Problem},
    load::{
        document::SourceSpan,
        keys::find_misspelled_control_key,
        limits::{self, MAX_FIELD_BYTES, MAX_LIST_ITEMS, MAX_NAME_BYTES},
        node::{Field, Node, is_same_key},
    },
    model::parse_repo_name,
    text,
};

const YAML_QUOTING_HINT: &str =
    "in YAML, quote text that contains `: ` or that starts with `{` or `[`";

/// Reads the fields of one document, and collects the diagnostics for them.
pub struct FieldReader<'d, 'a> {
    fields: &'d [Field<'a>],
    span: &'d SourceSpan<'a>,
    /// True for front matter, whose keys are case-insensitive.
    is_front_matter: bool,
    /// The names that the caller has requested.
    known_names: Vec<&'static str>,
    /// The number of `known_names` that the document has.
    found_count: usize,
    /// Each diagnostic, with the name of the field that it refers to.
    diagnostics: Vec<(&'static str, Diagnostic)>,
}

impl<'d, 'a> FieldReader<'d, 'a> {
    pub fn new(fields: &'d [Field<'a>], span: &'d SourceSpan<'a>, is_front_matter: bool) -> Self {
        Self {
            fields,
            span,
            is_front_matter,
            known_names: Vec::with_capacity(48),
            found_count: 0,
            diagnostics: Vec::new(),
        }
    }

    /// Reports `problem` at the value of `field`, or at the document if `field` is absent.
    pub fn report_problem(&mut self, field: &'static str, problem: Problem) {
        match self.find_value(field) {
            Some(node) => self.report_at_node(field, problem, node),
            None => self
                .diagnostics
                .push((field, problem.report_at(&self.span.start, self.span.text))),
        }
    }

    pub fn report_at_node(&mut self, field: &'static str, problem: Problem, node: &Node<'_>) {
        self.diagnostics
            .push((field, self.create_diagnostic(problem, node)));
    }

    /// Reports `field` as missing if `is_present` is false and `field` has no diagnostic yet.
    pub fn require_field(&mut self, field: &'static str, is_present: bool) {
        if !is_present && !self.diagnostics.iter().any(|(name, _)| *name == field) {
            self.report_problem(field, Problem::MissingField { field });
        }
    }

    /// Iterates over the fields whose names the caller has not requested.
    pub fn iter_unknown_fields(&self) -> impl Iterator<Item = &'d Field<'a>> {
        let candidates = if self.has_unread_fields() {
            self.fields
        } else {
            &[]
        };
        candidates.iter().filter(|(key, _)| {
            !self
                .known_names
                .iter()
                .any(|name| self.matches_name(key, name))
        })
    }

    /// Appends all diagnostics to `output`, including those for misspelled and duplicate keys.
    /// Returns true if none is an error, which means that the document can be published.
    pub fn finish_validation(self, output: &mut Vec<Diagnostic>) -> bool {
        let first_index = output.len();
        if self.has_unread_fields() {
            output.extend(
                self.iter_unknown_fields()
                    .filter_map(|field| self.check_spelling(field)),
            );
            output.extend(
                self.known_names
                    .iter()
                    .filter_map(|name| self.check_uniqueness(name)),
            );
        }
        output.extend(
            self.diagnostics
                .into_iter()
                .map(|(_, diagnostic)| diagnostic),
        );
        output[first_index..]
            .iter()
            .all(|diagnostic| diagnostic.severity < Level::Error)
    }

    fn check_spelling(&self, (key, node): &Field<'_>) -> Option<Diagnostic> {
        let field = key.to_string();
        let problem = match find_misspelled_control_key(key, node) {
            Some(known) => Problem::MisspelledControlKey { field, known },
            None => Problem::MisspelledField {
                field,
                known: text::find_similar_name(key, &self.known_names)?,
            },
        };
        Some(self.create_diagnostic(problem, node))
    }

    /// Returns a diagnostic if `field` occurs twice with different values, one of which is unread.
    fn check_uniqueness(&self, field: &'static str) -> Option<Diagnostic> {
        let mut values = self
            .fields
            .iter()
            .filter(|(key, _)| self.matches_name(key, field));
        let (_, first) = values.next()?;
        let (_, duplicate) = values.find(|(_, node)| node.to_json() != first.to_json())?;
        Some(self.create_diagnostic(Problem::DuplicateField { field }, duplicate))
    }

    fn create_diagnostic(&self, problem: Problem, node: &Node<'_>) -> Diagnostic {
        problem.report_at(&self.span.locate_node(node), &node.format_excerpt())
    }

    fn has_unread_fields(&self) -> bool {
        self.found_count < self.fields.len()
    }

    fn matches_name(&self, key: &str, name: &str) -> bool {
        if self.is_front_matter {
            key.eq_ignore_ascii_case(name)
        } else {
            key == name
        }
    }

    fn find_value(&self, field: &str) -> Option<&'d Node<'a>> {
        self.fields
            .iter()
            .rfind(|(key, _)| self.matches_name(key, field))
            .map(|(_, node)| node)
    }

    /// Marks `field` as known, and returns its value unless that is null or blank.
    pub fn take_value(&mut self, field: &'static str) -> Option<&'d Node<'a>> {
        self.known_names.push(field);
        let node = self.find_value(field)?;
        self.found_count += 1;
        (!node.is_blank()).then_some(node)
    }

    /// Converts the value of `field` with `parse`. If that returns `None`, reports that the value
    /// is not the `expected` type.
    pub fn convert_value<T>(
        &mut self,
        field: &'static str,
        expected: &'static str,
        parse: impl FnOnce(&'d Node<'a>) -> Option<T>,
    ) -> Option<T> {
        let node = self.take_value(field)?;
        let converted = parse(node);
        if converted.is_none() {
            self.report_wrong_type(field, expected, node);
        }
        converted
    }

    fn report_wrong_type(&mut self, field: &'static str, expected: &'static str, node: &Node<'_>) {
        let problem = Problem::WrongType { field, expected };
        let extension = self
            .span
            .start
            .file
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let is_yaml = self.is_front_matter || extension == "yaml" || extension == "yml";
        // YAML parses the unquoted `Run this: pip install x` as a map, and `[x]` as a list.
        let diagnostic = if is_yaml && node.as_str().is_none() {
            let item = iter_items(node)
                .find(|item| item.as_str().is_none())
                .unwrap_or(node);
            self.create_diagnostic(problem, item)
                .with_hint(YAML_QUOTING_HINT.to_owned())
        } else {
            self.create_diagnostic(problem, node)
        };
        self.diagnostics.push((field, diagnostic));
    }

    /// Returns true if `length` is at most `max_bytes`. Otherwise reports `field` as too large.
    pub fn check_length(&mut self, field: &'static str, length: usize, max_bytes: usize) -> bool {
        if length > max_bytes {
            let subject = format!("the field `{field}`");
            self.report_problem(
                field,
                limits::create_size_problem(subject, max_bytes as u64),
            );
        }
        length <= max_bytes
    }

    pub fn read_limited_text(&mut self, field: &'static str, max_bytes: usize) -> Option<String> {
        let text = self.convert_value(field, "text", parse_text)?;
        self.check_length(field, text.len(), max_bytes)
            .then_some(text)
    }

    pub fn read_text(&mut self, field: &'static str) -> Option<String> {
        self.read_limited_text(field, MAX_FIELD_BYTES)
    }

    /// Reads a short string, and trims its white space.
    pub fn read_name(&mut self, field: &'static str) -> Option<String> {
        self.read_limited_text(field, MAX_NAME_BYTES)
            .map(trim_string)
    }

    /// Reads a short string. If it equals one of `choices` ignoring case and separators, returns
    /// the spelling in `choices`.
    pub fn read_choice(&mut self, field: &'static str, choices: &[&str]) -> Option<String> {
        let name = self.read_name(field)?;
        match choices.iter().find(|choice| is_same_key(&name, choice)) {
            Some(&choice) if choice != name => Some(choice.to_owned()),
            _ => Some(name),
        }
    }

    pub fn read_repo(&mut self, field: &'static str) -> Option<String> {
        Some(parse_repo_name(&self.read_name(field)?)).filter(|repo| !repo.is_empty())
    }

    pub fn read_integer(&mut self, field: &'static str) -> Option<u32> {
        self.convert_value(field, "a non-negative integer", parse_integer)
    }

    pub fn read_bool(&mut self, field: &'static str) -> Option<bool> {
        self.convert_value(field, "true or false", Node::parse_bool)
    }

    pub fn read_timestamp(&mut self, field: &'static str) -> Option<Timestamp> {
        self.read_timestamp_with(field, parse_timestamp)
    }

    /// Reads a timestamp and ignores its offset, so that pages show the date in the input.
    pub fn read_local_timestamp(&mut self, field: &'static str) -> Option<Timestamp> {
        self.read_timestamp_with(field, parse_local_timestamp)
    }

    fn read_timestamp_with(
        &mut self,
        field: &'static str,
        parse: fn(&str) -> Result<Timestamp, &'static str>,
    ) -> Option<Timestamp> {
        parse(self.take_value(field)?.as_str().unwrap_or_default())
            .map_err(|expected| self.report_problem(field, Problem::WrongType { field, expected }))
            .ok()
    }

    /// Reads a list of strings. A single string is a list of one item.
    pub fn read_list(&mut self, field: &'static str) -> Vec<String> {
        self.read_list_with(field, |node| iter_items(node).map(parse_text).collect())
    }

    /// Reads a list of short strings. A single string is split at commas and line breaks.
    pub fn read_names(&mut self, field: &'static str) -> Vec<String> {
        let names = self.read_list_with(field, |node| match node.as_str() {
            Some(text) => Some(split_names(text).map(str::to_owned).collect()),
            None => iter_items(node)
                .map(|item| parse_text(item).map(trim_string))
                .collect(),
        });
        let max_length = names.iter().map(String::len).max().unwrap_or(0);
        self.check_length(field, max_length, MAX_NAME_BYTES);
        names
    }

    /// Reads a list as [`Self::read_names`] does, and returns each name with its location.
    pub fn read_located_names(&mut self, field: &'static str) -> Vec<(String, Location)> {
        let names = self.read_names(field).into_iter().take(MAX_LIST_ITEMS);
        let Some(list) = self.find_value(field) else {
            return Vec::new();
        };
        let nodes = iter_items(list).chain(std::iter::repeat(list));
        names
            .zip(nodes)
            .map(|(name, node)| (name, self.span.locate_node(node)))
            .collect()
    }

    fn read_list_with(
        &mut self,
        field: &'static str,
        parse: fn(&Node<'_>) -> Option<Vec<String>>,
    ) -> Vec<String> {
        let items = self
            .convert_value(field, "a list of strings", parse)
            .unwrap_or_default();
        if items.len() > MAX_LIST_ITEMS {
            let subject = format!("the field `{field}`");
            self.report_problem(
                field,
                limits::create_count_problem(subject, MAX_LIST_ITEMS, "item"),
            );
        }
        self.check_length(field, items.iter().map(String::len).sum(), MAX_FIELD_BYTES);
        items
    }
}

/// Iterates over the non-blank items of a list, or over `node` itself if it is not a list.
pub fn iter_items<'n, 'a>(node: &'n Node<'a>) -> impl Iterator<Item = &'n Node<'a>> {
    node.as_items().iter().filter(|item| !item.is_blank())
}

/// Splits `text` at commas and line breaks into trimmed, non-empty names.
pub fn split_names(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n'])
        .map(str::trim)
        .filter(|name| !name.is_empty())
}

/// Parses an integer in TOML, YAML or spreadsheet notation: `1_200`, `0x1F`, `1,200` or `12.0`.
pub fn parse_integer(node: &Node<'_>) -> Option<u32> {
    const GROUP_SEPARATORS: [char; 5] = [',', '\'', ' ', '\u{a0}', '\u{202f}'];
    let text = node.as_str()?.trim();
    if let Ok(integer) = text.parse() {
        return Some(integer);
    }
    let mut digits = text.replace('_', "");
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = digits.strip_prefix(prefix) {
            return u32::from_str_radix(digits, radix).ok();
        }
    }
    // Depending on the locale, `1.000` and `1,000` are either 1 or 1000.
    if digits.ends_with(".000") || digits.ends_with(",000") {
        return None;
    }
    if digits
        .split(GROUP_SEPARATORS)
        .skip(1)
        .all(|group| group.len() == 3)
    {
        digits = digits.replace(GROUP_SEPARATORS, "");
    }
    let number: f64 = digits.parse().ok()?;
    (number == f64::from(number as u32)).then_some(number as u32)
}

/// Returns the text of a scalar, with `\r\n` replaced by `\n`.
fn parse_text(node: &Node<'_>) -> Option<String> {
    let text = node.as_str()?;
    Some(match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n"),
        None => text.to_owned(),
    })
}

fn trim_string(text: String) -> String {
    if text.trim().len() == text.len() {
        text
    } else {
        text.trim().to_owned()
    }
}
