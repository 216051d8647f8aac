# Builds each binary on its own system, signs it if the secrets exist, and packs the bundle.
# docs/release.md lists the secrets. The result is an artifact; nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The version that packaging/toolchain.sh pins.
  RUSTUP_TOOLCHAIN: 1.94.0

defaults:
  run:
    shell: bash

jobs:
  macos:
    runs-on: macos-15
    env:
      BINARY: sevdesk-mcp-macos-universal
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # The Keychain knows a program by this name. If it changes, every user is asked again.
      IDENTIFIER: sevdesk-mcp
      # A step's condition cannot read secrets.
      CAN_SIGN: ${{ secrets.APPLE_CERTIFICATE_P12 != '' }}
      CAN_NOTARIZE: ${{ secrets.APPLE_CERTIFICATE_P12 != '' && secrets.APPLE_NOTARY_KEY != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target aarch64-apple-darwin,x86_64-apple-darwin
          export RUSTFLAGS="--remap-path-prefix=$HOME=/build"
          cargo build --release --locked --target aarch64-apple-darwin --target x86_64-apple-darwin
          lipo -create target/{aarch64,x86_64}-apple-darwin/release/sevdesk-mcp -output "$BINARY"
          codesign --force --sign - --identifier "$IDENTIFIER" "$BINARY"
      - name: Sign with Developer ID
        if: env.CAN_SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE_P12 }}
          PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          certificate=$RUNNER_TEMP/certificate.p12
          keychain_password=$(openssl rand -hex 16)
          trap 'rm -f "$certificate"; security delete-keychain "$keychain"' EXIT
          base64 --decode <<<"$CERTIFICATE" >"$certificate"
          security create-keychain -p "$keychain_password" "$keychain"
          security unlock-keychain -p "$keychain_password" "$keychain"
          security import "$certificate" -k "$keychain" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$keychain_password" "$keychain" >/dev/null
          security list-keychains -d user -s "$keychain" login.keychain-db
          codesign --force --keychain "$keychain" --sign 'Developer ID Application' \
            --identifier "$IDENTIFIER" --options runtime --timestamp "$BINARY"
      - name: Notarize
        if: env.CAN_NOTARIZE == 'true'
        env:
          KEY: ${{ secrets.APPLE_NOTARY_KEY }}
          KEY_ID: ${{ secrets.APPLE_NOTARY_KEY_ID }}
          ISSUER: ${{ secrets.APPLE_NOTARY_ISSUER }}
        # A bare executable cannot have the ticket stapled to it; Gatekeeper fetches it online.
        run: |
          key=$RUNNER_TEMP/notary.p8
          trap 'rm -f "$key"' EXIT
          printf '%s\n' "$KEY" >"$key"
          ditto -c -k "$BINARY" "$RUNNER_TEMP/submission.zip"
          xcrun notarytool submit "$RUNNER_TEMP/submission.zip" --key "$key" --key-id "$KEY_ID" --issuer "$ISSUER" \
            --wait --timeout 60m --output-format json | tee "$RUNNER_TEMP/verdict.json"
          jq --exit-status '.status == "Accepted"' "$RUNNER_TEMP/verdict.json"
      - name: Verify and start
        run: |
          codesign --verify --strict --all-architectures "$BINARY"
          "./$BINARY" call --practice invoices_list '{"limit": 1}'
      - uses: actions/upload-artifact@v4
        with:
          name: binary-macos
          path: ${{ env.BINARY }}
          if-no-files-found: error

  windows:
    runs-on: windows-2022
    defaults:
      run:
        shell: pwsh
    env:
      BINARY: sevdesk-mcp-windows-x86_64.exe
      CAN_SIGN: ${{ secrets.WINDOWS_CERTIFICATE_PFX != '' }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Build
        env:
          # The runner has no NASM to assemble aws-lc with.
          AWS_LC_SYS_PREBUILT_NASM: "1"
        # With a static C runtime, users need no Visual C++ Redistributable.
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          rustup toolchain install $env:RUSTUP_TOOLCHAIN --profile minimal --no-self-update
          $env:RUSTFLAGS = "-C target-feature=+crt-static --remap-path-prefix=$env:USERPROFILE=/build"
          cargo build --release --locked --target x86_64-pc-windows-msvc
          Copy-Item target/x86_64-pc-windows-msvc/release/sevdesk-mcp.exe $env:BINARY
      - name: Sign with Authenticode
        if: env.CAN_SIGN == 'true'
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE_PFX }}
          PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          $signtool = Get-Item "${env:ProgramFiles(x86)}/Windows Kits/10/bin/*/x64/signtool.exe" | Select-Object -Last 1
          $certificate = Join-Path $env:RUNNER_TEMP certificate.pfx
          [IO.File]::WriteAllBytes($certificate, [Convert]::FromBase64String($env:CERTIFICATE))
          try {
            & $signtool sign /f $certificate /p $env:PASSWORD /fd SHA256 /tr http://timestamp.digicert.com /td SHA256 $env:BINARY
          } finally {
            Remove-Item $certificate
          }
          & $signtool verify /pa $env:BINARY
      - name: Start
        run: '& "./$env:BINARY" call --practice invoices_list'
      - uses: actions/upload-artifact@v4
        with:
          name: binary-windows
          path: ${{ env.BINARY }}
          if-no-files-found: error

  linux-and-bundle:
    needs: [macos, windows]
    runs-on: ubuntu-24.04
    env:
      BINARY: dist/sevdesk-mcp-linux-x86_64
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist
      - name: Build
        run: packaging/compile x86_64-unknown-linux-musl "$BINARY"
      - name: Start
        run: '"$BINARY" call --practice invoices_list'
      - name: Pack
        run: packaging/pack "$BINARY" dist
      - name: Check the bundle
        working-directory: tests/release
        run: |
          source ../../packaging/toolchain.sh
          use_cross_toolchain
          python3 -B -m unittest --verbose test_bundle test_linux test_windows.Imports
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist
          if-no-files-found: error
