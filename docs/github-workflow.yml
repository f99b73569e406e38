# Copy to .github/workflows/slipway.yml. Giving an issue the label `slipway` builds it and opens a pull request.
name: Slipway

on:
  issues:
    types: [labeled]

permissions:
  contents: write
  pull-requests: write
  issues: read

concurrency:
  group: slipway-${{ github.event.issue.number }}-${{ github.event.label.name }}

jobs:
  build:
    if: github.event.label.name == 'slipway'
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          # Agents can read git's folder, so the token must not be left in it.
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Install Slipway and its sandbox
        env:
          SLIPWAY_PACKAGE: ${{ vars.SLIPWAY_PACKAGE }}
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap socat ripgrep
          echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap
          sudo apparmor_parser -r /etc/apparmor.d/bwrap
          npm install --global "${SLIPWAY_PACKAGE:?Set the variable SLIPWAY_PACKAGE to the address of a Slipway tarball}"

      - name: Build the issue
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          ISSUE: ${{ github.event.issue.number }}
        run: slipway build --issue "$ISSUE" --yes --budget 25

      - name: Open the pull request
        env:
          GH_TOKEN: ${{ secrets.SLIPWAY_GITHUB_TOKEN || github.token }}
        run: |
          gh auth setup-git
          slipway close --pr
