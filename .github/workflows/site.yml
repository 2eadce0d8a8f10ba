# Publishes the page that needs no server. In the repository's settings, Pages must have GitHub
# Actions as its source.
name: Site
on:
  workflow_dispatch:
  # Pages takes deployments only from the default branch, and refuses a run that a tag has started.
  # This event runs on that branch, as soon as a release begins.
  workflow_run:
    workflows: [Release]
    types: [requested]
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: site
jobs:
  publish:
    if: github.event_name == 'workflow_dispatch' || github.event.workflow_run.event == 'push'
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.workflow_run.head_sha || github.sha }}
      - run: ./run site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site
      - id: deploy
        uses: actions/deploy-pages@v4
