//! `faultbook check`: reports the diagnostics of a build without writing any file.

use rayon::prelude::*;

use super::{Project, Report};
use crate::{catalog::Selection, diagnostic::Result, progress::Progress, site::OutputTarget};

impl Project {
    /// Reports every problem in the inputs and the theme, and compares them with the source if it
    /// is available. Writes no files.
    pub fn check(&self, progress: &dyn Progress) -> Result<Report> {
        #[cfg_attr(not(feature = "scan"), expect(unused_mut))]
        let mut assembled =
            self.assemble_site(OutputTarget::Hosted, &Selection::default(), progress)?;
        #[cfg(feature = "scan")]
        {
            progress.start_stage("source", 0);
            let diagnostics = super::drafts::check_against_source(&assembled);
            assembled.diagnostics.extend(diagnostics);
            if assembled
                .diagnostics
                .iter()
                .any(|diagnostic| self.is_fatal(diagnostic))
            {
                let diagnostics = assembled.diagnostics;
                return Err(crate::diagnostic::Error { diagnostics });
            }
        }
        let site = &assembled.site;
        // The built-in templates can render any record, but a custom one can fail on a single page.
        if self.settings.theme.is_some() {
            progress.start_stage("render", site.files.len());
            site.files
                .par_iter()
                .try_for_each(|file| site.render(file).map(|_| progress.complete_step()))
                .map_err(|error| error.with_earlier_diagnostics(&assembled.diagnostics))?;
        }
        let explained_count = site
            .catalog
            .records
            .iter()
            .filter(|record| record.is_explained())
            .count();
        Ok(Report {
            explained_count: Some(explained_count),
            ..assembled.into_report()
        })
    }
}
