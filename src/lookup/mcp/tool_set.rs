//! The interface between the protocol and the tools of one server.

use std::panic::{self, AssertUnwindSafe};

use rmcp::{
    ErrorData,
    model::{
        CallToolRequestParams, CallToolResult, ContentBlock, JsonObject, Tool, ToolAnnotations,
    },
};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::diagnostic;

/// The result of a tool, or a JSON-RPC error.
pub type ToolResponse = Result<CallToolResult, ErrorData>;

/// A failure that is returned as the tool's result, so that the agent can correct its call.
pub struct ToolError(pub String);

pub trait ToolSet {
    /// Tells an agent how to combine the tools.
    const INSTRUCTIONS: &'static str;

    fn define_tools() -> Vec<Tool>;

    /// Returns `None` if there is no tool `name`.
    fn call_tool(
        &mut self,
        name: &str,
        arguments: Value,
    ) -> Option<Result<CallToolResult, ToolError>>;

    /// Called after a panic, which may have left cached state inconsistent.
    fn discard_state(&mut self) {}

    /// Runs the tool that `request` names. A panic becomes a JSON-RPC internal error.
    fn handle_request(&mut self, request: CallToolRequestParams) -> ToolResponse {
        let (name, arguments) = (request.name, request.arguments.unwrap_or_default());
        match panic::catch_unwind(AssertUnwindSafe(|| self.call_tool(&name, arguments.into()))) {
            Ok(Some(Ok(result))) => Ok(result),
            Ok(Some(Err(ToolError(message)))) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(message)]))
            }
            Ok(None) => Err(ErrorData::invalid_params(
                format!("unknown tool `{name}`"),
                None,
            )),
            Err(_) => {
                self.discard_state();
                let message = format!("tool `{name}` panicked; see the server's standard error");
                Err(ErrorData::internal_error(message, None))
            }
        }
    }
}

/// Defines a read-only tool whose arguments have the schema of `A`.
pub fn define_tool<A: JsonSchema + 'static>(name: &'static str, description: &'static str) -> Tool {
    Tool::new(name, description, JsonObject::new())
        .with_input_schema::<A>()
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

/// Removes the non-standard `"format": "uint"` from `schema`, which strict validators reject.
pub fn remove_format(schema: &mut Schema) {
    schema.remove("format");
}

pub fn parse_arguments<T: DeserializeOwned>(arguments: Value) -> Result<T, ToolError> {
    serde_json::from_value(arguments)
        .map_err(|error| ToolError(format!("Cannot parse the tool arguments: {error}")))
}

impl From<diagnostic::Error> for ToolError {
    fn from(error: diagnostic::Error) -> Self {
        Self(error.to_string())
    }
}
