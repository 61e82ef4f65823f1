//! Builds the scripts that a site publishes. Each is a bundle, preceded by the labels and settings
//! that it uses. `static/scripts/globals.d.ts` declares those constants for the type checker.
//!
//! The build script creates the bundles.

use include_dir::{Dir, include_dir};
use serde_json::json;

use crate::settings::Settings;

/// The `static/` directory, embedded in the binary.
pub static STATIC_DIRECTORY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/static");

/// The bundle of a module in `static/scripts/` and its transitive imports.
pub struct BuiltinScript {
    /// An expression that runs the modules and evaluates to the exports of the entry module.
    pub code: &'static str,
    /// The concatenated source text of the modules.
    pub source: &'static str,
}

/// Embeds the bundle of `static/scripts/{module}.js`.
macro_rules! include_bundle {
    ($module:literal) => {
        $crate::scripts::BuiltinScript {
            code: include_str!(concat!(env!("OUT_DIR"), "/", $module, ".js")),
            source: include_str!(concat!(env!("OUT_DIR"), "/", $module, ".source.js")),
        }
    };
}
#[cfg(test)]
pub(crate) use include_bundle;

/// The search engine, which does not use the DOM. `lookup` and the browser run the same bundle.
static ENGINE: BuiltinScript = include_bundle!("engine/main");
/// The user interface of the search box.
static SEARCH: BuiltinScript = include_bundle!("search/main");
/// The log reducer.
static LOG: BuiltinScript = include_bundle!("log/main");
static EMBED: BuiltinScript = include_bundle!("embed/main");
static PAGE: BuiltinScript = include_bundle!("page/main");
pub static REDIRECT: BuiltinScript = include_bundle!("redirect/main");
pub static SCHEME: BuiltinScript = include_bundle!("scheme/main");
pub static SINGLE_FILE: BuiltinScript = include_bundle!("single-file/main");

const DATA_EVENT_PREFIX: &str =
    "document.currentScript.dispatchEvent(new CustomEvent(\"data\",{detail:";
const DATA_EVENT_SUFFIX: &str = "}))";

/// Builds a script that assigns the exports of `engine/main.js` to the global object.
pub fn build_engine_script() -> String {
    format!("Object.assign(globalThis,{});", ENGINE.code)
}

/// Builds the script that every page runs.
pub fn build_page_script(search_script_path: &str, settings: &Settings) -> String {
    let constants = json!({ "searchScript": search_script_path });
    PAGE.add_labels(
        &format!("const PAGE_SETTINGS={constants};{}", PAGE.code),
        settings,
    )
}

/// Builds the script that searches long logs.
pub fn build_log_script(settings: &Settings) -> String {
    LOG.add_labels(&wrap_in_data_event(LOG.code), settings)
}

/// Builds the script that contains the search box's user interface and the search engine.
pub fn build_search_script(log_script_path: &str, settings: &Settings) -> String {
    let constants = json!({
        "logScript": log_script_path,
        "issues": settings.tracker.get_issue_list_template(),
        "report": settings.tracker.get_blank_report_template(),
    });
    let exports = wrap_in_data_event(&format!("{{...{},...{}}}", SEARCH.code, ENGINE.code));
    SEARCH.add_labels(
        &format!("const SEARCH_SETTINGS={constants};{exports}"),
        settings,
    )
}

/// Builds the script that defines `<faultbook-search>`. `styles` is the complete style sheet.
pub fn build_embed_script(search_script_path: &str, styles: &str, settings: &Settings) -> String {
    let constants = json!({
        "searchScript": search_script_path,
        "isIndexInScripts": settings.offline_search,
        "language": settings.language,
        "styles": styles,
    });
    let statements = format!("const EMBED_SETTINGS={constants};{}", EMBED.code);
    // The byte order mark forces UTF-8, regardless of the encoding of the embedding page.
    format!("\u{feff}{}", EMBED.add_labels(&statements, settings))
}

/// Returns a statement that dispatches the value of `expression` in a `data` event on the current
/// `<script>` element. `runScript` in `common/host.js` receives the event.
pub fn wrap_in_data_event(expression: &str) -> String {
    [DATA_EVENT_PREFIX, expression, DATA_EVENT_SUFFIX].concat()
}

/// Returns the JSON in an index `file`, which is plain JSON or the result of
/// [`wrap_in_data_event`]. This lets `lookup` read a site's index without executing its scripts.
pub fn extract_json(file: &str) -> &str {
    file.strip_prefix(DATA_EVENT_PREFIX)
        .and_then(|remainder| remainder.trim_end().strip_suffix(DATA_EVENT_SUFFIX))
        .unwrap_or(file)
}

impl BuiltinScript {
    /// Builds a script that has no settings and no exports.
    pub fn build_script(&self, settings: &Settings) -> String {
        self.add_labels(self.code, settings)
    }

    /// Wraps `statements` in a block that defines `LABELS` with the labels that this script uses.
    fn add_labels(&self, statements: &str, settings: &Settings) -> String {
        if !self.source.contains("LABELS") {
            return format!("{{{statements}}}\n");
        }
        // `<` is escaped, because a single-file bundle inlines its script in HTML.
        let labels = settings
            .labels
            .serialize_used_labels(self.source)
            .replace('<', "\\u003c");
        format!("{{const LABELS={labels};{statements}}}\n")
    }
}
