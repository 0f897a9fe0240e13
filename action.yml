name: structlens
description: Finds structs that a host program and a GPU kernel lay out differently.
branding:
  icon: layout
  color: blue
inputs:
  fail-on:
    description: What fails the job. One of error, warning, unchecked (a warning, or anything that was not checked) and never.
    default: error
  args:
    description: More arguments for "structlens check", separated by spaces.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  sarif:
    description: A file to write the findings to as SARIF, for upload to code scanning.
    default: ""
runs:
  using: composite
  steps:
    - name: Build structlens
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run build
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs go through the environment, so that the shell never reads them as code.
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
        SARIF: ${{ inputs.sarif }}
      run: |
        set -f
        if [ -n "$SARIF" ]; then
          node "$GITHUB_ACTION_PATH/dist/cli.js" check $ARGS --format sarif --fail-on never >"$SARIF"
        fi
        node "$GITHUB_ACTION_PATH/dist/cli.js" check --fail-on "$FAIL_ON" $ARGS --format github
