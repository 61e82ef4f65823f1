//! The path of every file in the site. All paths are relative to the site root.

mod inspect;
mod linker;
mod segment;

use std::path::Path;

#[cfg(feature = "scan")]
pub use self::segment::slugify_words;
use self::segment::{
    DIGEST_LENGTH, MAX_NAME_LENGTH, encode_page_name, encode_repo_directory, encode_segment,
};
pub use self::{
    inspect::*,
    linker::{Linker, list_candidate_files},
    segment::{is_windows_device, slugify_code, slugify_text},
};
use crate::text;

pub const HOME: &str = "index.html";
pub const SEARCH: &str = "search.html";
pub const GO: &str = "go.html";
pub const NOT_FOUND: &str = "404.html";
pub const REPOS: &str = "errors/index.html";
pub const NOTES: &str = "notes/index.html";
pub const GUIDES: &str = "guides/index.html";
pub const TAGS: &str = "tags/index.html";
pub const FAMILIES: &str = "families/index.html";
pub const CODES: &str = "codes/index.html";
pub const SITEMAP: &str = "sitemap.xml";
pub const FEED: &str = "feed.xml";
pub const ROBOTS: &str = "robots.txt";
pub const LLMS: &str = "llms.txt";
pub const NO_JEKYLL: &str = ".nojekyll";
pub const HEADERS: &str = "_headers";
pub const EMBED: &str = "embed.js";
pub const FAVICON: &str = "favicon.svg";
pub const PREVIEW_IMAGE: &str = "preview.png";
pub const SEARCH_MANIFEST: &str = "search/index.json";
pub const SEARCH_MANIFEST_SCRIPT: &str = "search/index.js";
pub const DATA_MANIFEST: &str = "data/manifest.json";
pub const DATA_REPOS: &str = "data/repos.json";
/// The subdirectory of the output directory that contains the manifest, lock and staged files.
pub const STATE_DIRECTORY: &str = ".faultbook";

pub fn build_record_path(repo: &str, slug: &str) -> String {
    [
        "errors/",
        &encode_repo_directory(repo),
        "/",
        &encode_page_name(slug),
        ".html",
    ]
    .concat()
}

pub fn build_repo_path(repo: &str) -> String {
    format!("errors/{}/index.html", encode_repo_directory(repo))
}

pub fn build_note_path(collection: Option<&str>, name: &str) -> String {
    let directory = collection
        .map(|collection| encode_repo_directory(collection) + "/")
        .unwrap_or_default();
    format!("notes/{directory}{}.html", encode_page_name(name))
}

pub fn build_collection_path(collection: &str) -> String {
    format!("notes/{}/index.html", encode_repo_directory(collection))
}

pub fn build_guide_path(slug: &str) -> String {
    format!("guides/{}.html", encode_page_name(slug))
}

pub fn build_tag_path(tag: &str) -> String {
    format!("tags/{}.html", encode_page_name(tag))
}

pub fn build_family_path(family: &str) -> String {
    format!("families/{}.html", encode_page_name(family))
}

pub fn build_code_path(code: &str) -> String {
    format!("codes/{}.html", encode_page_name(code))
}

pub fn build_short_link_path(id: &str) -> String {
    format!("e/{}.html", encode_page_name(id))
}

/// Returns the short link of the code for which [`build_code_path`] returns `code_path`.
pub fn convert_to_short_link_path(code_path: &str) -> String {
    format!("e/{}", text::get_file_name(code_path))
}

pub fn build_records_export_path(repo: &str) -> String {
    format!("data/repos/{}.jsonl", encode_repo_directory(repo))
}

pub fn build_article_export_path(family: &str) -> String {
    format!("data/info/{}.json", encode_segment(family, MAX_NAME_LENGTH))
}

pub fn build_sitemap_part_path(index: usize) -> String {
    format!("sitemap-{}.xml", index + 1)
}

/// Returns a path that includes a hash of `content`, so that the file can be cached indefinitely.
pub fn build_asset_path(name: &str, content: &[u8]) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "bin"));
    format!(
        "assets/{stem}.{}.{}",
        hash_content(content),
        encode_segment(extension, 20)
    )
}

