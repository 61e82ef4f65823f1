//! Finds the unknown keys in `faultbook.toml`, and suggests corrections.

use serde::{
    Deserialize, Deserializer,
    de::{Error as _, Visitor, value::Error},
};
use toml::de::{DeTable, DeValue};

use super::schema::{
    ConfigFile, DocsTable, DraftTable, Import, Link, ReportSettings, ScanSettings, SearchTable,
    TrackerTemplates, TranslationTable,
};
use crate::{diagnostic::Problem, text};

type FieldNames = &'static [&'static str];

/// Returns the byte offset and the problem for each unknown key in `root_table` and its subtables.
pub fn find_unknown_keys(root_table: &DeTable<'_>) -> Vec<(usize, Problem)> {
    let mut problems: Vec<_> =
        check_table_keys(root_table, get_field_names::<ConfigFile>()).collect();
    for (name, value) in root_table {
        let known_keys = match &**name.get_ref() {
            "docs" => get_field_names::<DocsTable>(),
            "draft" => get_field_names::<DraftTable>(),
            "import" => get_field_names::<Import>(),
            "nav" | "footer" => get_field_names::<Link>(),
            "reports" => get_field_names::<ReportSettings>(),
            "scan" => get_field_names::<ScanSettings>(),
            "search" => get_field_names::<SearchTable>(),
            "tracker" => get_field_names::<TrackerTemplates>(),
            "translations" => get_field_names::<TranslationTable>(),
            _ => continue,
        };
        let values = match value.get_ref() {
            DeValue::Array(items) => items,
            _ => std::slice::from_ref(value),
        };
        let tables = values.iter().filter_map(|value| value.get_ref().as_table());
        problems.extend(tables.flat_map(|table| check_table_keys(table, known_keys)));
    }
    problems
}

fn check_table_keys(
    table: &DeTable<'_>,
    known_keys: FieldNames,
) -> impl Iterator<Item = (usize, Problem)> {
    table
        .keys()
        .filter(move |key| !known_keys.contains(&&**key.get_ref()))
        .map(move |key| {
            (
                key.span().start,
                describe_unknown_key(key.get_ref(), known_keys),
            )
        })
}

fn describe_unknown_key(key: &str, known_keys: FieldNames) -> Problem {
    let suggestion = match text::find_similar_name(key, known_keys) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("expected one of: {}", known_keys.join(", ")),
    };
    Problem::UnknownSetting {
        key: key.to_owned(),
        suggestion,
    }
}

/// Returns the field names of the struct `T`. serde exposes them only to a deserializer.
fn get_field_names<'a, T: Deserialize<'a>>() -> FieldNames {
    let mut field_names: FieldNames = &[];
    _ = T::deserialize(FieldNameRecorder(&mut field_names));
    field_names
}

/// A deserializer that stores the field names of a struct and then fails.
struct FieldNameRecorder<'k>(&'k mut FieldNames);

impl<'a> Deserializer<'a> for FieldNameRecorder<'_> {
    type Error = Error;

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &str,
        field_names: FieldNames,
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = field_names;
        self.deserialize_any(visitor)
    }

    fn deserialize_any<V: Visitor<'a>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("FieldNameRecorder cannot deserialize values"))
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
