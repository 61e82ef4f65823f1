//! The template variables that many pages share: `site`, and the pre-rendered parts in `layout`.

use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use serde::Serialize;
use tera::{Context, Tera, TeraResult, Value, value::Map};

/// The fields of `layout`. Each is the output of the component `layout_<field>`.
const LAYOUT_FIELDS: [&str; 6] = [
    "preview_tags",
    "styles",
    "scripts",
    "finder",
    "header_menu",
    "footer_menu",
];

/// One copy of the variables for each Rayon thread. Tera updates a value's reference count on every
/// lookup, so threads would contend for a shared copy.
pub struct SharedVariables(Vec<ThreadVariables>);

struct ThreadVariables {
    site: Value,
    /// The value of `layout` for each value of `page.root`.
    layouts: Mutex<HashMap<String, Value>>,
}

impl SharedVariables {
    pub fn new(site: &impl Serialize) -> Self {
        let copies = (0..rayon::current_num_threads()).map(|_| ThreadVariables {
            site: Value::from_serializable(site),
            layouts: Mutex::default(),
        });
        Self(copies.collect())
    }

    /// Inserts `site` and `layout` into the `context` of a page whose site root is `root`.
    pub fn insert_into(&self, context: &mut Context, root: &str, tera: &Tera) -> TeraResult<()> {
        let thread_index = rayon::current_thread_index().unwrap_or(0);
        let ThreadVariables { site, layouts } = &self.0[thread_index % self.0.len()];
        let mut layouts = layouts.lock().unwrap_or_else(PoisonError::into_inner);
        if !layouts.contains_key(root) {
            layouts.insert(root.to_owned(), render_layout(site, root, tera)?);
        }
        context.insert_value("site", site.clone());
        context.insert_value("layout", layouts[root].clone());
        Ok(())
    }
}

fn render_layout(site: &Value, root: &str, tera: &Tera) -> TeraResult<Value> {
    let mut arguments = Context::new();
    arguments.insert_value("site", site.clone());
    arguments.insert("root", root);
    let mut layout = Map::default();
    for field in LAYOUT_FIELDS {
        let html = tera.render_component(&format!("layout_{field}"), &arguments, None, true)?;
        layout.insert(field.into(), Value::safe_string(&html));
    }
    Ok(layout.into())
}
