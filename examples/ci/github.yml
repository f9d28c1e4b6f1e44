# For .github/workflows/, in a repository that has an opfit.yaml, and opfit as the submodule opfit/.
name: Models
on:
  pull_request:
  push:
    branches: [main] # fills the cache that pull requests read
permissions:
  contents: read
  security-events: write # only for the last step
jobs:
  fit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          lfs: true
          submodules: true
      - uses: ./opfit
        with:
          reports: opfit-reports

      # The rest is optional: the report to download, and alerts in code scanning.
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: opfit
          path: opfit-reports/opfit.html
      - if: ${{ !cancelled() && hashFiles('opfit-reports/opfit.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: opfit-reports/opfit.sarif
