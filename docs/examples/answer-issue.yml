# Comments on each new issue with the documented errors that its text contains.
#
# Set the repository variable FAULTBOOK_SITE to the published site's URL. Replace OWNER/faultbook
# with the repository that hosts faultbook's releases, and use the version that builds the site.
name: Answer with known errors

on:
  issues:
    types: [opened]

permissions:
  issues: write

jobs:
  answer:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: OWNER/faultbook@v0.3.0

      # The issue text is read from the event file. Interpolating it into the script would allow shell injection, and
      # a long text exceeds the size limit of an environment variable.
      - name: Look up the issue and post a comment
        env:
          SITE: ${{ vars.FAULTBOOK_SITE }}
          ISSUE: ${{ github.event.issue.html_url }}
          GH_TOKEN: ${{ github.token }}
        run: |
          cd "$RUNNER_TEMP"
          jq -r '.issue | .title, .body // ""' "$GITHUB_EVENT_PATH" > issue.md
          status=0
          faultbook lookup --site "$SITE" --format markdown < issue.md > comment.md || status=$?
          case $status in
            0) gh issue comment "$ISSUE" --body-file comment.md ;;
            1) echo "No known error." ;;
            *) exit $status ;;
          esac
