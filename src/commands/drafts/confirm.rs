//! `faultbook confirm`: records that explanations describe the current source.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use super::DraftWorkspace;
use crate::{
    commands::Project,
    diagnostic::{Diagnostic, IoContext, Problem, Result},
    drafts,
    model::Record,
    output,
    progress::Progress,
};

impl Project {
    /// Updates `contextDigest` in each file that explains an error in `names`, and returns the
    /// paths of those files. If one of them cannot be updated, none is.
    pub fn confirm_explanations(
        &self,
        names: &[String],
        progress: &dyn Progress,
    ) -> Result<Vec<PathBuf>> {
        let workspace = DraftWorkspace::open(self, progress)?;
        let mut pairs = workspace.assembled.pair_explanations();
        pairs.extend(workspace.assembled.pair_drafts());
        let pairs = Vec::from_iter(
            pairs
                .into_iter()
                .map(|(index, explanation)| (index, &*explanation.get_origin().file)),
        );
        let mut texts = BTreeMap::new();
        for index in workspace.find_records(names)? {
            let id = &workspace.get_record(index).id;
            let mut paths = pairs.iter().filter(|pair| pair.0 == index).peekable();
            if paths.peek().is_none() {
                return Err(report_failure(id, "no file has it in `explains`").into());
            }
            for &(_, path) in paths {
                let explained = pairs.iter().filter(|pair| pair.1 == path);
                let records = Vec::from_iter(explained.map(|pair| workspace.get_record(pair.0)));
                texts.insert(path, workspace.update_digest(id, path, &records)?);
            }
        }
        for (path, text) in &texts {
            output::replace_file(path, |writer| {
                writer
                    .write_all(text.as_bytes())
                    .with_io_context("write", path)
            })?;
        }
        Ok(texts.into_keys().map(Path::to_owned).collect())
    }
}

impl DraftWorkspace<'_> {
    /// Returns the text of the file at `path` with the current digest of `records`.
    fn update_digest(&self, id: &str, path: &Path, records: &[&Record]) -> Result<String> {
        let repository = self.repository.as_ref();
        let digest = repository
            .and_then(|repository| drafts::compute_context_digest(records, repository))
            .ok_or_else(|| report_failure(id, "the code that raises it is not in the source"))?;
        let text = fs::read_to_string(path).with_io_context("read", path)?;
        let is_markdown = path
            .extension()
            .is_some_and(|extension| extension == "md" || extension == "markdown");
        let edited = drafts::replace_digest_field(&text, &digest).filter(|_| is_markdown);
        edited.ok_or_else(|| {
            let reason = format!("{} is not Markdown with YAML front matter", path.display());
            let json = serde_json::json!(digest);
            let hint = format!("set its field `contextDigest` to {json}");
            report_failure(id, &reason).with_hint(hint).into()
        })
    }
}

fn report_failure(id: &str, reason: &str) -> Diagnostic {
    let (id, reason) = (id.to_owned(), reason.to_owned());
    Problem::CannotConfirm { id, reason }.into()
}
