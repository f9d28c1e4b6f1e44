name: opfit check
description: Fail when an ONNX model no longer fits its chip, and say why in the step summary
inputs:
  models:
    description: Models or patterns, one a line. By default, those of opfit.yaml
    default: ""
  targets:
    description: Targets, one a line. By default, those of opfit.yaml
    default: ""
  arguments:
    description: More arguments for `opfit check`, one a line, such as --max-subgraphs=1 or --max-ram=512KiB
    default: ""
  reports:
    description: The folder for opfit.html, opfit.json, opfit.md, opfit.sarif and opfit.xml
    default: opfit-reports
  program:
    description: An opfit that is already built. By default, the action builds its own and caches it
    default: ""
runs:
  using: composite
  steps:
    - id: sources
      if: inputs.program == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" describe >>"$GITHUB_OUTPUT"'
    - id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ steps.sources.outputs.path }}
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: make -C "$GITHUB_ACTION_PATH" program
    # Saved now, since actions/cache itself saves nothing once a check has failed the job.
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.sources.outputs.key }}
        path: ${{ steps.sources.outputs.path }}
    - shell: bash
      env:
        OPFIT_PROGRAM: ${{ inputs.program }}
        OPFIT_MODELS: ${{ inputs.models }}
        OPFIT_TARGETS: ${{ inputs.targets }}
        OPFIT_ARGUMENTS: ${{ inputs.arguments }}
        OPFIT_REPORTS: ${{ inputs.reports }}
      run: '"$GITHUB_ACTION_PATH/scripts/action.sh" check'
