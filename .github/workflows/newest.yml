# Users install the newest agents, not the pinned ones. This tells us when the two part ways.
name: Newest agents

on:
  schedule:
    - cron: "23 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.set }} agents, ${{ matrix.sdks }} SDKs
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        set: [main, more]
        # Both, so that a failure shows whether an agent or an SDK moved.
        sdks: [locked, newest]
    env:
      THREADKEEP_TEST_AGENTS: ${{ matrix.set }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - name: Move to the newest ACP and MCP SDKs
        if: matrix.sdks == 'newest'
        run: pnpm update --recursive --latest "@agentclientprotocol/*" "@modelcontextprotocol/*"
      - name: Install the newest agents
        working-directory: test-fixtures/real-agents/${{ matrix.set }}
        run: |
          rm package-lock.json
          jq -r '.dependencies | keys[] + "@latest"' package.json | xargs npm install --save-exact --no-audit --no-fund
          npm ls
      - run: node test-fixtures/real-agents/install.js mcp-tools
      - uses: ./.github/actions/bubblewrap
      - run: pnpm build:all
      - run: pnpm vitest run apps/threadkeep/test/real-agents apps/threadkeep/test/mcp packages/harness-acp packages/mcp-bridge
