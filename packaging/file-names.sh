# shellcheck shell=bash disable=SC2034
# The files of a release. Source this file.

linux_binary='sevdesk-mcp-linux-x86_64'
windows_binary='sevdesk-mcp-windows-x86_64.exe'
macos_binary='sevdesk-mcp-macos-universal'
bundle='sevdesk-mcp.mcpb'
notices='THIRD-PARTY-NOTICES.txt'
checksums='SHA256SUMS'
