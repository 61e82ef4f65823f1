//! The table of every problem that faultbook reports. Each code has a record in `data/`.

use super::Level;

/// Defines [`Problem`] from rows of a code, a level, a variant, a message and a hint. The message
/// is a format string that can name the variant's fields.
macro_rules! define_problems {
    ($(
        $code:ident, $level:ident, $variant:ident $({ $($field:ident: $type:ty),* $(,)? })? => {
            message: $message:literal,
            hint: $hint:literal,
        }
    )*) => {
        #[derive(Debug)]
        #[cfg_attr(not(feature = "scan"), allow(dead_code))]
        pub enum Problem {
            $($variant $({ $($field: $type),* })?,)*
        }

        impl Problem {
            /// Returns the code, the level and the default hint.
            pub(super) fn get_metadata(&self) -> (&'static str, Level, &'static str) {
                match self {
                    $(Self::$variant { .. } => (stringify!($code), Level::$level, $hint),)*
                }
            }
        }

        impl std::fmt::Display for Problem {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant $({ $($field),* })? => write!(formatter, $message),)*
                }
            }
        }
    };
}

define_problems! {
    // Input files and links
    FB101, Error, NoInput { paths: String } => {
        message: "found no records or notes in {paths}",
        hint: "pass a directory of records or notes, or create a project with `faultbook init`",
    }
    FB102, Error, MissingInput { path: String } => {
        message: "input {path} does not exist",
        hint: "pass existing files or directories, or create a project with `faultbook init`",
    }
    FB103, Error, InvalidEncoding => {
        message: "cannot decode this file: it is neither UTF-8 nor UTF-16 with a byte order mark",
        hint: "save the file as UTF-8",
    }
    FB104, Warning, UnrecognizedFile => {
        message: "skipped a file that is not recognised as a record or a note",
        hint: "a note needs a `# Title`, front matter or an `owner/repo · #123` line",
    }
    FB105, Warning, SymlinkOutsideInput => {
        message: "skipped a symbolic link whose target is missing, hidden or outside the input \
            directory",
        hint: "to publish the target, pass it as an input",
    }
    FB106, Error, LimitExceeded { what: String, limit: String } => {
        message: "{what} exceeds the limit of {limit}",
        hint: "split the input, or shorten the value",
    }
    FB107, Note, BackupFile => {
        message: "skipped a file whose name matches an editor backup pattern",
        hint: "rename the file if it should be published",
    }
    FB108, Note, Draft => {
        message: "skipped a draft, which is not published",
        hint: "to publish it, remove `draft` from its path or its fields",
    }
    FB109, Note, ProjectMetadataFile => {
        message: "skipped a file whose name identifies a README, notice or licence",
        hint: "to publish it, rename it, or pass the file itself as an input",
    }
    FB110, Warning, RecordsOutsideExport => {
        message: "skipped records that are in a dataset export but outside its `repos` directory",
        hint: "move the file out of the export directory",
    }
    FB111, Error, UnmappedCatalogue => {
        message: "cannot import this error catalogue: no `[[import]]` maps a field to \
            `errorMessage`",
        hint: "add an `[[import]]` to faultbook.toml",
    }
    FB112, Error, InvalidImport { reason: String } => {
        message: "cannot import this catalogue: {reason}",
        hint: "in `fields`, map each record field (left) to a catalogue key or column header \
            (right)",
    }
    FB113, Warning, DeadLink { target: String, reason: &'static str } => {
        message: "cannot resolve the link to `{target}`: {reason}",
        hint: "correct the path, which is relative to this file, or use an absolute URL",
    }
    FB114, Warning, MissingImage { target: String } => {
        message: "cannot find the image `{target}` in the published inputs",
        hint: "correct the path, which is relative to this file, or add the image to the inputs",
    }
    FB115, Warning, SkippedEntry { reason: String } => {
        message: "skipped input that may contain errors to document: {reason}",
        hint: "correct the entry, or map it with `fields` or `children` in an `[[import]]`",
    }
    FB116, Note, SkippedMetadata { subject: String } => {
        message: "skipped {subject}, which is treated as catalogue metadata",
        hint: "if it is an error, give it the same keys as the other entries",
    }

    // Records and explanations
    FB201, Error, InvalidJson { reason: String } => {
        message: "invalid JSON: {reason}",
        hint: "look for a missing or extra comma, quote or bracket at or just before this position",
    }
    FB202, Error, NotAnObject { found: &'static str } => {
        message: "expected a record, but found {found}",
        hint: "a file must contain one record, an array of records, or one record per line",
    }
    FB203, Error, MissingField { field: &'static str } => {
        message: "the required field `{field}` is missing or empty",
        hint: "a record needs `errorMessage` and `repo`; faultbook.toml can set a default `repo`",
    }
    FB204, Error, WrongType { field: &'static str, expected: &'static str } => {
        message: "invalid value for the field `{field}`: expected {expected}",
        hint: "correct the value or remove the field",
    }
    FB205, Warning, MisspelledField { field: String, known: &'static str } => {
        message: "unknown field `{field}` is ignored; did you mean `{known}`?",
        hint: "rename the field",
    }
    FB206, Error, DuplicateId { id: String, other: String } => {
        message: "duplicate id `{id}`: the entry at {other} has different content, and neither \
            has a newer date",
        hint: "remove one entry, change its id, or give the current one a later `contentChangedAt`",
    }
    FB207, Warning, PatternMismatch => {
        message: "`messagePattern` does not match the record's `errorMessage`",
        hint: "correct or remove the pattern; search uses only the message until then",
    }
    FB208, Warning, OnlyPlaceholders => {
        message: "`errorMessage` contains only placeholders, so search cannot match it",
        hint: "write the message as readers see it, with placeholders only for the parts that vary",
    }
    FB209, Warning, LineOutsideExcerpt { line: u32, first: u32, last: u32 } => {
        message: "`lineNumber` {line} is outside the source excerpt, which covers lines {first} \
            to {last}",
        hint: "correct `lineNumber` or `sourceCodeStart`",
    }
    FB210, Warning, InvalidSourceUrl => {
        message: "`githubUrl` is ignored: expected an http or https URL",
        hint: "use an absolute URL that starts with https://",
    }
    FB211, Note, Superseded { id: String, other: String } => {
        message: "duplicate id `{id}`: using the newer record at {other}",
        hint: "remove the older record to suppress this note",
    }
    FB212, Error, InvalidData { format: &'static str, reason: String } => {
        message: "cannot parse this file as {format}: {reason}",
        hint: "check this position and the previous line",
    }
    FB213, Error, SharedId { id: String, other: String } => {
        message: "the id `{id}` is also used by a record of another repository, at {other}",
        hint: "an id must be unique in the site: include the repository name in it, or omit it",
    }
    FB214, Warning, UnresolvedExplains { name: String } => {
        message: "`explains` value `{name}` matches no record id or code",
        hint: "copy the id from the footer of the record's page",
    }
    FB215, Warning, AmbiguousCode { name: String, first: String, second: String } => {
        message: "`explains` value `{name}` is ambiguous: the code exists in both {first} and \
            {second}",
        hint: "add `repo` to the explanation, or use a record id",
    }
    FB216, Warning, ConflictingExplanations { field: String, other: String } => {
        message: "this explanation overrides the field `{field}` of the explanation at {other}, \
            in the same input",
        hint: "remove one explanation, or move the preferred one to a later input",
    }
    FB217, Error, IdInExplanation => {
        message: "the field `id` is not allowed in an explanation",
        hint: "remove `id`; use `aliases` to give the record additional ids",
    }
    FB218, Warning, AliasConflict { alias: String, owner: String } => {
        message: "the alias `{alias}` is ignored: it identifies the page of `{owner}`",
        hint: "remove the alias; an alias can only identify a removed page",
    }
    FB219, Warning, UnresolvedCovers { name: String } => {
        message: "`covers` value `{name}` matches no record id, code or slug",
        hint: "copy the id from the footer of the record's page",
    }
    FB220, Warning, CoversWithoutGuide => {
        message: "`covers` is ignored because this file is not a guide",
        hint: "add `kind: guide`, or use `fixes`",
    }
    FB221, Error, NoSuchRecord { name: String } => {
        message: "no record has the id or code `{name}`",
        hint: "copy the id from the footer of the record's page, or pass the complete message \
            in quotes",
    }
    FB222, Error, AmbiguousRecord { name: String, ids: String } => {
        message: "`{name}` matches several records: {ids}",
        hint: "pass the id of one record",
    }
    FB223, Error, AlreadyExplained { id: String, path: String } => {
        message: "the record `{id}` is already explained in {path}",
        hint: "edit that file",
    }
    FB224, Error, MisspelledControlKey { field: String, known: &'static str } => {
        message: "cannot publish a document with the misspelled key `{field}`; did you mean \
            `{known}`?",
        hint: "correct the key, or give a custom field a less similar name",
    }
    FB225, Error, DuplicateField { field: &'static str } => {
        message: "the field `{field}` occurs twice with different values",
        hint: "remove one value, or move it to a separate record",
    }

    // Notes and changelogs
    FB301, Error, InvalidFrontMatter { reason: String } => {
        message: "invalid front matter: {reason}",
        hint: "write `name: value` lines between two `---` lines, and quote values that \
            contain a colon",
    }
    FB302, Warning, UnknownFix { name: String } => {
        message: "`fixes` value `{name}` matches no record id, code or slug",
        hint: "copy the id from the footer of the record's page",
    }
    FB303, Note, ChangelogNotSplit => {
        message: "published this changelog as one page because it has no unambiguous release \
            heading",
        hint: "for one page per release, start each heading with a version, as in `## 1.2.0 - \
            2026-03-01`",
    }
    FB304, Note, Fragment { tool: &'static str, command: &'static str } => {
        message: "skipped a {tool} fragment, which `{command}` will add to the changelog",
        hint: "pass the changelog as the input instead of its unreleased fragments",
    }
    FB305, Note, FixWithoutRelease { name: String } => {
        message: "cannot assign `fixes` value `{name}` to a release of this changelog",
        hint: "mention the error in that release's entry, or add `version` to the front matter",
    }
    FB306, Note, AmbiguousHeading => {
        message: "this heading has no unambiguous version, so its text is appended to the \
            previous release",
        hint: "if it starts a release, use the same format as the other release headings",
    }

    // Configuration, themes and the lock file
    FB401, Error, InvalidSetting { reason: String } => {
        message: "invalid configuration: {reason}",
        hint: "`faultbook init` writes a configuration file that lists every setting",
    }
    FB402, Error, UnknownSetting { key: String, suggestion: String } => {
        message: "unknown setting `{key}`; {suggestion}",
        hint: "correct or remove the setting",
    }
    FB403, Error, Template { reason: String } => {
        message: "template error: {reason}",
        hint: "compare with the built-in templates, which `faultbook theme export` writes",
    }
    FB404, Error, ThemeFile { path: String, reason: &'static str } => {
        message: "the theme's static file `{path}` {reason}",
        hint: "rename the file",
    }
    FB405, Error, CorruptLockFile { reason: String } => {
        message: "cannot parse the lock file: {reason}",
        hint: "restore it from version control; after a merge conflict, keep the lines of \
            both sides",
    }
    FB406, Error, LockOutdated { lines: String } => {
        message: "the lock file is missing {lines}, and --locked forbids changing it",
        hint: "run `faultbook build` without --locked and commit the lock file",
    }
    FB407, Error, PathConflict { first: String, second: String } => {
        message: "the lock file assigns this path to both `{first}` and `{second}`",
        hint: "two branches assigned this path; delete the line of the page that is not deployed",
    }
    FB408, Note, Retired { path: String, id: String } => {
        message: "retired the page {path}: no input matches the id `{id}`",
        hint: "to keep this URL, add the id or the path to the `aliases` of the page that \
            replaces it",
    }
    FB409, Note, Withdrawn { path: String } => {
        message: "withdrew the page {path}, which is now a draft",
        hint: "the URL stays reserved, and is used again when the page is no longer a draft",
    }
    FB420, Error, InvalidLabel { reason: String } => {
        message: "invalid label file: {reason}",
        hint: "compare with labels/en.toml, which `faultbook theme export` writes",
    }
    FB421, Warning, DeadMenuLink { title: String, url: String } => {
        message: "the target `{url}` of the menu link `{title}` is not a file of the site",
        hint: "use a path relative to the site root, such as tags/io.html, or an absolute URL \
            for another site",
    }
    FB422, Warning, UnusedInTheme { what: String, suggestion: String } => {
        message: "{what} of the theme is unused; {suggestion}",
        hint: "rename or remove it",
    }

    // Usage, output and I/O
    FB501, Error, UnsafeOutput { path: String, reason: String } => {
        message: "refusing to write the site into {path}: {reason}",
        hint: "pass --out with a new or empty directory",
    }
    FB502, Error, ForeignFile { path: String } => {
        message: "cannot overwrite {path}: not listed in .faultbook/files",
        hint: "move the file; to publish a custom version, put it in the theme's `static` \
            directory",
    }
    FB503, Error, OutputLocked { path: String } => {
        message: "another build is writing to {path}",
        hint: "wait for that build to finish, or pass a different --out",
    }
    FB504, Error, CorruptManifest { reason: &'static str } => {
        message: "cannot parse .faultbook/files in the output directory: {reason}",
        hint: "restore the file, or build into a new directory",
    }
    FB505, Error, Io { action: &'static str, path: String, reason: String } => {
        message: "file access failed: cannot {action} {path}: {reason}",
        hint: "check the path, its permissions and the free space",
    }
    FB506, Warning, HostLimit { host: &'static str, excess: String } => {
        message: "the site exceeds a limit of {host}: {excess}",
        hint: "turn off `short_links`, `export_data` or `search.offline`, publish fewer \
            repositories, or use object storage",
    }
    FB507, Error, BundleTooLarge { limit: String } => {
        message: "a single-file bundle of this site would be larger than {limit}",
        hint: "write a .zip instead, or bundle a subset with --repo or --tag",
    }
    FB508, Error, EmptySelection { selector: String } => {
        message: "no record or note matches {selector}",
        hint: "use the name shown in the site's list of repositories or tags",
    }
    FB509, Error, CannotListen { address: String, reason: String } => {
        message: "cannot listen on {address}: {reason}",
        hint: "stop the process that uses the port, or pass --port (0 selects a free port)",
    }
    FB510, Error, InvalidSite { path: String, reason: String } => {
        message: "cannot search the site in {path}: {reason}",
        hint: "run `faultbook build`, or pass --site with the directory, bundle or URL of a \
            built site",
    }
    FB511, Error, AlreadyExists { path: String } => {
        message: "{path} already exists, so nothing was written",
        hint: "pass a different directory",
    }
    FB512, Error, InputMismatch { path: String } => {
        message: "cannot build into {path}: the inputs differ from the configured ones and would \
            replace the whole site",
        hint: "pass --out with a different directory, or omit the inputs",
    }
    FB513, Error, MissingManifest { path: String } => {
        message: "cannot overwrite {path}: .faultbook/files is missing, and the file differs \
            from this build's output",
        hint: "restore `.faultbook/` in the output directory, or empty the directory and \
            build again",
    }
    FB520, Error, UnsupportedCompression { path: String, format: &'static str } => {
        message: "cannot read the log {path}: it is compressed with {format}, and only gzip is \
            supported",
        hint: "decompress it to a file or to standard input",
    }
    FB521, Error, TooManyLogTemplates { limit: String } => {
        message: "cannot search the log: it has more than {limit}",
        hint: "split the log and search each part",
    }

    // Source scanning
    FB540, Error, NoSourceTree { path: String } => {
        message: "cannot scan {path}: not a directory",
        hint: "pass the directory that contains the source code",
    }
    FB541, Error, NoMessages { path: String, reason: String } => {
        message: "found no error messages in {path}: {reason}",
        hint: "pass the root of the source tree, and list custom error functions under \
            `[scan]` in faultbook.toml",
    }
    FB542, Warning, UnreadableSource { reason: String } => {
        message: "skipped a source file that cannot be read: {reason}",
        hint: "fix the file, or list it in `exclude` under `[scan]`; its existing records are kept",
    }
    FB543, Warning, UnparsableSource { language: &'static str } => {
        message: "skipped a part of this file that does not parse as {language}",
        hint: "fix the file, or list it in `exclude` under `[scan]`; its existing records are kept",
    }
    FB544, Error, NotScanOutput { reason: String } => {
        message: "cannot replace a file that is not valid `faultbook scan` output: {reason}",
        hint: "pass --out with another file, or restore this one from version control",
    }
    FB545, Error, NewerScanOutput { format: u64 } => {
        message: "cannot update this scan output: format {format} requires a newer faultbook",
        hint: "upgrade faultbook",
    }
    FB546, Error, SourceTreeMismatch { reason: String } => {
        message: "this file was scanned from a different source tree or revision: {reason}",
        hint: "write each tree to a separate file with --out, or pass --force if this is the \
            same tree",
    }
    FB547, Error, ScanOutdated => {
        message: "the scanned records are out of date, and --check forbids changing them",
        hint: "run `faultbook scan` without --check and commit the file",
    }
    FB548, Warning, GitFailed { command: String, reason: String } => {
        message: "cannot read the remote and the commit: `git {command}` failed: {reason}",
        hint: "install git or fix the reported error; until then, pass the repository URL to \
            `faultbook scan --repo`",
    }
    FB549, Note, UnknownGitHost { host: String } => {
        message: "cannot link to source files or issues: unknown git host {host}",
        hint: "under `[tracker]` in faultbook.toml, set `kind` to \"github\", \"gitlab\" or \
            \"bitbucket\", or set URL templates",
    }
    FB550, Warning, StoredSecret { id: String } => {
        message: "found a credential that an earlier scan stored in record `{id}`",
        hint: "revoke the credential; a scan removes it from this file, but not from version \
            control or from former URLs in faultbook.lock",
    }
    FB551, Note, OnlyDrafts { paths: String } => {
        message: "the site has no pages yet: every record and note in {paths} is a draft",
        hint: "run `faultbook scan` on the source tree, or add a record without `draft: true`",
    }
    FB552, Error, InvalidTagPattern { reason: String } => {
        message: "cannot select the release tags: {reason}",
        hint: "pass --tags with a quoted pattern that matches one tag for each release; \
            `git tag --list` shows the tags, and `git fetch --tags` downloads them",
    }
    FB553, Error, UnreadableReleases { reason: String } => {
        message: "cannot read the releases: {reason}",
        hint: "--tags requires git and a complete clone, made without --depth and --filter; \
            without git, scan each release with --version",
    }
    FB554, Warning, UnreadTag { tag: String } => {
        message: "skipped the release tag `{tag}`: the repository is a shallow clone",
        hint: "run `git fetch --unshallow --tags` and scan again",
    }
    FB555, Warning, OutdatedCheckout => {
        message: "kept the current messages: this checkout is older than the previous scan",
        hint: "pass --tags or --version to record an old release, or --force to make this \
            checkout the current source",
    }
    FB560, Note, UnsupportedLanguages { files: String, languages: String } => {
        message: "skipped {files} in unsupported languages: {languages}",
        hint: "to publish their messages, export them as JSON, YAML or CSV records into data/",
    }
    FB561, Note, ExcludedSources { files: String, rules: String } => {
        message: "skipped {files} by these rules: {rules}",
        hint: "to scan a path, add its pattern with a leading `!` to `exclude` under `[scan]`",
    }
    FB562, Warning, ScanLimitReached { limit: String } => {
        message: "this error site exceeds the limit of {limit}",
        hint: "its records may be incomplete, and existing ones are kept; write a record by hand \
            for a missing message",
    }

    // Issue trackers
    FB570, Error, InvalidExport { reason: String } => {
        message: "cannot import this export: {reason}",
        hint: "export the issues again, as JSON from GitHub, GitLab or Jira; nothing was imported",
    }
    FB571, Error, InvalidReportFile { reason: String } => {
        message: "cannot read this line as `faultbook import-issues` output: {reason}",
        hint: "correct or delete the line, or restore the file from version control",
    }
    FB572, Warning, UnresolvedHomeEntry { setting: &'static str, name: String } => {
        message: "`reports.{setting}` contains `{name}`, which is not the id, code or slug of a \
            listed error",
        hint: "correct or remove the name under `[reports]` in faultbook.toml",
    }

    // Drafts, and explanations that are compared with the source
    FB601, Note, UnknownName { name: String } => {
        message: "the explanation cites `{name}`, which is not in the source or the manual",
        hint: "correct or remove it; start a name that only an example uses with `my`",
    }
    FB602, Error, ForbiddenDraftField { field: String } => {
        message: "a draft cannot set the field `{field}`",
        hint: "remove the field",
    }
    FB603, Error, DraftRejected { id: String } => {
        message: "rejected the draft for `{id}` after two attempts",
        hint: "run the command again, use another model, or write the explanation with \
            `faultbook new`",
    }
    FB604, Error, DraftCommandFailed { id: String, reason: String } => {
        message: "the draft command failed for `{id}`: {reason}",
        hint: "the command must read a prompt from standard input, print its answer, and exit with \
            status 0 within --timeout",
    }
    FB605, Error, ContextTooLarge { id: String, size: usize, max_bytes: usize } => {
        message: "the smallest context of `{id}` has {size} bytes, which exceeds the budget of \
            {max_bytes}",
        hint: "pass a larger --max-bytes",
    }
    FB606, Warning, SourceNotFound { path: String } => {
        message: "cannot find the source files of the records in or above {path}",
        hint: "under `[scan]` in faultbook.toml, set `source` to the directory that was scanned",
    }
    FB607, Error, CannotConfirm { id: String, reason: String } => {
        message: "cannot confirm the explanation of `{id}`: {reason}",
        hint: "run `faultbook scan`, and pass an id that `faultbook todo` lists as stale",
    }
    FB608, Error, StaleExplanation { id: String, changes: String } => {
        message: "the explanation of `{id}` is stale: {changes}",
        hint: "update the explanation if necessary, and then run `faultbook confirm` with the id",
    }
    FB609, Error, LowCoverage { share: String, minimum: u8 } => {
        message: "explained errors cover {share} of the reports, which is below the minimum of \
            {minimum}%",
        hint: "explain the first errors that `faultbook todo` lists",
    }
    FB610, Warning, DeadSiteUrl { url: String } => {
        message: "the source links to {url}, which is not a page of this site",
        hint: "correct the URL; a link under `e/` requires `short_links = true`",
    }
    FB611, Error, UnexplainedNewError { id: String, message: String } => {
        message: "the unreleased error `{id}` has no published explanation: {message}",
        hint: "run `faultbook new` with the id and write the explanation, or approve its draft",
    }
}
