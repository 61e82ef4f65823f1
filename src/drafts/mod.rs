//! Relates explanations to the source that they describe.
//!
//! ```text
//! repository → sites → context → prompt → command → names → front_matter     (draft)
//!                    ↘ staleness                                             (todo, confirm)
//! ```

mod command;
mod context;
mod front_matter;
mod names;
mod prompt;
mod repository;
mod site_urls;
mod sites;
mod staleness;

pub use self::{
    command::ModelCommand,
    context::{ContextFormat, ContextSources, ErrorContext},
    front_matter::{format_digest_field, format_draft, replace_digest_field},
    names::{check_explanations, verify_draft},
    prompt::{PromptTemplate, append_rejection, normalize_answer},
    repository::SourceRepository,
    site_urls::check_site_urls,
    sites::read_function_excerpt,
    staleness::{compute_context_digest, describe_changes},
};
