name: Test

on:
  workflow_dispatch:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Lint, types and every test, with the grader confined.
  everything:
    runs-on: ubuntu-latest
    container: python:3.12-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: .ci/run

  # What a student runs, on each system that students have.
  student:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install -e ".[dev]"
      - name: Run the lessons with nbval
        run: python -m pytest notebooks
      - name: Test the library, the checker, the workspace and Validate
        run: >-
          python -m pytest tests/course_lib tests/course_tools/workspace
          tests/course_tools/grading/test_validation.py

  # The website's lab, on the official release of the Pyodide that JupyterLite asks for.
  lab:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install -e ".[dev]"
      - name: Download Pyodide
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          version=$(python -c "from jupyterlite_pyodide_kernel import constants; print(constants.PYODIDE_VERSION)")
          gh release download "$version" --repo pyodide/pyodide \
            --pattern "pyodide-$version.tar.bz2" --output "$RUNNER_TEMP/pyodide.tar.bz2"
      - name: Test the lab in the runner's Chrome
        env:
          COURSE_PYODIDE: ${{ runner.temp }}/pyodide.tar.bz2
          COURSE_REQUIRE_BROWSER: "1"
        run: python -m pytest tests/browser/test_site_lab.py
