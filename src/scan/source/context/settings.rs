//! Finds the calls that declare or read a setting: a flag, an environment variable or a key.

use std::ops::Range;

use tree_sitter::Node;

use super::{FactExtractor, flow::ControlFlow, markers::MarkerRole};
use crate::{
    model::{SettingKind, SettingReference},
    scan::{
        facts::{QualifiedName, SettingBinding, SettingDefinition, SiteFacts, fragment},
        naming,
        source::{
            construct::list_named_children,
            operands::list_operand_spans,
            outline::{Construct, SyntaxRole},
        },
    },
    secrets,
};

/// A file without error sites is parsed for its settings if it contains one of these strings.
#[rustfmt::skip]
pub const SETTING_KEYWORDS: &[&str] = &[
    "add_argument(", "add_option(", ".option(", " Option,", "Flags().", "Options.key(",
    "ConfigBuilder(", "buildConf(", "getenv(", "Getenv(", "os.environ", "process.env.",
    "flag.Bool", "flag.Int", "flag.String",
];
/// The ends of the callees that read an environment variable. The second argument is the default.
#[rustfmt::skip]
const ENVIRONMENT_READERS: &[&str] = &[
    "getenv", "Getenv", "LookupEnv", "environ.get", "env::var", "env::var_os", "ENV.fetch",
    "GetEnvironmentVariable",
];
/// The functions that declare a flag with its names as arguments, and a `default` argument.
const FLAG_DECLARERS: &[&str] = &["add_argument", "add_option", "option", "Option", "partial"];
/// The types in Go's `flags.Int(name, default, usage)` and `flags.IntVar(&target, name, …)`.
#[rustfmt::skip]
const FLAG_TYPES: &[&str] = &[
    "Bool", "Duration", "Float64", "Int", "Int32", "Int64", "String", "StringSlice", "Uint",
    "Uint64",
];
/// The ends of the callees that start the declaration of a key, and the methods for its default.
const KEY_BUILDERS: &[&str] = &["Options.key", "ConfigBuilder", "buildConf"];
const DEFAULT_METHODS: &[&str] = &["defaultValue", "createWithDefault"];
/// The ends of the names of objects whose `get…` methods read a configuration key.
const CONFIGURATION_NAMES: &[&str] = &[
    "config",
    "conf",
    "configuration",
    "settings",
    "properties",
    "props",
];
const NO_DEFAULT_LITERALS: &[&str] = &["None", "null", "nil", "\"\"", "''"];
/// The maximum number of syntax nodes between the declaration of a setting and its assignment.
const MAX_BINDING_DEPTH: usize = 10;

/// A setting as a call declares it, in source text.
struct SettingCall<'t> {
    kind: SettingKind,
    name: String,
    default: Option<&'t str>,
    binding: Option<SettingBinding>,
}

/// Returns the settings that the file declares or reads, in source order.
pub fn find_setting_definitions(flow: &ControlFlow<'_, '_>) -> Vec<SettingDefinition> {
    let calls = flow.iter_calls(flow.root.byte_range());
    let from_calls = calls.filter_map(|call| Some((call.node, parse_setting_call(flow, call)?)));
    let from_markers = flow
        .markers
        .iter_markers(MarkerRole::Environment)
        .filter_map(|marker| {
            let name = marker
                .value
                .or_else(|| list_named_children(marker.node).pop())?;
            let name = flow.outline.get_text(name).trim_matches(fragment::is_quote);
            Some((
                marker.node,
                SettingCall::new(SettingKind::Environment, name, None),
            ))
        });
    let mut definitions: Vec<_> = from_calls
        .chain(from_markers)
        .filter_map(|(node, call)| build_definition(flow, node, call))
        .collect();
    definitions.sort_by_key(|definition| definition.offset);
    definitions
}

