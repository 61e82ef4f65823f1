//! Runs git, without network access and without changing the repository.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Command, Stdio},
};

use crate::secrets;

/// A directory in which git commands run.
#[derive(Debug, Clone, Default)]
pub struct Git {
    pub directory: PathBuf,
}

/// A git command that could not start, or that reported an error.
#[derive(Debug, Clone, thiserror::Error)]
#[error("`git {command}` failed: {reason}")]
pub struct GitError {
    pub command: String,
    pub reason: String,
}

impl Git {
    /// Returns the standard output of git with `arguments`, or `None` for exit status 1 without an
    /// error message, which is a negative answer.
    pub fn query(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        self.query_with_input(arguments, "")
    }

    /// Like [`Self::query`], and writes `input` to the standard input of git.
    pub fn query_with_input(
        &self,
        arguments: &[&str],
        input: &str,
    ) -> Result<Option<String>, GitError> {
        self.stream_output(arguments, input, |stdout| {
            let mut bytes = Vec::new();
            stdout.read_to_end(&mut bytes)?;
            let text = String::from_utf8_lossy(&bytes);
            Ok(text.trim_end_matches('\n').to_owned())
        })
    }

    /// Like [`Self::query_with_input`], and passes the standard output to `read_output`.
    pub fn stream_output<T>(
        &self,
        arguments: &[&str],
        input: &str,
        read_output: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<T>, GitError> {
        run_command(self.create_command(arguments), input, read_output).map_err(|error| GitError {
            command: arguments[0].to_owned(),
            reason: secrets::redact_text(&error.to_string()).into_owned(),
        })
    }

    fn create_command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command
            .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
            // A scan reads the files that the user's global ignore file names.
            .args(["-c", "core.excludesFile="])
            // A partial clone would otherwise fetch each missing object.
            .args(["-c", "protocol.allow=never"])
            .env("GIT_NO_LAZY_FETCH", "1")
            .args(arguments)
            // In a git hook, these variables refer to the hook's repository and directory.
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE")
            .env_remove("GIT_WORK_TREE")
            .current_dir(&self.directory)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }
}

fn run_command<T>(
    mut command: Command,
    input: &str,
    read_output: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
) -> io::Result<Option<T>> {
    let mut child = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => io::Error::other("git is not installed, or is not in PATH"),
        _ => error,
    })?;
    let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        unreachable!("all three streams are piped");
    };
    let mut message = Vec::new();
    // Each stream has its own thread, because git blocks when any of the pipes is full.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()));
        scope.spawn(|| stderr.read_to_end(&mut message));
        read_output(&mut BufReader::new(stdout))
    });
    let status = child.wait()?;
    let message = String::from_utf8_lossy(&message);
    match output {
        Ok(output) if status.success() => Ok(Some(output)),
        Ok(_) if status.code() == Some(1) && message.is_empty() => Ok(None),
        Err(error) if message.is_empty() => Err(error),
        _ => Err(io::Error::other(format!("{} ({status})", message.trim()))),
    }
}
