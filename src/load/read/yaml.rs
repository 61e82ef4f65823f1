//! Parses YAML into nodes. It uses the parser's events, so that `1.10` and `no` keep their spelling.

use foldhash::{HashMap, HashSet};
use yaml_rust2::{
    Event,
    parser::Parser,
    scanner::{Marker, TScalarStyle},
};

use super::{
    SyntaxError,
    yaml_comment::{check_commented_items, resolve_trailing_hash},
};
use crate::load::{
    limits::MAX_NESTING_DEPTH,
    node::{Field, Node, NodeValue},
};

/// The limit on the total size of expanded aliases, which grows exponentially if they are nested.
const MAX_ALIAS_BYTES: usize = 64_000_000;

const UNQUOTED_INDICATOR: &str = "text that starts with `!` or `&` must be quoted";
const ALIAS_LIMIT_EXCEEDED: &str = "the aliases expand to more than 64 MB";

/// Returns one node for each non-empty document of the YAML stream `text`.
pub fn parse_yaml(text: &str) -> Result<Vec<Node<'_>>, SyntaxError<'_>> {
    // The parser would treat it as the end of the input, and drop the remaining fields.
    if let Some(offset) = text.find('\0') {
        return Err(SyntaxError::new(
            "unexpected NUL character",
            &text[offset..],
        ));
    }
    let line_ends = memchr::memchr_iter(b'\n', text.as_bytes());
    let mut reader = YamlReader {
        parser: Parser::new_from_str(text),
        text,
        line_starts: [0]
            .into_iter()
            .chain(line_ends.map(|end| end + 1))
            .collect(),
        anchors: HashMap::default(),
        used_anchors: HashSet::default(),
        alias_bytes: 0,
        has_blank_item: false,
        is_plain_scalar: false,
    };
    let mut documents = Vec::new();
    while let Some(node) = reader.read_node(0)? {
        documents.push(node);
    }
    reader.check_unused_anchors()?;
    if reader.has_blank_item {
        check_commented_items(text)?;
    }
    documents.retain(|node| !node.is_blank());
    Ok(documents)
}

struct YamlReader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    text: &'a str,
    line_starts: Vec<usize>,
    anchors: HashMap<usize, Node<'a>>,
    used_anchors: HashSet<usize>,
    alias_bytes: usize,
    /// True if any list has an empty item.
    has_blank_item: bool,
    /// True if the last event was an unquoted scalar.
    is_plain_scalar: bool,
}

impl<'a> YamlReader<'a> {
    /// Returns the next value, or `None` at the end of the enclosing list, map or stream.
    fn read_node(&mut self, depth: usize) -> Result<Option<Node<'a>>, SyntaxError<'a>> {
        let (event, mut source) = self.read_event()?;
        self.is_plain_scalar = matches!(event, Event::Scalar(_, TScalarStyle::Plain, ..));
        let (value, anchor) = match event {
            _ if depth > MAX_NESTING_DEPTH => {
                let reason = format!("the nesting depth exceeds {MAX_NESTING_DEPTH}");
                return Err(SyntaxError::new(reason, source));
            }
            // YAML parses the first word of `!important is not allowed` as a tag.
            Event::Scalar(_, TScalarStyle::Plain, _, Some(tag)) if tag.handle == "!" => {
                return Err(SyntaxError::new(UNQUOTED_INDICATOR, source));
            }
            Event::Scalar(text, style, anchor, _) => (convert_scalar(text, style), anchor),
            Event::SequenceStart(anchor, _) => {
                (NodeValue::List(self.read_items(depth + 1)?), anchor)
            }
            Event::MappingStart(anchor, _) => (
                NodeValue::Map(self.read_fields(depth + 1, &mut source)?),
                anchor,
            ),
            Event::Alias(anchor) => (self.expand_alias(anchor, source)?, 0),
            _ => return Ok(None),
        };
        let node = Node { value, source };
        if anchor > 0 {
            self.anchors.insert(anchor, node.clone());
        }
        Ok(Some(node))
    }

    /// Reads the value of `key`, or a list item if `key` is `None`.
    fn read_value(
        &mut self,
        key: Option<&Node<'a>>,
        depth: usize,
    ) -> Result<Option<Node<'a>>, SyntaxError<'a>> {
        match self.read_node(depth)? {
            Some(node) if self.is_plain_scalar => resolve_trailing_hash(key, node).map(Some),
            node => Ok(node),
        }
    }

    fn read_items(&mut self, depth: usize) -> Result<Vec<Node<'a>>, SyntaxError<'a>> {
        let mut items = Vec::new();
        while let Some(item) = self.read_value(None, depth)? {
            self.has_blank_item |= item.is_blank();
            items.push(item);
        }
        Ok(items)
    }

