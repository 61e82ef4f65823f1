# A .gitlab-ci.yml that builds the project in errors/ and publishes it on GitLab Pages.
#
# Set the CI/CD variable FAULTBOOK_URL to the URL of the directory that contains the files of a
# faultbook release. Requires GitLab 17.10 or later.
publish-error-site:
  image: buildpack-deps:bookworm-curl
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    FAULTBOOK_VERSION: "0.3.0"
  script:
    - name="faultbook-$FAULTBOOK_VERSION-$(uname -m)-unknown-linux-gnu"
    - curl -fsSL --remote-name-all "$FAULTBOOK_URL/$name.tar.gz" "$FAULTBOOK_URL/SHA256SUMS"
    - sha256sum --check --ignore-missing SHA256SUMS
    - tar -xzf "$name.tar.gz"
    - export PATH="$PWD/$name:$PATH"
    - cd errors
    - faultbook build --locked --base-url "$CI_PAGES_URL"
  pages:
    publish: errors/public
