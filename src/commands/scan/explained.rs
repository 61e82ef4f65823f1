//! Finds the records that have an explanation, which a scan must not delete.

use foldhash::HashSet;

use crate::{
    load::{self, Explanation},
    model::normalize_name,
    settings::Settings,
};

/// The normalized names in the `explains` fields of a project, including those of drafts.
pub struct ExplainedNames(HashSet<String>);

impl ExplainedNames {
    /// Reads all inputs. Their diagnostics are left to the next build.
    pub fn load(settings: &Settings) -> Self {
        let inputs = load::load_inputs(settings, None, &());
        let explanations = inputs.explanations.iter().chain(&inputs.draft_explanations);
        let names = explanations.flat_map(Explanation::iter_target_names);
        Self(
            names
                .map(|name| normalize_name(name).into_owned())
                .collect(),
        )
    }

    pub fn contains_name(&self, name: &str) -> bool {
        self.0.contains(&*normalize_name(name))
    }
}
