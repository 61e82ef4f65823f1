//! Reduces a context to a size budget, and counts what it removes.

use serde::Serialize;

use super::{ContextFormat, ErrorContext};
use crate::diagnostic::{Problem, Result};

/// The locations may be this many times as large as any other list.
const LOCATION_WEIGHT: usize = 3;

impl ErrorContext<'_> {
    /// Removes the least relevant items until the context has at most `max_bytes` in `format`.
    /// Fails if the facts of the record and of its first location exceed that size.
    pub fn fit_to_budget(&mut self, format: ContextFormat, max_bytes: usize) -> Result<()> {
        loop {
            let size = self.serialize_as(format).len();
            if size <= max_bytes {
                return Ok(());
            }
            if !self.reduce_largest_list() {
                let id = self.id.to_owned();
                return Err(Problem::ContextTooLarge {
                    id,
                    size,
                    max_bytes,
                }
                .into());
            }
        }
    }

    /// Returns false if nothing can be removed.
    fn reduce_largest_list(&mut self) -> bool {
        let mut sizes = [
            ("locations", measure_size(&self.locations) / LOCATION_WEIGHT),
            ("callers", measure_size(&self.callers)),
            ("tests", measure_size(&self.tests)),
            ("manual", measure_size(&self.manual)),
            ("changes", measure_size(&self.changes)),
            ("reports", measure_size(&self.reports)),
            ("causes", measure_size(&self.causes)),
            ("explanation", measure_size(&self.explanation)),
        ];
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        sizes.into_iter().any(|(name, _)| self.reduce_list(name))
    }

    /// Removes the last item of the list `name`. The first location is shortened instead.
    fn reduce_list(&mut self, name: &'static str) -> bool {
        let is_removed = match name {
            "locations" if self.locations.len() == 1 => return self.shorten_first_location(),
            "locations" => self.locations.pop().is_some(),
            "callers" => self.callers.pop().is_some(),
            "tests" => self.tests.pop().is_some(),
            "manual" => self.manual.pop().is_some(),
            "changes" => self.changes.pop().is_some(),
            "reports" => self.reports.pop().is_some(),
            "causes" => self.causes.pop().is_some(),
            _ => self.explanation.pop().is_some(),
        };
        if is_removed {
            *self.omitted.entry(name).or_default() += 1;
        }
        is_removed
    }

    fn shorten_first_location(&mut self) -> bool {
        let location = &mut self.locations[0];
        let source = location.source.as_mut();
        source.is_some_and(|source| source.halve(location.line_number))
    }
}

fn measure_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}
