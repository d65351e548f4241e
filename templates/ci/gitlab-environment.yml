# The security tests of one environment. This file needs GitLab 17 or later.
# To test an environment after its deployment, include this file with the deployment's job and stage:
#   include:
#     - local: /__CALLABLE__
#       inputs: { environment: "__EXAMPLE__", needs: [deploy], stage: deploy }
# Add the secrets that you use as masked CI/CD variables, each with its environment's scope. A certificate goes in a
# variable of the type File. For a federated credential, set GATEFIVE_<IDENTITY>_CLIENT_ASSERTION to "gitlab".
#each SECRET
#   __SECRET__
#end
spec:
  inputs:
    environment:
      description: The environment to test
    needs:
      type: array
      default: []
    stage:
      default: test
    rules:
      type: array
      default: [{ if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH }]
    #if one-api
    # A large API can run in parts, such as [1/2, 2/2]. Each part signs in by itself, so keep to one
    # if an identity has a refresh token that its issuer rotates.
    shards:
      type: array
      default: [1/1]
    #end
---
.__NAME__-$[[ inputs.environment ]]:
  image: node:22
  stage: $[[ inputs.stage ]]
  rules: $[[ inputs.rules ]]
  variables:
    ENVIRONMENT: $[[ inputs.environment ]]
  before_script:
    #if sub-folder
    - cd ./__FOLDER__
    #end
    - npm ci

__NAME__-security-$[[ inputs.environment ]]:
  extends: .__NAME__-$[[ inputs.environment ]]
  needs: $[[ inputs.needs ]]
  #if one-api
  parallel:
    matrix:
      - SHARD: $[[ inputs.shards ]]
  #end
  environment:
    name: $[[ inputs.environment ]]
    action: verify
  # The ID token lives as long as this timeout. Without one it may live only five minutes.
  timeout: 1h
  id_tokens:
    GITLAB_ID_TOKEN:
      aud: api://AzureADTokenExchange
  script:
    #each IDENTITY
    - if [ "$__IDENTITY___CLIENT_ASSERTION" = gitlab ]; then export __IDENTITY___CLIENT_ASSERTION="$GITLAB_ID_TOKEN"; fi
    #end
    #if estate
    - __GATEFIVE__ run --env "$ENVIRONMENT" --report-dir out/reports__FLAGS__
    #end
    #if one-api
    - __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD" --report-dir "out/reports/$ENVIRONMENT/shard-${SHARD%/*}"__FLAGS__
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

__NAME__-report-$[[ inputs.environment ]]:
  extends: .__NAME__-$[[ inputs.environment ]]
  needs:
    - __NAME__-security-$[[ inputs.environment ]]
  when: always
  script:
    - __GATEFIVE__ report out/reports/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
  artifacts:
    when: always
    paths: [__REPORTS__/merged]
    reports:
      junit: __REPORTS__/merged/junit.xml
#end
