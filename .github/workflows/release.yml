# Makes every package, tries each on its own system, and drafts a release of them for a tag. Each
# job adds its own files, so one that fails or is slow holds back no other's.
name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: write
env:
  GH_REPO: ${{ github.repository }}
jobs:
  draft:
    runs-on: ubuntu-24.04
    steps:
      - if: github.ref_type == 'tag'
        run: gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  linux:
    needs: draft
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        task: [package, package-conda, gpu-kit]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./run ${{ matrix.task }}
      - uses: ./.github/actions/publish
        with:
          name: ${{ matrix.task }}

  build-windows:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./run package-windows
      - uses: actions/upload-artifact@v4
        with:
          name: untried-windows
          path: dist/hunch-*

  windows:
    needs: [draft, build-windows]
    runs-on: windows-2022
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          sparse-checkout: .github
      - uses: actions/download-artifact@v4
        with:
          name: untried-windows
          path: dist
      - shell: bash
        run: |
          7z x dist/hunch-*.zip
          cd hunch-*/bin
          printf 'uci\nposition startpos\ngo movetime 100\n' | ./hunch.exe | grep bestmove
      - uses: ./.github/actions/publish
        with:
          name: package-windows

  macos:
    needs: draft
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: packaging/macos.yml
      - run: bash packaging/macos.sh
        shell: bash -el {0}
      - uses: ./.github/actions/publish
        with:
          name: package-macos

  # The README's first command, on the other systems that it is meant for.
  from-a-checkout:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-15, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: ./run build && build/bin/hunch predict
