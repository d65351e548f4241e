# Security tests. Add the secrets that you use as masked CI/CD variables, each with its environment's scope:
#   __SECRET__
# A certificate goes in a variable of the type File. For a federated credential, set the client's
# GATEFIVE_<IDENTITY>_CLIENT_ASSERTION to "gitlab".
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
.__NAME__:
  image: node:22
  before_script:
    #if sub-folder
    - cd ./__FOLDER__
    #end
    - npm ci

.__NAME__-environments: &environments __ENVIRONMENTS__

__NAME__-collection:
  extends: .__NAME__
  needs: []
  script:
    - __GATEFIVE__ generate --check__FLAGS__

# Nothing waits for this job, so a design finding never holds up the security run.
__NAME__-lint:
  extends: .__NAME__
  needs: []
  script:
    - __GATEFIVE__ lint__LINT__

__NAME__-security:
  extends: .__NAME__
  #if one-api
  needs: [__NAME__-collection]
  #end
  #if estate
  # This job waits for no other, so one broken API does not keep the rest from being tested.
  needs: []
  #end
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  parallel:
    matrix:
      - ENVIRONMENT: *environments
        #if one-api
        # List more parts for a large API, or just 1/1 for a small one.
        SHARD: [1/2, 2/2]
        #end
  environment:
    name: $ENVIRONMENT
    action: verify
  # The ID token lives as long as this timeout. Without one it may live only five minutes.
  timeout: 1h
  id_tokens:
    GITLAB_ID_TOKEN:
      aud: api://AzureADTokenExchange
  script:
    - if [ "$__IDENTITY___CLIENT_ASSERTION" = gitlab ]; then export __IDENTITY___CLIENT_ASSERTION="$GITLAB_ID_TOKEN"; fi
    #if estate
    - __GATEFIVE__ run --env "$ENVIRONMENT" --report-dir out/reports__FLAGS__
    #end
    #if one-api
    - __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD"__FLAGS__
    #end
  artifacts:
    when: always
    #if one-api
    expire_in: 1 week
    #end
    #if estate
    reports:
      junit: __REPORTS__/*/junit.xml
    #end
    paths: [__REPORTS__]

#if one-api
__NAME__-report:
  extends: .__NAME__
  needs: [__NAME__-security]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
      when: always
  parallel:
    matrix:
      - ENVIRONMENT: *environments
  script:
    - __GATEFIVE__ report out/reports/*/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
  artifacts:
    when: always
    paths: [__REPORTS__/merged]
    reports:
      junit: __REPORTS__/merged/junit.xml
#end
