//! The site as a list of files that can be rendered independently. The output directory, the
//! bundles and the preview server all use it, and none of them keeps every page in memory.

mod anchors;
mod export;
mod feeds;
mod fingerprint;
mod hosts;
mod links;
mod lists;
mod menu;
mod outputs;
mod routes;
mod summary;
mod views;

use std::hash::Hash;

use serde::Serialize;

pub use self::{
    hosts::check_host_limits,
    outputs::{OutputFile, OutputIndex},
    routes::SiteFile,
};
use self::{
    links::Links,
    menu::Menus,
    routes::Route,
    views::{PageContext, PageMetadata, SiteView, TemplateVariables},
};
use crate::{
    catalog::{Catalog, CatalogEntry},
    diagnostic::{Diagnostic, Result},
    fingerprint::Fingerprint,
    settings::Settings,
    theme::Theme,
};

pub struct Site {
    pub catalog: Catalog,
    pub settings: Settings,
    /// The files whose paths are known in advance. [`Self::collect_outputs`] adds the search index.
    pub files: Vec<SiteFile>,
    links: Links,
    output_target: OutputTarget,
    theme: Theme,
}

/// How the site will be served.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputTarget {
    Hosted,
    /// Served on loopback, from the root.
    Preview,
    /// Like `Preview`, with the draft explanations applied.
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    Review,
    /// Opened over `file://`, with no server.
    Offline,
}

pub struct RenderedFile {
    pub fingerprint: Fingerprint,
    pub bytes: Vec<u8>,
}

impl Site {
    pub fn new(
        catalog: Catalog,
        mut settings: Settings,
        mut theme: Theme,
        output_target: OutputTarget,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        if output_target == OutputTarget::Offline {
            settings.clean_urls = false;
        }
        let mut files = routes::list_files(&catalog, &settings, &theme.assets, output_target)?;
        let links = Links::resolve(
            &catalog,
            settings.config_path.as_deref(),
            &mut files,
            warnings,
        );
        let menus = Menus::new(&catalog, &settings, &files, output_target, warnings);
        theme.set_site(&SiteView::new(
            &catalog,
            &settings,
            &theme.assets,
            menus,
            output_target,
        ));
        Ok(Self {
            catalog,
            settings,
            files,
            links,
            output_target,
            theme,
        })
    }

    pub fn render(&self, file: &SiteFile) -> Result<Vec<u8>> {
        Ok(self
            .render_if_changed(file, None)?
            .map(|rendered| rendered.bytes)
            .unwrap_or_default())
    }

    /// Returns `None`, without rendering a page, if the file's fingerprint equals `known`.
    fn render_if_changed(
        &self,
        file: &SiteFile,
        known: Option<Fingerprint>,
    ) -> Result<Option<RenderedFile>> {
        let context = PageContext::new(self, file);
        let renderer = PageRenderer {
            theme: &self.theme,
            known,
        };
        let bytes = match file.route {
            Route::Home => return renderer.render_view("home.html", context.build_home_page()),
            Route::Search => {
                return renderer
                    .render_metadata("search.html", context.build_utility_head("search"));
            }
            Route::Go => {
                return renderer.render_metadata("go.html", context.build_utility_head("go"));
            }
            Route::NotFound => {
                return renderer
                    .render_metadata("404.html", context.build_utility_head("not_found"));
            }
            Route::Entry(CatalogEntry::Record(index)) => {
                return renderer.render_view("record.html", context.build_record_page(index));
            }
            Route::Entry(CatalogEntry::Note(index)) => {
                return renderer.render_view("note.html", context.build_note_page(index));
            }
            Route::Redirect(entry) => {
                return renderer.render_view("redirect.html", context.build_redirect_page(entry));
            }
            Route::RedirectToList(list, index) => {
                return renderer.render_view(
                    "redirect.html",
                    context.build_list_redirect_page(list, index),
                );
            }
            Route::Removed => {
                return renderer.render_view("removed.html", context.build_removed_page(false));
            }
            Route::Unavailable => {
                return renderer.render_view("removed.html", context.build_removed_page(true));
            }
            Route::List(list, index) => {
                return renderer.render_view("list.html", context.build_list_page(list, index));
            }
            Route::Directory(kind, index) => {
                return renderer
                    .render_view("directory.html", context.build_directory_page(kind, index));
            }
            Route::Static(index) => self.theme.assets.files[index].bytes.to_vec(),
            Route::Attachment(index) => self.catalog.attachments[index].bytes.to_vec(),
            Route::Feed(feed) => feeds::render_feed(feed, self).into_bytes(),
            Route::Export(part) => export::serialize_part(part, &self.catalog),
            Route::Headers => hosts::format_headers_file(&self.settings).into_bytes(),
            Route::Empty => Vec::new(),
        };
        Ok(RenderedFile::from_changed_bytes(bytes, known))
    }

    /// Iterates over one page of each kind, to detect template errors without rendering all pages.
    pub fn iter_sample_pages(&self) -> impl Iterator<Item = &SiteFile> {
        let mut seen = foldhash::HashSet::default();
        self.files.iter().filter(move |file| {
            file.is_page()
                && seen.insert((
                    std::mem::discriminant(&file.route),
                    matches!(file.route, Route::Entry(CatalogEntry::Note(_))),
                ))
        })
    }
}

impl RenderedFile {
    /// Returns `None` if the fingerprint of `bytes` equals `known`.
    pub fn from_changed_bytes(bytes: Vec<u8>, known: Option<Fingerprint>) -> Option<Self> {
        let fingerprint = Fingerprint::from_value(&bytes);
        (known != Some(fingerprint)).then_some(Self { fingerprint, bytes })
    }
}

struct PageRenderer<'a> {
    theme: &'a Theme,
    known: Option<Fingerprint>,
}

impl PageRenderer<'_> {
    /// Passes `view` under the name of the template: `record.html` receives it as `record`.
    fn render_view(
        &self,
        template: &'static str,
        (head, view): (PageMetadata<'_>, impl Serialize + Hash),
    ) -> Result<Option<RenderedFile>> {
        self.render_template(
            template,
            &TemplateVariables {
                head,
                view: Some((template.trim_end_matches(".html"), view)),
            },
        )
    }

    fn render_metadata(
        &self,
        template: &'static str,
        head: PageMetadata<'_>,
    ) -> Result<Option<RenderedFile>> {
        self.render_template(template, &TemplateVariables::<()> { head, view: None })
    }

    fn render_template(
        &self,
        template: &'static str,
        variables: &TemplateVariables<'_, impl Serialize + Hash>,
    ) -> Result<Option<RenderedFile>> {
        let fingerprint = self.theme.compute_fingerprint(&(template, variables));
        if self.known == Some(fingerprint) {
            return Ok(None);
        }
        Ok(Some(RenderedFile {
            fingerprint,
            bytes: self
                .theme
                .render_page(template, &variables.head.root, variables)?,
        }))
    }
}
