# Security tests. Each environment below has a variable group, gatefive-<environment>, with its secrets.
# A client needs one of these, where <IDENTITY> is VALID, NO_ROLE or PENTEST:
# - GATEFIVE_<IDENTITY>_CLIENT_SECRET
# - GATEFIVE_<IDENTITY>_CLIENT_CERTIFICATE, with the certificate and its key as PEM text
# - GATEFIVE_<IDENTITY>_CLIENT_ASSERTION set to "azure-devops", for a federated credential, with the id of its
#   service connection in GATEFIVE_<IDENTITY>_SERVICE_CONNECTION and its name in serviceConnections below
# gatefive is the dev dependency that package-lock.json pins.
#if sub-folder
# It runs in the folder __FOLDER__.
#end
trigger: [main, master]

parameters:
  - name: environments
    type: object
    default: __ENVIRONMENTS__
  #if one-api
  # List more parts for a large API, or just 1/1 for a small one.
  - name: shards
    type: object
    default: [1/2, 2/2]
  #end
  - name: serviceConnections
    type: object
    default: []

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

  - ${{ each environment in parameters.environments }}:
      #if estate
      # This job waits for no other, so one broken API does not keep the rest from being tested.
      - job: security_${{ replace(environment, '-', '_') }}
        condition: ne(variables['Build.Reason'], 'PullRequest')
        variables:
          - group: gatefive-${{ environment }}
        steps:
          - task: UseNode@1
            inputs: { version: 22.x }
          - bash: npm ci
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
          # Azure DevOps signs assertions only for the connections that a task names. The task's own sign-in may fail.
          - ${{ each connection in parameters.serviceConnections }}:
              - task: AzureCLI@2
                continueOnError: true
                inputs:
                  azureSubscription: ${{ connection }}
                  scriptType: bash
                  scriptLocation: inlineScript
                  inlineScript: exit 0
          - bash: __GATEFIVE__ run --env "$ENVIRONMENT" --report-dir out/reports__FLAGS__
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
            env:
              ENVIRONMENT: ${{ environment }}
              SYSTEM_ACCESSTOKEN: $(System.AccessToken)
              __SECRET__: $(__SECRET__)
              __IDENTITY___CLIENT_ASSERTION: $(__IDENTITY___CLIENT_ASSERTION)
              __IDENTITY___SERVICE_CONNECTION: $(__IDENTITY___SERVICE_CONNECTION)
          - task: PublishTestResults@2
            condition: succeededOrFailed()
            inputs:
              testResultsFormat: JUnit
              testResultsFiles: __REPORTS__/*/junit.xml
              testRunTitle: gatefive ${{ environment }}
          - publish: __REPORTS__
            artifact: reports-${{ environment }}-$(System.JobAttempt)
            condition: succeededOrFailed()
      #end
      #if one-api
      - ${{ each shard in parameters.shards }}:
          - job: security_${{ replace(environment, '-', '_') }}_${{ replace(shard, '/', 'of') }}
            dependsOn: collection
            condition: and(succeeded(), ne(variables['Build.Reason'], 'PullRequest'))
            variables:
              - group: gatefive-${{ environment }}
            steps:
              - task: UseNode@1
                inputs: { version: 22.x }
              - bash: npm ci
                #if sub-folder
                workingDirectory: ./__FOLDER__
                #end
              # Azure DevOps signs assertions only for the connections that a task names. The task's own sign-in may fail.
              - ${{ each connection in parameters.serviceConnections }}:
                  - task: AzureCLI@2
                    continueOnError: true
                    inputs:
                      azureSubscription: ${{ connection }}
                      scriptType: bash
                      scriptLocation: inlineScript
                      inlineScript: exit 0
              - bash: __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD"__FLAGS__
                #if sub-folder
                workingDirectory: ./__FOLDER__
                #end
                env:
                  ENVIRONMENT: ${{ environment }}
                  SHARD: ${{ shard }}
                  SYSTEM_ACCESSTOKEN: $(System.AccessToken)
                  __SECRET__: $(__SECRET__)
                  __IDENTITY___CLIENT_ASSERTION: $(__IDENTITY___CLIENT_ASSERTION)
                  __IDENTITY___SERVICE_CONNECTION: $(__IDENTITY___SERVICE_CONNECTION)
              # An artifact cannot be replaced, so each attempt has its own.
              - publish: __REPORTS__
                artifact: shard-${{ environment }}-${{ replace(shard, '/', 'of') }}-$(System.JobAttempt)
                condition: succeededOrFailed()

      - job: report_${{ replace(environment, '-', '_') }}
        dependsOn:
          - ${{ each shard in parameters.shards }}:
              - security_${{ replace(environment, '-', '_') }}_${{ replace(shard, '/', 'of') }}
        condition: and(succeededOrFailed(), ne(variables['Build.Reason'], 'PullRequest'))
        steps:
          - task: UseNode@1
            inputs: { version: 22.x }
          - bash: npm ci
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
          - download: current
            patterns: shard-*/**/report.json
          # A later attempt is copied over an earlier one.
          - bash: mkdir -p out/reports && for part in "$PIPELINE_WORKSPACE"/shard-*/; do cp -R "$part". out/reports; done
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
          - bash: __GATEFIVE__ report out/reports/*/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
            env:
              ENVIRONMENT: ${{ environment }}
          - task: PublishTestResults@2
            condition: succeededOrFailed()
            inputs:
              testResultsFormat: JUnit
              testResultsFiles: __REPORTS__/merged/junit.xml
              testRunTitle: gatefive ${{ environment }}
          - publish: __REPORTS__/merged
            artifact: reports-${{ environment }}-$(System.JobAttempt)
            condition: succeededOrFailed()
      #end
