//! Extracts the entries of error tables, which are enums, maps or lists of messages.

use crate::{
    scan::{
        definition::ErrorTableEntry,
        expr::{ErrorSite, Expr, SiteRequirement},
        format_style::FormatStyle,
        languages::SiteKind,
        naming,
    },
    secrets,
};

/// Shorter numbers are indexes or flags, and would match almost any search text.
const MIN_NUMERIC_CODE_LENGTH: usize = 3;

/// An assignment outside functions.
pub struct GlobalAssignment<'t> {
    pub construct_index: usize,
    pub line: u32,
    pub source: &'t str,
    /// The enclosing type, or the objects before the name, followed by the name.
    pub path: Vec<&'t str>,
    pub value: Expr,
    pub is_used_by_site: bool,
}

/// Adds a site for each error table entry in `definition`. Returns the entry if it is the only one.
pub fn add_table_sites(
    definition: &GlobalAssignment<'_>,
    sites: &mut Vec<ErrorSite>,
) -> Option<ErrorTableEntry> {
    let (&name, owners) = definition.path.split_last()?;
    let value = &definition.value;
    let is_constant =
        naming::is_upper_case(name) || (naming::is_capitalized(name) && value.has_phrase());
    let is_property = owners
        .first()
        .is_some_and(|root| !naming::is_capitalized(root) || owners.len() > 1);
    let has_error_name = naming::has_error_word(name)
        || ((is_constant || is_property)
            && owners.iter().any(|owner| naming::has_error_word(owner)));
    let is_message_table = !has_error_name
        && definition
            .path
            .iter()
            .any(|segment| naming::is_message_table(segment));
    let is_credential =
        matches!(value, Expr::Text(text) if secrets::is_credential_constant(name, text));
    let mut table = ErrorTable {
        accepts_any_entry: has_error_name || is_message_table,
        entries: Vec::new(),
    };
    if !(is_credential || (definition.is_used_by_site && value.has_phrase())) {
        table.collect_entries(Some(name).filter(|name| has_numeric_suffix(name)), value);
    }
    let mut locator = EntryLocator::new(definition.source);
    for (code, message) in &table.entries {
        let is_certain = has_error_name || is_numbered_failure(code.as_deref(), message);
        let line = definition.line + locator.find_line_offset(message, code.as_deref());
        sites.push(ErrorSite {
            requirement: (!is_certain).then_some(SiteRequirement::ErrorModule),
            code: code.clone(),
            style: Some(FormatStyle::Deferred),
            ..ErrorSite::new(
                SiteKind::Entry,
                line,
                definition.construct_index,
                vec![(*message).clone()],
            )
        });
    }
    let (code, message) = match (&table.entries[..], value) {
        ([(code, message)], _) => (code.clone(), *message),
        // Such an entry produces a record only if an error constructor receives it.
        ([], Expr::Group(fields)) if fields.len() == 1 => (None, get_field_message(&fields[0])?),
        _ => return None,
    };
    let message = message.clone();
    Some(ErrorTableEntry { code, message })
}

struct ErrorTable<'e> {
    /// True if the name of the table or its type refers to errors or messages. Otherwise, each entry
    /// needs a numbered code and a failure keyword.
    accepts_any_entry: bool,
    /// The code and the message of each entry.
    entries: Vec<(Option<String>, &'e Expr)>,
}

impl<'e> ErrorTable<'e> {
    /// Adds the entries in `value`, recursively. `key` is the map key or constant name of `value`.
    fn collect_entries(&mut self, key: Option<&str>, value: &'e Expr) {
        let key = key.filter(|key| naming::is_error_code(key) || is_numeric_code(key));
        match value {
            Expr::Pair { label, value } if is_credential_property(label, value) => {}
            Expr::Pair { label, value } => self.collect_entries(Some(label), value),
            Expr::Call(call) if call.is_site => {}
            Expr::Group(_) | Expr::Call(_) => {
                let fields = value.get_children();
                let code = fields.iter().find_map(get_field_code).or(key);
                match fields.iter().find_map(get_field_message) {
                    Some(message) if code.is_some() => self.add_entry(code, message),
                    _ if matches!(value, Expr::Call(_)) && !is_wrapped_table(fields) => {}
                    _ => fields
                        .iter()
                        .for_each(|field| self.collect_entries(None, field)),
                }
            }
            Expr::Variable { .. } => {}
            _ if value.has_phrase() => self.add_entry(key, value),
            _ => {}
        }
    }

