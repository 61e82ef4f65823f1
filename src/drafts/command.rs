//! Runs the user's command with a prompt on its standard input. No shell is involved.

use std::{
    io::{self, Read, Write},
    path::Path,
    process::{Child, Command, ExitStatus, Stdio},
    str::FromStr,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use crate::{secrets, text};

/// In bytes. An explanation needs a few kilobytes.
const MAX_OUTPUT_SIZE: u64 = 1_000_000;
/// The number of bytes at the end of standard error that are kept.
const MAX_STDERR_SIZE: usize = 4096;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// A process that the command started can keep standard error open after the command has exited.
const STDERR_TIMEOUT: Duration = Duration::from_secs(1);

/// A program and its arguments. It is parsed from a string with the quoting rules of a POSIX shell,
/// except that a backslash is an ordinary character on Windows.
#[derive(Debug, Clone)]
pub struct ModelCommand {
    program: String,
    arguments: Vec<String>,
}

impl FromStr for ModelCommand {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = match cfg!(windows) {
            true => &text.replace('\\', r"\\"),
            false => text,
        };
        let words = shlex::split(text).ok_or("a quote is not closed")?;
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        Ok(Self {
            program: program.clone(),
            arguments: arguments.to_vec(),
        })
    }
}

impl ModelCommand {
    /// Returns the file name of the program. The arguments are never displayed, because they can
    /// contain a credential.
    pub(crate) fn get_program_name(&self) -> &str {
        text::get_file_name(&self.program)
    }

    pub(crate) fn get_program_path(&self) -> &Path {
        Path::new(&self.program)
    }

    /// Returns the standard output, or the reason for which the command failed. The outer error
    /// means that the program cannot be started.
    pub(crate) fn run_with_input(
        &self,
        input: String,
        timeout: Duration,
    ) -> io::Result<Result<String, String>> {
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let result = exchange_data(&mut child, input, timeout);
        // This has no effect if the process has exited.
        _ = child.kill();
        child.wait()?;
        Ok(result)
    }
}

/// The threads are not joined, because a descendant of a killed `child` can keep its pipes open.
fn exchange_data(child: &mut Child, input: String, timeout: Duration) -> Result<String, String> {
    let start_time = Instant::now();
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
        unreachable!("all three streams are piped");
    };
    // A command may exit without reading its input.
    thread::spawn(move || stdin.write_all(input.as_bytes()));
    let stderr = run_in_thread(|| read_tail(stderr));
    let stdout = run_in_thread(|| {
        let mut bytes = Vec::new();
        let mut limited_stdout = stdout.take(MAX_OUTPUT_SIZE + 1);
        limited_stdout.read_to_end(&mut bytes).map(|_| bytes)
    });
    let timeout_reason = format!("it exceeded the timeout of {} s", timeout.as_secs());
    let bytes = stdout
        .recv_timeout(timeout)
        .map_err(|_| &timeout_reason)?
        .map_err(|error| format!("cannot read its output: {error}"))?;
    if bytes.len() as u64 > MAX_OUTPUT_SIZE {
        let limit = text::format_size(MAX_OUTPUT_SIZE);
        return Err(format!("its output exceeds {limit}"));
    }
    let status = loop {
        match child.try_wait().map_err(|error| error.to_string())? {
            Some(status) => break status,
            None if start_time.elapsed() > timeout => return Err(timeout_reason),
            None => thread::sleep(POLL_INTERVAL),
        }
    };
    if !status.success() {
        let stderr = stderr.recv_timeout(STDERR_TIMEOUT).unwrap_or_default();
        return Err(describe_failure(status, &stderr));
    }
    String::from_utf8(bytes).map_err(|_| "its output is not UTF-8".to_owned())
}

fn run_in_thread<T: Send + 'static>(task: impl FnOnce() -> T + Send + 'static) -> Receiver<T> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || _ = sender.send(task()));
    receiver
}

fn read_tail(mut reader: impl Read) -> Vec<u8> {
    let mut tail = Vec::new();
    let mut buffer = [0; MAX_STDERR_SIZE];
    while let Ok(length @ 1..) = reader.read(&mut buffer) {
        tail.extend(&buffer[..length]);
        tail.drain(..tail.len().saturating_sub(MAX_STDERR_SIZE));
    }
    tail
}

fn describe_failure(status: ExitStatus, stderr: &[u8]) -> String {
    let stderr = String::from_utf8_lossy(stderr);
    let stderr = secrets::redact_text(&stderr);
    match stderr.lines().rfind(|line| !line.trim().is_empty()) {
        Some(last_line) => format!("{} ({status})", last_line.trim()),
        None => status.to_string(),
    }
}
