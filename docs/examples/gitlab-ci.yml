# Save this as .gitlab-ci.yml. docs/pipelines.md says what it needs.
stages: [plan, apply]

default:
  image: node:22
  before_script:
    - npm ci

variables:
  API: $CI_API_V4_URL/projects/$CI_PROJECT_ID

.writes:
  environment: production
  resource_group: awx
  variables:
    CONTROLLER_OAUTH_TOKEN: $AWX_WRITE_TOKEN

plan:
  stage: plan
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    CONTROLLER_OAUTH_TOKEN: $AWX_READ_TOKEN
  script:
    - npx towerkit validate config
    - npx towerkit plan config --exact --no-secrets --max-deletes 20 --out plan.json --format markdown > comment.md
  after_script:
    - >
      if [ -s comment.md ]; then curl --fail --silent --header "PRIVATE-TOKEN: $GITLAB_TOKEN"
      --data-urlencode body@comment.md "$API/merge_requests/$CI_MERGE_REQUEST_IID/notes"; fi
  artifacts:
    paths: [plan.json]

apply:
  extends: .writes
  stage: apply
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - >
      request=$(curl --fail --silent --header "PRIVATE-TOKEN: $GITLAB_TOKEN"
      "$API/repository/commits/$CI_COMMIT_SHA/merge_requests" | node -p 'JSON.parse(fs.readFileSync(0))[0].iid')
    - >
      curl --fail --silent --location --header "PRIVATE-TOKEN: $GITLAB_TOKEN" --output plan.json
      "$API/jobs/artifacts/refs%2Fmerge-requests%2F$request%2Fhead/raw/plan.json?job=plan"
    - npx towerkit apply --plan plan.json --undo-file undo.yml
  artifacts:
    when: always
    paths: [undo.yml]

drift:
  stage: plan
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  variables:
    CONTROLLER_OAUTH_TOKEN: $AWX_READ_TOKEN
  script:
    - npx towerkit plan config --exact --no-secrets --detailed-exitcode

# Run a pipeline by hand, with APPLY_JOB set to the id of the job that is to be rolled back.
rollback:
  extends: .writes
  stage: apply
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" && $APPLY_JOB
  script:
    - >
      curl --fail --silent --location --header "PRIVATE-TOKEN: $GITLAB_TOKEN" --output undo.yml
      "$API/jobs/$APPLY_JOB/artifacts/undo.yml"
    - npx towerkit apply undo.yml --yes
