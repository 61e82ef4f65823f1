//! `faultbook draft`: has a command write explanations, verifies them, and saves them as drafts.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
    time::Duration,
};

use super::DraftWorkspace;
use crate::{
    commands::{Project, new},
    diagnostic::{Diagnostic, Error, IoContext, Location, Problem, Result},
    drafts::{self, ContextFormat, ErrorContext, ModelCommand, PromptTemplate},
    load,
    model::{ManualPage, Record},
    progress::Progress,
};

/// An invalid answer is retried once.
const MAX_ATTEMPT_COUNT: usize = 2;
const MAX_MODEL_NAME_BYTES: usize = 200;

/// The errors to draft explanations for.
#[derive(Debug, Clone)]
pub struct DraftSelection {
    /// Ids, codes or slugs.
    pub names: Vec<String>,
    /// The number of most reported unexplained errors to add. Errors that already have a draft are
    /// counted, so repeating an interrupted run completes the same set.
    pub top_count: usize,
    /// A prompt template. It overrides the setting `draft.prompt`.
    pub prompt: Option<PathBuf>,
    /// The size budget of each context.
    pub max_context_bytes: usize,
}

/// How to run the model.
#[derive(Debug, Clone)]
pub struct DraftOptions {
    /// The command that reads a prompt and prints an explanation.
    pub command: ModelCommand,
    /// The value of `generatedBy`. The default is the file name of the program.
    pub generated_by: Option<String>,
    /// The maximum number of concurrent commands.
    pub job_count: NonZeroUsize,
    /// The time limit of each run of the command.
    pub timeout: Duration,
}

/// The result for one error.
#[derive(Debug, Clone)]
pub enum DraftOutcome {
    /// The draft was saved at this path.
    Saved(PathBuf),
    /// The command failed, or its output was rejected twice.
    Failed(Vec<Diagnostic>),
}

/// The errors that a [`DraftSelection`] selects, and everything that their prompts require.
pub struct DraftRun<'a> {
    /// A diagnostic for the source and for each manual that cannot be read.
    pub warnings: Vec<Diagnostic>,
    /// The id of each selected error that already has an explanation or a draft, and that file.
    pub skipped: Vec<(String, PathBuf)>,
    workspace: DraftWorkspace<'a>,
    pending_indexes: Vec<usize>,
    manual_pages: Vec<ManualPage>,
    template: PromptTemplate,
    max_context_bytes: usize,
}

impl Project {
    /// Selects the errors to draft. No command is run and no file is written.
    pub fn prepare_drafts(
        &self,
        selection: &DraftSelection,
        progress: &dyn Progress,
    ) -> Result<DraftRun<'_>> {
        let prompt_path = selection.prompt.as_ref();
        let template = PromptTemplate::read(prompt_path.or(self.settings.prompt.as_ref()))?;
        self.find_page_directory()?;
        let workspace = DraftWorkspace::open(self, progress)?;
        let mut indexes = workspace.find_records(&selection.names)?;
        let mut top_indexes = workspace.assembled.rank_records_by_reports();
        top_indexes.retain(|&index| !workspace.get_record(index).is_explained());
        top_indexes.truncate(selection.top_count);
        top_indexes.retain(|index| !indexes.contains(index));
        indexes.extend(top_indexes);

        let mut skipped = Vec::new();
        let mut pending_indexes = Vec::new();
        for (index, path) in indexes
            .iter()
            .zip(workspace.find_explanation_files(&indexes))
        {
            match path {
                Some(path) => skipped.push((workspace.get_record(*index).id.clone(), path.into())),
                None => pending_indexes.push(*index),
            }
        }
        let mut warnings = Vec::from_iter(workspace.report_missing_source(&pending_indexes));
        Ok(DraftRun {
            manual_pages: workspace.load_manual_pages(&pending_indexes, &mut warnings),
            warnings,
            skipped,
            workspace,
            pending_indexes,
            template,
            max_context_bytes: selection.max_context_bytes,
        })
    }

    /// Verifies `text`, an explanation file, and saves it as a draft for the error `name`.
    pub fn save_draft(&self, name: &str, text: &str, generated_by: &str) -> Result<PathBuf> {
        let workspace = DraftWorkspace::open(self, &())?;
        let index = workspace.find_record(name)?;
        if let [Some(path)] = workspace.find_explanation_files(&[index])[..] {
            let (id, path) = (name.to_owned(), path.display().to_string());
            return Err(Problem::AlreadyExplained { id, path }.into());
        }
        let manual_pages = workspace.load_manual_pages(&[index], &mut Vec::new());
        let context = ErrorContext::collect(index, &workspace.get_sources(&manual_pages));
        let draft = workspace.verify_answer(index, text, &context)?;
        workspace.write_draft(index, &draft, generated_by)
    }
}