    /// Reads a map, and moves `start` to its first key. The parser reports the first colon instead.
    fn read_fields(
        &mut self,
        depth: usize,
        start: &mut &'a str,
    ) -> Result<Vec<Field<'a>>, SyntaxError<'a>> {
        let mut fields = Vec::new();
        let mut merged_fields = Vec::new();
        let mut names = HashSet::default();
        while let Some(key) = self.read_node(depth)?
            && let Some(node) = self.read_value(Some(&key), depth)?
        {
            *start = std::cmp::max_by_key(*start, key.source, |source| source.len());
            let name = key.as_str().unwrap_or_default();
            if name == "<<" {
                merged_fields.extend(node.as_items().iter().flat_map(Node::as_fields).cloned());
            } else if names.insert(name.to_owned()) {
                fields.push((name.to_owned().into(), node));
            } else {
                let reason = format!("duplicate key `{name}`; a list item must start with `- `");
                return Err(SyntaxError::new(reason, key.source));
            }
        }
        // The map's own keys override merged keys, and an earlier merged map overrides a later one.
        merged_fields.retain(|(name, _)| names.insert(name.to_string()));
        fields.splice(..0, merged_fields);
        Ok(fields)
    }

    fn expand_alias(
        &mut self,
        anchor: usize,
        source: &'a str,
    ) -> Result<NodeValue<'a>, SyntaxError<'a>> {
        let Some(node) = self.anchors.get(&anchor) else {
            return Err(SyntaxError::new(
                "an alias refers to a value that contains it",
                source,
            ));
        };
        self.used_anchors.insert(anchor);
        self.alias_bytes += estimate_size(node);
        if self.alias_bytes > MAX_ALIAS_BYTES {
            return Err(SyntaxError::new(ALIAS_LIMIT_EXCEEDED, source));
        }
        Ok(node.value.clone())
    }

    /// Rejects a scalar with an unused anchor, which is how YAML parses `&mut is not allowed`.
    fn check_unused_anchors(&self) -> Result<(), SyntaxError<'a>> {
        self.anchors
            .iter()
            .filter(|(anchor, node)| node.as_str().is_some() && !self.used_anchors.contains(anchor))
            .map(|(_, node)| node.source)
            .max_by_key(|source| source.len())
            .map_or(Ok(()), |source| {
                Err(SyntaxError::new(UNQUOTED_INDICATOR, source))
            })
    }

    fn read_event(&mut self) -> Result<(Event, &'a str), SyntaxError<'a>> {
        loop {
            match self.parser.next_token() {
                Ok((Event::StreamStart | Event::DocumentStart | Event::DocumentEnd, _)) => {}
                Ok((event, marker)) => return Ok((event, self.get_suffix(&marker))),
                Err(error) => {
                    let mut reason = error.info().to_owned();
                    if reason.starts_with("mapping values are not allowed") {
                        reason += "; quote text that contains `: `";
                    }
                    return Err(SyntaxError::new(reason, self.get_suffix(error.marker())));
                }
            }
        }
    }

    /// Returns the suffix of the input that starts at `marker`.
    fn get_suffix(&self, marker: &Marker) -> &'a str {
        let line_start = self.line_starts.get(marker.line().saturating_sub(1));
        let mut chars = line_start.map_or("", |&start| &self.text[start..]).chars();
        if let Some(last_skipped) = marker.col().checked_sub(1) {
            chars.nth(last_skipped);
        }
        chars.as_str()
    }
}

fn convert_scalar<'a>(text: String, style: TScalarStyle) -> NodeValue<'a> {
    match text.as_str() {
        _ if style != TScalarStyle::Plain => NodeValue::Text(text.into()),
        "" | "~" | "null" | "Null" | "NULL" => NodeValue::Null,
        "true" | "false" => NodeValue::Literal(text.into()),
        _ if text.parse::<f64>().is_ok() => NodeValue::Literal(text.into()),
        _ => NodeValue::Text(text.into()),
    }
}

/// Returns the approximate number of bytes that a copy of `node` allocates.
fn estimate_size(node: &Node<'_>) -> usize {
    size_of::<Node<'_>>()
        + node.as_str().map_or(0, str::len)
        + node
            .iter_children()
            .map(|(_, child)| estimate_size(child))
            .sum::<usize>()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn scalars_keep_their_source_spelling() {
        let text = "title: \"Fix expr: #1\"\npr: #12\nv: 1.10\nmsg: argument #1 of é # why\n\
                    n: no #comment\nempty:\n";
        let root = parse_yaml(text).unwrap().remove(0);
        let values: Vec<_> = root
            .as_fields()
            .iter()
            .map(|(_, node)| node.as_str())
            .collect();
        let expected = ["Fix expr: #1", "#12", "1.10", "argument #1 of é", "no"].map(Some);
        assert_eq!(values, [&expected[..], &[None]].concat());
    }

    #[test]
    fn merge_keys_are_overridden_by_explicit_keys() {
        let root = parse_yaml("a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}")
            .unwrap()
            .remove(0);
        assert_eq!(
            root.get_field("d").unwrap().to_json(),
            json!({ "b": 1, "c": 3 })
        );
    }

    #[test]
    fn alias_expansion_is_limited() {
        let mut text = format!("k0: &a0 {}\n", "x".repeat(100_000));
        for level in 1..12 {
            text += &format!(
                "k{level}: &a{level} [{}]\n",
                format!("*a{},", level - 1).repeat(9)
            );
        }
        assert_eq!(parse_yaml(&text).unwrap_err().reason, ALIAS_LIMIT_EXCEEDED);
    }
}
