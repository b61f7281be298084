# Save this as .github/workflows/awx.yml. docs/pipelines.md says what it needs.
name: AWX

on:
  pull_request:
    branches: [main]
    types: [opened, synchronize, reopened, closed]
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      run:
        description: Id of the run whose apply is to be rolled back
        required: true

permissions:
  contents: read

env:
  CONTROLLER_HOST: ${{ vars.CONTROLLER_HOST }}

jobs:
  plan:
    if: github.event_name == 'pull_request' && github.event.action != 'closed'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npx towerkit validate config
      - run: npx towerkit plan config --exact --no-secrets --max-deletes 20 --out plan.json --format markdown > comment.md
        env:
          CONTROLLER_OAUTH_TOKEN: ${{ secrets.AWX_READ_TOKEN }}
      - if: ${{ !cancelled() }}
        run: if [ -s comment.md ]; then gh pr comment "$PULL" --body-file comment.md; fi
        env:
          GH_TOKEN: ${{ github.token }}
          PULL: ${{ github.event.pull_request.number }}
      - uses: actions/upload-artifact@v4
        with:
          name: plan
          path: plan.json

  apply:
    if: github.event.action == 'closed' && github.event.pull_request.merged
    runs-on: ubuntu-latest
    environment: production
    concurrency: awx
    permissions:
      contents: read
      actions: read
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.merge_commit_sha }}
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - name: Fetch the plan that was reviewed
        run: |
          run=$(gh run list --workflow awx.yml --commit "$HEAD" --status success --json databaseId --jq '.[0].databaseId')
          gh run download "$run" --name plan
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD: ${{ github.event.pull_request.head.sha }}
      - run: npx towerkit apply --plan plan.json --undo-file undo.yml
        env:
          CONTROLLER_OAUTH_TOKEN: ${{ secrets.AWX_WRITE_TOKEN }}
          # Add the !env variable of each secret that an apply has to write.
          DEPLOY_PASSWORD: ${{ secrets.DEPLOY_PASSWORD }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: undo
          path: undo.yml
          if-no-files-found: ignore

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npx towerkit plan config --exact --no-secrets --detailed-exitcode --format markdown >> "$GITHUB_STEP_SUMMARY"
        env:
          CONTROLLER_OAUTH_TOKEN: ${{ secrets.AWX_READ_TOKEN }}

  rollback:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    environment: production
    concurrency: awx
    permissions:
      contents: read
      actions: read
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: gh run download "$RUN" --name undo
        env:
          GH_TOKEN: ${{ github.token }}
          RUN: ${{ inputs.run }}
      - run: npx towerkit apply undo.yml --yes
        env:
          CONTROLLER_OAUTH_TOKEN: ${{ secrets.AWX_WRITE_TOKEN }}
