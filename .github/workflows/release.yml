name: Release

# A tag drafts a release. A run by hand only builds.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { platform: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { platform: win32-arm64, runner: windows-11-arm, target: aarch64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET"
      - name: Use musl, so that the binary runs on every distribution
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -qq musl-tools
          echo "CC_${TARGET//-/_}=musl-gcc" >> "$GITHUB_ENV"
      - name: Link the C runtime statically
        if: runner.os == 'Windows'
        run: echo "RUSTFLAGS=-C target-feature=+crt-static" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci --ignore-scripts --no-audit --no-fund
        working-directory: tests
      - name: Build the binary, and test it on its own system
        run: cargo +1.95 test --profile published --locked --package agentsmap --target "$TARGET" --test portable
      - name: Check that it has the tag's version
        run: |
          version=$("target/$TARGET/published/agentsmap" --version)
          echo "$version"
          [[ "$GITHUB_REF_TYPE" != tag || "$version" == "agentsmap ${GITHUB_REF_NAME#v}" ]]
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: target/${{ matrix.target }}/published/agentsmap${{ runner.os == 'Windows' && '.exe' || '' }}
          if-no-files-found: error
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel, and run it in a fresh environment
        run: |
          # The Linux binary is static, so one wheel serves glibc and musl.
          flags=()
          if [[ "$RUNNER_OS" == Linux ]]; then flags=(--compatibility manylinux_2_17 musllinux_1_1); fi
          python -m pip install "maturin>=1.9,<2"
          RUSTUP_TOOLCHAIN=1.95 python -m maturin build --profile published --target "$TARGET" --out wheels "${flags[@]}"
          python -m venv "$RUNNER_TEMP/fresh"
          export PATH="$RUNNER_TEMP/fresh/bin:$RUNNER_TEMP/fresh/Scripts:$PATH"
          python -m pip install --no-index wheels/*.whl
          agentsmap --version
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.platform }}
          path: wheels/*.whl
          if-no-files-found: error

  # On one Linux machine, since a package made on Windows loses its executable bits.
  package:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          path: binaries
      - run: rustup toolchain install 1.95 --profile minimal
      - name: Pack each platform
        run: |
          mkdir -p target/dist
          mv binaries/wheel-*/*.whl target/dist
          for binary in binaries/*/agentsmap*; do
            folder=$(dirname "$binary")
            platform=$(basename "$folder")
            chmod +x "$binary"
            cargo +1.95 xtask package --binary "$binary" --target "$platform"
            cp LICENSE "$folder"
            if [[ "$platform" == win32-* ]]; then
              zip --junk-paths "target/dist/agentsmap-$platform.zip" "$folder"/*
            else
              tar -czf "target/dist/agentsmap-$platform.tar.gz" -C "$folder" agentsmap LICENSE
            fi
          done
          cd target/dist
          sha256sum agentsmap-* > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: target/dist

  draft:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes --verify-tag ./*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  pypi:
    if: github.event_name == 'push' && vars.PUBLISH_TO_PYPI == 'true'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: wheel-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          skip-existing: true

  npm:
    if: github.event_name == 'push' && vars.PUBLISH_TO_NPM == 'true'
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      id-token: write
    steps:
      # Its npm is new enough to publish through OIDC.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: actions/download-artifact@v5
        with:
          name: dist
      - name: Publish the binaries, then the package that depends on them
        env:
          # Only for the first release: a package must exist before it can trust a workflow.
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          if [[ -n "$NPM_TOKEN" ]]; then
            registry=$(npm config get registry)
            npm config set "${registry#https:}:_authToken" "$NPM_TOKEN"
          fi
          version=${GITHUB_REF_NAME#v}
          if [[ "$version" == *-* ]]; then tag=next; else tag=latest; fi
          for tarball in ./agentsmap-{darwin,linux,win32}-*.tgz "./agentsmap-$version.tgz"; do
            name=$(tar -xzOf "$tarball" package/package.json | jq -r .name)
            # A run that failed halfway can then be run again.
            if [[ "$(npm view "$name@$version" version 2>/dev/null)" == "$version" ]]; then
              echo "$name@$version is already published"
            else
              npm publish "$tarball" --access public --tag "$tag"
            fi
          done
