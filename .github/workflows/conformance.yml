name: conformance

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test

  plan:
    runs-on: ubuntu-latest
    outputs:
      environments: ${{ steps.list.outputs.environments }}
    steps:
      - uses: actions/checkout@v4
      - name: Read the matrix from tox.ini
        id: list
        shell: bash
        run: |
          environments=$(pipx run tox list --no-desc -d | jq -Rnc '[inputs
            | select(test("^py3[0-9]+-")) | {name: ., python: ("3." + split("-")[0][3:])}]')
          echo "environments=$environments" >> "$GITHUB_OUTPUT"

  run:
    needs: plan
    name: ${{ matrix.environment.name }} ${{ matrix.shard }}/2
    runs-on: ubuntu-latest
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        environment: ${{ fromJSON(needs.plan.outputs.environments) }}
        shard: [1, 2]
    env:
      TOXENV: ${{ matrix.environment.name }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.environment.python }}
      - run: pip install tox
      - run: tox run -- --shard ${{ matrix.shard }}/2
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.environment.name }}-${{ matrix.shard }}
          path: build/results/${{ matrix.environment.name }}/results.jsonl.gz
          if-no-files-found: error
          retention-days: 3

  report:
    needs: run
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          path: build/results
      - run: pip install tox
      - name: Merge
        # A job that left nothing gets an empty folder, which the report names as missing.
        run: |
          for name in $(tox list --no-desc -d | grep '^py3'); do
            mkdir -p "build/results/results-$name-"{1,2}
          done
          tox run -e merge
      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: cat zerodim-report/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: zerodim-report
          path: zerodim-report