    fn add_entry(&mut self, code: Option<&str>, message: &'e Expr) {
        if self.accepts_any_entry || is_numbered_failure(code, message) {
            self.entries.push((code.map(str::to_owned), message));
        }
    }
}

fn is_credential_property(label: &str, value: &Expr) -> bool {
    match value {
        Expr::Text(text) => secrets::is_credential_constant(label, text),
        _ => {
            value.contains_text(|text| naming::is_credential_member([label].into_iter(), "", text))
        }
    }
}

fn is_numbered_failure(code: Option<&str>, message: &Expr) -> bool {
    code.is_some_and(has_numeric_suffix)
        && find_first_phrase(message).is_some_and(naming::has_failure_keyword)
}

/// Returns `true` for the arguments of a call such as `Object.freeze({…})`. The arguments of other
/// calls are typically regular expressions or help texts.
pub fn is_wrapped_table(arguments: &[Expr]) -> bool {
    matches!(arguments, [Expr::Group(_)])
}

fn has_numeric_suffix(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit())
}

fn is_numeric_code(text: &str) -> bool {
    text.len() >= MIN_NUMERIC_CODE_LENGTH && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn get_field_code(field: &Expr) -> Option<&str> {
    match field {
        Expr::Text(code) if naming::is_error_code(code) || is_numeric_code(code) => Some(code),
        Expr::Number(code) if is_numeric_code(code) => Some(code),
        Expr::Pair { label, value } if label.to_lowercase().ends_with("code") => {
            get_field_code(value)
        }
        _ => None,
    }
}

fn get_field_message(field: &Expr) -> Option<&Expr> {
    match field {
        Expr::Pair { label, value } => {
            get_field_message(value).filter(|_| naming::is_message_label(label))
        }
        _ => field.has_phrase().then_some(field),
    }
}

fn find_first_phrase(expr: &Expr) -> Option<&str> {
    match expr {
        Expr::Text(text) if expr.has_phrase() => Some(text),
        _ => expr.get_children().iter().find_map(find_first_phrase),
    }
}

/// Finds the entries of a table in its source, in order.
struct EntryLocator<'s> {
    /// The source from the start of the previous entry's message.
    remaining: &'s str,
    line_offset: u32,
    /// Each search that fails reads all of `remaining`.
    failure_count: usize,
}

impl<'s> EntryLocator<'s> {
    const MAX_FAILURES: usize = 20;

    fn new(source: &'s str) -> Self {
        Self {
            remaining: source,
            line_offset: 0,
            failure_count: 0,
        }
    }

    /// Returns the number of lines in the source before the entry with `code` and `message`.
    fn find_line_offset(&mut self, message: &Expr, code: Option<&str>) -> u32 {
        // Other characters may be escaped in the source.
        let is_plain = |c: char| c.is_alphanumeric() || " ,.:-".contains(c);
        let phrase = find_first_phrase(message).unwrap_or_default();
        let text = phrase
            .split(|c| !is_plain(c))
            .max_by_key(|chunk| chunk.len());
        let offset = text
            .filter(|_| self.failure_count < Self::MAX_FAILURES)
            .and_then(|text| self.remaining.find(text));
        let Some((before, after)) = offset.map(|offset| self.remaining.split_at(offset)) else {
            self.failure_count += 1;
            return self.line_offset;
        };
        let code_offset = code
            .and_then(|code| before.rfind(code))
            .unwrap_or(before.len());
        let entry_line_offset = self.line_offset + count_lines(&before[..code_offset]);
        self.line_offset += count_lines(before);
        self.remaining = &after[text.map_or(0, str::len)..];
        entry_line_offset
    }
}

fn count_lines(text: &str) -> u32 {
    text.matches('\n').count() as u32
}
