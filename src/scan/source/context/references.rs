//! Finds the errors that are defined under a name, and the statements that raise them by that name.

use foldhash::HashMap;
use tree_sitter::Node;

use super::{FactExtractor, ReportNode, SELF_NAMES, markers::MarkerRole, outcome};
use crate::scan::{
    expr::{ErrorSite, Expr},
    facts::{ErrorDefinition, ErrorUse, FileFacts, QualifiedName, fragment},
    languages::SiteKind,
    naming,
    source::{
        operands::list_operand_spans,
        outline::{Construct, SyntaxRole},
    },
};

impl<'t> FactExtractor<'_, '_, 't> {
    /// Returns `true` if `report` defines a message, and does not raise it.
    pub(super) fn is_definition(&self, report: &ReportNode<'_, 't>) -> bool {
        matches!(report.kind, SiteKind::Entry | SiteKind::Description)
            || (report.kind == SiteKind::Error && self.find_global_assignment(report).is_some())
    }

    /// Returns the assignment outside functions whose value is `report`, as in
    /// `var ErrClosed = errors.New("…")`.
    fn find_global_assignment(&self, report: &ReportNode<'_, 't>) -> Option<&Construct<'t>> {
        let (flow, node) = (self.flow, report.construct.node);
        if report.ancestors.iter().any(|node| flow.is_function(*node)) {
            return None;
        }
        let constructs = &flow.outline.constructs;
        let end = constructs
            .partition_point(|construct| construct.node.start_byte() <= node.start_byte());
        let assignment = constructs[..end]
            .iter()
            .rfind(|construct| construct.role == SyntaxRole::Assign)?;
        let is_value = list_operand_spans(assignment)
            .iter()
            .any(|operand| operand.node == node);
        is_value.then_some(assignment)
    }

    /// Returns the name by which other code raises the message of `site`.
    pub(super) fn find_definition(
        &self,
        report: &ReportNode<'_, 't>,
        site: &ErrorSite,
    ) -> Option<ErrorDefinition> {
        let (outline, construct) = (self.flow.outline, report.construct);
        let owner = outline.find_enclosing_type_name(construct.node);
        let (owner, name, is_overridable) = match (site.kind, construct.role) {
            (SiteKind::Entry, _) => (owner, outline.get_unqualified_name(construct.name), false),
            (SiteKind::Error, _) => {
                let assignment = self.find_global_assignment(report)?;
                (owner, outline.get_unqualified_name(assignment.name), false)
            }
            (_, SyntaxRole::Template) => {
                let attribute = report.ancestors.get(1)?;
                let mut items =
                    std::iter::successors(attribute.next_named_sibling(), Node::next_named_sibling);
                let name = items.find_map(|item| item.child_by_field_name("name"))?;
                (owner, outline.get_text(name), false)
            }
            _ => return self.find_class_definition(report, site),
        };
        let name = QualifiedName {
            owner: owner.map(str::to_owned),
            name: name.to_owned(),
        };
        Some(ErrorDefinition {
            name,
            is_overridable,
        })
    }

    /// Returns the class or the enum variant whose constructor or method contains `site`.
    fn find_class_definition(
        &self,
        report: &ReportNode<'_, 't>,
        site: &ErrorSite,
    ) -> Option<ErrorDefinition> {
        use MarkerRole::{Case, If, Unless};
        let (flow, class) = (self.flow, site.class.clone()?);
        let mut branches = report
            .ancestors
            .iter()
            .filter_map(|node| flow.markers.find_marker(*node, &[If, Unless, Case]));
        let name = match (branches.next(), branches.next()) {
            // Only the markers of `--context` show whether the message is conditional.
            _ if !self.has_context => return None,
            (None, _) => QualifiedName {
                owner: None,
                name: class,
            },
            (Some(arm), None) => {
                let [pattern] = arm.patterns[..] else {
                    return None;
                };
                let pattern = flow
                    .outline
                    .get_text(pattern)
                    .trim_start_matches(['&', '*']);
                let path = pattern
                    .split(['(', '{'])
                    .next()
                    .filter(|_| !pattern.contains(['|', '"']))?;
                let name = QualifiedName::parse(path.trim())?.name;
                QualifiedName {
                    owner: Some(class),
                    name,
                }
            }
            _ => return None,
        };
        let function = flow
            .outline
            .find_enclosing_construct(report.construct.node, SyntaxRole::Function);
        let has_default = |argument: &Expr| {
            let mut parameters = function
                .into_iter()
                .flat_map(|function| flow.outline.iter_signature_names(function));
            matches!(argument.resolve_variables(), Expr::Choice(_))
                || (matches!(argument, Expr::Variable { .. })
                    && argument.has_phrase()
                    && parameters.any(|name| name == argument.get_name()))
        };
        let is_overridable = report.construct.role == SyntaxRole::Assign
            || site.arguments.iter().any(has_default)
            || self.is_in_overload(report.construct.node);
        Some(ErrorDefinition {
            name,
            is_overridable,
        })
    }

    /// Returns `true` if the type has a second function with the name of the one around `node`.
    fn is_in_overload(&self, node: Node<'t>) -> bool {
        let outline = self.flow.outline;
        let (Some(function), Some(class)) = (
            outline.find_enclosing_construct(node, SyntaxRole::Function),
            outline.find_enclosing_construct(node, SyntaxRole::Type),
        ) else {
            return false;
        };
        let name = outline.get_unqualified_name(function.name);
        self.flow
            .iter_constructs(class.node.byte_range())
            .any(|other| {
                other.role == SyntaxRole::Function
                    && other.node != function.node
                    && outline.get_unqualified_name(other.name) == name
            })
    }

    /// Adds the calls and statements that raise an error by name to `facts`.
    pub(super) fn add_error_uses(&mut self, sites: &[ErrorSite], facts: &mut FileFacts) {
        let sites: HashMap<usize, &ErrorSite> = sites
            .iter()
            .filter(|site| site.requirement.is_none())
            .map(|site| (site.construct_index, site))
            .collect();
        for (index, construct) in self.flow.outline.constructs.iter().enumerate() {
            let site = sites.get(&index).copied();
            let Some(kind) = self.classify_use(construct, site) else {
                continue;
            };
            let names = self.list_raised_names(construct, kind);
            if names.is_empty() || construct.node.has_error() {
                continue;
            }
            let report = ReportNode {
                construct,
                ancestors: self.flow.list_ancestors(construct.node),
                kind,
                class: site
                    .and_then(|site| site.class.as_deref())
                    .or(Some(&*names[0].name)),
            };
            if self.is_raised(&report) {
                facts
                    .sites
                    .entry(index)
                    .or_insert_with(|| self.extract_site_facts(&report));
                // The first operand of `raise Timeout, "…"` is the class.
                let class_count = usize::from(kind == SiteKind::Throw);
                facts.uses.push(ErrorUse {
                    has_arguments: list_operand_spans(construct).len() > class_count,
                    line: construct.get_line_number(),
                    construct_index: index,
                    names,
                });
            }
        }
    }

    fn classify_use(
        &self,
        construct: &Construct<'t>,
        site: Option<&ErrorSite>,
    ) -> Option<SiteKind> {
        use SiteKind::{Error, Helper, Panic, Throw, Wrapper};
        let kind = match construct.role {
            _ if site.is_some() => site?.kind,
            SyntaxRole::Call | SyntaxRole::New => {
                let callee = self.lowerer.get_callee(construct);
                // A call with arguments that reports an error is a site.
                naming::is_error_class(&callee.get_class_name()?).then_some(Error)?
            }
            SyntaxRole::Return if self.has_context => Error,
            _ => return None,
        };
        matches!(kind, Error | Helper | Panic | Throw | Wrapper).then_some(kind)
    }

    /// Returns `true` if `report` creates, throws or returns an error in a function.
    fn is_raised(&self, report: &ReportNode<'_, 't>) -> bool {
        let flow = self.flow;
        let is_error = matches!(report.kind, SiteKind::Error | SiteKind::Throw)
            || flow.outline.get_unqualified_name(report.construct.name) == "Err"
            || outcome::find_exit_role(flow, &report.ancestors).is_some();
        is_error && report.ancestors.iter().any(|node| flow.is_function(*node))
    }

    /// Returns the class that `construct` instantiates, and the constants among its operands.
    fn list_raised_names(&self, construct: &Construct<'t>, kind: SiteKind) -> Vec<QualifiedName> {
        let outline = self.flow.outline;
        let mut names = Vec::new();
        if construct.role == SyntaxRole::Return {
            let statement = outline
                .get_text(construct.node)
                .strip_prefix("return ")
                .unwrap_or_default();
            let last_value = statement
                .rsplit(", ")
                .next()
                .filter(|value| fragment::is_path(value));
            names.extend(last_value.and_then(QualifiedName::parse).filter(|name| {
                naming::has_error_word(&name.name) && !naming::is_error_variable(&name.name)
            }));
            return names;
        }
        if construct.role != SyntaxRole::Throw {
            let callee = self.lowerer.get_callee(construct);
            let (owner, name) = match callee.receiver {
                // `Timeout.new(…)`, or a factory method such as `Timeout.from_config(…)`.
                Some(class)
                    if callee.name == "new"
                        || (naming::is_error_class(class)
                            && !naming::is_capitalized(callee.name)) =>
                {
                    (None, class)
                }
                receiver => (receiver, callee.name),
            };
            if (kind == SiteKind::Error && naming::is_capitalized(name))
                || naming::is_error_class(name)
            {
                names.push(QualifiedName {
                    owner: owner.map(str::to_owned),
                    name: name.to_owned(),
                });
            }
        }
        let operands = list_operand_spans(construct).into_iter();
        let constants =
            operands.filter_map(|operand| QualifiedName::parse(&outline.source[operand.range]));
        names.extend(constants.filter(|constant| {
            naming::is_capitalized(&constant.name)
                || (constant.name.starts_with("err") && !naming::is_error_variable(&constant.name))
        }));
        for name in &mut names {
            if name
                .owner
                .as_deref()
                .is_some_and(|owner| SELF_NAMES.contains(&owner))
            {
                name.owner = outline
                    .find_enclosing_type_name(construct.node)
                    .map(str::to_owned);
            }
        }
        names
    }
}
