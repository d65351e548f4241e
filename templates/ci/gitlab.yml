# Security tests. The jobs that test one environment are in __CALLABLE__.
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
include:
  #each PUSHED
  - local: /__CALLABLE__
    inputs:
      environment: "__PUSHED__"
      #if one-api
      needs: [__NAME__-collection]
      #end
  #end
  #each REQUESTED
  # Only a pipeline that is started with this variable tests __REQUESTED__.
  - local: /__CALLABLE__
    inputs:
      environment: "__REQUESTED__"
      #if one-api
      needs: [__NAME__-collection]
      #end
      rules: [{ if: $SECURITY_ENVIRONMENT == "__REQUESTED__" }]
  #end

.__NAME__:
  image: node:22
  needs: []
  before_script:
    #if sub-folder
    - cd ./__FOLDER__
    #end
    - npm ci

__NAME__-collection:
  extends: .__NAME__
  script:
    - __GATEFIVE__ generate --check__FLAGS__

# Nothing waits for this job, so a design finding never holds up the security run.
__NAME__-lint:
  extends: .__NAME__
  script:
    - __GATEFIVE__ lint__LINT__
