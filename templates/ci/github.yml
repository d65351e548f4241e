# Security tests. Each environment below is a GitHub environment of that name, which holds its secrets.
# A client needs one of these, where <IDENTITY> is VALID, NO_ROLE or PENTEST:
# - the secret GATEFIVE_<IDENTITY>_CLIENT_SECRET
# - the secret GATEFIVE_<IDENTITY>_CLIENT_CERTIFICATE, with the certificate and its key as PEM text
# - the variable GATEFIVE_<IDENTITY>_CLIENT_ASSERTION set to "github", for a federated credential
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
name: __NAME__

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

#if sub-folder
defaults:
  run:
    working-directory: ./__FOLDER__

#end
jobs:
  collection:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      - run: __GATEFIVE__ generate --check__FLAGS__

  # Nothing waits for this job, so a design finding never holds up the security run.
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      - run: __GATEFIVE__ lint__LINT__

  #if estate
  # This job waits for no other, so one broken API does not keep the rest from being tested.
  #end
  security:
    #if one-api
    needs: collection
    #end
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # Only federated clients need this. gatefive fetches a new assertion before each token request.
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        environment: __ENVIRONMENTS__
        #if one-api
        # List more parts for a large API, or just 1/1 for a small one.
        shard: [1/2, 2/2]
        #end
    environment: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      #if one-api
      - run: __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD"__FLAGS__
      #end
      #if estate
      - run: __GATEFIVE__ run --env "$ENVIRONMENT" --report-dir out/reports__FLAGS__
        #end
        env:
          ENVIRONMENT: ${{ matrix.environment }}
          #if one-api
          SHARD: ${{ matrix.shard }}
          #end
          __SECRET__: ${{ secrets.__SECRET__ }}
          __IDENTITY___CLIENT_ASSERTION: ${{ vars.__IDENTITY___CLIENT_ASSERTION }}
      #if estate
      - name: Show the summary on the run's page
        if: ${{ !cancelled() }}
        run: cat out/reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.environment }}
          path: __REPORTS__
          overwrite: true
      #end
      #if one-api
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ strategy.job-index }}
          path: __REPORTS__
          overwrite: true
          retention-days: 7

  report:
    needs: security
    if: ${{ !cancelled() && needs.security.result != 'skipped' }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        environment: __ENVIRONMENTS__
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with: { pattern: shard-*, path: __REPORTS__, merge-multiple: true }
      - run: __GATEFIVE__ report out/reports/*/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
      - name: Show the summary on the run's page
        if: ${{ !cancelled() }}
        run: cat out/reports/merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Publish junit.xml and the other reports
        uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: reports-${{ matrix.environment }}
          path: __REPORTS__/merged
          overwrite: true
      #end
