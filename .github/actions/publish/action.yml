name: Publish
description: Keeps the packages in dist with the run, and for a tag adds them to its release
inputs:
  name:
    description: Of the artifact
    required: true
runs:
  using: composite
  steps:
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: |
          dist/hunch-*
          dist/conda/*/*.conda
    - if: github.ref_type == 'tag'
      shell: bash
      run: |
        shopt -s nullglob
        gh release upload "$GITHUB_REF_NAME" --clobber dist/hunch-* dist/conda/*/*.conda
      env:
        GH_TOKEN: ${{ github.token }}
