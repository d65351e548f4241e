# Security tests. The jobs that test one environment are in __CALLABLE__.
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
trigger: [main, master]

parameters:
  # A push tests these. A run by hand can name any of __ENVIRONMENTS__.
  - name: environments
    type: object
    default: __ONPUSH__

pool:
  vmImage: ubuntu-latest

jobs:
  - job: collection
    steps:
      - task: UseNode@1
        inputs: { version: 22.x }
      - bash: npm ci
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
      - bash: __GATEFIVE__ generate --check__FLAGS__
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
  # Nothing waits for this job, so a design finding never holds up the security run.
  - job: lint
    steps:
      - task: UseNode@1
        inputs: { version: 22.x }
      - bash: npm ci
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
      - bash: __GATEFIVE__ lint__LINT__
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
  #if estate
  # These jobs wait for no other, so one broken API does not keep the rest from being tested.
  #end
  - ${{ if ne(variables['Build.Reason'], 'PullRequest') }}:
      - ${{ each environment in parameters.environments }}:
          - template: /__CALLABLE__
            parameters:
              environment: ${{ environment }}
              #if one-api
              dependsOn: [collection]
              #end