impl DraftRun<'_> {
    /// Returns the number of errors that [`Self::run_command`] will draft.
    pub fn count_pending(&self) -> usize {
        self.pending_indexes.len()
    }

    /// Returns the prompts that [`Self::run_command`] would send first.
    pub fn render_prompts(&self) -> Result<Vec<String>> {
        let indexes = self.pending_indexes.iter();
        indexes
            .map(|&index| self.render_prompt(&mut self.collect_context(index)))
            .collect()
    }

    /// Drafts each pending error, and calls `on_outcome` with its id when it is finished. Fails if
    /// the program cannot be started, or if a prompt cannot be rendered or a file written.
    pub fn run_command(
        &self,
        options: &DraftOptions,
        on_outcome: impl Fn(&str, DraftOutcome) + Sync,
    ) -> Result<()> {
        let next_position = AtomicUsize::new(0);
        let run_jobs = || {
            let positions =
                std::iter::repeat_with(|| next_position.fetch_add(1, Ordering::Relaxed));
            for &index in positions.map_while(|position| self.pending_indexes.get(position)) {
                let outcome = self.draft_error(index, options).inspect_err(|_| {
                    next_position.store(self.pending_indexes.len(), Ordering::Relaxed);
                })?;
                on_outcome(&self.workspace.get_record(index).id, outcome);
            }
            Ok(())
        };
        // The jobs mostly wait, so they must not occupy the threads of rayon's pool.
        thread::scope(|scope| {
            let job_count = options.job_count.get().min(self.pending_indexes.len());
            let threads = Vec::from_iter((0..job_count).map(|_| scope.spawn(run_jobs)));
            let mut threads = threads.into_iter();
            threads.try_for_each(|thread| thread.join().expect("a draft job should not panic"))
        })
    }

    fn collect_context(&self, index: usize) -> ErrorContext<'_> {
        ErrorContext::collect(index, &self.workspace.get_sources(&self.manual_pages))
    }

    fn render_prompt(&self, context: &mut ErrorContext<'_>) -> Result<String> {
        context.fit_to_budget(ContextFormat::Markdown, self.max_context_bytes)?;
        let language = &self.workspace.project.settings.language;
        self.template.render(context, language)
    }

    fn draft_error(&self, index: usize, options: &DraftOptions) -> Result<DraftOutcome> {
        let (workspace, command) = (&self.workspace, &options.command);
        let id = workspace.get_record(index).id.clone();
        let mut context = self.collect_context(index);
        if let Err(error) = context.fit_to_budget(ContextFormat::Markdown, self.max_context_bytes) {
            return Ok(DraftOutcome::Failed(error.diagnostics));
        }
        let mut prompt = self.render_prompt(&mut context)?;
        let mut diagnostics = Vec::new();
        for _ in 0..MAX_ATTEMPT_COUNT {
            let result = command.run_with_input(prompt.clone(), options.timeout);
            let answer = match result.with_io_context("run", command.get_program_path())? {
                Ok(answer) => answer,
                Err(reason) => {
                    let problem = Problem::DraftCommandFailed { id, reason };
                    return Ok(DraftOutcome::Failed(vec![problem.into()]));
                }
            };
            match workspace.verify_answer(index, &answer, &context) {
                Ok(draft) => {
                    let name = options.generated_by.as_deref();
                    let name = name.unwrap_or(command.get_program_name());
                    return workspace
                        .write_draft(index, &draft, name)
                        .map(DraftOutcome::Saved);
                }
                Err(error) => diagnostics = error.diagnostics,
            }
            prompt = drafts::append_rejection(&prompt, &answer, &diagnostics);
        }
        diagnostics.push(Problem::DraftRejected { id }.into());
        Ok(DraftOutcome::Failed(diagnostics))
    }
}

impl DraftWorkspace<'_> {
    /// Returns the file that explains each of the records at `indexes`, which can be a draft.
    fn find_explanation_files(&self, indexes: &[usize]) -> Vec<Option<&Path>> {
        let drafts = self.assembled.pair_drafts();
        let find_file = |&index: &usize| {
            let record = self.get_record(index);
            if record.is_explained() {
                return Some(&**record.explained_in.last().unwrap_or(&record.origin.file));
            }
            let (_, draft) = drafts.iter().find(|(other, _)| *other == index)?;
            Some(&*draft.get_origin().file)
        };
        indexes.iter().map(find_file).collect()
    }

    /// Parses a model's `answer` for the record at `index`, and verifies the names in it.
    fn verify_answer(
        &self,
        index: usize,
        answer: &str,
        context: &ErrorContext<'_>,
    ) -> Result<Record> {
        let record = self.get_record(index);
        let text = drafts::normalize_answer(answer);
        let origin = Location::from_file_start(format!("<answer for {}>", record.id).as_ref());
        let draft = load::parse_draft(&text, origin)?;
        let diagnostics = drafts::verify_draft(
            (&draft, &text),
            record,
            context.list_urls(),
            self.repository.as_ref(),
            &self.project.settings,
        );
        match diagnostics.is_empty() {
            true => Ok(draft),
            false => Err(Error { diagnostics }),
        }
    }

    fn write_draft(&self, index: usize, draft: &Record, generated_by: &str) -> Result<PathBuf> {
        // Creating a file removes unlocked temporary files, including one that is not locked yet.
        static CREATION_LOCK: Mutex<()> = Mutex::new(());
        if generated_by.len() > MAX_MODEL_NAME_BYTES {
            let what = "the value of `generatedBy`".to_owned();
            let limit = format!("{MAX_MODEL_NAME_BYTES} bytes");
            return Err(Problem::LimitExceeded { what, limit }.into());
        }
        let record = self.get_record(index);
        let repository = self.repository.as_ref();
        let digest = repository.and_then(|it| drafts::compute_context_digest(&[record], it));
        let text = drafts::format_draft(record, draft, generated_by, digest.as_ref());
        let directory = self.project.find_page_directory()?;
        let _guard = CREATION_LOCK.lock().unwrap_or_else(PoisonError::into_inner);
        new::create_markdown_file(directory, &new::choose_file_stem(record), &text)
    }
}
