//! Tests of the messages and translations that a scan reads from resource files.

use serde_json::{Value, json};

use super::{find_record, read_messages};
use crate::support::Project;

fn create_project(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    for (path, text) in files {
        project.write_file(&format!("app/{path}"), text);
    }
    project
}

#[track_caller]
fn assert_scanned_messages(project: &Project, expected: &[&str]) {
    let scan = project.run_command("scan app").assert_success();
    assert!(!scan.stderr.contains("warning"), "{}", scan.stderr);
    assert_eq!(read_messages(project), expected);
}

fn read_translations(project: &Project, message: &str) -> Value {
    find_record(project, message)["translatedMessages"].clone()
}

fn format_resx(entries: &[(&str, &str)]) -> String {
    let elements = entries
        .iter()
        .map(|(name, value)| format!(r#"<data name="{name}"><value>{value}</value></data>"#));
    format!(
        "<?xml version=\"1.0\"?><root>{}</root>",
        String::from_iter(elements)
    )
}

const JAVA_SOURCE: &str = r#"class Disk { void write() {
    if (a) throw new IOException(sm.getString("disk.full", path, size));
    if (b) throw new IOException(MessageFormat.format(DiskText.get().diskLocked, owner));
    if (c) throw new DiskException("error.disk.gone", path);
    if (d) throw new IOException(Messages.get(Keys.SLOW));
    if (e) throw new IOException("No label: " + config.getString("disk.label"));
    if (f) throw new IOException(Messages.get("db.password"));
    if (g) throw new MissingOptionException("disk.label");
} }"#;

#[test]
fn keys_resolve_in_the_nearest_java_bundle() {
    let project = create_project(&[
        ("src/main/java/acme/disk/Disk.java", JAVA_SOURCE),
        (
            "src/main/java/acme/Keys.java",
            r#"class Keys { static final String SLOW = "disk.slow"; }"#,
        ),
        (
            "src/main/resources/acme/disk/LocalStrings.properties",
            "# A comment\ndisk.full = Can''t write {1} bytes \\\n    to {0}\nerror.disk.gone: Disk {0} is gone\n\
             disk.slow=The disk isn't fast\ndisk.label=Name of the disk\ndisk.unused=Cannot be printed\n",
        ),
        (
            "src/main/resources/acme/net/LocalStrings.properties",
            "disk.full=Another package\n",
        ),
        (
            "resources/DiskText.properties",
            "diskLocked=Locked by {0}\n",
        ),
        (
            "src/main/resources/application.properties",
            "db.password=correct horse battery\n",
        ),
        (
            "src/main/resources/acme/disk/LocalStrings_de.properties",
            "disk.full={0} ist f\\u00fcr {1} Bytes zu klein\n",
        ),
        (
            "src/main/resources/acme/disk/LocalStrings_zh_CN.properties",
            "disk.full=无法写入 {0}\n",
        ),
    ]);
    project.write_file(
        "app/src/main/resources/acme/disk/LocalStrings_fr.properties",
        b"disk.full={0} est satur\xe9\n",
    );
    let message = "Can't write {size} bytes to {path}";
    assert_scanned_messages(
        &project,
        &[
            message,
            "Disk {path} is gone",
            "Locked by {owner}",
            "No label: {string}",
            "The disk isn't fast",
        ],
    );
    assert_eq!(
        read_translations(&project, message),
        json!({"de": "{path} ist für {size} Bytes zu klein", "fr": "{path} est saturé", "zh-CN": "无法写入 {path}"})
    );
}

#[test]
fn a_key_with_two_equally_near_texts_is_not_resolved() {
    let project = create_project(&[
        (
            "A.java",
            r#"class A { void f() { log.error(Messages.get("a.b")); log.error("no other text"); } }"#,
        ),
        ("one/messages.properties", "a.b=The first text"),
        ("two/messages.properties", "a.b=The second text"),
    ]);
    assert_scanned_messages(&project, &["no other text"]);
}

#[test]
fn members_resolve_in_resx_files() {
    let source = r#"class Disk { void Write() {
        if (a) throw new IOException(string.Format(CultureInfo.CurrentCulture, DiskStrings.Full, path));
        if (b) throw new IOException(SR.Locked);
        if (c) throw new IOException(DiskStrings.Gone(name));
        if (d) throw new IOException("The state is " + State.Full);
        if (e) throw new IOException(_localizer["Slow"]);
    } }"#;
    let texts = format_resx(&[
        ("Full", "No room in '{0}' &amp; {{none}} left"),
        ("Locked", "The disk is locked"),
        ("Gone", "Disk {0} is gone"),
        ("Slow", "The disk is slow"),
    ]);
    let project = create_project(&[
        ("Disk.cs", source),
        ("Properties/DiskStrings.resx", &texts),
        (
            "Properties/DiskStrings.pt-BR.resx",
            &format_resx(&[("Gone", "O disco {0} sumiu")]),
        ),
    ]);
    let full = r#"No room in '{path}' & {"{none}"} left"#;
    assert_scanned_messages(
        &project,
        &[
            "Disk {name} is gone",
            full,
            "The disk is locked",
            "The disk is slow",
            "The state is {Full}",
        ],
    );
    assert_eq!(
        read_translations(&project, "Disk {name} is gone"),
        json!({"pt-BR": "O disco {name} sumiu"})
    );
}

