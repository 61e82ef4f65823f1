//! Builds the syntax tree of a file with the grammar of its language.

use std::sync::OnceLock;

use regex::bytes::Regex;
use tree_sitter::{Parser, Tree};

use crate::scan::languages::{LanguageFeature, SourceLanguage};

pub struct TreeBuilder {
    language: &'static SourceLanguage,
    /// The pattern and the filler of each mask, compiled on first use.
    masks: OnceLock<Vec<(Regex, &'static str)>>,
}

impl TreeBuilder {
    pub fn new(language: &'static SourceLanguage) -> Self {
        Self {
            language,
            masks: OnceLock::new(),
        }
    }

    /// Parses `source`. Masks keep every offset, so the nodes always refer to `source`.
    pub fn build_tree(&self, source: &str) -> Tree {
        let tree = self.parse_bytes(source.as_bytes());
        let masked = tree
            .root_node()
            .has_error()
            .then(|| self.apply_masks(source));
        match masked.filter(|masked| masked != source.as_bytes()) {
            Some(masked) => self.parse_bytes(&masked),
            None => tree,
        }
    }

    fn parse_bytes(&self, bytes: &[u8]) -> Tree {
        let mut parser = Parser::new();
        parser
            .set_language(&(self.language.grammar)())
            .expect("the grammar's ABI version is supported by tree-sitter");
        parser
            .parse(bytes, None)
            .expect("the parser has a language and no cancellation callback")
    }

    fn apply_masks(&self, source: &str) -> Vec<u8> {
        let mut bytes = source.as_bytes().to_vec();
        for (pattern, filler) in self.masks.get_or_init(|| compile_masks(self.language)) {
            let matches = pattern.captures_iter(source.as_bytes());
            for group in matches.filter_map(|captures| captures.get(1)) {
                let replacements = bytes[group.range()].iter_mut().zip(filler.bytes().cycle());
                replacements.for_each(|(byte, replacement)| *byte = replacement);
            }
        }
        bytes
    }
}

fn compile_masks(language: &SourceLanguage) -> Vec<(Regex, &'static str)> {
    let masks = language.features.iter().flat_map(|feature| match feature {
        LanguageFeature::MaskedSyntax(masks) => *masks,
        _ => &[],
    });
    let compiled = masks.map(|mask| {
        let pattern = Regex::new(mask.pattern).expect("a mask is a valid regular expression");
        (pattern, mask.filler)
    });
    compiled.collect()
}