fn build_definition<'t>(
    flow: &ControlFlow<'_, 't>,
    node: Node<'t>,
    call: SettingCall<'t>,
) -> Option<SettingDefinition> {
    let is_name = !call.name.is_empty()
        && call
            .name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if !is_name || node.has_error() || secrets::contains_secret(&call.name) {
        return None;
    }
    let default = call
        .default
        .filter(|default| {
            !NO_DEFAULT_LITERALS.contains(default) && !fragment::has_credential_name(&call.name)
        })
        .and_then(|default| fragment::redact_code(&fragment::join_lines(default), ""));
    Some(SettingDefinition {
        setting: SettingReference {
            kind: call.kind,
            name: call.name.into(),
            default,
        },
        binding: call.binding.or_else(|| find_global_binding(flow, node)),
        offset: node.start_byte(),
    })
}

/// Returns the variable outside functions to which the expression around `node` is assigned.
fn find_global_binding<'t>(flow: &ControlFlow<'_, 't>, node: Node<'t>) -> Option<SettingBinding> {
    let ancestors = flow.list_ancestors(node);
    if ancestors.iter().any(|node| flow.is_function(*node)) {
        return None;
    }
    let search_start = ancestors[MAX_BINDING_DEPTH.min(ancestors.len() - 1)].start_byte();
    let assignment = flow
        .iter_constructs(search_start..node.start_byte())
        .find(|construct| {
            construct.role == SyntaxRole::Assign && ancestors.contains(&construct.node)
        })?;
    Some(SettingBinding::Global(QualifiedName {
        owner: flow
            .outline
            .find_enclosing_type_name(node)
            .map(str::to_owned),
        name: flow
            .outline
            .get_unqualified_name(assignment.name)
            .to_owned(),
    }))
}

fn parse_setting_call<'t>(
    flow: &ControlFlow<'_, 't>,
    call: &Construct<'t>,
) -> Option<SettingCall<'t>> {
    let outline = flow.outline;
    let name = outline.get_text(call.name?);
    let callee = outline
        .source
        .get(call.node.start_byte()..call.name?.end_byte())?;
    let list_arguments = || -> Vec<&'t str> {
        let operands = list_operand_spans(call).into_iter();
        operands
            .map(|operand| &outline.source[operand.range])
            .collect()
    };
    if ENVIRONMENT_READERS
        .iter()
        .any(|reader| callee.ends_with(reader))
    {
        parse_reader(SettingKind::Environment, &list_arguments())
    } else if FLAG_DECLARERS.contains(&name) {
        parse_named_flag(&list_arguments())
    } else if FLAG_TYPES.contains(&name.trim_end_matches('P').trim_end_matches("Var")) {
        let receiver = outline.get_text(call.receiver?).to_lowercase();
        (receiver.contains("flag") || receiver == "fs")
            .then(|| parse_typed_flag(name, &list_arguments()))?
    } else if KEY_BUILDERS.iter().any(|builder| callee.ends_with(builder)) {
        let key = fragment::get_literal_content(list_arguments().first()?)?;
        Some(SettingCall::new(
            SettingKind::Key,
            key,
            find_builder_default(flow, call),
        ))
    } else if name.starts_with("get") || name.starts_with("has") || name == "fetch" {
        let receiver = outline.get_unqualified_name(call.receiver).to_lowercase();
        let is_configuration = callee == "System.getProperty"
            || CONFIGURATION_NAMES
                .iter()
                .any(|suffix| receiver.ends_with(suffix));
        is_configuration.then(|| parse_reader(SettingKind::Key, &list_arguments()))?
    } else {
        None
    }
}

/// Parses the arguments of `getenv("NAME", default)` or `config.get("key", default)`.
fn parse_reader<'t>(kind: SettingKind, arguments: &[&'t str]) -> Option<SettingCall<'t>> {
    let name = fragment::get_literal_content(arguments.first()?)?;
    let default = find_named_argument(arguments, "default").or(arguments.get(1).copied());
    // In `config.get("section", "key")`, a second string is not a default.
    let default = default.filter(|default| {
        kind == SettingKind::Environment
            || default.starts_with(|c: char| c.is_ascii_digit())
            || ["true", "false"].contains(&default.to_lowercase().as_str())
            || (name.contains('.') && default.starts_with(fragment::is_quote))
    });
    Some(SettingCall::new(kind, name, default))
}

