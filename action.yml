name: faultbook
description: Installs a faultbook release, verifies its checksum, and optionally runs a script

inputs:
  run:
    description: A Bash script to run, such as `faultbook build --locked`
    default: ""
  working-directory:
    description: The directory in which the script runs
    default: .
  version:
    description: The release to install. Defaults to the version of this action
    default: ""
  download-url:
    description: The URL of the directory that contains the release's files, for a mirror
    default: ""
  sha256:
    description: The expected checksum of the archive. Defaults to the one in SHA256SUMS
    default: ""

runs:
  using: composite
  steps:
    - name: Install faultbook
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        DOWNLOAD_URL: ${{ inputs.download-url }}
        SHA256: ${{ inputs.sha256 }}
        # `github.action_repository` is empty inside `run`.
        REPOSITORY: ${{ github.action_repository }}
      run: |
        version=${VERSION:-$(sed -n 's/^version = "\(.*\)"$/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")}
        version=${version#v}
        url=${DOWNLOAD_URL:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$version}
        directory=$RUNNER_TEMP/faultbook-$version
        bash "$GITHUB_ACTION_PATH/packaging/install" "$url" "$version" "$directory" "$SHA256"
        echo "$directory" >> "$GITHUB_PATH"

    - name: Run the script
      if: inputs.run != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FAULTBOOK_SCRIPT: ${{ inputs.run }}
      run: eval "$FAULTBOOK_SCRIPT"
