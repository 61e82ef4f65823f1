//! Runs git in a test project.

use super::Project;

/// Creates a git command with the space-separated `arguments`.
pub fn create_git_command(project: &Project, arguments: &str) -> std::process::Command {
    let mut command = std::process::Command::new("git");
    command.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    command
        .args(arguments.split(' '))
        .current_dir(project.resolve_path(""));
    command
}

/// Runs git with the space-separated `arguments`, and returns its standard output.
#[track_caller]
pub fn run_git(project: &Project, arguments: &str) -> String {
    let output = create_git_command(project, arguments).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Commits all files, and returns the commit id.
pub fn commit_all_files(project: &Project) -> String {
    run_git(project, "add --all");
    run_git(project, "commit --quiet --message change");
    run_git(project, "rev-parse HEAD")
}
