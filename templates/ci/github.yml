# Security tests. Each environment is a GitHub environment of that name, which holds its secrets.
# To test one after its deployment, add this job to the workflow that deploys it:
#   security:
#     needs: deploy
#     uses: ./__CALLABLE__
#     with: { environment: "__EXAMPLE__" }
#     secrets: inherit
#     permissions: { contents: read, id-token: write }
# An identity needs one of the secrets that the run step names for it. A certificate is PEM text with its key.
# For a federated credential, set the variable GATEFIVE_<IDENTITY>_CLIENT_ASSERTION to "github".
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
name: __NAME__

on:
  push:
  workflow_dispatch:
    inputs:
      environment:
        description: The environment to test
        type: choice
        required: true
        options: __ENVIRONMENTS__
  workflow_call:
    inputs:
      environment:
        description: The environment to test
        type: string
        required: true

permissions:
  contents: read

#if sub-folder
defaults:
  run:
    working-directory: ./__FOLDER__

#end
jobs:
  collection:
    #if estate
    if: ${{ !inputs.environment }}
    #end
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      - run: __GATEFIVE__ generate --check__FLAGS__

  # Nothing waits for this job, so a design finding never holds up the security run or a deployment.
  lint:
    if: ${{ !inputs.environment }}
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
    #if on-push
    if: inputs.environment || github.ref_name == github.event.repository.default_branch
    #end
    #if none-on-push
    if: inputs.environment
    #end
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # Only federated clients need this. gatefive fetches a new assertion before each token request.
      id-token: write
    strategy:
      fail-fast: false
      matrix:
        # The environment that was asked for, or else those that a push to the default branch tests.
        environment: ${{ fromJSON(inputs.environment && format('["{0}"]', inputs.environment) || '__ONPUSH__') }}
        #if one-api
        # A large API can run in parts, such as [1/2, 2/2]. Each part signs in by itself, so keep to one
        # if an identity has a refresh token that its issuer rotates.
        shard: [1/1]
        #end
    environment: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      #if one-api
      - run: __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD" --report-dir "out/reports/$ENVIRONMENT/shard-${SHARD%/*}"__FLAGS__
      #end
      #if estate
      - run: __GATEFIVE__ run --env "$ENVIRONMENT" --report-dir out/reports__FLAGS__
        #end
        env:
          ENVIRONMENT: ${{ matrix.environment }}
          #if one-api
          SHARD: ${{ matrix.shard }}
          #end
          #each SECRET
          __SECRET__: ${{ secrets.__SECRET__ }}
          #end
          #each IDENTITY
          __IDENTITY___CLIENT_ASSERTION: ${{ vars.__IDENTITY___CLIENT_ASSERTION }}
          #end
      #if estate
      - name: Show the summary on the run's page
        if: ${{ !cancelled() }}
        run: cat out/reports/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: __NAME__-reports-${{ matrix.environment }}
          path: __REPORTS__
          overwrite: true
      #end
      #if one-api
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: __NAME__-shard-${{ matrix.environment }}-${{ strategy.job-index }}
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
        environment: ${{ fromJSON(inputs.environment && format('["{0}"]', inputs.environment) || '__ONPUSH__') }}
    env:
      ENVIRONMENT: ${{ matrix.environment }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with: { node-version: 22 }
      - run: npm ci
      - uses: actions/download-artifact@v8
        with:
          pattern: __NAME__-shard-${{ matrix.environment }}-*
          path: __REPORTS__
          merge-multiple: true
      - run: __GATEFIVE__ report out/reports/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
      - name: Show the summary on the run's page
        if: ${{ !cancelled() }}
        run: cat out/reports/merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Publish junit.xml and the other reports
        uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: __NAME__-reports-${{ matrix.environment }}
          path: __REPORTS__/merged
          overwrite: true
      #end
