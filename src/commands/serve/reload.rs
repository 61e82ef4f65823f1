//! Reloads the site after each change, reading only the files that changed.
//!
//! The result always equals the site that a newly started server would load.

use std::panic::{self, AssertUnwindSafe};

use tokio::sync::watch::{Receiver, Sender};

use super::{
    state::PreviewState,
    watch::{InputChange, InputWatcher},
};
use crate::{
    catalog::Selection,
    commands::{AssembledSite, Project, Report},
    diagnostic::{Diagnostic, Problem, Result},
    load::InputCache,
    site::{OutputIndex, OutputTarget},
};

pub struct Reloader {
    project: Project,
    watcher: InputWatcher,
    file_cache: InputCache,
    state_sender: Sender<PreviewState>,
}

impl Reloader {
    pub fn new(project: Project) -> Result<Self> {
        Ok(Self {
            project,
            watcher: InputWatcher::new()?,
            file_cache: InputCache::default(),
            state_sender: Sender::new(PreviewState::new()),
        })
    }

    pub fn subscribe_to_state(&self) -> Receiver<PreviewState> {
        self.state_sender.subscribe()
    }

    /// See [`InputWatcher::wait_for_change`].
    pub fn wait_for_change(&mut self) -> Option<InputChange> {
        self.watcher.wait_for_change()
    }

    /// Loads the site after `change`, and publishes the site or the errors to the request handlers.
    pub fn reload_site(&mut self, change: InputChange) -> Result<Report> {
        match change {
            InputChange::Files(names) => self.file_cache.invalidate_files(&names),
            InputChange::All => self.file_cache = InputCache::default(),
        }
        self.run_attempt(Self::load_site)
    }

    /// Calls `load` and publishes its result. A panic in `load` counts as a failed attempt.
    fn run_attempt(
        &mut self,
        load: impl FnOnce(&mut Self) -> Result<(OutputIndex, Report)>,
    ) -> Result<Report> {
        let result = panic::catch_unwind(AssertUnwindSafe(|| load(self))).unwrap_or_else(|_| {
            // The panic may have interrupted an update of the cache.
            self.file_cache = InputCache::default();
            Err(describe_panic("load", "the site").into())
        });
        // The previous site is freed after the channel's lock is released, when this copy drops.
        let previous_state = self.state_sender.borrow().clone();
        let (state, result) = match result {
            Ok((site, report)) => (
                previous_state.with_site(site, &report.diagnostics),
                Ok(report),
            ),
            Err(error) => (previous_state.with_failure(&error), Err(error)),
        };
        self.state_sender.send_replace(state);
        result
    }

    fn load_site(&mut self) -> Result<(OutputIndex, Report)> {
        let Self {
            project,
            watcher,
            file_cache,
            ..
        } = self;
        // The inputs are watched even if the configuration is invalid, so that a fix is detected.
        let open_result = Project::open(project.options.clone()).map(|opened| *project = opened);
        open_result.and(watcher.update_watches(&project.settings))?;
        rayon::scope(|_| {
            let AssembledSite {
                site, diagnostics, ..
            } = project.assemble_with_cache(
                Some(file_cache),
                OutputTarget::Review,
                &Selection::default(),
                &(),
            )?;
            site.iter_sample_pages()
                .try_for_each(|file| site.render(file).map(drop))?;
            let report = Report::from_site(&site, diagnostics);
            Ok((OutputIndex::new(site), report))
        })
    }
}

/// Describes a panic that occurred while performing `action` on `path`. The panic hook has already
/// printed its message and location.
pub fn describe_panic(action: &'static str, path: &str) -> Diagnostic {
    let reason = "faultbook panicked, which is a bug; the terminal shows the panic message";
    let problem = Problem::Io {
        action,
        path: path.to_owned(),
        reason: reason.to_owned(),
    };
    let hint = "report the panic message and the input that causes it; the server is still running";
    Diagnostic::from(problem).with_hint(hint.to_owned())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::settings::Options;

    #[test]
    fn panic_during_reload_keeps_the_previous_site_and_later_reloads_succeed() {
        let directory = tempfile::tempdir().unwrap();
        let input = directory.path().join("a.json");
        fs::write(&input, r#"{"repo": "a/b", "errorMessage": "disk full"}"#).unwrap();
        let project = Project::open(Options {
            inputs: vec![input],
            ..Options::default()
        })
        .unwrap();
        let mut reloader = Reloader::new(project).unwrap();
        let receiver = reloader.subscribe_to_state();
        reloader.reload_site(InputChange::All).unwrap();
        let first_attempt = receiver.borrow().attempt;

        reloader
            .run_attempt(|_| rayon::scope(|_| panic!("test panic")))
            .unwrap_err();
        let state = receiver.borrow().clone();
        assert_eq!(
            (state.attempt, state.site_attempt),
            (first_attempt + 1, first_attempt)
        );
        assert!(state.site.is_some() && state.errors[0].message.contains("panicked"));
        assert!(state.errors[0].hint.contains("report the panic"));

        assert_eq!(
            reloader.reload_site(InputChange::All).unwrap().record_count,
            1
        );
        let state = receiver.borrow().clone();
        assert_eq!(
            (state.site_attempt, state.errors.len()),
            (first_attempt + 2, 0)
        );
    }
}
