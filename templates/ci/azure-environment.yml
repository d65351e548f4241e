# The security tests of one environment. Its secrets are in the variable group gatefive-<environment>.
# To test it after its deployment, add this to the jobs of the pipeline that deploys it:
#   - template: /__CALLABLE__
#     parameters: { environment: "__EXAMPLE__", dependsOn: [deploy] }
# An identity needs one of the secrets that the run step names for it. A certificate is PEM text with its key.
# For a federated credential, set GATEFIVE_<IDENTITY>_CLIENT_ASSERTION to "azure-devops", and put the id of its
# service connection in GATEFIVE_<IDENTITY>_SERVICE_CONNECTION and its name in serviceConnections.
parameters:
  - name: environment
    type: string
  - name: dependsOn
    type: object
    default: []
  #if one-api
  # A large API can run in parts, such as [1/2, 2/2]. Each part signs in by itself, so keep to one
  # if an identity has a refresh token that its issuer rotates.
  - name: shards
    type: object
    default: [1/1]
  #end
  - name: serviceConnections
    type: object
    default: []

jobs:
  #if estate
  - job: __JOB___${{ replace(replace(parameters.environment, '-', '_'), '.', '_') }}
    dependsOn: ${{ parameters.dependsOn }}
    variables:
      - group: gatefive-${{ parameters.environment }}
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
          ENVIRONMENT: ${{ parameters.environment }}
          SYSTEM_ACCESSTOKEN: $(System.AccessToken)
          #each SECRET
          __SECRET__: $(__SECRET__)
          #end
          #each IDENTITY
          __IDENTITY___CLIENT_ASSERTION: $(__IDENTITY___CLIENT_ASSERTION)
          __IDENTITY___SERVICE_CONNECTION: $(__IDENTITY___SERVICE_CONNECTION)
          #end
      - task: PublishTestResults@2
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: JUnit
          testResultsFiles: __REPORTS__/*/junit.xml
          testRunTitle: gatefive ${{ parameters.environment }}
      - publish: __REPORTS__
        artifact: __NAME__-reports-${{ parameters.environment }}-$(System.JobAttempt)
        condition: succeededOrFailed()
  #end
  #if one-api
  - ${{ each shard in parameters.shards }}:
      - job: __JOB___${{ replace(replace(parameters.environment, '-', '_'), '.', '_') }}_${{ replace(shard, '/', 'of') }}
        dependsOn: ${{ parameters.dependsOn }}
        variables:
          - group: gatefive-${{ parameters.environment }}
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
          - bash: __GATEFIVE__ run --env "$ENVIRONMENT" --shard "$SHARD" --report-dir "out/reports/$ENVIRONMENT/shard-${SHARD%/*}"__FLAGS__
            #if sub-folder
            workingDirectory: ./__FOLDER__
            #end
            env:
              ENVIRONMENT: ${{ parameters.environment }}
              SHARD: ${{ shard }}
              SYSTEM_ACCESSTOKEN: $(System.AccessToken)
              #each SECRET
              __SECRET__: $(__SECRET__)
              #end
              #each IDENTITY
              __IDENTITY___CLIENT_ASSERTION: $(__IDENTITY___CLIENT_ASSERTION)
              __IDENTITY___SERVICE_CONNECTION: $(__IDENTITY___SERVICE_CONNECTION)
              #end
          # An artifact cannot be replaced, so each attempt has its own.
          - publish: __REPORTS__
            artifact: __NAME__-shard-${{ parameters.environment }}-${{ replace(shard, '/', 'of') }}-$(System.JobAttempt)
            condition: succeededOrFailed()

  - job: __JOB___${{ replace(replace(parameters.environment, '-', '_'), '.', '_') }}_report
    dependsOn:
      - ${{ each shard in parameters.shards }}:
          - __JOB___${{ replace(replace(parameters.environment, '-', '_'), '.', '_') }}_${{ replace(shard, '/', 'of') }}
    condition: succeededOrFailed()
    steps:
      - task: UseNode@1
        inputs: { version: 22.x }
      - bash: npm ci
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
      - download: current
        patterns: __NAME__-shard-*/**/report.json
      # A later attempt is copied over an earlier one.
      - bash: mkdir -p out/reports && for part in "$PIPELINE_WORKSPACE"/__NAME__-shard-*/; do cp -R "$part". out/reports; done
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
      - bash: __GATEFIVE__ report out/reports/"$ENVIRONMENT"/shard-*/report.json --report-dir out/reports/merged
        #if sub-folder
        workingDirectory: ./__FOLDER__
        #end
        env:
          ENVIRONMENT: ${{ parameters.environment }}
      - task: PublishTestResults@2
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: JUnit
          testResultsFiles: __REPORTS__/merged/junit.xml
          testRunTitle: gatefive ${{ parameters.environment }}
      - publish: __REPORTS__/merged
        artifact: __NAME__-reports-${{ parameters.environment }}-$(System.JobAttempt)
        condition: succeededOrFailed()
  #end
