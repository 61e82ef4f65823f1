# Both hooks check the whole project, because a change to one file can break a link in another.

- id: faultbook-check
  name: faultbook check
  description: Validates the inputs and the theme, with the faultbook on PATH
  language: system
  entry: faultbook check
  pass_filenames: false
  always_run: true

- id: faultbook-check-source
  name: faultbook check
  description: Validates the inputs and the theme, with a faultbook that is compiled on first use
  language: python
  entry: faultbook check
  pass_filenames: false
  always_run: true
