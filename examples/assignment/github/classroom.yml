# Save as .github/workflows/classroom.yml, beside cases/ and the package that `make deb` builds.
name: Autograding Tests
on: [push, workflow_dispatch]
permissions:
  actions: read
  checks: write
  contents: read
jobs:
  run-autograding-tests:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Install armlet
        run: |
          sudo apt-get update
          sudo apt-get install -y ./armlet_*.deb gcc-arm-none-eabi libnewlib-arm-none-eabi
      - name: Cases
        id: cases
        uses: classroom-resources/autograding-command-grader@v1
        with:
          test-name: Cases
          command: armlet test cases largest.s
          max-score: 4
      - uses: classroom-resources/autograding-grading-reporter@v1
        env:
          CASES_RESULTS: ${{ steps.cases.outputs.result }}
        with:
          runners: cases