/// Parses the arguments of `add_argument("-t", "--timeout", default=15)`.
fn parse_named_flag<'t>(arguments: &[&'t str]) -> Option<SettingCall<'t>> {
    let literals = arguments
        .iter()
        .filter_map(|argument| fragment::get_literal_content(argument));
    let mut words = literals
        .filter(|literal| literal.starts_with('-'))
        .flat_map(|literal| literal.split([' ', ',', '=', '/']));
    let flag = words.find(|word| word.len() > "--".len() && word.starts_with("--"))?;
    let destination =
        find_named_argument(arguments, "dest").and_then(fragment::get_literal_content);
    let attribute = destination.map_or_else(|| flag["--".len()..].replace('-', "_"), str::to_owned);
    // The default of `--no-cache` is that of the attribute that it clears, not of the flag.
    let is_inverted = find_named_argument(arguments, "action")
        .is_some_and(|action| action.contains("store_false"));
    let default = find_named_argument(arguments, "default").filter(|_| !is_inverted);
    Some(SettingCall {
        binding: Some(SettingBinding::ParsedArgument(attribute)),
        ..SettingCall::new(SettingKind::Flag, flag, default)
    })
}

/// Parses the arguments of Go's `Int`, `IntP`, `IntVar` or `IntVarP`, whose name is `method`.
fn parse_typed_flag<'t>(method: &str, arguments: &[&'t str]) -> Option<SettingCall<'t>> {
    let [.., default, _usage] = arguments else {
        return None;
    };
    let name_index = usize::from(method.contains("Var"));
    let name = fragment::get_literal_content(arguments[name_index])
        .filter(|_| arguments.len() > name_index + 2)?;
    Some(SettingCall::new(
        SettingKind::Flag,
        &format!("--{name}"),
        Some(default),
    ))
}

/// Returns the argument of `.defaultValue(…)` in the call chain that starts with `builder`.
fn find_builder_default<'t>(
    flow: &ControlFlow<'_, 't>,
    builder: &Construct<'t>,
) -> Option<&'t str> {
    let start = builder.node.start_byte();
    let call = flow
        .iter_calls(start..start + 1)
        .find(|call| DEFAULT_METHODS.contains(&flow.outline.get_unqualified_name(call.name)))?;
    match &list_operand_spans(call)[..] {
        [default] => Some(&flow.outline.source[default.range.clone()]),
        _ => None,
    }
}

fn find_named_argument<'t>(arguments: &[&'t str], label: &str) -> Option<&'t str> {
    arguments.iter().find_map(|argument| {
        Some(
            argument
                .strip_prefix(label)?
                .trim_start()
                .strip_prefix(['=', ':'])?
                .trim(),
        )
    })
}

impl<'t> SettingCall<'t> {
    fn new(kind: SettingKind, name: &str, default: Option<&'t str>) -> Self {
        Self {
            kind,
            name: name.to_owned(),
            default,
            binding: None,
        }
    }
}

impl<'t> FactExtractor<'_, '_, 't> {
    /// Adds the settings that the code in `range` reads, and the names in it. A variable stands for
    /// the expression that produced its value at `usage`.
    pub(super) fn add_setting_references(
        &self,
        range: Range<usize>,
        usage: Node<'t>,
        facts: &mut SiteFacts,
    ) {
        let source = self.flow.outline.source;
        let paths = fragment::list_paths(&source[range.clone()]);
        let variables = paths.iter().filter(|path| {
            fragment::split_path(path).count() == 1 && !naming::is_error_variable(path)
        });
        let producers = variables.filter_map(|variable| self.flow.find_producer(variable, usage));
        let mut settings = std::mem::take(&mut facts.context.settings).into_vec();
        for range in producers
            .map(|producer| producer.value.byte_range())
            .chain([range.clone()])
        {
            let definitions = self
                .settings
                .iter()
                .filter(|definition| range.contains(&definition.offset));
            settings.extend(definitions.map(|definition| definition.setting.clone()));
            let names = fragment::list_paths(&source[range]).into_iter();
            facts.referenced_names.extend(names.map(str::to_owned));
        }
        facts.context.settings = settings.into();
    }
}