/// Returns the path of an attachment. A file type that can run scripts in the site's origin gets
/// the extension `txt`.
pub fn build_attachment_path(file: &Path, content: &[u8]) -> String {
    let [stem, extension] =
        [file.file_stem(), file.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
    let mime = mime_guess::from_path(file).first_or_text_plain();
    let can_run_scripts = mime.type_() != "image"
        && ["html", "xml", "xsl"].iter().any(|subtype| {
            mime.subtype() == *subtype || mime.suffix().is_some_and(|suffix| suffix == *subtype)
        });
    let extension = if can_run_scripts || extension.is_empty() {
        "txt"
    } else {
        &extension
    };
    build_asset_path(
        &format!(
            "{}.{extension}",
            encode_segment(&slugify_text(&stem), MAX_NAME_LENGTH)
        ),
        content,
    )
}

pub fn hash_content(content: &[u8]) -> String {
    format!("{:010x}", xxhash_rust::xxh3::xxh3_64(content) >> 24)
}

pub fn build_shard_directory(content_hash: u64) -> String {
    format!("search/{:010x}", content_hash >> 24)
}

pub fn build_shard_path(directory: &str, number: usize, extension: &str) -> String {
    format!("{directory}/{number}.{extension}")
}

/// Returns the path of the zero-based page `index` of the list that starts at `first_page`.
pub fn build_list_page_path(first_page: &str, index: usize) -> String {
    match index {
        0 => first_page.to_owned(),
        _ => append_suffix(first_page, &(index + 1).to_string()),
    }
}

/// Returns the path for the page of `id` when another page already has `preferred_path`.
pub fn build_fallback_path(preferred_path: &str, id: &str) -> String {
    append_suffix(
        preferred_path,
        &text::compute_digest(&[id])[..DIGEST_LENGTH],
    )
}

fn append_suffix(page: &str, suffix: &str) -> String {
    format!("{}~{suffix}.html", page.trim_end_matches(".html"))
}

/// Returns the first page of the list that contains the record, note or guide at `page`.
pub fn build_parent_list_path(page: &str) -> String {
    format!("{}/index.html", get_directory(page))
}

/// Returns the path of the page with `slug` in the same directory as `page`.
pub fn build_sibling_path(page: &str, slug: &str) -> String {
    format!("{}/{}.html", get_directory(page), encode_page_name(slug))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{create_seeded_config, generate_arbitrary_text};

    /// Published URLs depend on these exact results.
    #[test]
    fn paths_are_stable() {
        assert_eq!(
            build_record_path("Acme/Queue", "disk-full"),
            "errors/acme/queue/disk-full.html"
        );
        assert_eq!(build_tag_path("C++"), "tags/c~7a7937310b.html");
        assert_eq!(
            build_fallback_path("errors/a/b.html", "id"),
            "errors/a/b~d2a44dfe86.html"
        );
        assert_eq!(
            build_list_page_path(&build_tag_path("io"), 1),
            "tags/io~2.html"
        );
    }

    #[test]
    fn reserved_names_are_escaped_only_in_reserved_positions() {
        assert_eq!(
            build_record_path("node_modules/Node_Modules", "404"),
            "errors/node_modules~0/node_modules~0/404~0.html"
        );
        assert_eq!(
            build_record_path("404", "node_modules"),
            "errors/404/node_modules.html"
        );
        assert_eq!(
            [build_tag_path("404"), build_short_link_path("404")],
            ["tags/404~0.html", "e/404~0.html"]
        );
    }

    proptest! {
        #![proptest_config(create_seeded_config())]
        #[test]
        fn arbitrary_names_produce_a_short_path_inside_the_site(repo in generate_arbitrary_text(), slug in generate_arbitrary_text()) {
            let path = build_fallback_path(&build_record_path(&repo.repeat(3), &slug.repeat(3)), "id");
            prop_assert!(is_entry_page(&path) && path.len() <= 180, "{path}");
        }
    }
}
