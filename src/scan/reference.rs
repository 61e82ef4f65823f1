//! A use of a name, with the qualifier that tells where it is defined.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Reference {
    pub qualifier: Qualifier,
    pub name: Box<str>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Qualifier {
    None,
    /// The current object or class, as in `self.name`. Contains the name of the enclosing type.
    SelfType(Box<str>),
    /// Modules, types, constants or variables, separated by dots.
    Path(Box<str>),
    /// Any other expression, such as a call.
    Unknown,
}

impl Reference {
    /// The name for the result of a subscript whose key is not a literal.
    pub const ANY_PROPERTY: &str = "[]";

    pub fn new(owner: Option<&str>, name: &str) -> Self {
        Self {
            qualifier: owner.map_or(Qualifier::None, |owner| Qualifier::Path(owner.into())),
            name: name.into(),
        }
    }

    /// Returns the last segment of the qualifier.
    pub fn get_owner(&self) -> Option<&str> {
        match &self.qualifier {
            Qualifier::SelfType(path) | Qualifier::Path(path) => path.rsplit('.').next(),
            Qualifier::None | Qualifier::Unknown => None,
        }
    }

    /// Returns the first segment, which is the name that an import can declare.
    pub fn get_root(&self) -> Option<&str> {
        match &self.qualifier {
            Qualifier::None => Some(&self.name),
            Qualifier::Path(path) => path.split('.').next(),
            Qualifier::SelfType(_) | Qualifier::Unknown => None,
        }
    }

    /// Returns the qualifier as a reference: `errors.Timeout` for `errors.Timeout.new`.
    pub fn to_parent(&self) -> Option<Self> {
        let (Qualifier::SelfType(path) | Qualifier::Path(path)) = &self.qualifier else {
            return None;
        };
        Some(match path.rsplit_once('.') {
            Some((qualifier, name)) => Self::new(Some(qualifier), name),
            None => Self::new(None, path),
        })
    }
}