#[test]
fn keys_resolve_in_json_locale_files() {
    let source = "
        if (a) throw new Error(t('disk.full', { path }));
        if (b) throw new Error(i18n.t('errors:locked'));
        if (c) throw new Error(intl.formatMessage({ id: 'gone' }));
        if (d) throw new Error(cache.get('disk.label'));
        if (e) throw new Error(t('version'));";
    let project = create_project(&[
        ("disk.js", source),
        (
            "locales/en/app.json",
            r#"{"disk": {"full": "No room in {{path}}", "label": "A disk"}, "gone": {"message": "Disk {name} is gone"}}"#,
        ),
        (
            "locales/en/errors.json",
            r#"{"locked": "The disk is locked"}"#,
        ),
        (
            "locales/ja/app.json",
            r#"{"disk": {"full": "{{path}} に空きがありません"}}"#,
        ),
        ("data/en.json", r#"{"version": "not a locale file"}"#),
    ]);
    assert_scanned_messages(
        &project,
        &[
            "Disk {name} is gone",
            "No room in {path}",
            "The disk is locked",
        ],
    );
    assert_eq!(
        read_translations(&project, "No room in {path}"),
        json!({"ja": "{path} に空きがありません"})
    );
}

const C_SOURCE: &str = r#"void write_disk(void) {
    die(_("cannot write %s: " "%" PRIu64 " bytes are left"), path, size);
    perror(_("the disk is locked"));
    die(_("the disk is slow"));
    die(Q_("%d disk is gone", "%d disks are gone", count), count);
}"#;
const GERMAN_CATALOG: &str = r#"msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "cannot write %s: %<PRIu64> bytes are left"
msgstr ""
"Nur noch %2$<PRIu64> Bytes frei, "
"Schreiben von %1$s fehlgeschlagen"

msgid "the disk is locked"
msgstr "Die Platte ist <em/> & gesperrt"

#, fuzzy
msgid "the disk is slow"
msgstr "Die Platte ist schnell"

msgid "%d disk is gone"
msgid_plural "%d disks are gone"
msgstr[0] "%d Platte fehlt"
msgstr[1] "%d Platten fehlen"
"#;

#[test]
fn a_translated_paste_finds_the_page_of_its_message() {
    let project = create_project(&[("disk.c", C_SOURCE), ("po/de.po", GERMAN_CATALOG)]);
    project.write_file(
        "app/locale/ru/LC_MESSAGES/disk.po",
        b"msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=KOI8-R\\n\"\n\nmsgid \"the disk is slow\"\nmsgstr \"\xc4\xc9\xd3\xcb \xd3\xd0\xc9\xd4\"\n",
    );
    project.run_command("scan app").assert_success();
    assert_eq!(
        read_translations(&project, "the disk is slow"),
        json!({"ru": "диск спит"})
    );
    assert_eq!(
        read_translations(&project, "{count} disks are gone"),
        json!({"de": "{count} Platten fehlen"})
    );
    let record = find_record(&project, "cannot write {path}: {size} bytes are left");
    assert_eq!(record["otherMessages"], Value::Null);

    project.run_command("build --strict").assert_success();
    let paste = "fatal: Nur noch 12 Bytes frei, Schreiben von a.txt fehlgeschlagen";
    let hits = project
        .run_with_stdin("lookup --format json -", paste)
        .parse_json();
    assert_eq!(
        (&hits[0]["id"], &hits[0]["confident"]),
        (&record["id"], &json!(true))
    );

    let paths = project.list_pages("errors/");
    let page = project.read_page(paths.iter().find(|path| path.contains("locked")).unwrap());
    assert_eq!(
        page.get_text("#translated-messages [lang=de]"),
        "Die Platte ist <em/> & gesperrt: {cause}"
    );
}

#[test]
fn the_locales_setting_selects_translations() {
    let project = create_project(&[
        ("disk.c", C_SOURCE),
        ("po/de_AT.po", GERMAN_CATALOG),
        ("po/nl.po", GERMAN_CATALOG),
    ]);
    for (locales, expected) in [
        ("['de']", json!({"de-AT": "{count} Platten fehlen"})),
        ("[]", Value::Null),
    ] {
        project.write_config(&format!("[scan]\nlocales = {locales}"));
        project.run_command("scan app").assert_success();
        assert_eq!(
            read_translations(&project, "{count} disks are gone"),
            expected
        );
    }
}

#[test]
fn a_corrupt_resource_file_is_reported_and_removes_no_record() {
    let project = create_project(&[
        (
            "disk.js",
            "if (a) throw new Error(t('full')); throw new Error('no other text');",
        ),
        ("i18n/en.json", r#"{"full": "The disk is full"}"#),
    ]);
    assert_scanned_messages(&project, &["The disk is full", "no other text"]);
    project
        .write_file("app/i18n/en.json", "{")
        .write_file("app/po/de.po", "msgid \"a\"b\"");
    project
        .run_command("scan app")
        .assert_success()
        .assert_stderr_contains("en.json")
        .assert_stderr_contains("de.po");
    assert_eq!(
        find_record(&project, "The disk is full")["until"],
        Value::Null
    );
}
