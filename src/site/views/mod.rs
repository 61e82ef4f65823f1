//! The views: the typed variables that templates receive. They are the public interface for themes,
//! and `docs/themes.md` lists their fields.
//!
//! A view is cheap to build, because its HTML is rendered only when it is serialized for Tera. The
//! hash of a view therefore shows whether a page has changed before the page is rendered.

mod article;
mod changes;
mod context;
mod details;
mod directory;
mod error_row;
mod head;
mod history;
mod home;
mod html;
mod issues;
mod list;
mod manual;
mod markdown;
mod note;
mod note_row;
mod pager;
mod prose;
mod record;
mod report_chart;
mod reports;
mod site;
mod source;
mod stub;

use serde::{Serialize, Serializer, ser::SerializeStruct};

pub use self::{head::PageMetadata, site::SiteView};
use super::{OutputTarget, Site, SiteFile, links::Links, lists::GroupKind, routes::Route};
use crate::{
    catalog::Catalog,
    labels::Labels,
    markup::IssueLinkContext,
    paths::{self, Linker},
    settings::Settings,
    theme::Templates,
};

/// Builds the views of the page `file`.
pub struct PageContext<'a> {
    catalog: &'a Catalog,
    settings: &'a Settings,
    labels: &'a Labels,
    links: &'a Links,
    templates: &'a Templates,
    output_target: OutputTarget,
    file: &'a SiteFile,
    /// Converts site paths to URLs that are relative to `file`.
    linker: Linker<'a>,
}

/// The variables of one page: `head` as `page`, and the optional `view` under the given name.
#[derive(Hash)]
pub struct TemplateVariables<'a, View> {
    pub head: PageMetadata<'a>,
    pub view: Option<(&'static str, View)>,
}

impl<View: Serialize> Serialize for TemplateVariables<'_, View> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut variables = serializer.serialize_struct("Variables", 2)?;
        variables.serialize_field("page", &self.head)?;
        if let Some((name, view)) = &self.view {
            variables.serialize_field(name, view)?;
        }
        variables.end()
    }
}

#[derive(Serialize, Hash)]
pub struct LinkView<'a> {
    title: &'a str,
    url: String,
}

impl<'a> PageContext<'a> {
    pub fn new(site: &'a Site, file: &'a SiteFile) -> Self {
        let settings = &site.settings;
        // A host serves the 404 page under any path, so its links must be absolute.
        let linker = match (file.route, &settings.base_url) {
            (Route::NotFound, Some(base_url)) if site.output_target == OutputTarget::Hosted => {
                Linker::from_root(base_url.path(), settings.clean_urls)
            }
            (Route::NotFound, _) => Linker::from_root("/", settings.clean_urls),
            _ => Linker::from_page(&file.path, settings.clean_urls),
        };
        Self {
            catalog: &site.catalog,
            settings,
            labels: &settings.labels,
            links: &site.links,
            templates: site.theme.templates(),
            output_target: site.output_target,
            file,
            linker,
        }
    }

    fn build_link(&self, title: &'a str, path: &str) -> LinkView<'a> {
        LinkView {
            title,
            url: self.linker.build_link(path),
        }
    }

    /// Returns a link to the index page of all groups of `kind`.
    fn build_section_link(&self, kind: GroupKind) -> LinkView<'a> {
        let section = kind.get_section(self.catalog);
        self.build_link(self.labels.get_label(section.label), section.path)
    }

    /// Returns a link to the list page of a record's repository, tag or family `name`. The link
    /// leads to the home page if only unlisted records have that name, so that there is no list.
    fn build_group_link(&self, kind: GroupKind, name: &'a str) -> LinkView<'a> {
        let group = kind.get_groups(self.catalog).find_by_name(name);
        self.build_link(name, group.map_or(paths::HOME, |group| &group.path))
    }

    /// Returns one link for each distinct tag page. Tags that differ only in case share a page, and
    /// tags that only unlisted pages have are skipped.
    fn build_tag_links(&self, tags: &'a [String]) -> Vec<LinkView<'a>> {
        let mut links: Vec<LinkView<'a>> = Vec::with_capacity(tags.len());
        for tag in tags {
            let Some(group) = self.catalog.tags.find_by_name(tag) else {
                continue;
            };
            let link = self.build_link(tag, &group.path);
            if links
                .iter()
                .all(|earlier_link| earlier_link.url != link.url)
            {
                links.push(link);
            }
        }
        links
    }

    /// Returns the absolute URL of `path`, or `None` if `base_url` is not configured.
    fn build_absolute_url(&self, path: &str) -> Option<String> {
        let base_url = self.settings.base_url.as_ref()?;
        Some(Linker::from_root(base_url.as_str(), self.settings.clean_urls).build_link(path))
    }

    /// Returns the context in which `#12` and similar references link to the tracker of `repo`.
    fn build_references(&self, repo: Option<&'a str>) -> IssueLinkContext<'a> {
        IssueLinkContext {
            repo,
            tracker: Some(&self.settings.tracker),
        }
    }

    /// Returns whether `repo` is the site's only repository, whose name rows need not repeat.
    fn is_only_repo(&self, repo: &str) -> bool {
        self.catalog
            .get_single_repo()
            .is_some_and(|group| group.name == repo)
    }
}
