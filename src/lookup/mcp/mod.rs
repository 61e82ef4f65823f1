//! `faultbook mcp`: exposes a site to coding agents as Model Context Protocol (MCP) tools.
//!
//! The search engine is not `Send`, so it stays on the calling thread. The protocol runs on a
//! second thread, which forwards each tool call through a channel.

mod input;
mod tool_set;
mod tools;

use std::{io, path::Path, sync::mpsc, thread};

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
        PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};
use tokio::sync::oneshot;

pub use self::tool_set::{ToolError, ToolSet, define_tool, parse_arguments, remove_format};
use self::{tool_set::ToolResponse, tools::SiteTools};
use super::Lookup;
use crate::diagnostic::{self, IoContext};

/// Serves MCP on standard input and output until the client closes standard input. `open_site` is
/// called at startup, and again after the site has changed or a tool call has panicked.
pub fn serve_mcp(open_site: impl Fn() -> diagnostic::Result<Lookup>) -> diagnostic::Result<()> {
    serve_tools(SiteTools::new(&open_site)?)
}

/// Serves `tools` on standard input and output until the client closes standard input.
pub fn serve_tools<T: ToolSet>(mut tools: T) -> diagnostic::Result<()> {
    let (request_sender, request_receiver) = mpsc::channel();
    let handler = McpHandler {
        instructions: T::INSTRUCTIONS,
        tools: T::define_tools(),
        request_sender,
    };
    let protocol_thread = thread::spawn(|| run_protocol(handler));
    for (request, response_sender) in request_receiver {
        // Sending fails if the client has cancelled the request.
        _ = response_sender.send(tools.handle_request(request));
    }
    protocol_thread
        .join()
        .expect("the MCP protocol thread should not panic")
        .with_io_context("serve MCP on", Path::new("standard input"))
}

fn run_protocol(handler: McpHandler) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let result = runtime.block_on(async {
        let (stdin, stdout) = rmcp::transport::stdio();
        match handler.serve((input::repair_unicode(stdin), stdout)).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // Dropping the runtime would block until a pending read of standard input returns.
    runtime.shutdown_background();
    result
}

struct McpHandler {
    instructions: &'static str,
    tools: Vec<Tool>,
    request_sender: mpsc::Sender<(CallToolRequestParams, oneshot::Sender<ToolResponse>)>,
}

impl ServerHandler for McpHandler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("faultbook", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (response_sender, response_receiver) = oneshot::channel();
        // If sending fails, `response_sender` is dropped and `response_receiver` reports it.
        _ = self.request_sender.send((request, response_sender));
        response_receiver
            .await
            .map_err(|_| ErrorData::internal_error("the thread of the tools has exited", None))?
            .map(Into::into)
    }
}
